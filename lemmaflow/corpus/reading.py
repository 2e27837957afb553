"""Reading any supported file into records."""

import itertools
import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from pathlib import Path

from lemmaflow.corpus import conllu, dela, tables, word_lines
from lemmaflow.corpus.formats import Source, open_source
from lemmaflow.corpus.records import Record, expression, gold_lemma, nfc, sentence
from lemmaflow.corpus.tables import COLUMN_REMEDY
from lemmaflow.corpus.text import ReadOptions
from lemmaflow.errors import LemmaflowError, error_at

log = logging.getLogger(__name__)


@dataclass
class Reading:
    records: list[Record]
    format: str
    skipped: list[tuple[int, str]]  # malformed lines, each with its fault
    header: list[str]
    is_review_sheet: bool


def read_records(path: Path, options: ReadOptions, as_entries: bool = False) -> Reading:
    """`as_entries` takes each row as an expression, also where the rows could be the words of sentences."""
    source = open_source(path, options)
    records = [record for record in _records(source, as_entries) if record.words]
    if skipped := source.malformed.lines:
        log.warning("%s: skipped %d malformed lines, the first at line %d", path, len(skipped), skipped[0][0])
    if source.is_review_sheet and records:
        log.info("%s is a review sheet: only its %d rows with a `correction` are read.", path, len(records))
    return Reading(records, source.format, skipped, source.header, source.is_review_sheet)


def read_labelled(path: Path, options: ReadOptions, as_entries: bool = False) -> list[Record]:
    """Records to train or score on."""
    reading = read_records(path, options, as_entries)
    check_labelled(path, reading, options)
    return [record for record in reading.records if record.is_sentence or record.lemma]


def check_labelled(path: Path, reading: Reading, options: ReadOptions) -> None:
    """The file must have lemmas, and have them in the right column."""
    pairs = [pair for record in reading.records for pair in record.pairs()]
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


def _records(source: Source, as_entries: bool) -> Iterator[Record]:
    if source.format == "cupt" and as_entries:
        return conllu.read_marked_expressions(source.lines, source.malformed)
    if source.format in ("conllu", "cupt"):
        return conllu.read_sentences(source.lines, source.conllu_columns, source.malformed)
    if source.format == "dela":
        return dela.read_entries(source.lines, source.malformed)
    if source.format == "text":
        return (Record(tuple(nfc(line).split()), line=number) for number, line in enumerate(source.lines, 1))
    if source.format == "words" and not as_entries:
        return word_lines.read_sentences(source.lines, *source.word_columns(), source.malformed)
    return _table_records(source, as_entries)


def _table_records(source: Source, as_entries: bool) -> Iterator[Record]:
    table = source.table()
    correction = table.correction
    lemma = table.lemma if correction is None else correction  # the other column holds mere proposals
    if table.header and lemma is None and source.options.lemma_column:
        raise _missing_column(table, source.options.lemma_column)
    runs = tables.filled_runs(table.rows)
    if not as_entries and correction is None and tables.are_sentences(runs, table.form):
        for run in runs:
            if run := [(line, row) for line, row in run if tables.cell(row, table.form)]:
                forms, cells = ([tables.cell(row, column) for _, row in run] for column in (table.form, lemma))
                yield sentence(forms, cells, [line for line, _ in run])
        return
    pos, gold_tags, tags = table.column("pos"), table.column("word_tags"), None
    if (name := source.options.word_tags_column) and correction is None:
        if (tags := table.column(name)) is None:
            raise _missing_column(table, name)
    for line, row in itertools.chain.from_iterable(runs):
        form = tables.cell(row, table.form)
        if correction is not None and not tables.cell(row, correction):
            continue
        if table.header and table.delimiter != "\t" and any(map(str.strip, row[len(table.header) :])):
            source.malformed(line, f"more cells than the header's {len(table.header)}; is a quote missing?")
            continue
        record = expression(form, gold_lemma(form, tables.cell(row, lemma)), tables.cell(row, pos), line)
        if correction is not None:
            record = replace(record, corrected=True)
        if word_tags := tables.cell(row, tags).split():
            if not (spread := _spread_tags(record, word_tags)):
                raise error_at(
                    table.name, line, f"{len(word_tags)} word tags for {len(record.words)} words. Give one for each."
                )
            record = replace(record, word_tags=spread)
        if word_tags := tables.cell(row, gold_tags).split():
            record = replace(
                record, gold_tags=tuple(re.sub("[:;|]", " ", tag) for tag in _spread_tags(record, word_tags))
            )
        yield record


def _missing_column(table: tables.Table, name: str) -> LemmaflowError:
    return LemmaflowError(f"{table.name}: no column is named {name!r}; found: {', '.join(map(repr, table.header))}.")


def _spread_tags(record: Record, tags: list[str]) -> tuple[str, ...]:
    """A column has a tag for each word, or for each space-separated token. Any other number gives none."""
    if len(tags) == len(record.words):
        return tuple(tags)
    if len(tags) != len(record.text.split()):
        return ()
    tokens = itertools.accumulate((separator.count(" ") for separator in record.separators), initial=0)
    return tuple(tags[token] for token in tokens)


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


def resemblance(form: str, lemma: str) -> float:
    return SequenceMatcher(None, form[:100].casefold(), lemma[:100].casefold()).ratio()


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
