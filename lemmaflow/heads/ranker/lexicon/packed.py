"""Strings packed into integers, so that thousands of endings are compared and looked up without a Python loop.

A string's *tail* is its last eight characters as one number, with a byte for each and the last one highest. Sorted
tails are thus sorted by ending. Its *head* is the same for its first eight. All bit arithmetic stays in this file.
Characters that share a byte blur a feature at worst: lemmas are always spelled from real strings.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lemmaflow.text.arrays import Array, code_points, lengths_of, search_sorted

TAIL = 8  # characters in one packed number
# _LAST[n] keeps the last n characters of a tail.
_LAST = np.array([(1 << 64) - (1 << (64 - 8 * n)) for n in range(TAIL + 1)], np.uint64)
_ROW = 24  # characters in a row of bytes
_MIX = np.uint64(0x9E3779B97F4A7C15)


def last(tails: Array, length: Array | int) -> Array:
    """Gives the tails of the strings' last `length` characters."""
    return tails & _LAST[np.minimum(length, TAIL)]


def shared_ending(tails: Array, others: Array) -> Array:
    """Counts how many last characters two tails share."""
    return _equal_low_bytes((tails ^ others).byteswap())


def _equal_low_bytes(differing: Array) -> Array:
    return np.bitwise_count(~differing & (differing - np.uint64(1))) >> 3


def byte_codes(text: str) -> Array:
    """Gives a byte for each character, which is never 0."""
    return (code_points(text) % np.uint32(255) + np.uint32(1)).astype(np.uint8)


def byte_rows(strings: Sequence[str]) -> tuple[Array, Array]:
    """Gives the start of each string as a row of bytes, padded with 0, and how long that start is."""
    rows = np.array(strings, f"U{_ROW}").view(np.uint32).reshape(-1, _ROW)  # NumPy stem_lengths and pads them
    lengths = np.minimum(lengths_of(strings), _ROW)
    return (rows % np.uint32(255) + (np.arange(_ROW) < lengths[:, None])).astype(np.uint8), lengths


def sort_keys(rows: Array) -> Array:
    return rows.view(f"S{_ROW}")[:, 0]


def mix(first: Array, second: Array | int) -> Array:
    """Hashes two numbers in a way that is the same in every process."""
    mixed = (first.astype(np.uint64) ^ (first.astype(np.uint64) >> np.uint64(32))) * _MIX
    mixed += np.asarray(second).astype(np.uint64)
    mixed = (mixed ^ (mixed >> np.uint64(32))) * _MIX
    return mixed ^ (mixed >> np.uint64(29))


def bucket(hashes: Array, buckets: int) -> Array:
    return ((hashes >> np.uint64(32)) * np.uint64(buckets) >> np.uint64(32)).astype(np.int32)


def pair_keys(firsts: Array, seconds: Array) -> Array:
    """Gives one sortable number for each pair of ids."""
    return firsts << 32 | seconds


def split_pair_keys(keys: Array) -> tuple[Array, Array]:
    return keys >> 32, keys & 0xFFFFFFFF


class Packed:
    """Many strings as packed bytes. A mark stands before each, so a short string's tail tells where it starts."""

    def __init__(self, strings: Sequence[str]) -> None:
        self.lengths = lengths_of(strings)
        codes = byte_codes("\0" * TAIL + "\0".join(strings) + "\0" * (TAIL + 1))
        self._eights = np.ndarray((len(codes) - TAIL + 1,), "<u8", codes, strides=(1,))
        self._starts = np.cumsum(self.lengths + 1) - self.lengths - 1 + TAIL
        self.tails = self._eights[self._starts + self.lengths - TAIL] & _LAST[np.minimum(self.lengths + 1, TAIL)]

    @property
    def heads(self) -> Array:
        """Gives each string's first eight characters as one number, as `tails` has its last. The first is highest."""
        return self._eights[self._starts].byteswap() & _LAST[np.minimum(self.lengths + 1, TAIL)]

    def ending(self, length: Array | int, rows: Array | slice = slice(None)) -> Array:
        return last(self.tails[rows], length)

    def around_last_positions(self, positions: int, before: int, after: int) -> Array:
        """Hashes the characters on both sides of each string's last positions, as [strings, positions].

        Column n is for the position that n characters follow.
        """
        following = np.arange(positions)
        preceding = np.maximum(self.lengths[:, None] - following, 0)
        at = self._starts[:, None] + preceding
        left = last(self._eights[at - TAIL], np.minimum(preceding + 1, before))
        right = last(self._eights[at].byteswap(), np.minimum(following + 1, after))
        return mix(left, right.byteswap())

    def fingerprints(self) -> "Fingerprints":
        return Fingerprints(self.tails, self.heads, self.lengths)

    def fingerprints_after_edit(self, stem_lengths: Array, endings: "Packed", which: Array) -> "Fingerprints":
        """Computes the fingerprint of each `string[:length] + ending`, without building the string.

        `stem_lengths` and `which`, the number of the ending, are [strings, edits].
        """
        stems = self._eights[self._starts[:, None] + stem_lengths - TAIL] & _LAST[np.minimum(stem_lengths + 1, TAIL)]
        tails = stems >> (8 * endings.lengths).astype(np.uint64)[which] | endings.ending(endings.lengths)[which]
        return Fingerprints(tails, self.heads[:, None], stem_lengths + endings.lengths[which])

    def shared_start(self, other: "Packed", rows: Array) -> Array:
        """Counts how many first characters each string shares with string `rows[i]` of `other`."""
        limit = np.minimum(self.lengths, other.lengths[rows])
        shared = np.zeros(len(rows), np.int64)
        active = np.arange(len(rows))
        while len(active):
            done = shared[active]
            differing = self._eights[self._starts[active] + done] ^ other._eights[other._starts[rows[active]] + done]
            equal = _equal_low_bytes(differing)
            shared[active] += equal
            active = active[(equal == TAIL) & (done + TAIL < limit[active])]
        return np.minimum(shared, limit)


