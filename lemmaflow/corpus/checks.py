"""What looks wrong in a corpus. Each finding is a line number and a description."""

import logging
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from lemmaflow.corpus.reading import LABELLED, CorpusFile
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.formats.registry import open_document
from lemmaflow.formats.sniffing import resemblance
from lemmaflow.segmenter.segmenter import DEFAULT_SEGMENT
from lemmaflow.text.records import Record

Finding = tuple[int, str]
_RARE_SHARE = 0.05
_MIN_SHARED_WORDS = 3


def find_all(
    path: Path, reading: CorpusFile, options: ReadOptions, earlier: Mapping[Path, Sequence[Record]]
) -> dict[str, list[Finding]]:
    """Runs every check on a file, and groups the findings by a title for each kind.

    `earlier` has the other files, with which this one should share no sentence.
    """
    records = reading.records
    findings = {
        "malformed lines": reading.skipped,
        "unlabelled words": unlabelled(records) if any(map(Record.pairs, records)) else [],
        "lines not in Unicode NFC (mixed forms are read as the same word)": not_in_nfc(path, options),
        "pairs that look like noise": noisy_pairs(records),
        "rare conflicting lemmas": rare_conflicts(records),
    }
    for other, its_records in earlier.items():
        findings[f"shared with {other}"] = shared_records(records, its_records, other)
    return findings


def _pairs(records: Sequence[Record]) -> Iterator[tuple[int, str, str | None]]:
    for record in records:
        if record.is_sentence:
            lemmas = record.lemmas or [None] * len(record.words)
            yield from zip(record.word_lines or [record.line] * len(lemmas), record.words, lemmas, strict=True)
        else:
            yield record.line, record.text, record.lemma


def unlabelled(records: Sequence[Record]) -> list[Finding]:
    return [(line, repr(form)) for line, form, lemma in _pairs(records) if not lemma]


def not_in_nfc(path: Path, options: ReadOptions) -> list[Finding]:
    """Finds the forms that are not in Unicode NFC.

    They are harmless to lemmaflow, which compares in NFC, but other tools take the two spellings for different words.
    """
    logging.disable(logging.WARNING)  # the first reading has already logged these warnings
    try:
        document = open_document(path, replace(options, skip_malformed=True), LABELLED)
    finally:
        logging.disable(logging.NOTSET)
    findings = []
    for chunk in document.chunks:
        for sentence in chunk.sentences(document.file.malformed, DEFAULT_SEGMENT):
            unusual = [word for word, form in enumerate(sentence.forms) if not unicodedata.is_normalized("NFC", form)]
            if unusual and (record := chunk.record(sentence)):
                for word in unusual:
                    line = record.word_lines[word] if record.word_lines else record.line
                    findings.append((line, repr(sentence.forms[word])))
    return findings


def noisy_pairs(records: Sequence[Record]) -> list[Finding]:
    """Finds the pairs that are seen once, and whose form and lemma are unlike each other.

    A suppletive form is spared, since it has a lemma that other forms confirm.
    """
    pairs = [(line, form, lemma) for line, form, lemma in _pairs(records) if lemma]
    counts = Counter(lemma for _, _, lemma in pairs)
    return [
        (line, f"{form!r} -> {lemma!r}")
        for line, form, lemma in pairs
        if counts[lemma] == 1 and form != lemma and resemblance(form, lemma) < 0.34
    ]


def rare_conflicts(records: Sequence[Record]) -> list[Finding]:
    lemmas: dict[str, Counter[str]] = defaultdict(Counter)
    pairs = [(line, form, lemma) for line, form, lemma in _pairs(records) if lemma]
    for _, form, lemma in pairs:
        lemmas[form][lemma] += 1
    findings = []
    for line, form, lemma in pairs:
        (usual, times), count = lemmas[form].most_common(1)[0], lemmas[form][lemma]
        if (count == 1 and times >= 4) or (count <= 3 and count < _RARE_SHARE * times):
            findings.append((line, f"{form!r} -> {lemma!r}, but {usual!r} {times} times"))
    return findings


def shared_records(records: Sequence[Record], others: Sequence[Record], other_file: Path) -> list[Finding]:
    """Finds the records that `others` have too. Very short sentences recur by chance, and are left out."""
    lines = {record.text.casefold(): record.line for record in reversed(others)}
    return [
        (record.line, f"{record.text[:70]!r} is also at {other_file}:{line}")
        for record in records
        if (line := lines.get(record.text.casefold()))
        and (len(record.words) >= _MIN_SHARED_WORDS or not record.is_sentence)
    ]
