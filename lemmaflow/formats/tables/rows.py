"""A table's rows as expressions, or as the words of sentences."""

import itertools
import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from lemmaflow.errors import error_at
from lemmaflow.formats import word_order
from lemmaflow.formats.base import Chunk, Document, MakeWriter, Segment, Sentence, Shape
from lemmaflow.formats.input_file import InputFile, Malformed
from lemmaflow.formats.sniffing import RUNNING_TEXT, annotation_columns
from lemmaflow.formats.tables import delimited
from lemmaflow.formats.tables.delimited_output import DelimitedWriter
from lemmaflow.formats.tables.header import LEMMA_NAMES
from lemmaflow.formats.tables.review_sheet import is_ticked
from lemmaflow.formats.tables.table import Row, Table, cell, no_such_column
from lemmaflow.formats.tables.texts import chunks_of_texts
from lemmaflow.formats.text_file import blocks_of_sentences
from lemmaflow.text import records
from lemmaflow.text.occurrences import Occurrence
from lemmaflow.text.records import Record
from lemmaflow.text.words import tags_of

log = logging.getLogger(__name__)

_ANNOTATION_NAMES = (*LEMMA_NAMES, "pos", "upos", "xpos", "feats", "morph", "word_tags")
_ROWS_IN_CHUNK = 3000
_LONGEST_EXPRESSION = 7  # in words, as a rule


@dataclass(frozen=True)
class Columns:
    """Where a table has what, counted from 0."""

    form: int
    lemma: int | None
    correction: int | None
    context: int | None
    only_here: int | None
    pos: int | None
    features: int | None
    gold_tags: int | None
    input_tags: int | None
    others: list[int]  # all but the forms, and the lemmas that a header names


@dataclass
class RowChunk(Chunk):
    """A run of a table's rows. A sentence's `positions` are indexes into `rows`."""

    name: str
    rows: list[Row]
    columns: Columns
    layout: str

    def sentences(self, malformed: Malformed, segment: Segment) -> list[Sentence]:
        found = []
        for run in _filled_runs(self.rows):
            cells = {n: cell(self.rows[n].cells, self.columns.form) for n in run if not self.rows[n].is_malformed}
            indexes = [index for index, form in cells.items() if form]
            forms = [cells[index] for index in indexes]
            found += word_order.arranged(Sentence(forms, indexes), self.layout)
        return found

    def other_cells(self, index: int) -> list[Any]:
        values = self.rows[index].values
        return [values[column] if column < len(values) else None for column in self.columns.others]

    def has_other_cells(self) -> bool:
        return bool(self.columns.others)

    def line_of(self, sentence: Sentence, word: int) -> int:
        return self.rows[sentence.positions[word]].line

    def record(self, sentence: Sentence) -> Record | None:
        rows = [self.rows[index] for index in sentence.positions]
        if self.columns.correction is not None:
            return self._correction(sentence.forms[0], rows[0])
        if self.layout == word_order.LIST:
            return self._expression(sentence.forms[0], rows[0])
        lemmas = [cell(row.cells, self.columns.lemma) for row in rows]
        tags = tuple(
            tags_of(cell(row.cells, self.columns.pos), "", cell(row.cells, self.columns.features)) for row in rows
        )
        return records.sentence(sentence.forms, lemmas, [row.line for row in rows], tags)

    def _correction(self, form: str, row: Row) -> Record | None:
        """Builds the record of a review sheet's row, if it has a correction. The lemma column holds mere proposals."""
        if not (correction := cell(row.cells, self.columns.correction)):
            return None
        if is_ticked(cell(row.cells, self.columns.only_here)):
            occurrence = Occurrence.parse(form, cell(row.cells, self.columns.context))
            if occurrence is None:
                remedy = f"Its context must show the word in brackets, as in: words before [{form}] words after."
                raise error_at(self.name, row.line, f"a correction for only one occurrence needs its context. {remedy}")
            return occurrence.as_record(correction, row.line)
        record = records.expression(form, records.gold_lemma(form, correction), line=row.line)
        return replace(record, corrected=True)

    def _expression(self, form: str, row: Row) -> Record:
        lemma = records.gold_lemma(form, cell(row.cells, self.columns.lemma))
        record = records.expression(form, lemma, cell(row.cells, self.columns.pos), row.line)
        if tags := cell(row.cells, self.columns.input_tags).split():
            if not (spread := _spread_tags(record, tags)):
                cause = f"{len(tags)} word tags for {len(record.words)} words. Give one for each."
                raise error_at(self.name, row.line, cause)
            record = replace(record, word_tags=spread)
        if tags := cell(row.cells, self.columns.gold_tags).split():
            gold_tags = tuple(tags_of("", "", tag.replace(":", "|")) for tag in _spread_tags(record, tags))
            record = replace(record, gold_tags=gold_tags)
        return record


def _spread_tags(record: Record, tags: list[str]) -> tuple[str, ...]:
    """Tags each word, if the cell has a tag for each word or for each space-separated token."""
    if len(tags) == len(record.words):
        return tuple(tags)
    if len(tags) != len(record.text.split()):
        return ()
    tokens = itertools.accumulate((separator.count(" ") for separator in record.separators), initial=0)
    return tuple(tags[token] for token in tokens)


