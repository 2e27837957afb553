"""CSV and tab-separated text: the delimiter, the quoting, and cells that stay text in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

from lemmaflow.errors import error_at
from lemmaflow.formats.input_file import InputFile
from lemmaflow.formats.tables.header import HEADER_SEARCH_ROWS, Row, Table, find_columns, find_header
from lemmaflow.limits import MAX_LINE_CHARS

_FORMULA_START = re.compile(r"'*[\t\r]*[=+\-@]")
_NUMBER = r"[+-] ?[$€£]?(?:\d[\d.,' \u00a0\u202f]*|[.,]\d+)(?:[eE][+-]?\d+)? ?[%$€£]?"
_PHONE_NUMBER = r"\+(?:[ ().\-/]{0,3}\d){7,15}"
_HARMLESS = re.compile(rf"'*(?:{_NUMBER}|{_PHONE_NUMBER}|-+ *)")
_QUOTED_CELL = re.compile(r'(?:^|(?<=\t))"(?:[^"]|"")*"(?=\t|\r|\n|\Z)', re.MULTILINE)

csv.field_size_limit(MAX_LINE_CHARS)


def _needs_guard(text: str) -> bool:
    """A spreadsheet could run it as a formula. In CSV it gets a `'` in front, which our reader takes off again."""
    return bool(_FORMULA_START.match(text)) and not _HARMLESS.fullmatch(text)


def _is_quoted(head: Sequence[str]) -> bool:
    """A spreadsheet's tab-separated export quotes whole cells; in other files `"` is a character like any."""
    text = "".join(head)
    rest, count = _QUOTED_CELL.subn("", text)
    return count > 0 and '"' not in rest and not re.search(r'(?m)(^|\t)"(\t|\r?$)', text)


def _plain_rows(file: InputFile) -> Iterator[Row]:
    for number, line in enumerate(file.text, 1):
        yield Row(number, line.rstrip("\r\n").split("\t"))


def _quoted_rows(file: InputFile, delimiter: str) -> Iterator[Row]:
    reader, line = csv.reader(file.text, delimiter=delimiter, strict=True), 1
    try:
        for cells in reader:
            yield Row(line, [text[1:] if text[:1] == "'" and _needs_guard(text) else text for text in cells])
            line = reader.line_num + 1
    except csv.Error as error:
        remedy = 'Put the whole cell in quotes, and write each quote inside it as "".'
        raise error_at(file.name, line, f"a stray or unclosed quote ({error}). {remedy}") from None


def sniff_rows(file: InputFile, delimiter: str) -> list[list[str]]:
    return [next(csv.reader([line], delimiter=delimiter), []) for line in file.text.head[:HEADER_SEARCH_ROWS]]


def find_delimiter(file: InputFile) -> str:
    """The delimiter that reveals a header, or else the one that most lines hold."""

    def fit(delimiter: str) -> tuple[int, int]:
        rows = sniff_rows(file, delimiter)
        at = find_header(rows, file.options)
        return (0, sum(len(row) > 1 for row in rows)) if at is None else (len(rows[at]), 0)

    return max("\t,;", key=fit)


def open_table(file: InputFile, header_optional: bool = False) -> Table:
    head = file.text.head
    delimiter = "\t" if header_optional else find_delimiter(file)
    if file.extension == ".csv" and delimiter == "\t" and not any("\t" in line for line in head):
        # One column. A comma in it is quoted, unless the spreadsheet's delimiter was the semicolon.
        delimiter = ";" if any(len(row) > 1 for row in sniff_rows(file, ",")) else ","
    quoted = delimiter != "\t" or _is_quoted(head)
    table = find_columns(
        file,
        _quoted_rows(file, delimiter) if quoted else _plain_rows(file),
        header_optional or file.options.labelled,
        header_optional,
    )
    table.delimiter, table.quoted = delimiter, quoted
    return table


def format_rows(rows: Iterable[Sequence[object]], delimiter: str = ",", quoted: bool = True) -> str:
    if not quoted:
        return "".join("\t".join(re.sub(r"[\t\r\n]", " ", str(text)) for text in row) + "\n" for row in rows)
    out = io.StringIO()
    guarded = ([f"'{text}" if _needs_guard(text) else text for text in map(str, row)] for row in rows)
    csv.writer(out, delimiter=delimiter).writerows(guarded)
    return out.getvalue()
