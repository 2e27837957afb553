"""A word on each line, then perhaps its lemma and more columns; a blank line ends a sentence. No quoting."""

from collections.abc import Iterable, Iterator, Sequence

from lemmaflow.corpus.records import Record, sentence
from lemmaflow.corpus.text import Malformed, blocks_of_sentences


def find_words(
    lines: Sequence[str], first_line: int, form_column: int, malformed: Malformed
) -> Iterator[tuple[list[int], list[str]]]:
    """For each sentence, where its word lines are in `lines`, and their forms."""
    places: list[int] = []
    forms: list[str] = []
    for place, line in enumerate(lines):
        if line.isspace():
            if forms:
                yield places, forms
                places, forms = [], []
        elif form := cell(line, form_column):
            places.append(place)
            forms.append(form)
        elif not is_comment(line):
            malformed(first_line + place, f"column {form_column + 1} holds no word")
    if forms:
        yield places, forms


def is_comment(line: str) -> bool:
    """`#` and `#tag` are words; `# a remark` is not."""
    return line.startswith("# ") and "\t" not in line and line.strip() != "#"


def cell(line: str, column: int) -> str:
    cells = line.split("\t")
    return cells[column].strip() if column < len(cells) and not is_comment(line) else ""


def read_sentences(lines: Iterable[str], form_column: int, lemma_column: int, malformed: Malformed) -> Iterator[Record]:
    for first, block in blocks_of_sentences(lines, 10_000):
        for places, forms in find_words(block, first, form_column, malformed):
            cells = (cell(block[place], lemma_column) for place in places)
            yield sentence(forms, cells, [first + place for place in places])
