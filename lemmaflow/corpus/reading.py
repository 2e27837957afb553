"""Reading a file of any format into records, and checking that it has lemmas where it should."""

import itertools
import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from lemmaflow.errors import LemmaflowError, error_at, no_words_in
from lemmaflow.formats.base import Document, Segment
from lemmaflow.formats.input_file import ColumnSpec, ReadOptions
from lemmaflow.formats.registry import open_document
from lemmaflow.formats.sniffing import look_swapped, resemblance
from lemmaflow.formats.tables.table import Table, no_such_column
from lemmaflow.segmenter.segmenter import DEFAULT_SEGMENT
from lemmaflow.text.occurrences import entries_of
from lemmaflow.text.records import Record

log = logging.getLogger(__name__)

COLUMN_REMEDY = (
    "Head the columns form and lemma. For training data you can also give their names or numbers, as in "
    "data.form_column=2 data.lemma_column=1, or for `check` --form-column 2 --lemma-column 1."
)
LABELLED = ColumnSpec(remedy=COLUMN_REMEDY, needs_header=False, reads_lemmas=True)
_RECORDS_CHECKED = 20_000  # of a file that is streamed
_SWAPPED = "the first column looks like lemmas, and the second like forms."
_FORMATS_WITH_LEMMAS = (
    "Give CoNLL-U with its LEMMA column filled, lines of word<TAB>lemma, or a table with the columns form and lemma."
)
_WHERE_LEMMAS_GO = {
    "tei": 'Training needs words that are marked as in <w lemma="rex">regem</w>.',
    "vertical": "If a column holds them, give its number with --lemma-column (data.lemma_column).",
}
_HEADING = re.compile(r"lem+a|lemme|form|base|word|wort", re.IGNORECASE)


@dataclass
class CorpusFile:
    records: list[Record]
    format: str
    skipped: list[tuple[int, str]]  # malformed lines, each with its fault
    header: list[str] = field(default_factory=list)
    is_review_sheet: bool = False
    lacks_lemma_column: bool = False
    layout: str = ""
    has_unnamed_columns: bool = False


def records_of(document: Document, segment: Segment) -> Iterator[Record]:
    for chunk in document.chunks:
        for sentence in chunk.sentences(document.file.malformed, segment):
            record = chunk.record(sentence)
            if record and record.words:
                yield record


def _reading_of(document: Document, records: list[Record]) -> CorpusFile:
    reading = CorpusFile(records, document.format, document.file.malformed.lines, layout=document.layout)
    reading.has_unnamed_columns = document.format == "words"
    if table := document.table:
        reading.header = table.header
        reading.has_unnamed_columns = not table.header and document.format != "unimorph"
        reading.is_review_sheet = table.correction is not None
        reading.lacks_lemma_column = bool(table.header) and table.lemma is None
    if reading.is_review_sheet and records:
        message = "%s is a review sheet: only its rows with a `correction` are read (%d)."
        log.info(message, document.file.name, len(records))
    return reading


def _report_skipped(document: Document) -> None:
    if skipped := document.file.malformed.lines:
        message = "%s: skipped %d malformed lines, the first at line %d"
        log.warning(message, document.file.name, len(skipped), skipped[0][0])


def read_records(
    path: Path, options: ReadOptions, as_entries: bool = False, segment: Segment = DEFAULT_SEGMENT
) -> CorpusFile:
    """Reads all records of a file. With `as_entries`, each row is an expression, whatever the layout."""
    document = open_document(path, replace(options, expressions=as_entries or options.expressions), LABELLED)
    reading = _reading_of(document, list(records_of(document, segment)))
    _report_skipped(document)
    return reading


def read_start(path: Path, count: int) -> CorpusFile:
    """Reads a file's first records, to see what it holds. Malformed lines are skipped without a warning."""
    document = open_document(path, ReadOptions(skip_malformed=True))
    return _reading_of(document, list(itertools.islice(records_of(document, DEFAULT_SEGMENT), count)))


