"""Reading and writing XLSX with openpyxl, so that text stays text."""

import datetime
import io
import itertools
import logging
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO, Any

from lemmaflow.errors import LemmaflowError
from lemmaflow.files import check_unpacked_size
from lemmaflow.formats.input_file import InputFile
from lemmaflow.formats.sniffing import most
from lemmaflow.formats.tables.header import HEADER_SEARCH_ROWS, Row, Table, filled_widths, find_columns, find_header
from lemmaflow.formats.text_file import open_binary
from lemmaflow.limits import MAX_CELL_CHARS, MAX_UNPACKED_BYTES

log = logging.getLogger(__name__)


def load_workbook(path: Path, **options: bool) -> Any:
    import openpyxl

    file = open_binary(path)
    try:
        with file:
            content = io.BytesIO(file.read(MAX_UNPACKED_BYTES))
        check_unpacked_size(zipfile.ZipFile(content), path)
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions that it does not know
            return openpyxl.load_workbook(content, **options)
    except LemmaflowError:
        raise
    except Exception as error:  # openpyxl lets the errors of zipfile and of its XML parser through
        raise LemmaflowError(f"{path} is not a readable XLSX workbook ({error}). Save it again as .xlsx.") from None


def _cell_text(source: Any) -> str:
    value = source.value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    if isinstance(value, int | float) and float(value).is_integer():
        shown = source.number_format  # 007 is stored as 7, with the format 000
        return str(int(value)).zfill(len(shown) if set(shown) == {"0"} else 0)
    return "" if value is None else str(value)


def open_table(file: InputFile) -> Table:
    """The named sheet, or else the first that has the header, or the first that has pairs to learn from."""
    path, options = file.path, file.options
    book = load_workbook(path, data_only=True)
    sheets = [sheet for sheet in book.worksheets if options.sheet in (None, sheet.title)]
    if not sheets:
        raise LemmaflowError(f"{path} has no sheet {options.sheet!r}; its sheets are {', '.join(book.sheetnames)}.")

    def rows(sheet: Any) -> Iterator[list[str]]:
        return ([_cell_text(source) for source in row] for row in sheet.iter_rows())

    def has_header(sheet: Any) -> bool:
        return find_header(list(itertools.islice(rows(sheet), HEADER_SEARCH_ROWS)), options) is not None

    def has_pairs(sheet: Any) -> bool:
        widths = filled_widths(list(itertools.islice(rows(sheet), HEADER_SEARCH_ROWS)))
        return options.labelled and most([width > 1 for width in widths if width], 0.5)

    sheet, *others = list(filter(has_header, sheets)) or list(filter(has_pairs, sheets)) or sheets[:1]
    if others:
        log.warning(
            "%s: only the sheet %r is read, not %s. --sheet (data.sheet, --glossary-sheet) picks another.",
            *(path, sheet.title, ", ".join(repr(other.title) for other in others)),
        )
    table = find_columns(file, itertools.starmap(Row, enumerate(rows(sheet), 1)), header_optional=file.options.labelled)
    table.sheet = sheet.title
    return table


def set_cell(sheet: Any, row: int, column: int, value: object) -> None:
    """Rows and columns count from 1."""
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, MergedCell
    from openpyxl.utils import get_column_letter

    if isinstance(sheet.cell(row, column), MergedCell):
        place = f"{get_column_letter(column)}{row}"
        sheet.unmerge_cells(next(str(cells) for cells in sheet.merged_cells.ranges if place in cells))
    target = sheet.cell(row, column)
    if isinstance(value, str) and len(value) > MAX_CELL_CHARS:  # openpyxl would cut it short
        raise LemmaflowError(
            f"Row {row} needs more than the {MAX_CELL_CHARS:,} characters of an XLSX cell. Write CSV instead."
        )
    if isinstance(value, str):
        target.value = ILLEGAL_CHARACTERS_RE.sub("\ufffd", value).encode(errors="backslashreplace").decode() or None
        target.number_format = "@"
        if value:
            target.data_type = "s"
    else:
        target.value = value


def write_workbook(file: IO[bytes], rows: Iterable[Sequence[object]]) -> None:
    import openpyxl
    from openpyxl.utils import get_column_letter

    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    for row, values in enumerate(rows, 1):
        for column, value in enumerate(values, 1):
            set_cell(sheet, row, column, value)
    for column, cells in enumerate(sheet.iter_cols(max_row=200), 1):
        widest = max(len(str(source.value or "")) for source in cells)
        sheet.column_dimensions[get_column_letter(column)].width = min(max(widest + 2, 14), 80)
    sheet.freeze_panes = "A2"
    save_workbook(book, file)


def save_workbook(book: Any, file: IO[bytes]) -> None:
    """In memory first. On a full disk, openpyxl would leave its archive open, and that would fail again at exit."""
    book.save(content := io.BytesIO())
    file.write(content.getbuffer())
