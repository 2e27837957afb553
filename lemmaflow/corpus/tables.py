"""CSV, TSV and XLSX as rows of text: finding the header and the columns, and writing cells that stay text."""

import csv
import datetime
import io
import itertools
import logging
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from lemmaflow.corpus.records import nfc
from lemmaflow.corpus.text import ReadOptions, TextFile, blocks_of_sentences, extension, open_binary
from lemmaflow.errors import LemmaflowError, error_at
from lemmaflow.files import check_unpacked_size
from lemmaflow.limits import MAX_LINE_CHARS, MAX_UNPACKED_BYTES

log = logging.getLogger(__name__)

FORM_NAMES = ("form", "forms", "wordform", "word form", "expression", "mwe", "term", "word", "token", "phrase")
LEMMA_NAMES = ("lemma", "lemmas", "base form", "canonical form")
COLUMN_REMEDY = (
    "Head the columns form and lemma, or give their names or numbers: data.form_column=2 data.lemma_column=1, "
    "or --form-column 2 --lemma-column 1 for a command's input."
)
_HEADER_SEARCH_ROWS = 30
_FORMULA = re.compile(r"'*[=+\-@]")
_NUMBER = re.compile(r"[+-]\d+([.,]\d+)?")
_QUOTED_CELL = re.compile(r'(?:^|(?<=\t))"(?:[^"]|"")*"(?=\t|\r|\n|\Z)', re.MULTILINE)

Row = tuple[int, list[str]]  # the line where a row starts, and its cells

csv.field_size_limit(MAX_LINE_CHARS)


@dataclass
class Table:
    """Rows are read once: `above` (titles, then the header, if there is one), and then `rows`."""

    name: str
    above: list[Row]
    rows: Iterator[Row]
    form: int
    lemma: int | None
    delimiter: str = ","
    quoted: bool = True
    sheet: str | None = None

    @property
    def header(self) -> list[str]:
        return self.above[-1][1] if self.above else []

    def column(self, *names: str) -> int | None:
        return _find_column(self.header, names)

    @property
    def correction(self) -> int | None:
        """Beside lemmas and under another heading than a review sheet's `form`, such a column holds mere notes."""
        return self.column("correction") if self.lemma is None or self.column("form") == self.form else None


def cell(row: Sequence[str], column: int | None) -> str:
    return row[column].strip() if column is not None and column < len(row) else ""


def _find_column(header: Sequence[str], names: Sequence[str]) -> int | None:
    def plain(name: str) -> str:
        return nfc(" ".join(name.replace("_", " ").split()).casefold())

    if names[0].isdecimal():
        if int(names[0]) < 1:
            raise LemmaflowError("Columns are counted from 1.")
        return int(names[0]) - 1
    found = [plain(name) for name in header]
    return next((found.index(plain(name)) for name in names if plain(name) in found), None)


def _names(options: ReadOptions) -> tuple[Sequence[str], Sequence[str]]:
    return (
        [options.form_column] if options.form_column else FORM_NAMES,
        [options.lemma_column] if options.lemma_column else LEMMA_NAMES,
    )


def filled_widths(rows: Sequence[list[str]]) -> list[int]:
    return [sum(bool(text.strip()) for text in row) for row in rows]


def find_header(rows: Sequence[list[str]], options: ReadOptions, need_lemma: bool = False) -> int | None:
    """The first row that names both columns or, failing that, the widest that names the forms."""
    forms, lemmas = _names(options)
    is_numbered = forms[0].isdecimal()
    forms = FORM_NAMES if is_numbered else forms
    lemmas = LEMMA_NAMES if lemmas[0].isdecimal() else lemmas
    named = [n for n, row in enumerate(rows[:_HEADER_SEARCH_ROWS]) if _find_column(row, forms) is not None]
    both = [n for n in named if _find_column(rows[n], lemmas) is not None]
    widths = filled_widths(rows)
    if not options.form_column:  # below a row as wide as its own, "term" is a value
        named = [n for n in named if not (n and widths[n - 1] >= widths[n] > 1)]
    if both or need_lemma or not named:
        return next(iter(both), None)
    at = max(named, key=widths.__getitem__)
    return None if is_numbered and max(widths[:at], default=0) >= widths[at] else at  # then "term" is just a word


