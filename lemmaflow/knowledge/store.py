"""The protocol of a table of words. The corpus's lexicon, the user's evidence and the word lists all follow it.

Every method answers for many words at once, and all strings are folded (see text/casing.py).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from lemmaflow.text.arrays import Array, find

ZIPF_OF_CERTAINTY = 9  # the Zipf scale is the logarithm of a word's count in a billion words


@dataclass
class Readings:
    """The headwords that some words are forms of, in one flat list that is sorted by word."""

    counts: Array  # by word
    words: Array  # by reading: the index of its word
    headwords: Array  # by reading: the store's id of its headword
    entries: Array  # by reading: its index in the store's own table

    @classmethod
    def of_ranges(cls, starts: Array, counts: Array, headwords: Array) -> "Readings":
        """Takes `counts[n]` entries from `starts[n]` on for word n, out of a table of `headwords`."""
        words = np.repeat(np.arange(len(counts)), counts)
        entries = np.arange(len(words)) + (starts - np.cumsum(counts) + counts)[words]
        return cls(counts, words, headwords[entries], entries)

    @property
    def ranks(self) -> Array:
        """Numbers each word's readings from 0, in the store's order."""
        return np.arange(len(self.words)) - (np.cumsum(self.counts) - self.counts)[self.words]

    def without(self, is_hidden: Array) -> "Readings":
        """Drops all readings of the words that `is_hidden` marks."""
        kept = ~is_hidden[self.words]
        return Readings(self.counts * ~is_hidden, self.words[kept], self.headwords[kept], self.entries[kept])

    def union(self, flags: Array) -> Array:
        """Combines a flag or a bit set of each reading into one for each word, by OR."""
        combined = np.zeros(len(self.counts), flags.dtype)
        np.bitwise_or.at(combined, self.words, flags)
        return combined

    def look_up(self, words: Array, headwords: Array, values: Array | None = None) -> Array:
        """Finds each pair of a word's index and a headword, and returns that reading's item of `values`, or else 0.

        Without `values`, it says whether the word has that reading.
        """
        values = np.ones(len(self.words), bool) if values is None else values
        if not len(self.words):
            return np.zeros(len(words), values.dtype)
        keys = self.words << 32 | self.headwords
        order = np.argsort(keys)
        at, is_there = find(keys[order], words << 32 | headwords)
        return values[order[at]] * is_there

    def overlap(self, other: "Readings", own_words: Array) -> Array:
        """Says for each word n of `other` whether it shares a headword with our word `own_words[n]`."""
        return other.union(self.look_up(own_words[other.words], other.headwords))


@dataclass
class ReadingTable:
    """All readings of a store whose words have ids."""

    edges: Array  # the word with id n has the entries from `edges[n]` up to `edges[n + 1]`
    headwords: Array

    @classmethod
    def build(cls, forms: Array, headwords: Array, size: int) -> "ReadingTable":
        """Builds the table for `size` ids from pairs of ids. Each form's pairs keep their order."""
        edges = np.append(0, np.cumsum(np.bincount(forms, minlength=size)))
        return cls(edges.astype(np.int32), headwords[np.argsort(forms, kind="stable")].astype(np.int32))

    def of(self, ids: Array) -> Readings:
        starts = self.edges[ids]
        return Readings.of_ranges(starts, self.edges[ids + 1] - starts, self.headwords)


class WordStore(Protocol):
    def keys(self, words: Sequence[str]) -> Array:
        """Turns words into the ids or hashes that the next three methods take."""

    def readings(self, keys: Array) -> Readings:
        """Looks up all headwords that each word is a form of."""

    def headword_ids(self, keys: Array) -> Array:
        """Looks up each word's own id as a headword, or 0 if it is none."""

    def frequencies(self, keys: Array) -> Array:
        """Looks up how common each word is, on the Zipf scale, or 0 if it was not counted."""

    def classes(self, headword_ids: Array) -> Array:
        """Looks up each headword's parts of speech, as bits of `WordClass`. They are 0 where the store has none."""

    def spell(self, headword_ids: Array) -> list[str]: ...


class Lookup:
    """What one store has on some words. Each answer is computed when it is first asked for."""

    def __init__(self, store: WordStore, words: Sequence[str]) -> None:
        self.store, self.keys = store, store.keys(words)

    @cached_property
    def readings(self) -> Readings:
        return self.store.readings(self.keys)

    @cached_property
    def headword_ids(self) -> Array:
        return self.store.headword_ids(self.keys)

    @cached_property
    def frequencies(self) -> Array:
        return self.store.frequencies(self.keys)

    @property
    def is_form(self) -> Array:
        return self.readings.counts > 0

    @property
    def is_headword(self) -> Array:
        return self.headword_ids > 0

    @property
    def is_word(self) -> Array:
        """Says for each whether it is a form or a headword, or has been counted."""
        return self.is_form | self.is_headword | (self.frequencies > 0)
