"""Reading a file of any format into records, and checking that it has lemmas where it should."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from lemmaflow.errors import LemmaflowError, error_at
from lemmaflow.formats.base import Document, Segment
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.formats.registry import open_document
from lemmaflow.formats.sniffing import resemblance
from lemmaflow.formats.tables.header import COLUMN_REMEDY
from lemmaflow.formats.tables.rows import TableDocument
from lemmaflow.segmenter import unicode_rules
from lemmaflow.text.records import Record

log = logging.getLogger(__name__)


@dataclass
class Reading:
    records: list[Record]
    format: str
    skipped: list[tuple[int, str]]  # malformed lines, each with its fault
    header: list[str] = field(default_factory=list)
    is_review_sheet: bool = False
    lacks_lemma_column: bool = False


def records_of(document: Document, segment: Segment = unicode_rules.segment) -> Iterator[Record]:
    for chunk in document.chunks:
        for sentence in chunk.sentences(document.file.malformed, segment):
            record = chunk.record(sentence)
            if record and record.words:
                yield record


def read_records(path: Path, options: ReadOptions, as_entries: bool = False) -> Reading:
    """`as_entries` takes each row as an expression, also where the rows could be the words of sentences."""
    document = open_document(path, replace(options, expressions=True) if as_entries else options)
    reading = Reading(list(records_of(document)), document.format, document.file.malformed.lines)
    if isinstance(document, TableDocument):
        reading.header = document.table.header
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
        raise LemmaflowError(f"{path} has no words. Check that it is the right file, and was saved whole.")
    if not pairs and reading.header:
        found = ", ".join(map(repr, filter(None, reading.header)))
        raise LemmaflowError(f"{path} has no lemmas; the columns found are {found}. {COLUMN_REMEDY}")
    if not pairs:
        raise LemmaflowError(
            f"{path} has no lemmas (read as {reading.format}). Give CoNLL-U with its LEMMA column filled, lines of "
            "word<TAB>lemma, or a table with the columns form and lemma."
        )
    if reading.format in ("words", "pairs") and not (options.form_column or options.lemma_column):
        _check_unnamed_columns(path, reading.records, pairs)
    elif reading.format in ("table", "xlsx", "conllu") and look_swapped(pairs):
        log.warning("%s, line %d: the form and lemma columns look swapped.", path, reading.records[0].line)


def read_dictionary(path: Path, options: ReadOptions) -> dict[str, str]:
    """Each form's lemma. A form with several gets its commonest, and among equals the last."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for record in reversed(read_labelled(path, options, as_entries=True)):
        for form, lemma in record.pairs():
            counts[form][lemma] += 1
    return {form: lemmas.most_common(1)[0][0] for form, lemmas in counts.items()}


def look_swapped(pairs: Sequence[tuple[str, str]]) -> bool:
    """A lemma has many forms and a form few lemmas; where neither repeats, forms tend to be the longer."""
    distinct = {(form.casefold(), lemma.casefold()) for form, lemma in pairs}
    extra_forms = len(distinct) - len({lemma for _, lemma in distinct})
    extra_lemmas = len(distinct) - len({form for form, _ in distinct})
    if extra_lemmas >= 3 and extra_lemmas > 2 * extra_forms:
        return True
    longer = sum(len(lemma) > len(form) for form, lemma in distinct)
    shorter = sum(len(lemma) < len(form) for form, lemma in distinct)
    return extra_lemmas >= extra_forms and longer >= 4 and longer > 2 * shorter


def _check_unnamed_columns(path: Path, records: Sequence[Record], pairs: Sequence[tuple[str, str]]) -> None:
    if look_swapped(pairs):
        raise LemmaflowError(f"{path}: the first column looks like lemmas, and the second like forms. {COLUMN_REMEDY}")
    alike = [resemblance(*pair) >= 0.5 for pair in pairs[:200]]
    if len(alike) >= 20 and sum(alike) < 0.1 * len(alike):
        raise LemmaflowError(f"{path}: the second column does not look like lemmas of the first. {COLUMN_REMEDY}")
    if not records[0].is_sentence and len(alike) > 1 and not alike[0] and sum(alike) >= 0.9 * (len(alike) - 1):
        if " " in "".join(form for form, _ in pairs[1:200]):
            cause = f"this looks like a header, and the columns found are {pairs[0][0]!r} and {pairs[0][1]!r}."
            raise error_at(path, records[0].line, f"{cause} {COLUMN_REMEDY}")
