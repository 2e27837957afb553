"""Results as a workbook: the input's own with our cells added, or a new one. Text always stays text."""

import contextlib
import errno
import io
import itertools
import math
import os
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import IO, Any

from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.base import Chunk, Document, Lemmatized, Output, WriteOptions, Writer
from lemmaflow.formats.tables.filling import Filled, filling_for, with_ours
from lemmaflow.formats.tables.table import as_text
from lemmaflow.formats.text_file import ILLEGAL_IN_XML, read_bytes, xml_safe
from lemmaflow.limits import MAX_CELL_CHARS, MAX_SHEET_COLUMNS, MAX_SHEET_ROWS, MAX_UNPACKED_BYTES

_ROWS_MEASURED = 200


def _made_cell(value: object, row: int) -> Any:
    """Prepares a cell that we make: it refuses too long a text, and replaces the characters that XML forbids."""
    if isinstance(value, str) and len(value) > MAX_CELL_CHARS:
        cause = f"Row {row} needs more than the {MAX_CELL_CHARS:,} characters of an XLSX cell."
        raise LemmaflowError(f"{cause} Write CSV instead.")
    return xml_safe(value) if isinstance(value, str) else value


def _passed_cell(value: object) -> object:
    """Converts a value from another format for a cell. A number that Excel would round becomes text."""
    if isinstance(value, int) and abs(value) < 10**15 or isinstance(value, float) and math.isfinite(value):
        return value
    text = as_text(value)
    if len(text) > MAX_CELL_CHARS:
        raise ValueError(f"more than {MAX_CELL_CHARS:,} characters")
    if found := ILLEGAL_IN_XML.search(text):
        raise ValueError(f"the control character {found[0]!r}")
    return text


def _check_size(name: str, rows: int, columns: int) -> None:
    if rows > MAX_SHEET_ROWS or columns > MAX_SHEET_COLUMNS:
        limit = f"the {MAX_SHEET_ROWS:,} rows and {MAX_SHEET_COLUMNS:,} columns that an XLSX sheet holds"
        raise LemmaflowError(f"{name} needs more than {limit}. Write CSV instead, or split the input.")


def write_workbook(file: IO[bytes], rows: Iterable[Sequence[object]]) -> None:
    with new_workbook(file) as append_rows:
        append_rows(rows)


@contextlib.contextmanager
def new_workbook(file: IO[bytes]) -> Iterator[Callable[[Iterable[Sequence[object]]], None]]:
    """Yields a function that appends rows to the one sheet of a new workbook."""
    import openpyxl
    from lxml.etree import SerialisationError

    book, content = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()
    appender = _Appender(sheet)
    try:
        yield appender.append_rows
        appender.flush()
        sheet.close()
    except SerialisationError:  # openpyxl keeps the sheet in a temporary file
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), tempfile.gettempdir()) from None
    finally:
        with contextlib.suppress(Exception):  # or garbage collection would raise and print the error again
            sheet.close()
    book.save(content)
    file.write(content.getbuffer())


class _Appender:
    """Streams rows into a sheet. It buffers the first ones, since the columns' widths must be set before any row."""

    def __init__(self, sheet: Any) -> None:
        from openpyxl.cell import WriteOnlyCell
        from openpyxl.utils import get_column_letter

        self._sheet, self._new_cell, self._letter = sheet, WriteOnlyCell, get_column_letter
        sheet.freeze_panes = "A2"
        self._buffer: list[Sequence[object]] = []
        self._count = 0  # of the rows written

    def append_rows(self, rows: Iterable[Sequence[object]]) -> None:
        for row in rows:
            self._buffer.append(row)
            if len(self._buffer) == _ROWS_MEASURED:
                self.flush()

    def flush(self) -> None:
        if not self._count:
            for column, values in enumerate(itertools.zip_longest(*self._buffer, fillvalue=""), 1):
                widest = max(len(str(value)) for value in values)
                self._sheet.column_dimensions[self._letter(column)].width = min(max(widest + 2, 14), 80)
        rows, self._buffer = self._buffer, []
        for row in rows:
            self._count += 1
            _check_size("The table", self._count, len(row))
            self._sheet.append(list(map(self._typed, row)))

    def _typed(self, value: Any) -> Any:
        shown = repr(value) if isinstance(value, float) else _made_cell(value, self._count) or value
        cell = self._new_cell(self._sheet, shown)
        if isinstance(value, float):  # openpyxl would drop its last digit
            cell.data_type = "n"
        elif isinstance(value, str):  # an empty cell is text too, for what a person types into it
            cell.value, cell.number_format, cell.data_type = cell.value or None, "@", "s" if value else "n"
        return cell


class NewWorkbookWriter(Writer):
    def __init__(self, document: Document, options: WriteOptions) -> None:
        self._filling = filling_for(document, options)

    def _cells(self, filled: Filled) -> list[object]:
        return with_ours(self._filling.converted(filled.row, _passed_cell), filled.ours, "")

    def render(self, chunk: Chunk, results: list[Lemmatized]) -> list[list[object]]:
        return list(map(self._cells, self._filling.flat_rows(chunk, results)))

    def save(self, output: Output, document: Document, parts: Iterable[list[list[object]]]) -> None:
        rows = itertools.chain(map(self._cells, self._filling.above), itertools.chain.from_iterable(parts))
        write_workbook(output.file, rows)


class CopyingWriter(Writer):
    """Writes a workbook back. Every part of the input is copied, and only the XML of one sheet gains cells."""

    def __init__(self, document: Document, options: WriteOptions, part: str) -> None:
        self._filling, self._part = filling_for(document, options), part
        _check_size(document.file.name, 0, len(self._filling.names))

    @staticmethod
    def _by_cell(rows: Iterable[Filled]) -> dict[int, dict[int, object]]:
        filled = ((row.line, ours) for row, ours in rows if ours and row.is_filled)
        return {line: {n + 1: _made_cell(value, line) for n, value in ours.items()} for line, ours in filled}

    def render(self, chunk: Chunk, results: list[Lemmatized]) -> dict[int, dict[int, object]]:
        return self._by_cell(self._filling.flat_rows(chunk, results))

    def save(self, output: Output, document: Document, parts: Iterable[dict[int, dict[int, object]]]) -> None:
        from lemmaflow.formats.tables.xlsx.sheet_xml import with_cells

        values, content = self._by_cell(self._filling.above), io.BytesIO()
        for part in parts:
            values |= part
        source = zipfile.ZipFile(io.BytesIO(read_bytes(document.file.path, MAX_UNPACKED_BYTES)))
        sheet = with_cells(document.file.name, source.open(self._part), values)
        with zipfile.ZipFile(content, "w") as copy:
            for member in source.infolist():
                copy.writestr(member, sheet if member.filename == self._part else source.read(member))
        output.file.write(content.getbuffer())
