"""PARSEME's cupt: CoNLL-U with a column that marks expressions."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from lemmaflow.formats.base import Document
from lemmaflow.formats.conll import conllu
from lemmaflow.formats.input_file import InputFile
from lemmaflow.formats.lines import blocks_of_lines
from lemmaflow.formats.tables import rows
from lemmaflow.text.records import Record, expression


def recognises(file: InputFile) -> bool:
    return conllu.recognises(file) and conllu.has_cupt_width(file)


def read(file: InputFile) -> Document:
    if file.options.expressions:
        return rows.read_entries(file, _marked_expressions(file))
    return conllu.read_columns(file, conllu.CUPT_COLUMNS)


def _marked_expressions(file: InputFile) -> Iterator[Record]:
    """Yields the expressions that the file marks, without the words in their gaps. cupt gives them no lemma."""
    for first, lines in blocks_of_lines(file):
        chunk = conllu.ConlluChunk(first, lines, conllu.CUPT_COLUMNS)
        for sentence in chunk.sentences(file.malformed, lambda text, markup=True: []):
            table = chunk.table_of(sentence)
            for category, words in _marks(table["PARSEME:MWE"]):
                text = ""
                for word in words:
                    is_joined = "SpaceAfter=No" in table["MISC"][word] and word + 1 in words
                    text += sentence.forms[word] + ("" if is_joined else " ")
                yield expression(text, pos=category, line=first + sentence.positions[words[0]])


def _marks(cells: Sequence[str]) -> list[tuple[str, list[int]]]:
    """Parses each expression's category and words, from cells like `1:LVC.full`, `1;2` and `*`."""
    members: dict[str, list[int]] = defaultdict(list)
    categories: dict[str, str] = {}
    for word, cell in enumerate(cells):
        for mark in cell.strip().split(";"):
            number, _, category = mark.partition(":")
            if number.isdecimal():
                members[number].append(word)
                categories.setdefault(number, category)
    return [(categories[number], words) for number, words in members.items()]