class SortedStrings:
    def __init__(self, strings: Sequence[str]) -> None:
        rows, _ = byte_rows(strings)
        self._order = np.argsort(sort_keys(rows), kind="stable")
        self._rows = rows[self._order]

    def nearest(self, wanted: Sequence[str]) -> tuple[list[int], list[int]]:
        """Finds for each wanted string the index of one that begins most like it, and the length of what they share."""
        rows, lengths = byte_rows(wanted)
        after = np.searchsorted(sort_keys(self._rows), sort_keys(rows))
        around = np.clip(after[:, None] + np.arange(-1, 1), 0, len(self._rows) - 1)
        differs = self._rows.take(around, axis=0) != rows[:, None]
        differs[:, :, -1] = True
        shared = np.minimum(differs.argmax(axis=2), lengths[:, None])
        best = np.where(shared[:, 1] > shared[:, 0], around[:, 1], around[:, 0])
        return self._order[best].tolist(), shared.max(axis=1).tolist()


@dataclass
class Fingerprints:
    """The first character, last characters and length of some strings, which is all that a `BloomFilter` reads."""

    tails: Array
    heads: Array  # only the first character counts
    lengths: Array


class BloomFilter:
    """A Bloom filter with one hash. It rules a string out of a set by its fingerprint alone."""

    def __init__(self, strings: Sequence[str]) -> None:
        self._bits = (16 * len(strings)).bit_length() + 1
        self._table = np.zeros(1 << self._bits, bool)
        self._table[self._slots(Packed(strings).fingerprints())] = True

    def _slots(self, fingerprints: Fingerprints) -> Array:
        first_character = fingerprints.heads >> np.uint64(56)
        keys = fingerprints.tails + ((first_character << np.uint64(8)) + fingerprints.lengths.astype(np.uint64)) * _MIX
        return ((keys ^ (keys >> np.uint64(32))) * _MIX >> np.uint64(64 - self._bits)).view(np.int64)

    def may_hold(self, fingerprints: Fingerprints) -> Array:
        return self._table[self._slots(fingerprints)]


@dataclass
class AffixCounts:
    """How many strings of a set share each ending, if it is built from tails, or each beginning, if from heads."""

    keys: Array  # sorted
    counts: Array  # [keys, TAIL]: log(1 + how many keys share 1, 2... 8 characters with this one)

    @classmethod
    def build(cls, keys: Array) -> "AffixCounts":
        keys = np.sort(keys)
        counts = np.zeros((len(keys), TAIL), np.float16)
        for length in range(1, TAIL + 1):
            _, group, sizes = np.unique(last(keys, length), return_inverse=True, return_counts=True)
            counts[:, length - 1] = np.log1p(sizes[group])
        return cls(keys, counts)

    def log_counts(self, wanted: Array) -> Array:
        """Gives log(1 + how many of the set share 1, 2... 8 characters with each), as [wanted, TAIL]."""
        after = np.minimum(search_sorted(self.keys, wanted), len(self.keys) - 1)
        before = np.maximum(after - 1, 0)
        nearest = np.where(self.keys[after] ^ wanted < self.keys[before] ^ wanted, after, before)
        is_shared = np.tri(TAIL + 1, TAIL, -1, np.float32).take(shared_ending(wanted, self.keys[nearest]), axis=0)
        return self.counts.take(nearest, axis=0).astype(np.float32) * is_shared