def is_review_header(row: Sequence[str]) -> bool:
    """A review sheet is read the same, whatever options the corpus beside it needs."""
    return {"form", "lemma", "alternatives", "correction"} <= set(map(str.strip, row))


def _is_label(first: str, second: str) -> bool:
    """`7` or `1.2` before a word, or `Gen 1:2` before a sentence."""
    if not any(map(str.isdecimal, first)):
        return False
    is_number = not any(map(str.isalpha, first))
    return (is_number and second[:1].isalpha()) or second.count(" ") > first.count(" ") + 1


def _table(name: str, rows: Iterator[Row], options: ReadOptions, header_optional: bool, **layout: Any) -> Table:
    head = list(itertools.islice(rows, _HEADER_SEARCH_ROWS))
    options = ReadOptions() if head and is_review_header(head[0][1]) else options
    forms, lemmas = _names(options)
    at = find_header([cells for _, cells in head], options, need_lemma=header_optional)
    if at is None:
        filled = [[text.strip() for text in cells if text.strip()] for _, cells in head]
        if any(filled) and not (header_optional or forms[0].isdecimal()):
            found = ", ".join(repr(text[:40]) for text in max(filled, key=len))
            raise LemmaflowError(
                f"{name}: no column is named {forms[0]!r}; the columns found are {found}. {COLUMN_REMEDY}"
            )
        numbered = sum(_is_label(cell(row, 0), cell(row, 1)) for row in filled)
        if not options.form_column and numbered >= max(2, len(list(filter(None, filled))) / 2):
            cause = "the first column holds numbers, not forms. For numbered lines of running text, add --format text."
            raise LemmaflowError(f"{name}: {cause} {COLUMN_REMEDY}")
    above = [] if at is None else head[: at + 1]
    header = above[-1][1] if above else []
    form, lemma = _find_column(header, forms) or 0, _find_column(header, lemmas)
    if rivals := {_find_column(header, [other]) for other in forms} - {None, form}:
        log.warning(
            "%s: the forms are read from %r, not %r. --form-column (data.form_column) picks another column.",
            *(name, header[form], header[rivals.pop() or 0]),
        )
    if lemma is None and not header and form < 2:
        lemma = 1 - form
    if form == lemma or (form and head and form >= max(len(cells) for _, cells in head)):
        cause = "holds the lemmas too" if form == lemma else "does not exist"
        raise LemmaflowError(f"{name}: the column of forms, number {form + 1}, {cause}. {COLUMN_REMEDY}")
    return Table(name, above, itertools.chain(head[len(above) :], rows), form, lemma, **layout)


def _is_filled(row: Row) -> bool:
    return any(map(str.strip, row[1]))


def filled_runs(rows: Iterable[Row]) -> list[list[Row]]:
    """The stretches between empty rows."""
    return [list(run) for filled, run in itertools.groupby(rows, _is_filled) if filled]


def are_sentences(runs: Sequence[list[Row]], form: int) -> bool:
    """Single words, with an empty row after every few of them."""
    count = sum(map(len, runs))
    spaced = sum(" " in cell(row, form) for run in runs for _, row in run)
    return len(runs) > 2 and count < 100 * len(runs) and spaced < 0.05 * count


def blocks_of_rows(rows: Iterator[Row], size: int) -> Iterator[list[Row]]:
    return (block for _, block in blocks_of_sentences(rows, size, lambda row: not _is_filled(row)))


def _is_quoted(head: Sequence[str]) -> bool:
    """A spreadsheet's tab-separated export quotes whole cells; in other files `"` is a character like any."""
    text = "".join(head)
    rest, count = _QUOTED_CELL.subn("", text)
    return count > 0 and '"' not in rest and not re.search(r'(?m)(^|\t)"(\t|\r?$)', text)


