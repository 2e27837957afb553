"""Reading a file of any format into records, and checking that it has lemmas where it should."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from lemmaflow.errors import LemmaflowError, error_at, no_words_in
from lemmaflow.formats.base import Document, Segment
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.formats.registry import open_document
from lemmaflow.formats.sniffing import resemblance
from lemmaflow.formats.swapped import lemmas_are_longer, look_swapped, model_direction
from lemmaflow.formats.tables.header import COLUMN_REMEDY
from lemmaflow.formats.tables.rows import TableDocument
from lemmaflow.segmenter.segmenter import DEFAULT_SEGMENT
from lemmaflow.text.occurrences import entries_of
from lemmaflow.text.records import Record

log = logging.getLogger(__name__)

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
class Reading:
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


def read_records(
    path: Path, options: ReadOptions, as_entries: bool = False, segment: Segment = DEFAULT_SEGMENT
) -> Reading:
    """`as_entries` takes each row as an expression, also where the rows could be the words of sentences."""
    document = open_document(path, replace(options, expressions=as_entries or options.expressions, labelled=True))
    reading = Reading(
        list(records_of(document, segment)), document.format, document.file.malformed.lines, layout=document.layout
    )
    reading.has_unnamed_columns = document.format == "words"
    if isinstance(document, TableDocument):
        reading.header = document.table.header
        reading.has_unnamed_columns = not reading.header and document.format != "unimorph"
        reading.is_review_sheet = document.table.correction is not None
        reading.lacks_lemma_column = bool(reading.header) and document.table.lemma is None
    if skipped := reading.skipped:
        log.warning("%s: skipped %d malformed lines, the first at line %d", path, len(skipped), skipped[0][0])
    if reading.is_review_sheet and reading.records:
        log.info("%s is a review sheet: only its %d rows with a `correction` are read.", path, len(reading.records))
    return reading


def read_labelled(path: Path, options: ReadOptions, as_entries: bool = False) -> list[Record]:
    """Records to train or score on."""
    reading = read_records(path, options, as_entries)
    check_labelled(path, reading, options)
    return [record for record in reading.records if record.is_sentence or record.lemma]


def check_labelled(path: Path, reading: Reading, options: ReadOptions) -> None:
    """The file must have lemmas, and have them in the right column."""
    pairs = [pair for record in reading.records for pair in record.pairs()]
    named = options.lemma_column
    if reading.lacks_lemma_column and named and not reading.is_review_sheet:
        raise LemmaflowError(f"{path}: no column is named {named!r}; found: {', '.join(map(repr, reading.header))}.")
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
    elif reading.format in ("table", "xlsx", "conllu", "conllup", "vertical") and look_swapped(pairs):
        log.warning("%s, line %d: the form and lemma columns look swapped.", path, reading.records[0].line)


def read_dictionary(
    path: Path, options: ReadOptions, lemmas_of: Callable[[list[str]], list[str]] | None = None
) -> dict[str, str]:
    """Each form's lemma. A form with several gets its commonest, and among equals the last.

    A short dictionary cannot show by itself that its columns are swapped, but a model's `lemmas_of` single words can.
    """
    reading = read_records(path, options, as_entries=True)
    check_labelled(path, reading, options)
    pairs = [pair for record in reading.records for pair in record.pairs()]
    if lemmas_of and not reading.is_review_sheet and not look_swapped(pairs):
        direction = model_direction(pairs, lemmas_of)
        if direction < 0 and reading.has_unnamed_columns:
            raise LemmaflowError(f"{path}: {_SWAPPED} Put the forms first, or head the columns form and lemma.")
        if direction < 0 or (direction == 0 and reading.has_unnamed_columns and lemmas_are_longer(pairs)):
            log.warning("%s: the form and lemma columns look swapped.", path)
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
