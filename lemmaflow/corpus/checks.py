"""What looks wrong in a corpus. Each finding is a line number and a description."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from lemmaflow.corpus.formats import Source
from lemmaflow.corpus.reading import resemblance
from lemmaflow.corpus.records import Record

Finding = tuple[int, str]
_RARE_SHARE = 0.05
_MIN_SHARED_WORDS = 3


def _pairs(records: Sequence[Record]) -> Iterator[tuple[int, str, str | None]]:
    for record in records:
        if record.is_sentence:
            lemmas = record.lemmas or [None] * len(record.words)
            yield from zip(record.word_lines or [record.line] * len(lemmas), record.words, lemmas, strict=True)
        else:
            yield record.line, record.text, record.lemma


def unlabelled(records: Sequence[Record]) -> list[Finding]:
    return [(line, repr(form)) for line, form, lemma in _pairs(records) if not lemma]


def not_in_nfc(source: Source) -> list[Finding]:
    """Harmless to lemmaflow, which compares in NFC, but other tools will take such twins for different words."""
    lines = enumerate(source.lines, 1) if source.file else ((n, " ".join(cells)) for n, cells in source.table().rows)
    return [
        (number, repr(next(word for word in line.split() if not unicodedata.is_normalized("NFC", word))))
        for number, line in lines
        if not all(unicodedata.is_normalized("NFC", word) for word in ([line] if line.isascii() else line.split()))
    ]


def noisy_pairs(records: Sequence[Record]) -> list[Finding]:
    """Seen once, and unlike each other. A suppletive form has a lemma that other forms confirm."""
    pairs = [(line, form, lemma) for line, form, lemma in _pairs(records) if lemma]
    counts, lemmas = Counter(pair[1:] for pair in pairs), Counter(pair[2] for pair in pairs)
    return [
        (line, f"{form!r} -> {lemma!r}")
        for line, form, lemma in pairs
        if counts[form, lemma] == 1 and lemmas[lemma] == 1 and form != lemma and resemblance(form, lemma) < 0.34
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


def shared_records(records: Sequence[Record], others: Sequence[Record], other_name: str) -> list[Finding]:
    """Very short sentences recur by chance, and are left out."""
    lines = {record.text.casefold(): record.line for record in reversed(others)}
    return [
        (record.line, f"{record.text[:70]!r} is also at {other_name}:{line}")
        for record in records
        if (line := lines.get(record.text.casefold()))
        and (len(record.words) >= _MIN_SHARED_WORDS or not record.is_sentence)
    ]
