"""Excel workbooks."""

import itertools
from collections.abc import Iterable, Iterator

from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.base import Document, Output, Segment, WriteOptions, Writer
from lemmaflow.formats.input_file import InputFile
from lemmaflow.formats.tables import rows, workbook
from lemmaflow.formats.tables.header import Row
from lemmaflow.formats.tables.text_rows import TextRowChunk, TextTableDocument
from lemmaflow.formats.tables.writing import TableWriter
from lemmaflow.formats.text_columns import TextColumnChunk
from lemmaflow.limits import MAX_SHEET_ROWS

NAME = "xlsx"
EXTENSIONS: tuple[str, ...] = (".xlsx", ".xlsm")
OUTPUTS: tuple[str, ...] = ("xlsx",)
IS_BINARY = True


def recognises(file: InputFile) -> bool:
    return False  # only by its extension


def read(file: InputFile) -> Document:
    return rows.read_table(file, workbook.open_table(file))


class WorkbookWriter(TableWriter):
    def check_size(self, document: Document, segment: Segment) -> None:
        """Reads the document to its end, or to the first row that does not fit."""
        count = len(self.above)
        for chunk in document.chunks:
            if isinstance(chunk, rows.RowChunk | TextRowChunk):
                count += len(chunk.rows)
            elif isinstance(chunk, TextColumnChunk):
                count += len(chunk.texts())
            else:
                count += sum(len(found.forms) + 1 for found in chunk.sentences(document.file.malformed, segment))
            _check_rows(document, count)

    def save(self, output: Output, document: Document, parts: Iterable[list[Row]]) -> None:
        filled = itertools.chain(self.above, itertools.chain.from_iterable(parts))
        if isinstance(document, rows.TableDocument | TextTableDocument) and document.table.sheet is not None:
            self._fill_in(output, document, document.table.sheet, filled)
        else:
            fitting = list(itertools.islice(filled, MAX_SHEET_ROWS + 1))
            _check_rows(document, len(fitting))
            workbook.write_workbook(output.file, (row.cells for row in fitting))

    def _fill_in(self, output: Output, document: Document, title: str, filled: Iterator[Row]) -> None:
        """The input keeps its formulas, styles and other sheets: only the cells that we changed are written."""
        book = workbook.load_workbook(document.file.path)
        sheet = book[title]
        for row in filled:
            for column in row.changed:
                workbook.set_cell(sheet, row.line, column + 1, row.cells[column])
        workbook.save_workbook(book, output.file)


def _check_rows(document: Document, count: int) -> None:
    if count > MAX_SHEET_ROWS:
        cause = f"{document.file.name} gives more rows than the {MAX_SHEET_ROWS:,} that an XLSX sheet holds."
        raise LemmaflowError(f"{cause} Write CSV instead, or split the input.")


def writer(document: Document, options: WriteOptions) -> Writer:
    return WorkbookWriter(document, options)