def _split(name: str, lines: Iterable[str], delimiter: str, quoted: bool) -> Iterator[Row]:
    if not quoted:
        yield from ((number, line.rstrip("\r\n").split("\t")) for number, line in enumerate(lines, 1))
        return
    reader, line = csv.reader(lines, delimiter=delimiter, strict=True), 1
    try:
        for cells in reader:
            yield line, [text[1:] if text[:1] == "'" and _FORMULA.match(text) else text for text in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        remedy = 'Put the whole cell in quotes, and write each quote inside it as "".'
        raise error_at(name, line, f"a stray or unclosed quote ({error}). {remedy}") from None


def sniff_rows(head: Sequence[str], delimiter: str) -> list[list[str]]:
    return [next(csv.reader([line], delimiter=delimiter), []) for line in head[:_HEADER_SEARCH_ROWS]]


def find_delimiter(head: Sequence[str], options: ReadOptions) -> str:
    """The delimiter that reveals a header, or else the one that most lines hold."""

    def fit(delimiter: str) -> tuple[int, int]:
        rows = sniff_rows(head, delimiter)
        at = find_header(rows, options)
        return (0, sum(len(row) > 1 for row in rows)) if at is None else (len(rows[at]), 0)

    return max("\t,;", key=fit)


def open_delimited(file: TextFile, options: ReadOptions, header_optional: bool = False) -> Table:
    delimiter = "\t" if header_optional else find_delimiter(file.head, options)
    is_csv = extension(file.path) == ".csv"
    if is_csv and not any("\t" in line for line in file.head) and delimiter == "\t":
        # One column. A comma in it is quoted, unless the spreadsheet's delimiter was the semicolon.
        delimiter = ";" if any(len(row) > 1 for row in sniff_rows(file.head, ",")) else ","
    quoted = delimiter != "\t" or _is_quoted(file.head)
    rows = _split(file.name, file, delimiter, quoted)
    return _table(file.name, rows, options, header_optional, delimiter=delimiter, quoted=quoted)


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


def open_workbook(path: Path, options: ReadOptions) -> Table:
    """The named sheet, or else the first that has the header."""
    book = load_workbook(path, data_only=True)
    sheets = [sheet for sheet in book.worksheets if options.sheet in (None, sheet.title)]
    if not sheets:
        raise LemmaflowError(f"{path} has no sheet {options.sheet!r}; its sheets are {', '.join(book.sheetnames)}.")

    def rows(sheet: Any) -> Iterator[list[str]]:
        return ([_cell_text(source) for source in row] for row in sheet.iter_rows())

    def has_header(sheet: Any) -> bool:
        return find_header(list(itertools.islice(rows(sheet), _HEADER_SEARCH_ROWS)), options) is not None

    sheet, *others = list(filter(has_header, sheets)) or sheets[:1]
    if others:
        log.warning(
            "%s: only the sheet %r is read, not %s. --sheet (data.sheet) picks another.",
            *(path, sheet.title, ", ".join(repr(other.title) for other in others)),
        )
    return _table(str(path), enumerate(rows(sheet), 1), options, False, sheet=sheet.title)


def format_rows(rows: Iterable[Sequence[object]], delimiter: str = ",", quoted: bool = True) -> str:
    """In CSV a `'` goes before what a spreadsheet would run as a formula; our reader takes it off again."""
    if not quoted:
        return "".join("\t".join(re.sub(r"[\t\r\n]", " ", str(text)) for text in row) + "\n" for row in rows)
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows(
        [f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text for text in map(str, row)]
        for row in rows
    )
    return out.getvalue()


def set_cell(sheet: Any, row: int, column: int, value: object) -> None:
    """Rows and columns count from 1."""
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, MergedCell
    from openpyxl.utils import get_column_letter

    if isinstance(sheet.cell(row, column), MergedCell):
        place = f"{get_column_letter(column)}{row}"
        sheet.unmerge_cells(next(str(cells) for cells in sheet.merged_cells.ranges if place in cells))
    target = sheet.cell(row, column)
    if isinstance(value, str):
        target.value = ILLEGAL_CHARACTERS_RE.sub("\ufffd", value) or None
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
    book.save(file)
