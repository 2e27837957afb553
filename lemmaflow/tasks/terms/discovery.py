"""Discovering the terms of files, and writing them as a table or a termbase."""

import logging
import sys
from collections import Counter
from collections.abc import Mapping
from contextlib import nullcontext
from pathlib import Path

from lemmaflow.errors import LemmaflowError
from lemmaflow.files import atomic_write
from lemmaflow.formats import tbx
from lemmaflow.formats.listings import by_language, write_listing
from lemmaflow.tasks.driver import Driver
from lemmaflow.tasks.jobs import EachFile, EachResult, Job, ParsedChunk
from lemmaflow.terms.collection import Collection, CollectionBuilder, TaggedBatch, tag_batch
from lemmaflow.terms.discovery import TermOptions, discover
from lemmaflow.terms.term import Entry

log = logging.getLogger(__name__)

_HEADER = ("term", "score", "count", "documents", "forms", "context", "file", "line", "place")
_UNDETERMINED = "und"

Entries = Mapping[str, list[Entry]]  # by language


class _TagJob(Job[dict[str, TaggedBatch]]):
    def run(self, parsed: ParsedChunk) -> dict[str, TaggedBatch]:
        return {
            language.name: tag_batch(language.model, [one.as_cut for one in own], list(map(parsed.place, own)))
            for language, own in parsed.by_language
        }


class _CountJob(Job[Counter[tuple[str, str]]]):
    def run(self, parsed: ParsedChunk) -> Counter[tuple[str, str]]:
        sentences = ((language.name, sentence) for language, own in parsed.by_language for sentence in own)
        return Counter((name, word) for name, sentence in sentences for word in sentence.words)


def read_reference(driver: Driver) -> dict[str, Counter[str]]:
    """Counts the words of a reference corpus, by language."""
    counts: Counter[tuple[str, str]] = Counter()
    driver.run(_CountJob(), EachFile(counts.update))
    if not counts:
        raise LemmaflowError("The reference corpus has no words. Give general texts in the documents' language.")
    return driver.router.by_language(counts)


def discover_in_files(
    driver: Driver, options: Mapping[str, TermOptions], reference: Mapping[str, Counter[str]]
) -> Entries:
    """Discovers each language's terms apart. One that the reference lacks uses its model's word frequencies."""
    builders = {name: CollectionBuilder() for name in driver.router.languages}

    def add(batches: dict[str, TaggedBatch]) -> None:
        for name, batch in batches.items():
            builders[name].add(batch)

    driver.run(_TagJob(), EachResult(add))
    entries, words = {}, 0
    for name, language in driver.router.languages.items():
        collection = Collection(builders.pop(name))
        entries[name] = discover(language.model, collection, options[name], reference.get(name) or None)
        words += len(collection)
    if not any(entries.values()):
        log.warning("No terms were found in these %d words. Give more text, or add --all.", words)
    return entries


def write_table(target: Path | None, format: str, entries: Entries, marks_new: bool) -> None:
    def flag(value: bool) -> object:
        return value if format == "jsonl" else "yes" if value else "no"

    def row(entry: Entry) -> list[object]:
        term, place = entry.term, entry.place
        cells = [term.term, term.score, term.count, term.documents, list(term.forms), entry.context]
        cells += [place.file, place.line, place.place, *[flag(entry.is_new)] * marks_new]
        return [*cells, entry.upos, flag(entry.is_name)]

    rows = {name: list(map(row, own)) for name, own in entries.items()}
    write_listing(target, format, *by_language([*_HEADER, *["new"] * marks_new, "upos", "is_name"], rows))


def write_termbase(target: Path | None, entries: Entries, codes: Mapping[str, str | None], marks_new: bool) -> None:
    """Writes TBX. `codes` has each language's xml:lang."""
    if not any(entries.values()):
        raise LemmaflowError("No terms were found, and a termbase cannot be empty. Give more text, or add --all.")
    if None in codes.values():
        log.warning("This model does not name its language, so the terms have xml:lang=und. Add --language CODE.")
    concepts = (_concept(entry, codes[name], marks_new) for name, own in entries.items() for entry in own)
    with atomic_write(target) if target else nullcontext(sys.stdout.buffer) as file:
        tbx.write_termbase(file, concepts)


def _concept(entry: Entry, code: str | None, marks_new: bool) -> tbx.NewConcept:
    term, source = entry.term, str(entry.place)
    facts = [f"score: {term.score}", f"count: {term.count}", f"documents: {term.documents}"]
    facts += [f"new: {'yes' if entry.is_new else 'no'}"] * marks_new
    note = "; ".join([*facts, f"forms: {' | '.join(term.forms)}"])
    return tbx.NewConcept(term.term, entry.upos, entry.acronym, entry.context, source, note, code or _UNDETERMINED)
