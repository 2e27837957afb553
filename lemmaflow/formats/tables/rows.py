"""A table's rows as expressions, or as the words of sentences."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from lemmaflow.errors import LemmaflowError, error_at
from lemmaflow.formats.base import Chunk, Document, Segment, Sentence
from lemmaflow.formats.input_file import InputFile, Malformed
from lemmaflow.formats.tables.header import Row, Table, cell
from lemmaflow.formats.text_file import blocks_of_sentences
from lemmaflow.text import records
from lemmaflow.text.records import Record
from lemmaflow.text.words import tags_of

_ROWS_IN_CHUNK = 3000


@dataclass(frozen=True)
class Columns:
    """Where a table has what, counted from 0."""

    form: int
    lemma: int | None
    correction: int | None
    pos: int | None
    gold_tags: int | None
    input_tags: int | None
    limit: int | None  # in CSV, a cell beyond the header means a missing quote


@dataclass
class RowChunk(Chunk):
    """A sentence's `places` are indexes into `rows`."""

    name: str
    rows: list[Row]
    columns: Columns
    holds_expressions: bool

    def sentences(self, malformed: Malformed, segment: Segment) -> list[Sentence]:
        found = []
        for run in _filled_runs(self.rows):
            places = [place for place in run if self._holds_form(self.rows[place], malformed)]
            forms = [cell(self.rows[place].cells, self.columns.form) for place in places]
            if self.holds_expressions:
                found += [Sentence([form], [place]) for form, place in zip(forms, places, strict=True)]
            elif forms:
                found.append(Sentence(forms, places))
        return found

    def _holds_form(self, row: Row, malformed: Malformed) -> bool:
        limit = self.columns.limit
        if limit is not None and any(map(str.strip, row.cells[limit:])):
            malformed(row.line, f"more cells than the header's {limit}; is a quote missing?")
            return False
        return bool(cell(row.cells, self.columns.form))

    def line_of(self, sentence: Sentence, word: int) -> int:
        return self.rows[sentence.places[word]].line

    def record(self, sentence: Sentence) -> Record | None:
        rows = [self.rows[place] for place in sentence.places]
        if self.columns.correction is not None:
            return self._correction(sentence.forms[0], rows[0])
        if self.holds_expressions:
            return self._expression(sentence.forms[0], rows[0])
        lemmas = [cell(row.cells, self.columns.lemma) for row in rows]
        return records.sentence(sentence.forms, lemmas, [row.line for row in rows])

    def _correction(self, form: str, row: Row) -> Record | None:
        """In a review sheet, the column of lemmas holds mere proposals."""
        if not (correction := cell(row.cells, self.columns.correction)):
            return None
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
    """A column has a tag for each word, or for each space-separated token. Any other number gives none."""
    if len(tags) == len(record.words):
        return tuple(tags)
    if len(tags) != len(record.text.split()):
        return ()
    tokens = itertools.accumulate((separator.count(" ") for separator in record.separators), initial=0)
    return tuple(tags[token] for token in tokens)


@dataclass(kw_only=True)
class TableDocument(Document):
    table: Table
    first_rows: list[Row]


def _filled_runs(rows: Sequence[Row]) -> list[list[int]]:
    """The stretches between empty rows, as indexes."""
    runs = itertools.groupby(range(len(rows)), lambda place: rows[place].is_filled)
    return [list(run) for is_filled, run in runs if is_filled]


def _are_sentences(rows: Sequence[Row], form: int) -> bool:
    """Single words, with an empty row after every few of them."""
    runs = _filled_runs(rows)
    count = sum(map(len, runs))
    spaced = sum(" " in cell(row.cells, form) for row in rows)
    return len(runs) > 2 and count < 100 * len(runs) and spaced < 0.05 * count


def missing_column(file: InputFile, table: Table, name: str) -> LemmaflowError:
    return LemmaflowError(f"{file.name}: no column is named {name!r}; found: {', '.join(map(repr, table.header))}.")


def _columns(file: InputFile, table: Table) -> Columns:
    input_tags = None
    if (name := file.options.word_tags_column) and table.correction is None:
        if (input_tags := table.column(name)) is None:
            raise missing_column(file, table, name)
    is_csv = table.header and table.delimiter != "\t" and table.sheet is None
    limit = len(table.header) if is_csv else None
    return Columns(
        table.form, table.lemma, table.correction, table.column("pos"), table.column("word_tags"), input_tags, limit
    )


def read_table(file: InputFile, table: Table, are_entries: bool = False) -> TableDocument:
    text = file.text if file.is_text else None
    blocks = (rows for _, rows in blocks_of_sentences(text, table.rows, _ROWS_IN_CHUNK, lambda row: not row.is_filled))
    first = next(blocks, [])
    are_entries = are_entries or file.options.expressions or table.correction is not None
    holds_expressions = are_entries or not _are_sentences(first, table.form)
    columns = _columns(file, table)
    chunks = (RowChunk(file.name, rows, columns, holds_expressions) for rows in itertools.chain([first], blocks))
    return TableDocument(file, chunks, holds_expressions, table=table, first_rows=first)


def read_entries(file: InputFile, entries: Iterator[Record]) -> TableDocument:
    """For formats whose entries cannot be written back in place: they become a tab-separated table."""
    rows = (Row(entry.line, [entry.text, entry.lemma or "", entry.pos, str(entry.line)]) for entry in entries)
    table = Table([Row(0, ["form", "lemma", "pos", "line"])], rows, form=0, lemma=1, delimiter="\t", quoted=False)
    return read_table(file, table, are_entries=True)