def read_labelled(path: Path, options: ReadOptions, as_entries: bool = False) -> list[Record]:
    """Reads a file's records to train or score on, and checks that it has lemmas."""
    return list(stream_labelled(path, options, as_entries, checked=None))


def stream_labelled(
    path: Path, options: ReadOptions, as_entries: bool = False, checked: int | None = _RECORDS_CHECKED
) -> Iterator[Record]:
    """Streams what `read_labelled` returns. The first `checked` records must show that the file has lemmas."""
    document = open_document(path, replace(options, expressions=as_entries or options.expressions), LABELLED)
    records = records_of(document, DEFAULT_SEGMENT)
    first = list(itertools.islice(records, checked))
    check_labelled(path, _reading_of(document, first), options)
    yield from (record for record in itertools.chain(first, records) if record.is_sentence or record.lemma)
    _report_skipped(document)


def open_sheet(path: Path, encoding: str) -> Table | None:
    """Opens a review sheet with all of its rows, filled in or not. Any other file gives None."""
    document = open_document(path, ReadOptions(encoding=encoding), LABELLED)
    if document.table is None or document.table.column("correction") is None:
        return None
    chunks: Any = document.chunks
    return replace(document.table, rows=(row for chunk in chunks for row in chunk.rows))


def check_labelled(path: Path, reading: CorpusFile, options: ReadOptions) -> None:
    """Checks that the file has lemmas, and has them in the right column."""
    pairs = [pair for record in reading.records for pair in record.pairs()]
    named = options.lemma_column
    if reading.lacks_lemma_column and named and not reading.is_review_sheet:
        raise no_such_column(path, named, reading.header)
    if not reading.records and reading.is_review_sheet:
        log.warning("%s has nothing in its column `correction`.", path)
        return
    if not reading.records:
        raise no_words_in(path)
    if not pairs and reading.header:
        found = ", ".join(map(repr, filter(None, reading.header)))
        raise LemmaflowError(f"{path} has no lemmas; the columns found are {found}. {COLUMN_REMEDY}")
    if not pairs:
        remedy = _WHERE_LEMMAS_GO.get(reading.format, _FORMATS_WITH_LEMMAS)
        raise LemmaflowError(f"{path} has no lemmas (read as {reading.format}). {remedy}")
    if reading.has_unnamed_columns and not (options.form_column or options.lemma_column):
        _check_unnamed_columns(path, reading.records, pairs)
    elif reading.format in ("table", "xlsx", "vertical") and look_swapped(pairs):
        log.warning("%s, line %d: the form and lemma columns look swapped.", path, reading.records[0].line)


def read_dictionary(path: Path, options: ReadOptions) -> dict[str, str]:
    """Reads each form's lemma. A form with several gets its commonest, and among equals the last."""
    reading = read_records(path, options, as_entries=True)
    check_labelled(path, reading, options)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for record in reversed(reading.records):
        for form, lemma in entries_of(record):
            counts[form][lemma] += 1
    return {form: lemmas.most_common(1)[0][0] for form, lemmas in counts.items()}


def _check_unnamed_columns(path: Path, records: Sequence[Record], pairs: Sequence[tuple[str, str]]) -> None:
    if look_swapped(pairs):
        raise LemmaflowError(f"{path}: {_SWAPPED} {COLUMN_REMEDY}")
    alike = [resemblance(*pair) >= 0.5 for pair in pairs[:200]]
    if len(alike) >= 20 and sum(alike) < 0.1 * len(alike):
        raise LemmaflowError(f"{path}: the second column does not look like lemmas of the first. {COLUMN_REMEDY}")
    first, rest = pairs[0], pairs[1:200]
    stands_out = len(alike) > 1 and not alike[0] and sum(alike) >= 0.9 * (len(alike) - 1)
    is_only_single_word = not records[0].is_sentence and " " not in first[0] and any(" " in form for form, _ in rest)
    if stands_out and (is_only_single_word or _HEADING.search(first[1])):
        cause = f"this looks like a header, and the columns found are {first[0]!r}, {first[1]!r}."
        raise error_at(path, records[0].line, f"{cause} {COLUMN_REMEDY}")
