"""Finding a table's header, and its columns of forms and lemmas. docs/formats.md states the rule."""

import itertools
import logging
import re
from collections.abc import Iterator, Sequence

from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.input_file import ColumnSpec, InputFile, ReadOptions
from lemmaflow.formats.sniffing import ANKI_HEADER, is_comment
from lemmaflow.formats.tables.review_sheet import is_review_header
from lemmaflow.formats.tables.table import Row, Table, cell, find_column, no_such_column

log = logging.getLogger(__name__)

LEMMA_NAMES = ("lemma", "base form", "canonical form")
_TEXT_NAMES = ("text", "body", "content", "comment", "review", "sentence", "title")
HEADER_SEARCH_ROWS = 30
NUMBER_OR_DATE = re.compile(r"[\s.,:/+\-]*\d[\d\s.,:/+\-%TZ]*|TRUE|FALSE")

Cells = Sequence[list[str]]


def width_of(row: Sequence[str]) -> int:
    """Counts the filled cells, and the empty ones before them, such as pandas leaves above its index."""
    filled = [column for column, text in enumerate(row) if text.strip()]
    return filled[0] + len(filled) if filled and not is_comment("\t".join(row).strip()) else 0


def _numbers_in(row: Sequence[str]) -> set[int]:
    return {column for column, text in enumerate(row) if NUMBER_OR_DATE.fullmatch(text.strip())}


def _stands_at_top(rows: Cells, at: int, is_asked_for: bool) -> bool:
    """Says whether the rows above this one can be titles: they are narrower, or an empty row sets them apart."""
    as_wide = sum(width_of(row) >= width_of(rows[at]) for row in rows[:at])
    if not as_wide:
        return True
    is_set_apart = not width_of(rows[at - 1]) and not _numbers_in(rows[at])
    return (is_set_apart or width_of(rows[at]) == 1) if is_asked_for else (is_set_apart and as_wide == 1)


def _is_title(rows: Cells, at: int, below: int) -> bool:
    """Says whether, of two rows that have the column's name, the first is only a title such as `Terms`."""
    stands_alone = sum(bool(text.strip()) for text in rows[at]) == 1 or not width_of(rows[at + 1])
    return stands_alone and below + 1 < len(rows) and all(width_of(row) < width_of(rows[below]) for row in rows[:below])


def _lemma_names(options: ReadOptions, spec: ColumnSpec) -> Sequence[str]:
    """Lists the names that the column of lemmas may have. A column `lemmas` is read, but never replaced unasked."""
    return [options.lemma_column] if options.lemma_column else LEMMA_NAMES + ("lemmas",) * spec.reads_lemmas


def named_header(rows: Cells, options: ReadOptions, spec: ColumnSpec, needs_lemmas: bool = False) -> int | None:
    """Finds the first row that names the column to read and stands at the top, or that names the lemmas too."""
    asked = options.column if options.column and not options.column.isdecimal() else None
    names = [asked] if asked else _TEXT_NAMES if options.text_column else spec.names
    lemma_names = LEMMA_NAMES if options.lemma_is_numbered else _lemma_names(options, spec)
    naming = [at for at, row in enumerate(rows) if find_column(row, names) is not None]
    for at, below in itertools.zip_longest(naming, naming[1:]):
        if not options.text_column and find_column(rows[at], lemma_names) not in (None, find_column(rows[at], names)):
            return at
        if not needs_lemmas and _stands_at_top(rows, at, bool(asked)) and not (below and _is_title(rows, at, below)):
            return at
    return None


def _unnamed_header(file: InputFile, rows: Cells, column: int) -> int | None:
    """Finds the header where the column is given by number.

    The first row is a header if it has `id`, or a word above numbers. A row that could be either is refused.
    """
    narrowest = min(max(map(width_of, rows), default=0), 2)
    at = next((at for at, row in enumerate(rows) if width_of(row) >= narrowest and cell(row, column)), None)
    below = [] if at is None else [row for row in rows[at + 1 :] if width_of(row)]
    if at is None or not below:
        return None
    first, spec, are_texts = rows[at], file.spec, bool(file.options.text_column)
    numbered = set.intersection(*map(_numbers_in, below)) - _numbers_in(first)
    if any(cell(first, other) or other < column for other in numbered) or find_column(first, ["id"]) is not None:
        return at
    recurs = any(text.strip() == cell(row, n) != "" for row in below for n, text in enumerate(first))
    is_data = cell(first, column).endswith((".", "!")) if are_texts else spec.reads_lemmas or width_of(first) == 1
    if is_data or recurs or _numbers_in(first):
        return None
    cause = f"{cell(first, column)[:40]!r} may be the column's name, or its first value."
    remedy = f"Give that name with {'--text-column' if are_texts else spec.column_flag}"
    raise LemmaflowError(f"{file.name}: {cause} {remedy}; or, if there is no header, add {spec.header_flag} 0.")


