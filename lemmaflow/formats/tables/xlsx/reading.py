"""Reading a workbook's values."""

import datetime
import io
import itertools
import logging
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from lemmaflow.errors import LemmaflowError
from lemmaflow.files import check_unpacked_size
from lemmaflow.formats.input_file import InputFile
from lemmaflow.formats.sniffing import most
from lemmaflow.formats.tables.header import HEADER_SEARCH_ROWS, find_columns, named_header
from lemmaflow.formats.tables.table import Row, Table, as_text
from lemmaflow.formats.text_file import read_bytes
from lemmaflow.limits import MAX_CELLS_FOR_EACH_VALUE, MAX_EMPTY_CELLS, MAX_UNPACKED_BYTES

log = logging.getLogger(__name__)

_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-F])_")  # as Excel stores a carriage return


@contextmanager
def _reading(file: InputFile) -> Iterator[None]:
    try:
        yield
    except (LemmaflowError, MemoryError):
        raise
    except Exception as error:  # openpyxl lets the errors of zipfile and of its XML parser through
        cause = f"{file.name} is not a readable XLSX workbook ({error})."
        raise LemmaflowError(f"{cause} Save it again as .xlsx.") from None


def _value(source: Any) -> object:
    """Reads a cell's value. Dates become ISO text, and a number that is shown with leading zeros becomes text too."""
    value = source.value
    if isinstance(value, str):
        return _ESCAPED_CONTROL.sub(lambda found: chr(int(found[1], 16)), value)
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    if type(value) is int or (type(value) is float and value.is_integer() and abs(value) < 2**53):
        shown = source.number_format  # 007 is stored as 7, with the format 000
        return str(int(value)).zfill(len(shown)) if len(shown) > 1 and set(shown) == {"0"} else int(value)
    return value if value is None or isinstance(value, bool | float) else str(value)


def _choose_sheet(file: InputFile, book: Any) -> Any:
    """Chooses the named sheet, or else the first that has the header, or the first that has pairs to learn from."""
    sheets = [sheet for sheet in book.worksheets if file.options.sheet in (None, sheet.title)]
    if not sheets:
        cause = f"{file.name} has no sheet {file.options.sheet!r}"
        raise LemmaflowError(f"{cause}; its sheets are {', '.join(book.sheetnames)}.")
    with_header, with_pairs = [], []
    for sheet in sheets:
        sheet.reset_dimensions()  # what a sheet says of its size may be far too much, or too little
        head = [list(map(as_text, row)) for row in sheet.iter_rows(max_row=HEADER_SEARCH_ROWS, values_only=True)]
        if named_header(head, file.options, file.spec) is not None:
            with_header.append(sheet)
        if file.spec.reads_lemmas and most([sum(map(bool, row)) > 1 for row in head if any(row)], 0.5):
            with_pairs.append(sheet)
    sheet, *others = with_header or with_pairs or sheets[:1]
    if others and not file.spec.is_one_list:  # a glossary reads them all
        message = "%s: only the sheet %r is read, not %s. --sheet (data.sheet) picks another."
        log.warning(message, file.name, sheet.title, ", ".join(repr(other.title) for other in others))
    return sheet


def open_table(file: InputFile) -> tuple[Table, str]:
    """Opens the workbook, and returns the table and the name of its sheet's part in the ZIP archive."""
    from openpyxl.reader.excel import ExcelReader  # openpyxl would slow every start

    from lemmaflow.formats.tables.xlsx.sheet_xml import measure

    content = io.BytesIO(read_bytes(file.path, MAX_UNPACKED_BYTES))
    with _reading(file), warnings.catch_warnings(action="ignore"):  # about styles and extensions that it does not know
        check_unpacked_size(zipfile.ZipFile(content), file.name)
        reader = ExcelReader(content, read_only=True, data_only=True)
        reader.read()
        sheet = _choose_sheet(file, reader.wb)
        part = next(link.target for found, link in reader.parser.find_sheets() if found.name == sheet.title)
        extent = measure(reader.archive.open(part))
    if extent.rows * extent.columns > MAX_EMPTY_CELLS + MAX_CELLS_FOR_EACH_VALUE * extent.filled:
        cause = f"its {extent.filled:,} values reach to row {extent.rows:,} and column {extent.columns:,}."
        raise LemmaflowError(f"{file.name}: {cause} Delete the stray ones far from the table.")

    def rows() -> Iterator[Row]:
        with _reading(file):
            for line, sources in enumerate(itertools.islice(sheet.iter_rows(max_col=extent.columns), extent.rows), 1):
                formulas = extent.uncomputed.get(line, {})
                values = [formulas.get(column) or _value(source) for column, source in enumerate(sources, 1)]
                yield Row(line, list(map(as_text, values)), values)

    table = find_columns(file, rows())
    if line := next((line for line, columns in extent.uncomputed.items() if table.form + 1 in columns), None):
        cause = f"row {line} has a formula without a stored value in the column to read."
        raise LemmaflowError(f"{file.name}: {cause} Open the workbook in a spreadsheet program, and save it.")
    merged = [area.max_col for area in extent.merged if area.max_row >= len(table.above)]
    table.width, table.look_ahead = max([extent.columns, *merged]), rows
    table.other_sheets = [other.title for other in reader.wb.worksheets if other != sheet and not file.options.sheet]
    return table, part