def _filled_runs(rows: Sequence[Row]) -> list[list[int]]:
    """Finds the stretches between empty rows, as indexes."""
    runs = itertools.groupby(range(len(rows)), lambda index: rows[index].is_filled)
    return [list(run) for is_filled, run in runs if is_filled]


def _are_sentences(rows: Sequence[Row], form: int) -> bool:
    """Says whether the rows look like sentences: single words, with an empty row after every few of them."""
    runs = _filled_runs(rows)
    count = sum(map(len, runs))
    spaced = sum(" " in cell(row.cells, form) for row in rows)
    return len(runs) > 2 and count < 100 * len(runs) and spaced < 0.05 * count


def _columns(file: InputFile, table: Table) -> Columns:
    input_tags = None
    if (name := file.options.word_tags_column) and table.correction is None:
        if (input_tags := table.column(name)) is None:
            raise no_such_column(file.name, name, table.header)
    return Columns(
        form=table.form,
        lemma=table.lemma,
        correction=table.correction,
        context=table.column("context"),
        only_here=table.column("only_here"),
        pos=table.column("pos", "upos"),
        features=table.column("feats", "morph"),
        gold_tags=table.column("word_tags"),
        input_tags=input_tags,
        others=[n for n in range(table.width) if n != table.form and (n != table.lemma or not table.header)],
    )


def _layout(file: InputFile, table: Table, first: Sequence[Row]) -> str:
    """Tells whether the rows are sentences, running text or a list. A list's rows are expressions."""
    forms = [cell(row.cells, table.form) for row in first if row.is_filled]
    if sum(len(form.split()) > _LONGEST_EXPRESSION for form in forms) > 0.2 * len(forms):
        log.warning(
            "%s: its rows look like whole texts, but each is read as one expression. For texts, use --text-column.",
            file.name,
        )
    if file.options.expressions or table.correction is not None:
        return word_order.LIST
    if asked := word_order.asked_layout(file):
        return asked
    if _are_sentences(first, table.form):
        return word_order.SENTENCES
    return word_order.TEXT if word_order.has_punctuation(forms) else word_order.LIST


def leaving_no_text(file: InputFile, table: Table, rows: Iterator[Row]) -> Iterator[Row]:
    """Passes the rows on to a caller that must see all of a file's text, and refuses one with text elsewhere."""
    first = list(itertools.islice(rows, _ROWS_IN_CHUNK))
    read = {table.form, *(table.column(name) for name in _ANNOTATION_NAMES)}
    has_annotation = not (table.header or file.spec.is_one_list)
    of_single_words = annotation_columns([row.cells for row in first], table.form) if has_annotation else set()
    for row in itertools.chain(first, rows):
        for column, text in enumerate(map(str.strip, row.cells)):
            is_text = any(map(str.isalpha, text)) and (column not in of_single_words or RUNNING_TEXT.search(text))
            if is_text and column not in read:
                cause = f"column {column + 1} has {text[:40]!r}, which would not be read."
                raise error_at(file.name, row.line, f"{cause} {file.spec.remedy}")
        yield row


def read_table(file: InputFile, table: Table, write_back: MakeWriter, own_outputs: tuple[str, ...]) -> Document:
    if file.options.text_column:
        return Document(file, chunks_of_texts(file, table), Shape.TEXTS, write_back, own_outputs, table)

    def ends_sentence(row: Row) -> bool:
        return not row.is_filled or word_order.is_final_mark(cell(row.cells, table.form))

    is_bare_list = file.spec.is_one_list and not table.header
    is_checked = (file.spec.reads_all_text or is_bare_list) and not file.options.column
    rows = leaving_no_text(file, table, table.rows) if is_checked else table.rows
    blocks = (block for _, block in blocks_of_sentences(file.pipe, rows, _ROWS_IN_CHUNK, ends_sentence))
    first = next(blocks, [])
    layout, columns = _layout(file, table, first), _columns(file, table)
    chunks = (RowChunk(file.name, block, columns, layout) for block in itertools.chain([first], blocks))
    shape = Shape.ENTRIES if layout == word_order.LIST else Shape.SENTENCES
    return Document(
        file, chunks, shape, write_back, own_outputs, table, layout, lambda: [table.names[n] for n in columns.others]
    )


def read_delimited(file: InputFile, table: Table) -> Document:
    return read_table(file, table, DelimitedWriter, {",": ("csv",), "\t": ("tsv",)}.get(table.delimiter, ()))


def read(file: InputFile) -> Document:
    """Reads CSV, or tab-separated text, with a header."""
    return read_delimited(file, delimited.open_table(file))


def read_entries(file: InputFile, entries: Iterator[Record]) -> Document:
    """Makes a tab-separated table of the entries, for formats that cannot be written back in place."""
    file.options = replace(file.options, expressions=True)
    rows = (Row.of(entry.line, [entry.text, entry.lemma or "", entry.pos, str(entry.line)]) for entry in entries)
    header = Row.of(0, ["form", "lemma", "pos", "line"])
    return read_delimited(file, Table([header], 0, 1, len(header.cells), rows, delimiter="\t", quoted=False))
