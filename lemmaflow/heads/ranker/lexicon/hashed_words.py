"""A table from words to small numbers that holds no strings, so that millions of words load at once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from lemmaflow.heads.ranker.lexicon.packed import mix
from lemmaflow.text.arrays import Array, code_points, lengths_of, places_in

VALUE_BITS = 24
_VALUE_MASK = np.uint64((1 << VALUE_BITS) - 1)
_PLACE_WEIGHTS = mix(np.arange(1, 257), 1) | np.uint64(1)


def hashes_of(words: Sequence[str], same_letters: Mapping[str, str]) -> Array:
    """Gives 40 bits for each word, above `VALUE_BITS` zeros. Stored tables depend on them, so never change this.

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
    places = np.arange(len(codes)) - np.repeat(starts, sizes)
    sums = np.add.reduceat(codes * _PLACE_WEIGHTS.take(places, mode="wrap"), starts)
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

    def find(self, hashes: Array, most: int) -> tuple[Array, Array]:
        """Gives the first values of each word, with 0 for none, and their places in `entries`: [words, most] each."""
        places = places_in(self.entries, hashes)[:, None] + np.arange(most)
        found = self.entries.take(places, mode="clip")
        is_own = (found & ~_VALUE_MASK == hashes[:, None]) & (places < len(self.entries))
        return (found & _VALUE_MASK).astype(np.int64) * is_own, places * is_own

    def first(self, hashes: Array) -> Array:
        """Gives each word's value, or 0."""
        return self.find(hashes, 1)[0][:, 0]
