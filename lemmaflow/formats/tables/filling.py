"""Which cells a table gains. Each writer of tables gets the input's rows, and beside each the cells that are ours."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, cast

from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.base import Chunk, Document, Lemmatized, Shape, WriteOptions
from lemmaflow.formats.free_columns import Placement, added_cells, added_columns, place_lemmas
from lemmaflow.formats.tables.table import Row, Table, as_text, cell, free_name
from lemmaflow.formats.word_order import LIST

log = logging.getLogger(__name__)

_NO_ROW = Row.of(0, [])
# For each word of a text, its item in each of our columns.
_OF_TEXTS: dict[str, Callable[[Lemmatized], list[Any]]] = {
    "lemmas": lambda result: result.lemmas,
    "upos": lambda result: [tags.upos or "_" for tags in result.tags or ()],
    "feats": lambda result: [tags.feats or "_" for tags in result.tags or ()],
    "confidences": lambda result: [round(best.probability, 4) for best, *_ in result.choices or ()],
    "alternatives": lambda result: ["|".join(c.lemma for c in others) or "_" for _, *others in result.choices or ()],
    "readings": lambda result: ["|".join(map(str, own)) for own in result.readings],
}


class Filled(NamedTuple):
    row: Row
    ours: dict[int, Any]  # by column


def with_ours(values: Sequence[Any], ours: dict[int, Any], empty: object) -> list[Any]:
    cells = [*values, *[empty] * (max(ours, default=-1) + 1 - len(values))]
    for column, value in ours.items():
        cells[column] = value
    return cells


class Filling:
    """Lays out the rows for an input that is no table: one for each word, and an empty one after each sentence."""

    has_only_lemmas = False  # each word gets a new row, with its form, its lemma and nothing else

    def __init__(self, document: Document, options: WriteOptions) -> None:
        self.name, self._options = document.file.name, options
        self._has_places, self.parts_sentences = document.has_places, document.layout != LIST
        ours = ["form", "lemma", *added_columns(options), *["place"] * document.has_places]
        self.names = [*ours, *document.other_columns()]  # of all columns
        self.has_only_lemmas = len(self.names) == 2
        self.above = [] if options.to == "tsv" else [Filled(_NO_ROW, dict(enumerate(self.names)))]

    def rows(self, chunk: Any, results: list[Lemmatized]) -> Iterable[Filled]:
        for result in results:
            for word in result.words:
                form, lemma = result.sentence.forms[word], result.lemmas[word]
                ours = dict(enumerate([form, lemma, *added_cells(result, word, self._options)]))
                if self._has_places:
                    ours[len(ours)] = chunk.where(result.sentence, word)
                others = chunk.other_cells(result.sentence.positions[word])
                yield Filled(Row.of(0, [""] * len(ours) + others) if others else _NO_ROW, ours)
            if self.parts_sentences:
                yield Filled(_NO_ROW, {})

    def flat_rows(self, chunk: Chunk, results: list[Lemmatized]) -> Iterable[Filled]:
        """Lays out the same rows as `rows`, for a format whose cells hold no lists."""
        return self.rows(chunk, results)

    def refusal(self, row: Row, column: int, cause: object) -> LemmaflowError:
        """Makes the error for a value that the output cannot hold."""
        name = repr(self.names[column]) if column < len(self.names) else column + 1
        location = f"{self.name}, row {row.line}, column {name}"
        return LemmaflowError(f"{location}: {self._options.to} cannot hold this value ({cause}). Write another format.")

    def converted(self, row: Row, convert: Callable[[Any], Any]) -> list[Any]:
        """Converts a row's values for another format. `convert` raises ValueError for one that it would change."""
        cells = []
        for column, value in enumerate(row.values):
            try:
                cells.append(convert(value))
            except ValueError as error:
                raise self.refusal(row, column, error) from None
        return cells


