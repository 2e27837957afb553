"""A table from words to small numbers that holds no strings, so that millions of words load at once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from lemmaflow.heads.ranker.lexicon.packed import mix
from lemmaflow.text.arrays import Array, code_points, lengths_of, search_sorted

VALUE_BITS = 24
_VALUE_MASK = np.uint64((1 << VALUE_BITS) - 1)
_POSITION_WEIGHTS = mix(np.arange(1, 257), 1) | np.uint64(1)


def hashes_of(words: Sequence[str], same_letters: Mapping[str, str]) -> Array:
    """Hashes each word to 40 bits, above `VALUE_BITS` zeros. Stored tables depend on them, so never change this.

    Each letter of `same_letters` counts as the letter that it maps to. In a table of four million words, one other word
    in 270,000 is taken for one of them.
    """
    if not len(words):
        return np.zeros(0, np.uint64)
    sizes = lengths_of(words) + 1
    starts = np.cumsum(sizes) - sizes
    text = "\n".join(words) + "\n"
    for variant, letter in same_letters.items():
        text = text.replace(variant, letter)
    codes = code_points(text)
    positions = np.arange(len(codes)) - np.repeat(starts, sizes)
    sums = np.add.reduceat(codes * _POSITION_WEIGHTS.take(positions & 255), starts)
    return mix(sums, 0) & ~_VALUE_MASK


@dataclass
class HashedWords:
    """A table from words to numbers, in which a word may have several.

    Each entry packs a word's hash and one of its values, which count from 1, into one number.
    """

    entries: Array  # sorted, and never empty

    @classmethod
    def build(cls, hashes: Array, values: Array) -> "HashedWords":
        return cls(np.sort(np.append(hashes | values.astype(np.uint64), np.uint64(0))))

    def ranges(self, hashes: Array) -> tuple[Array, Array]:
        """Finds where each word's entries start, and how many it has."""
        starts = search_sorted(self.entries, hashes)
        counts = np.zeros(len(hashes), np.int64)
        found = np.flatnonzero(self.entries.take(starts, mode="clip") & ~_VALUE_MASK == hashes)
        counts[found] = search_sorted(self.entries, (hashes[found] | _VALUE_MASK) + np.uint64(1)) - starts[found]
        return starts, counts

    def first(self, hashes: Array) -> Array:
        """Looks up each word's lowest value, or 0 if it has none."""
        found = self.entries.take(search_sorted(self.entries, hashes), mode="clip")
        return values_of(found) * (found & ~_VALUE_MASK == hashes)


def values_of(entries: Array) -> Array:
    return (entries & _VALUE_MASK).astype(np.int64)
