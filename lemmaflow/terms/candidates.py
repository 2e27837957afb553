"""The runs of words that could be terms, by their tags alone, and grouped by their keys."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from lemmaflow.terms import acronyms
from lemmaflow.terms.agreement import NOUNS, Agreement
from lemmaflow.terms.collection import BREAK, Collection, Written
from lemmaflow.terms.keys import Keys
from lemmaflow.text import literals
from lemmaflow.text.arrays import Array
from lemmaflow.text.spelling import HYPHENS

MOST_WORDS = 7  # a hyphen may count as one
MOST_CANDIDATES = 250_000  # beyond it the rarest are left out, which bounds time and memory
CONTENT = (*NOUNS, "ADJ", "VERB", "X")
_BETWEEN = ("ADP", "DET", "NUM")
_LONGEST_WORD = 60


class Candidates:
    """The runs of words in a collection that could be terms.

    The arrays `starts`, `stops` and `owners` have an item for each occurrence, ordered by candidate.
    """

    def __init__(self, collection: Collection) -> None:
        introductions = acronyms.introductions(collection)
        self.collection = collection
        self.is_content: Array = collection.has_upos(*CONTENT)  # for each position
        self.keys = Keys(collection, {found.acronym for found in introductions})
        self.starts, sizes, self.hashes, self.counts = _grouped(collection, self.keys)
        self.stops: Array = self.starts + sizes
        self.edges: Array = np.concatenate([[0], np.cumsum(self.counts)])
        self.owners: Array = np.repeat(np.arange(len(self), dtype=np.int32), self.counts)
        self.is_word: Array = self.total(sizes == 1) > 0
        self.long_forms = self._long_forms(introductions)  # by the candidate that is their acronym

    def __len__(self) -> int:
        return len(self.counts)

    def occurrences(self, candidate: int) -> slice:
        return slice(*self.edges[candidate : candidate + 2].tolist())

    def total(self, values: Array) -> Array:
        """Sums a value of the occurrences for each candidate."""
        return np.bincount(self.owners, values, len(self)).astype(np.float32)

    def mean(self, values: Array) -> Array:
        return self.total(values) / self.counts.astype(np.float32)

    def like(self, words: list[Written]) -> int | None:
        """Finds the candidate that has the key of these words, if there is one."""
        wanted = np.uint64(self.keys.hash_of(words))
        index = int(np.searchsorted(self.hashes, wanted))
        return index if index < len(self) and self.hashes[index] == wanted else None

    def stand_alone(self, are_terms: Array) -> Array:
        """Says for each occurrence whether it is outside all longer occurrences of the candidates that are terms."""
        reach = np.zeros(len(self.collection), np.int32)  # the furthest stop of a term that starts there
        own = are_terms[self.owners]
        np.maximum.at(reach, self.starts[own], self.stops[own])
        from_before = np.concatenate([np.zeros(1, np.int32), np.maximum.accumulate(reach)])
        return (reach[self.starts] <= self.stops) & (from_before[self.starts] < self.stops)

    def _long_forms(self, introductions: list[acronyms.Introduction]) -> dict[int, int]:
        votes: dict[int, Counter[int]] = defaultdict(Counter)
        for start, stop, _ in introductions:
            long = self.like(self.collection.span(start, stop))
            short = self.like(self.collection.span(stop + 1, stop + 2))
            if long is not None and short is not None:
                votes[short][long] += 1
        # An acronym with two meanings belongs to neither.
        return {
            short: next(iter(longs)) for short, longs in votes.items() if len(longs) == 1 and not longs.keys() & votes
        }


def is_hyphen(word: Written) -> bool:
    """Says whether the word is a hyphen that joins two others, and no dash."""
    return len(word.form) == 1 and word.form in HYPHENS and not word.space


def _is_spelled_like_word(word: Written) -> bool:
    form = word.form
    if len(form) > _LONGEST_WORD or any(mark in form for mark in ("://", "@", "www.", "=")):
        return False
    return form.isalpha() or (form[:1].isalnum() and any(map(str.isalpha, form)) and not literals.is_no_word(form))


def _runs(collection: Collection) -> Iterator[tuple[int, Array]]:
    """Yields each size, with the starts of the runs that begin and end as a term may."""
    is_spelled = collection.each(_is_spelled_like_word)
    is_glued = collection.each(lambda word: not word.space)
    joins = collection.each(is_hyphen) & np.roll(is_glued, 1)
    ends_line = collection.each(lambda word: word.space == BREAK)
    is_whole = ~np.roll(collection.each(lambda word: not word.form), -1)
    is_content = collection.has_upos(*CONTENT) & is_spelled & is_whole
    may_begin = is_content | (is_spelled & np.roll(joins, -1))
    may_end = is_content | (is_spelled & is_whole & np.roll(joins, 1))
    may_be_within = may_begin | may_end | joins | collection.has_upos(*_BETWEEN)
    is_nominal = collection.has_upos(*NOUNS, "X") | joins
    spaces_before = np.cumsum(~is_glued, dtype=np.int32) - ~is_glued
    agreement = Agreement(collection)

    is_letter = collection.each(lambda word: len(word.form) == 1 and word.form.lower() != word.form.upper())
    yield 1, np.flatnonzero(is_content & ~is_letter).astype(np.int32)
    starts = np.flatnonzero(may_begin).astype(np.int32)
    has_noun = is_nominal[starts]
    for size in range(2, MOST_WORDS + 1):
        goes_on = ~ends_line[starts + size - 2]  # the collection's last word ends a line
        goes_on[goes_on] = may_be_within[starts[goes_on] + size - 1]
        starts = starts[goes_on]
        has_noun = has_noun[goes_on] | is_nominal[starts + size - 1]
        whole = starts[has_noun & may_end[starts + size - 1]]
        is_one_word = spaces_before[whole + size - 1] == spaces_before[whole]
        yield size, whole[is_one_word | ~agreement.has_stray_modifier(whole, size)]


def _grouped(collection: Collection, keys: Keys) -> tuple[Array, Array, Array, Array]:
    """Groups the runs by hash. Returns the occurrences' starts and sizes, and the candidates' hashes and counts."""
    runs = list(_runs(collection))
    hashes = np.concatenate([keys.hashes(starts, size) for size, starts in runs])
    order = np.argsort(hashes, kind="stable")
    hashes = hashes[order]
    firsts = np.flatnonzero(np.concatenate([[True], hashes[1:] != hashes[:-1]])[: len(hashes)])
    counts = np.diff(firsts, append=len(hashes))
    too_rare = np.sort(counts)[-MOST_CANDIDATES - 1] if len(counts) > MOST_CANDIDATES else 0
    kept = (counts > too_rare) & (hashes[firsts] != 0)
    order = order[np.repeat(kept, counts)]
    starts = np.concatenate([starts for _, starts in runs])[order]
    sizes = np.concatenate([np.full(len(starts), size, np.int8) for size, starts in runs])[order]
    return starts, sizes, hashes[firsts[kept]], counts[kept]
