"""Tables with a whole text in each row."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.base import Chunk, Segment, Sentence
from lemmaflow.formats.input_file import InputFile, Malformed
from lemmaflow.formats.tables.header import NUMBER_OR_DATE
from lemmaflow.formats.tables.table import Row, Table, cell, find_column, no_such_column
from lemmaflow.text.records import Record, nfc

CHUNK_CHARS = 150_000
CHUNK_ROWS = 5000

Item = TypeVar("Item")


@dataclass
class TextsChunk(Chunk):
    """Some rows with a text in each. A sentence's `positions` all are the index of its row."""

    rows: Any  # it gives a `Row` for each text; a format with typed values makes them only if they are converted
    texts: Sequence[str | None]  # None is a missing value
    lines: Sequence[int]
    offset = 0  # a word's offsets count from the start of its cell

    def sentences(self, malformed: Malformed, segment: Segment) -> list[Sentence]:
        cuts = ((row, cut) for row, text in enumerate(self.texts) if text for cut in segment(text))
        return [Sentence(cut.words, [row] * len(cut.words), cut) for row, cut in cuts]

    def record(self, sentence: Sentence) -> Record:
        return Record(tuple(map(nfc, sentence.forms)), line=self.lines[sentence.positions[0]])


def table_of_names(file: InputFile, names: list[str], kind: str) -> Table:
    """Makes the table of a format that always names its columns, and finds its column of texts."""
    wanted, lemmas = file.options.text_column, file.options.lemma_column
    if wanted is None:
        found = ", ".join(map(repr, names[:30])) or "none"
        raise LemmaflowError(f"{file.name} is {kind}. Name its column of texts with --text-column; it has {found}.")
    column = names.index(wanted) if wanted in names else find_column(names, [wanted])
    if column is None or column >= len(names):
        raise no_such_column(file.name, wanted, names)
    lemma = find_column(names, [lemmas]) if lemmas else None
    return Table([Row.of(0, names)], column, None if lemma is None else min(lemma, len(names)), len(names))


def batches_of_rows(file: InputFile, rows: Iterable[Item], size: Callable[[Item], int]) -> Iterator[list[Item]]:
    """Groups the rows into batches of a bounded number of rows and characters."""
    for request in file.pipe.requests(rows):
        batch: list[Item] = []
        characters = 0
        for row in request:
            batch.append(row)
            characters += size(row)
            if characters > CHUNK_CHARS or len(batch) == CHUNK_ROWS:
                yield batch
                batch, characters = [], 0
        if batch:
            yield batch


def chunks_of_texts(file: InputFile, table: Table) -> Iterator[TextsChunk]:
    """Splits a CSV file or a workbook into chunks of texts. Refuses a column of mere numbers or dates."""

    def chunk(rows: list[Row]) -> TextsChunk:
        texts = [
            row.cells[table.form] if cell(row.cells, table.form) and not row.is_malformed else None for row in rows
        ]
        return TextsChunk(rows, texts, [row.line for row in rows])

    batches = batches_of_rows(file, table.rows, lambda row: sum(map(len, row.cells)))
    first = chunk(next(batches, []))
    if (texts := list(filter(None, first.texts))) and all(map(NUMBER_OR_DATE.fullmatch, texts)):
        cause = f"the column {file.options.text_column!r} holds no text, but values like {texts[0][:30]!r}."
        raise LemmaflowError(f"{file.name}: {cause} Name another with --text-column.")
    return itertools.chain([first], map(chunk, batches))
