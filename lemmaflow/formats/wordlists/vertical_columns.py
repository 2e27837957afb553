"""Which columns of a vertical file hold its words, tags and lemmas. Few such files say so themselves."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from lemmaflow.errors import LemmaflowError
from lemmaflow.formats import sniffing
from lemmaflow.formats.free_columns import PLACEHOLDERS
from lemmaflow.formats.input_file import FORM_NAMES, InputFile
from lemmaflow.formats.sniffing import LEAST_LIKENESS, likeness
from lemmaflow.formats.tables.table import cell, find_column

Rows = Sequence[list[str]]

WORD_CLASS_SUFFIX = re.compile(r"-[a-z]$")  # of Sketch Engine's lempos, as in cat-n
_DECLARATION = re.compile(r"<!--\s*#vrt positional-attributes:(.*)-->")
_NO_LEMMA = ("<unknown>", "@card@", "@ord@")  # TreeTagger's
_LEMMA_NAMES, _TAG_NAMES = ("lemma", "lempos"), ("upos", "pos", "tag")


@dataclass(frozen=True)
class Columns:
    form: int
    tag: int | None
    lemma: int
    has_suffix: bool  # the lemma carries its word class
    is_lemma_named: bool  # by the user or the file, and not guessed
    has_header: bool

    def lemma_in(self, row: Sequence[str]) -> str:
        lemma = cell(row, self.lemma)
        return "" if lemma in _NO_LEMMA else WORD_CLASS_SUFFIX.sub("", lemma) if self.has_suffix else lemma


def _named(file: InputFile, names: list[str], asked: str | None, usual: Sequence[str]) -> int | None:
    if (column := find_column(names, [asked] if asked else usual)) is None and asked:
        raise LemmaflowError(f"{file.name}: no column is named {asked!r}. Give its number, counted from 1.")
    return column


def _guess_lemma(rows: Rows, form: int) -> int:
    """Chooses the column that looks like lemmas; or else an empty one, by custom the third; or else a new one."""

    def cells(column: int) -> list[str]:
        return [cell(row, column).casefold() for row in rows]

    usual, width = form + 2, max(map(len, rows), default=0)
    # Corpora also keep a lower-cased or normalised copy of the forms. Lemmas are fewer than those.
    alike = [n for n in range(width) if n != form and likeness(rows, form, n) >= LEAST_LIKENESS]
    alike = [n for n in alike if n == usual or cells(n) != cells(form)]
    if alike:
        return min(alike, key=lambda n: (len(set(cells(n))), n != usual))
    empty = (n for n in (usual, *range(width - 1, form, -1)) if set(cells(n)) <= PLACEHOLDERS)
    return next(empty, width)


def find_columns(file: InputFile, rows: Rows) -> Columns:
    """Finds the columns of words, tags and lemmas. `rows` are the first lines that are no markup."""
    first = [name.strip().lower() for name in "".join(file.text.head[:1]).split("\t")]
    header = first if set(first) & set(FORM_NAMES) and set(first) & set(_LEMMA_NAMES) else []
    names = header or next((found[1].lower().split() for found in map(_DECLARATION.match, file.text.head) if found), [])
    rows = rows[bool(header) :]
    form = _named(file, names, file.options.form_column, FORM_NAMES)
    if form is None and len(rows) > 1 and all(cell(row, 0).isdecimal() and cell(row, 1) for row in rows):
        remedy = "Give the number of the column of words with --form-column (data.form_column)."
        raise LemmaflowError(f"{file.name}: the first column holds numbers, not words. {remedy}")
    form = form or 0
    named = _named(file, names, file.options.lemma_column, _LEMMA_NAMES)
    lemma = _guess_lemma(rows, form) if named is None else named
    if form == lemma:
        raise LemmaflowError(f"{file.name}: column {form + 1} cannot hold both the forms and the lemmas.")
    tag = _named(file, names, None, _TAG_NAMES)
    if not names:
        others = (n for n in range(form + 1, form + 4) if n != lemma)
        tag = next((n for n in others if likeness(rows, form, n) < LEAST_LIKENESS), None)
    has_suffix = sniffing.most([WORD_CLASS_SUFFIX.search(cell(row, lemma)) for row in rows])
    return Columns(form, tag, lemma, has_suffix, named is not None, bool(header))
