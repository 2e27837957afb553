"""CoNLL-U and PARSEME cupt. Lines are split at tabs only and kept, so that only LEMMA ever changes."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from lemmaflow.corpus.records import Record, expression, sentence
from lemmaflow.corpus.text import Malformed, blocks_of_sentences
from lemmaflow.errors import error_at

CONLLU_COLUMNS = 10
CUPT_COLUMNS = 11
_RANGE_OR_EMPTY_NODE = re.compile(r"\d+[-.]\d+")


def find_words(
    lines: Sequence[str], first_line: int, columns: int, malformed: Malformed
) -> Iterator[tuple[list[int], list[str]]]:
    """For each sentence, where its word lines are in `lines`, and their forms."""
    places: list[int] = []
    forms: list[str] = []
    for place, line in enumerate(lines):
        cells = line.split("\t", 2)
        if cells[0].isdecimal() and line.count("\t") == columns - 1 and cells[1]:
            if cells[0] == "1" and forms:  # the blank line before this sentence is missing
                yield places, forms
                places, forms = [], []
            places.append(place)
            forms.append(cells[1])
        elif line.isspace():
            if forms:
                yield places, forms
                places, forms = [], []
        elif not line.lstrip("\ufeff").startswith("#") and (cause := _fault(line, columns)):
            malformed(first_line + place, cause)
    if forms:
        yield places, forms


def check_declared_columns(name: str, declaration: str) -> None:
    columns = declaration.partition("=")[2].split()
    if columns[:3] != ["ID", "FORM", "LEMMA"] or len(columns) not in (CONLLU_COLUMNS, CUPT_COLUMNS):
        remedy = "Convert the file, or read it with --format words --form-column N --lemma-column N."
        raise error_at(name, 1, f"these are not the columns of CoNLL-U or cupt. {remedy}")


def _fault(line: str, columns: int) -> str | None:
    cells = line.split("\t")
    if len(cells) != columns:
        return f"{len(cells)} tab-separated columns where {columns} are expected"
    if _RANGE_OR_EMPTY_NODE.fullmatch(cells[0]):
        return None
    return "the FORM column is empty" if cells[0].isdecimal() else f"{cells[0][:30]!r} is not a word ID"


def _sentences(lines: Iterable[str], columns: int, malformed: Malformed) -> Iterator[tuple[list[int], list[list[str]]]]:
    for first, block in blocks_of_sentences(lines, 10_000):
        for places, _ in find_words(block, first, columns, malformed):
            yield [first + place for place in places], [block[place].rstrip("\r\n").split("\t") for place in places]


def _tags(upos: str, xpos: str, features: str) -> str:
    tags = [upos, *(f"x:{tag}" for tag in re.split(r"[:|]", xpos) if tag != "_"), *re.split(r"[|;]", features)]
    return sys.intern(" ".join(tag for tag in tags if tag and tag != "_"))


def read_sentences(lines: Iterable[str], columns: int, malformed: Malformed) -> Iterator[Record]:
    known_tags: dict[tuple[str, ...], str] = {}
    for numbers, rows in _sentences(lines, columns, malformed):
        keys = [tuple(row[3:6]) for row in rows]
        known_tags.update((key, _tags(*key)) for key in keys if key not in known_tags)
        tags = tuple(known_tags[key] for key in keys)
        yield sentence([row[1] for row in rows], (row[2].strip() for row in rows), numbers, tags)


def read_marked_expressions(lines: Iterable[str], malformed: Malformed) -> Iterator[Record]:
    """The expressions that a cupt file marks, without the words in their gaps. cupt gives them no lemma."""
    for numbers, rows in _sentences(lines, CUPT_COLUMNS, malformed):
        members: dict[str, list[int]] = defaultdict(list)
        categories: dict[str, str] = {}
        for place, row in enumerate(rows):
            for mark in row[10].strip().split(";"):
                number, _, category = mark.partition(":")
                if number.isdecimal():
                    members[number].append(place)
                    categories.setdefault(number, category)
        for number, places in members.items():
            text = "".join(
                rows[place][1] + ("" if "SpaceAfter=No" in rows[place][9] and place + 1 in places else " ")
                for place in places
            )
            yield expression(text, pos=categories[number], line=numbers[places[0]])


def with_lemma(line: str, lemma: str, only_empty: bool) -> str:
    number, form, old, rest = line.split("\t", 3)
    return line if only_empty and old.strip() not in ("_", "") else f"{number}\t{form}\t{lemma}\t{rest}"


def format_sentence(words: Sequence[str], lemmas: Sequence[str], notes: Sequence[str] = ()) -> str:
    rows = enumerate(zip(words, lemmas, notes or [""] * len(words), strict=True), 1)
    return "".join(f"{n}\t{word}\t{lemma}\t_\t_\t_\t_\t_\t_\t{note or '_'}\n" for n, (word, lemma, note) in rows) + "\n"