class TableFilling(Filling):
    """Fills a table of words or terms. The lemmas go into the column that is named as theirs, or else a new one."""

    def __init__(self, document: Document, options: WriteOptions) -> None:
        table = cast(Table, document.table)
        self.name, self._options, asked = document.file.name, options, document.file.options.lemma_column
        wanted, lemma, width = self._wanted(), table.lemma, table.width
        self._placement: Placement | None = None
        if not table.header and document.shape is not Shape.TEXTS and lemma is not None:
            rows, is_named = (row.cells for row in table.look_ahead()), document.file.options.lemma_is_numbered
            self._placement = place_lemmas(document.file, rows, table.form, lemma, is_named, options)
            lemma, width = self._placement.lemma, self._placement.width
        lemma = width if lemma is None else lemma
        width = max(width, lemma + 1)
        self.columns = [lemma, *range(width, width + len(wanted) - 1)]  # ours, in the order of `wanted`
        self.names = replace(table, width=width).names
        headings: dict[int, str] = {}
        for column, name in zip(self.columns, wanted, strict=True):
            if not cell(table.header, column):
                name = asked if column == lemma and asked and not asked.isdecimal() else name
                headings[column] = free_name(name, [*table.header, *headings.values()])
                if headings[column] != name:
                    log.warning("%s has a column %r already, so ours is named %r.", self.name, name, headings[column])
        self.names = with_ours(self.names, headings, "")
        self.above = [Filled(row, headings if row is table.above[-1] else {}) for row in table.above]
        self._kept = table.lemma if options.only_empty else None  # the column whose filled cells stay

    def _wanted(self) -> list[str]:
        return ["lemma", *added_columns(self._options)]

    def rows(self, chunk: Any, results: list[Lemmatized]) -> Iterable[Filled]:
        filled = [Filled(row, {}) for row in chunk.rows]
        for result in results:
            for word, index in enumerate(result.sentence.positions):
                row, ours = filled[index]
                if self._placement:
                    self._placement.check(row.cells, row.line)
                values = [result.lemmas[word], *added_cells(result, word, self._options)]
                ours.update(zip(self.columns, values, strict=True))
                if word in result.kept and self._kept is not None:
                    del ours[self.columns[0]]
        for row, ours in filled:
            if not ours and row.is_filled:  # a row without a form is as wide as the others
                ours.update((column, "") for column in self.columns if column >= len(row.values))
        return filled


class TextFilling(TableFilling):
    """Fills a table of texts. Each of our cells but the language has an item for each word, or None for no text."""

    def __init__(self, document: Document, options: WriteOptions) -> None:
        table = cast(Table, document.table)
        if options.only_empty and table.lemma is None and not document.file.options.lemma_column:
            table.lemma = table.column("lemmas")
        if table.lemma == table.form:
            raise LemmaflowError(f"{document.file.name}: the texts cannot be replaced. Give another --lemma-column.")
        super().__init__(document, options)
        self.language_column = self.columns[-1] if options.language else None
        if self._kept is not None and len(self.columns) > 1:
            cause = "the lemmas that --only-empty keeps would not fit new tags, confidences or languages."
            raise LemmaflowError(f"{self.name}: {cause} Leave one of these options out.")

    def _wanted(self) -> list[str]:
        return ["lemmas", *(name.replace("confidence", "confidences") for name in added_columns(self._options))]

    def lists(self, chunk: Any, results: list[Lemmatized]) -> dict[int, list[Any]]:
        """Builds each of our columns, with a cell for each row."""
        columns: dict[int, list[Any]] = {}
        for column, name in zip(self.columns, self._wanted(), strict=True):
            if column == self.language_column:
                languages = {result.sentence.positions[0]: result.language for result in results}
                columns[column] = list(map(languages.get, range(len(chunk.texts))))
                continue
            columns[column] = [None if text is None else [] for text in chunk.texts]
            for result in results:
                items = _OF_TEXTS[name](result)
                passed = items if result.passed is None else [items[word] for word in result.passed]
                columns[column][result.sentence.positions[0]] += passed
        return columns

    def kept(self, row: Sequence[Any]) -> list[Any]:
        """Reads the row's own lemmas, if --only-empty keeps them."""
        own = row[self._kept] if self._kept is not None and self._kept < len(row) else None
        return own if isinstance(own, list) else [] if own != own else as_text(own).split()

    def rows(self, chunk: Any, results: list[Lemmatized]) -> Iterator[Filled]:
        columns = self.lists(chunk, results)
        for index, row in enumerate(chunk.rows):
            ours = {column: self.kept(row.values) or cells[index] for column, cells in columns.items()}
            yield Filled(row, {} if row.is_malformed else ours)

    def flat_rows(self, chunk: Chunk, results: list[Lemmatized]) -> Iterator[Filled]:
        """Joins each of our lists into one cell. An empty line stays empty."""
        for row, ours in self.rows(chunk, results):
            joined = {column: _in_one_cell(items) for column, items in ours.items()}
            yield Filled(row, {} if not row.values or self.kept(row.values) else joined)


def _in_one_cell(items: list[Any] | str | None) -> str:
    """Joins the items with spaces, so a space within an item becomes `_`."""
    return items if isinstance(items, str) else " ".join("_".join(str(item).split()) for item in items or ())


def filling_for(document: Document, options: WriteOptions) -> Filling:
    if document.table is None:
        return Filling(document, options)
    return (TextFilling if document.shape is Shape.TEXTS else TableFilling)(document, options)
