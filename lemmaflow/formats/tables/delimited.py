"""CSV and tab-separated text: the delimiter, the quoting, and the width of each row."""

import csv
import io
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence

from lemmaflow.errors import LemmaflowError, error_at
from lemmaflow.formats import sniffing
from lemmaflow.formats.input_file import InputFile
from lemmaflow.formats.tables.guards import guarded, unguarded
from lemmaflow.formats.tables.header import HEADER_SEARCH_ROWS, find_columns, named_header, width_of
from lemmaflow.formats.tables.table import Row, Table, single_quotes_hint
from lemmaflow.limits import MAX_LINE_CHARS

csv.field_size_limit(MAX_LINE_CHARS)


class _BadQuote(Exception):
    """A stray or unclosed quote. Its arguments are the line and what the parser says."""


def _plain_rows(lines: Iterable[str]) -> Iterator[Row]:
    return (Row.of(number, line.rstrip("\r\n").split("\t"), line) for number, line in enumerate(lines, 1))


def _quoted_rows(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    parsed, typed = itertools.tee(lines)
    reader, read = csv.reader(parsed, delimiter=delimiter, strict=True), 0
    try:
        for cells in reader:
            yield Row.of(read + 1, cells, "".join(itertools.islice(typed, reader.line_num - read)))
            read = reader.line_num
    except csv.Error as error:
        raise _BadQuote(read + 1, str(error)) from None


def typed_cells(row: Row, delimiter: str, is_quoted: bool) -> list[str]:
    """Splits a row into its cells as the file spells them, with their quotes. The parser must have accepted the row."""
    text = row.typed.rstrip("\r\n")
    if not is_quoted or '"' not in text:
        return text.split(delimiter)
    return re.findall(f'((?>(?:"[^"]*+")+)|[^{delimiter}]*+){delimiter}', text + delimiter)


def _widths(rows: Iterable[Row]) -> set[int]:
    """Collects the numbers of cells that the rows have, below any title."""
    return set(itertools.dropwhile(lambda width: width == 1, (len(row.cells) for row in rows if row.is_filled)))


def _is_quoted(file: InputFile) -> bool:
    """Says whether `"` encloses the cells of tab-separated text, or is a plain character. All rows are looked at."""
    lines = file.text.look_ahead
    if file.options.quoting or not any('"' in line for line in lines()):
        return file.options.quoting == "csv" if file.options.quoting else bool(file.options.text_column)
    spans_cells = False
    try:
        for row in _quoted_rows(lines(), "\t"):
            if '"' in row.typed and any('"' in text and text[0] != '"' for text in typed_cells(row, "\t", True)):
                return False
            spans_cells |= any(mark in text for text in row.cells for mark in "\t\r\n")
    except _BadQuote as error:
        return not file.text.can_look_to_end and "end of data" in error.args[1]
    if not spans_cells:
        return True
    plain, quoted = _widths(_plain_rows(lines())), _widths(_quoted_rows(lines(), "\t"))
    marks = (text == '"' for row in _plain_rows(lines()) for text in row.cells if '"' in text)
    if not file.options.text_column and all(marks):  # a list of tokens, some of which are quotation marks
        return False
    if len(plain) != len(quoted) or not quoted:
        return len(quoted) < len(plain) or not quoted
    cause = "its quotes may enclose cells that hold tabs or line breaks, or be mere characters"
    raise LemmaflowError(f"{file.name}: {cause}. Say which with --quoting csv or --quoting none, or save it as CSV.")


def _first_rows(file: InputFile, delimiter: str) -> list[list[str]]:
    if delimiter == "\t":  # its quoting is not known yet
        return [[text.strip('"') for text in row.cells] for row in _plain_rows(file.text.head[:HEADER_SEARCH_ROWS])]
    return list(itertools.islice(csv.reader(file.text.head, delimiter=delimiter), HEADER_SEARCH_ROWS))


def _find_delimiter(file: InputFile) -> str:
    """Finds the delimiter that reveals a header, or else one that most rows hold."""
    rows = {delimiter: _first_rows(file, delimiter) for delimiter in "\t;,"}
    headers = {delimiter: named_header(found, file.options, file.spec) for delimiter, found in rows.items()}
    if file.extension == ".tsv" and headers["\t"] is not None:
        return "\t"
    fits = {d: (-at, len(rows[d][at])) for d, at in headers.items() if at is not None and len(rows[d][at]) > 1}
    if fits:
        return max(fits, key=fits.__getitem__)
    parted = {d: [len(row) > 1 for row in found if width_of(row)] for d, found in rows.items()}
    shares = {d: sum(flags) / len(flags) for d, flags in parted.items() if 2 * sum(flags) > len(flags)}
    if shares and all(at is None for at in headers.values()):
        return max(shares, key=shares.__getitem__)
    if file.extension != ".csv":
        return "\t"
    # One column. A comma in it is quoted, unless the spreadsheet's delimiter was the semicolon.
    return ";" if any(len(row) > 1 for row in csv.reader(file.text.head)) else ","


def recognises(file: InputFile) -> bool:
    options, delimiter = file.options, _find_delimiter(file)
    head = _first_rows(file, delimiter)
    if options.text_column or options.header_row or (options.form_column and not options.form_column.isdecimal()):
        return True
    if named_header(head, options, file.spec, needs_lemmas=True) is not None:
        return True
    if file.extension == ".tsv" and delimiter != "\t" and not any(cell[:1] == " " for row in head for cell in row):
        return True
    # "form" alone could be a word of the text, unless it stands above the data and is not its own lemma.
    if (at := named_header(head, options, file.spec)) is None:
        return False
    names = head[at]
    if file.extension == ".tsv" or (delimiter == "\t" and width_of(names) > 1 and names[0]):
        is_pair = len(names) > 1 and bool(names[1]) and names[0].lower().startswith(names[1].lower())
        return not is_pair and all(width_of(row) < width_of(names) for row in head[:at])
    is_prose = any(name.startswith(" ") for name in names)  # prose has a space after a comma
    as_wide = [len(row) == len(names) > 1 for row in head[at + 1 :] if row]
    return delimiter != "\t" and sniffing.most(as_wide) and not is_prose


def open_table(file: InputFile, is_word_list: bool = False) -> Table:
    delimiter = "\t" if is_word_list else _find_delimiter(file)
    is_quoted = delimiter != "\t" or _is_quoted(file)

    def rows(lines: Iterable[str]) -> Iterator[Row]:
        try:
            for row in _quoted_rows(lines, delimiter) if is_quoted else _plain_rows(lines):
                if sniffing.ANKI_HEADER.match(row.typed) or (file.options.text_column and not row.typed.strip("\r\n")):
                    row.cells, row.is_malformed = [], True  # it is no record, and is passed on as it is
                elif not is_word_list and "'" in row.typed:
                    row.cells = list(map(unguarded, row.cells))  # its `values` keep the guard
                yield row
        except _BadQuote as error:
            remedy = 'Put the whole cell in quotes, and write each quote inside it as "".'
            remedy += " If quotes are mere characters here, add --quoting none." * (delimiter == "\t")
            raise error_at(file.name, error.args[0], f"a stray or unclosed quote ({error.args[1]}). {remedy}") from None

    table = find_columns(file, rows(file.text), is_word_list)
    table.delimiter, table.quoted = delimiter, is_quoted
    table.look_ahead = lambda: rows(file.text.look_ahead())
    if table.header or file.options.text_column:
        table.rows = _checked(file, table, table.rows)
    return table


def _checked(file: InputFile, table: Table, rows: Iterator[Row]) -> Iterator[Row]:
    """Passes the rows on, and reports those with too many or too few cells as malformed.

    A row may leave out empty cells at its end, but not where an unquoted line break could have torn a text.
    """
    may_be_torn = table.delimiter == "\t" and file.options.text_column
    fewest = max(width_of(table.header) if may_be_torn else 0, table.form + 1)
    hint = "is a quote missing?" if table.quoted else "if its cells are in quotes, add --quoting csv"
    for row in rows:
        if any(map(str.strip, row.cells[table.width :])) or (len(row.cells) < fewest and width_of(row.cells)):
            cause = single_quotes_hint(row.cells) or hint
            file.malformed(row.line, f"the table has {table.width} columns, and this row {len(row.cells)} ({cause})")
            row.is_malformed = True
        yield row


def format_rows(rows: Iterable[Sequence[object]], delimiter: str = ",", quoted: bool = True) -> str:
    """Formats rows of our own making as CSV whose cells stay text in a spreadsheet, or as a plain word list."""
    if not quoted:
        return "".join("\t".join(" ".join(str(text).split()) for text in row) + "\n" for row in rows)
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows([guarded(str(value)) for value in row] for row in rows)
    return out.getvalue()
