"""A spreadsheet with a whole text in each row."""

import itertools
import re
from dataclasses import dataclass

from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.input_file import InputFile
from lemmaflow.formats.tables.header import Row, Table, cell
from lemmaflow.formats.text_columns import TextColumnChunk, TextColumnDocument, check_not_ours, runs_of_rows
from lemmaflow.stored import Json

_NUMBER_OR_DATE = re.compile(r"[\d\s.,:/+\-%TZ]+|TRUE|FALSE")


@dataclass
class TextRowChunk(TextColumnChunk):
    rows: list[Row]
    column: int
    names: list[str]

    def texts(self) -> list[str | None]:
        return [row.cells[self.column] if cell(row.cells, self.column) else None for row in self.rows]

    def objects(self) -> list[Json]:
        return [dict(itertools.zip_longest(self.names, row.cells[: len(self.names)])) for row in self.rows]

    def row_number(self, row: int) -> int:
        return self.rows[row].line


@dataclass(kw_only=True)
class TextTableDocument(TextColumnDocument):
    table: Table


def read_texts(file: InputFile, table: Table) -> TextTableDocument:
    check_not_ours(file, cell(table.header, table.form))
    runs = runs_of_rows(file, table.rows, lambda row: sum(map(len, row.cells)))
    first = next(runs, [])
    texts = [text for row in first if (text := cell(row.cells, table.form))]
    if texts and all(map(_NUMBER_OR_DATE.fullmatch, texts)):
        cause = f"the column {file.options.text_column!r} holds no text, but values like {texts[0][:30]!r}."
        raise LemmaflowError(f"{file.name}: {cause} Name another with --text-column.")
    width = len(table.header) or max((len(row.cells) for row in first), default=0)
    names: list[str] = []
    for column in range(width):
        name = cell(table.header, column)
        names.append(name if name and name not in names else f"{name or 'column'}_{column + 1}")

    def checked(rows: list[Row]) -> TextRowChunk:
        for row in rows:
            if any(map(str.strip, row.cells[width:])):
                file.malformed(row.line, f"more cells than the table's {width} columns; is a quote missing?")
        return TextRowChunk(rows, table.form, names)

    return TextTableDocument(file, map(checked, itertools.chain([first], runs)), names=names, table=table)
