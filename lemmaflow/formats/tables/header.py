"""Finding a table's header, and its columns of forms and lemmas."""

import itertools
import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.input_file import InputFile, ReadOptions
from lemmaflow.formats.tables.review_sheet import is_review_header
from lemmaflow.text.records import nfc

log = logging.getLogger(__name__)

FORM_NAMES = ("form", "forms", "wordform", "word form", "expression", "mwe", "term", "word", "token", "phrase")
_TERM_NAMES = ("term", "terms", *FORM_NAMES, "lemma")
LEMMA_NAMES = ("lemma", "lemmas", "base form", "canonical form")
COLUMN_REMEDY = (
    "Head the columns form and lemma. For training data you can also give their names or numbers, as in "
    "data.form_column=2 data.lemma_column=1, or for `check` --form-column 2 --lemma-column 1."
)
_FORM_REMEDY = (
    "Give the name or number of the column of words or terms with --form-column, or of texts with --text-column."
)
HEADER_SEARCH_ROWS = 30


@dataclass(slots=True)
class Row:
    line: int  # where it starts
    cells: list[Any]  # text as read; a writer may add numbers
    changed: Sequence[int] = ()  # the columns that a writer has filled

    @property
    def is_filled(self) -> bool:
        return any(map(str.strip, self.cells))


@dataclass
class Table:
    """Rows are read once: `above` (titles, then the header, if there is one), and then `rows`."""

    above: list[Row]
    rows: Iterator[Row]
    form: int
    lemma: int | None
    delimiter: str = ","
    quoted: bool = True
    sheet: str | None = None

    @property
    def header(self) -> list[str]:
        return self.above[-1].cells if self.above else []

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
    usual = _TERM_NAMES if options.is_glossary else FORM_NAMES
    return (
        [named] if (named := options.text_column or options.form_column) else usual,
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
    named = [n for n, row in enumerate(rows[:HEADER_SEARCH_ROWS]) if _find_column(row, forms) is not None]
    both = [n for n in named if _find_column(rows[n], lemmas) is not None]
    widths = filled_widths(rows)
    if not (options.form_column or options.text_column):  # below a row as wide as its own, "term" is a value
        narrowest = 1 if options.is_glossary else 2  # elsewhere a title may stand above a single column
        named = [n for n in named if not (n and widths[n - 1] >= widths[n] >= narrowest)]
        both = [n for n in both if n in named or not options.is_glossary]
    if both or need_lemma or not named:
        return next(iter(both), None)
    at = max(named, key=widths.__getitem__)
    return None if is_numbered and max(widths[:at], default=0) >= widths[at] else at  # then "term" is just a word


def _is_label(first: str, second: str) -> bool:
    """`7` or `1.2` before a word, or `Gen 1:2` before a sentence."""
    if not any(map(str.isdecimal, first)):
        return False
    is_number = not any(map(str.isalpha, first))
    return (is_number and second[:1].isalpha()) or second.count(" ") > first.count(" ") + 1


def find_columns(file: InputFile, rows: Iterator[Row], header_optional: bool, is_plain_text: bool = False) -> Table:
    """In plain text, a row that names only the forms is a word like any. A spreadsheet has it as its header."""
    head = (
        file.text.take(rows, HEADER_SEARCH_ROWS) if file.is_text else list(itertools.islice(rows, HEADER_SEARCH_ROWS))
    )
    # A review sheet is read the same, whatever options the corpus beside it needs.
    options = ReadOptions() if head and is_review_header(head[0].cells) else file.options
    form_names, lemma_names = _names(options)
    at = find_header([row.cells for row in head], options, need_lemma=header_optional and not options.text_column)
    if at is None and options.labelled and not is_plain_text:
        at = find_header([row.cells for row in head], options)
    if at is None:
        _check_headerless(file.name, head, options, header_optional)
    above = [] if at is None else head[: at + 1]
    header = above[-1].cells if above else []
    form = _find_column(header, form_names) or 0
    lemma = _find_column(header, lemma_names)
    if len(above) > 1 and above[-2].is_filled and max(filled_widths([row.cells for row in head])) == 1:
        log.warning(
            "%s: %r in line %d is read as the header, and the lines above it as a title. If they are forms, add a "
            "first line that says `form`.",
            *(file.name, header[form], above[-1].line),
        )
    rivals = {_find_column(header, [other]) for other in form_names} - {None, form}
    if rivals and not options.is_glossary:
        log.warning(
            "%s: the forms are read from %r, not %r. --form-column (data.form_column) picks another column.",
            *(file.name, header[form], header[rivals.pop() or 0]),
        )
    if options.text_column or (options.is_glossary and header):
        lemma = None
    elif options.labelled and not (header or is_plain_text or options.form_column or options.lemma_column):
        # In a spreadsheet the pairs need not begin in the first column.
        form = min((n for row in head for n, text in enumerate(row.cells) if text.strip()), default=0)
        lemma = form + 1
    elif lemma is None and not header and form < 2:
        lemma = 1 - form
    if form == lemma or (form and head and form >= max(len(row.cells) for row in head)):
        cause = "holds the lemmas too" if form == lemma else "does not exist"
        raise LemmaflowError(f"{file.name}: the column of forms, number {form + 1}, {cause}. {_remedy(options)}")
    return Table(above, itertools.chain(head[len(above) :], rows), form, lemma)


def _check_headerless(name: str, head: Sequence[Row], options: ReadOptions, header_optional: bool) -> None:
    filled = [[text.strip() for text in row.cells if text.strip()] for row in head if row.is_filled]
    wanted = _names(options)[0][0]
    has_pairs = header_optional and not (options.form_column or options.text_column)
    if filled and not (has_pairs or wanted.isdecimal()):
        found = ", ".join(repr(text[:40]) for text in max(filled, key=len))
        remedy = "" if options.text_column else f" {_remedy(options)}"
        raise LemmaflowError(f"{name}: no column is named {wanted!r}; the columns found are {found}.{remedy}")
    numbered = sum(_is_label(cell(row, 0), cell(row, 1)) for row in filled)
    if not (options.form_column or options.text_column) and numbered >= max(2, len(filled) / 2):
        as_text = "" if options.labelled else " To read the numbers as words of running text, add --format text."
        raise LemmaflowError(f"{name}: the first column holds numbers, not forms. {_remedy(options)}{as_text}")


def _remedy(options: ReadOptions) -> str:
    """In a file to lemmatize, naming a column of lemmas would overwrite it."""
    if options.is_glossary:
        return "Head the column of terms `term`, or give its name or number with --term-column."
    return COLUMN_REMEDY if options.labelled else _FORM_REMEDY
