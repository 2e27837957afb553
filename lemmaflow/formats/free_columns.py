"""Where our cells go in a file that does not name its columns. They never take the place of the user's."""

import itertools
import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from lemmaflow.errors import LemmaflowError, error_at
from lemmaflow.formats.base import Lemmatized, WriteOptions
from lemmaflow.formats.input_file import InputFile
from lemmaflow.formats.sniffing import LEAST_LIKENESS, likeness, look_swapped, most
from lemmaflow.formats.tables.table import cell

log = logging.getLogger(__name__)

PLACEHOLDERS = frozenset(["", "_", "-", "<unknown>", "@card@", "@ord@"])  # the last three are TreeTagger's
_UPOS = frozenset("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split())
_ROWS_SAMPLED = 5000


def added_columns(options: WriteOptions) -> list[str]:
    """Names the columns that follow a word's lemma."""
    tags = ["upos", "feats"] if options.tags else []
    scores = ["confidence", "alternatives"][: options.n_best]
    return tags + scores + ["readings"] * options.readings + ["language"] * options.language


def added_cells(result: Lemmatized, word: int, options: WriteOptions) -> list[object]:
    """Builds the cells that follow a word's lemma, in the order of `added_columns`."""
    cells: list[object] = []
    if result.tags:
        cells += [result.tags[word].upos or "_", result.tags[word].feats or "_"]
    if result.choices:
        best, *others = result.choices[word]
        cells += [round(best.probability, 4), " | ".join(other.lemma for other in others)][: options.n_best]
    if result.readings:
        cells.append(" | ".join(map(str, result.readings[word])))
    return [*cells, result.language] if options.language else cells


def is_vacant(row: Sequence[str], column: int, form: int) -> bool:
    """Says whether a cell holds nothing to lose: a placeholder, or a punctuation mark that repeats its form."""
    text = cell(row, column)
    return text in PLACEHOLDERS or (text == cell(row, form) and not any(map(str.isalnum, text.replace("&amp;", ""))))


@dataclass(frozen=True)
class Placement:
    name: str  # of the file
    form: int
    lemma: int
    width: int  # the `added_columns` begin here
    may_replace: bool  # the column of lemmas may hold some already
    in_use: frozenset[int]
    has_seen_all: bool  # of a pipe, only the first rows can be seen ahead

    def check(self, row: Sequence[str], line: int) -> None:
        """Refuses a row that has a cell where ours go."""
        if self.has_seen_all:
            return
        if any(map(str.strip, row[self.width :])) or not (self.may_replace or is_vacant(row, self.lemma, self.form)):
            cause = "this row has a cell where the first rows had room for the lemmas."
            raise error_at(self.name, line, f"{cause} Give the input as a file, or add --lemma-column.")


def _has_tags(rows: Sequence[list[str]], width: int) -> bool:
    """Says whether two columns hold a part of speech and features, as --tags writes them."""
    return any(
        most([cell(row, n) in _UPOS and ("=" in cell(row, n + 1) or cell(row, n + 1) == "_") for row in rows])
        for n in range(max(width - 4, 2), width - 1)
    )


def place_lemmas(
    file: InputFile, rows: Iterable[list[str]], form: int, usual: int, is_named: bool, options: WriteOptions
) -> Placement:
    """Chooses the lemmas' column: the `usual` one if it is named as theirs or holds nothing, and else a new one."""
    rows = iter(rows)
    first = [row for row in itertools.islice(rows, _ROWS_SAMPLED) if cell(row, form)]
    width, in_use = form + 1, {form}
    for row in itertools.chain(first, rows):
        width = max(width, len(row))
        if len(in_use) < width and not PLACEHOLDERS.issuperset(row[:form] + row[form + 1 :]):
            in_use.update(n for n in range(len(row)) if n not in in_use and not is_vacant(row, n, form))
    if options.tags and _has_tags(first, width):
        cause = "it has columns of tags already, and no header to tell ours from them."
        raise LemmaflowError(f"{file.name}: {cause} Leave --tags out, or write a table, as with --to csv.")
    lemma, labelled = usual, [row for row in first if cell(row, usual) not in PLACEHOLDERS]
    if usual in in_use and not is_named:
        pairs = [(cell(row, form), cell(row, usual)) for row in labelled]
        is_alike = likeness(labelled, form, usual) >= LEAST_LIKENESS
        if is_alike and not file.options.form_column and look_swapped(pairs):
            cause = f"column {form + 1} looks like lemmas, and column {usual + 1} like their forms."
            raise LemmaflowError(f"{file.name}: {cause} Name the column to lemmatize, as in --form-column {usual + 1}.")
        if options.only_empty and not is_alike:
            raise LemmaflowError(f"{file.name}: for --only-empty, name the column of lemmas with --lemma-column.")
        if not options.only_empty:
            lemma = width
            remedy = f" If column {usual + 1} holds lemmas, --lemma-column {usual + 1} replaces them." * (usual > form)
            log.info("%s: the lemmas get a new column, number %d.%s", file.name, lemma + 1, remedy)
    may_replace, has_seen_all = is_named or options.only_empty, not file.is_text or file.text.can_look_to_end
    return Placement(file.name, form, lemma, max(width, lemma + 1), may_replace, frozenset(in_use), has_seen_all)