def _find_header(file: InputFile, head: Sequence[Row], options: ReadOptions, is_word_list: bool) -> int | None:
    if options.header_row is not None:
        at = next((at for at, row in enumerate(head) if row.line == options.header_row and row.is_filled), None)
        if at is None and options.header_row:
            raise LemmaflowError(f"{file.name}: row {options.header_row} is empty, so it is no header.")
        return at
    if head and ANKI_HEADER.match(head[0].typed):  # these lines take the place of a header
        return None
    rows = [row.cells for row in head]
    at = named_header(rows, options, file.spec, needs_lemmas=is_word_list)
    if at is None and not is_word_list and options.column and options.column.isdecimal():
        return _unnamed_header(file, rows, int(options.column) - 1)
    return at


def _is_label(first: str, second: str) -> bool:
    """Says whether the first cell only numbers the second: `7` or `1.2` before a word, `Gen 1:2` before a sentence."""
    if not any(map(str.isdecimal, first)):
        return False
    is_number = not any(map(str.isalpha, first))
    return (is_number and second[:1].isalpha()) or second.count(" ") > first.count(" ") + 1


def _first_column(file: InputFile, rows: Cells, is_word_list: bool) -> int:
    """Chooses the column to read where neither a header nor the user names one."""
    filled = [[text.strip() for text in row if text.strip()] for row in rows if width_of(row)]
    if sum(_is_label(cell(row, 0), cell(row, 1)) for row in filled) >= max(2, len(filled) / 2):
        as_text = " To read the numbers as words of running text, add --format text." * is_word_list
        raise LemmaflowError(f"{file.name}: the first column holds numbers, not forms. {file.spec.remedy}{as_text}")
    # In a spreadsheet the table need not begin in the first column.
    return 0 if is_word_list else min((n for row in rows for n, text in enumerate(row) if text.strip()), default=0)


def find_columns(file: InputFile, rows: Iterator[Row], is_word_list: bool = False) -> Table:
    """Finds the header and the columns of forms and lemmas.

    In a word list, a row that names only the forms is a word like any. A spreadsheet has it as its header.
    """
    count = max(HEADER_SEARCH_ROWS, file.options.header_row or 0)
    head = list(itertools.islice(next(file.pipe.requests(rows), ()), count))
    # A review sheet is read the same, whatever options the corpus beside it needs.
    options = ReadOptions() if head and is_review_header(head[0].cells) else file.options
    at = _find_header(file, head, options, is_word_list)
    above, cells = [] if at is None else head[: at + 1], [row.cells for row in head]
    header, names = above[-1].cells if above else [], [options.column] if options.column else file.spec.names
    form, widest = find_column(header, names), max(cells, key=width_of, default=[])
    may_lack_header = is_word_list or not file.spec.needs_header or options.header_row == 0
    if form is None and width_of(widest) and (header or options.column or not may_lack_header):
        remedy = f"If the header is a later row, give its number with {file.spec.header_flag}."
        raise no_such_column(file.name, names[0], header or widest, f"{file.spec.remedy} {remedy}")
    if form is None:
        form = _first_column(file, cells, is_word_list)
    if header and not names[0].isdecimal() and header.count(header[form]) > 1:
        remedy = "Rename one of them, or give the number of the one to read."
        raise LemmaflowError(f"{file.name}: two columns are named {header[form]!r}. {remedy}")
    rivals = {find_column(header, [other]) for other in names} - {None, form}
    if rivals:
        log.info("%s: the forms are read from %r, not %r.", file.name, header[form], header[rivals.pop() or 0])
    if options.lemma_column or not options.text_column:
        lemma = find_column(header, _lemma_names(options, file.spec))
    else:
        lemma = None
    if lemma is None and not header and not options.text_column:
        lemma = 0 if options.form_column == "2" else form + 1
    if form and widest and form >= max(map(len, cells)):
        raise LemmaflowError(f"{file.name}: the column to read, number {form + 1}, does not exist. {file.spec.remedy}")
    if form == lemma and "lemma" not in file.spec.names:
        raise LemmaflowError(f"{file.name}: the column to read, number {form + 1}, holds the lemmas too. Name another.")
    return Table(above, form, lemma, len(header or widest), itertools.chain(head[len(above) :], rows))
