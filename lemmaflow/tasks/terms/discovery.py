"""Discovering the terms of files, and writing them as a table or a termbase."""

import logging
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

from lemmaflow.errors import LemmaflowError
from lemmaflow.files import atomic_write
from lemmaflow.formats import tbx
from lemmaflow.formats.base import Shape
from lemmaflow.formats.listings import write_listing
from lemmaflow.runtime.lemmatizer import Lemmatizer
from lemmaflow.tasks.terms.reading import CutChunk, Sources, results
from lemmaflow.terms.collection import Collection, Passage, tag_passage
from lemmaflow.terms.scoring.general_language import count_forms
from lemmaflow.terms.term import Entry, Place

log = logging.getLogger(__name__)

_HEADER = ("term", "score", "count", "documents", "forms", "context", "file", "line", "place")
_UNDETERMINED = "und"


def read_collection(lemmatizer: Lemmatizer, sources: Sources) -> Collection:
    """Tags the files. Each is a document, or has one in each row of its column of texts."""
    return Collection(results(lemmatizer, sources, _tag))


def _tag(lemmatizer: Lemmatizer, read: CutChunk) -> Passage:
    places = []
    for sentence in read.sentences:
        line = record.line if (record := read.chunk.record(sentence)) else 0
        text = line if read.shape is Shape.TEXTS else 0
        places.append(Place(read.file, text, line or None, read.chunk.where(sentence) or None))
    return tag_passage(lemmatizer, read.cuts, places)


def read_reference(lemmatizer: Lemmatizer, sources: Sources) -> Counter[str]:
    """Counts the words of a reference corpus."""
    counts: Counter[str] = Counter()
    for own in results(lemmatizer, sources, _count):
        counts.update(own)
    return counts


def _count(lemmatizer: Lemmatizer, read: CutChunk) -> Counter[str]:
    return count_forms(read.cuts)


def write_table(target: Path | None, format: str, entries: Sequence[Entry], marks_new: bool) -> None:
    def row(entry: Entry) -> list[object]:
        term, place = entry.term, entry.place
        forms = list(term.forms) if format == "jsonl" else " | ".join(term.forms)
        is_new = entry.is_new if format == "jsonl" else "yes" if entry.is_new else "no"
        cells = [term.term, term.score, term.count, term.documents, forms, entry.context]
        return [*cells, place.file, place.line, place.place, *[is_new] * marks_new]

    write_listing(target, format, [*_HEADER, *["new"] * marks_new], map(row, entries))


def write_termbase(target: Path | None, entries: Sequence[Entry], language: str | None, marks_new: bool) -> None:
    if not entries:
        raise LemmaflowError("No terms were found, and a termbase cannot be empty. Give more text, or add --all.")
    if language is None:
        log.warning("This model does not name its language, so the terms have xml:lang=und. Add --language CODE.")
    with atomic_write(target) if target else nullcontext(sys.stdout.buffer) as file:
        tbx.write_termbase(file, (_concept(entry, marks_new) for entry in entries), language or _UNDETERMINED)


def _concept(entry: Entry, marks_new: bool) -> tbx.NewConcept:
    term, place = entry.term, entry.place
    source = ", ".join(filter(None, [place.file, place.place, f"line {place.line}" if place.line else None]))
    facts = [f"score: {term.score}", f"count: {term.count}", f"documents: {term.documents}"]
    facts += [f"new: {'yes' if entry.is_new else 'no'}"] * marks_new
    note = "; ".join([*facts, f"forms: {' | '.join(term.forms)}"])
    return tbx.NewConcept(term.term, entry.upos, entry.acronym, entry.context, source, note)
