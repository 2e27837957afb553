"""Many strings at once as numpy arrays, so that endings are compared and looked up without a Python loop."""

from collections.abc import Mapping, Sequence
from itertools import repeat
from typing import Any

import numpy as np

Array = np.ndarray[Any, Any]
Arrays = dict[str, Array]

TAIL = 8  # characters in one packed number
# LAST[n] keeps the last n characters of a tail.
LAST = np.array([(1 << 64) - (1 << (64 - 8 * n)) for n in range(TAIL + 1)], np.uint64)
_MIX = np.uint64(0x9E3779B97F4A7C15)


def objects(values: Sequence[Any]) -> Array:
    return np.fromiter(values, object, len(values))


def lengths_of(strings: Sequence[Any]) -> Array:
    return np.fromiter(map(len, strings), np.int64, len(strings))


def code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def ids_of(strings: Sequence[str], ids: Mapping[str, int]) -> Array:
    """0 for a string that has no id."""
    return np.fromiter(map(ids.get, strings, repeat(0)), np.int64, len(strings))


def mix(first: Array, second: Array | int) -> Array:
    """A hash of two numbers that is the same in every process."""
    mixed = (first.astype(np.uint64) ^ (first.astype(np.uint64) >> np.uint64(32))) * _MIX
    mixed += np.asarray(second).astype(np.uint64)
    mixed = (mixed ^ (mixed >> np.uint64(32))) * _MIX
    return mixed ^ (mixed >> np.uint64(29))


def find(keys: Array, wanted: Array) -> tuple[Array, Array]:
    """Where each wanted key is in the sorted `keys`, and whether it is there at all."""
    at = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return at, keys[at] == wanted


def rank_in_group(groups: Array) -> Array:
    """0, 1, 2... within each run of equal, sorted values."""
    places = np.arange(len(groups))
    return places - np.maximum.accumulate(np.where(np.diff(groups, prepend=groups[:1]) != 0, places, 0))


def shared_ending(tails: Array, others: Array) -> Array:
    """How many last characters two tails share."""
    return _equal_low_bytes((tails ^ others).byteswap())


def _equal_low_bytes(differing: Array) -> Array:
    return np.bitwise_count(~differing & (differing - np.uint64(1))) >> 3


class Sketch:
    """Says, without spelling a string, that it is surely not in a set: by its tail, first character and length."""

    def __init__(self, strings: Sequence[str]) -> None:
        self._bits = (16 * len(strings)).bit_length() + 1
        self._table = np.zeros(1 << self._bits, bool)
        packed = Packed(strings)
        self._table[self._slots(packed.tails, packed.heads, packed.lengths)] = True

    def _slots(self, tails: Array, heads: Array, lengths: Array) -> Array:
        keys = tails + ((heads >> np.uint64(56) << np.uint64(8)) + lengths.astype(np.uint64)) * _MIX
        return ((keys ^ (keys >> np.uint64(32))) * _MIX >> np.uint64(64 - self._bits)).view(np.int64)

    def may_hold(self, tails: Array, heads: Array, lengths: Array) -> Array:
        return self._table[self._slots(tails, heads, lengths)]


class Packed:
    """Strings with a byte for each character, and a mark before each string.

    A string's tail is its last eight bytes as one number, the last character highest, so sorted tails are sorted
    by ending. Characters that share a byte blur a feature at worst: lemmas are always spelled from real strings.
    """

    def __init__(self, strings: Sequence[str]) -> None:
        self.lengths = lengths_of(strings)
        codes = code_points("\0" * TAIL + "\0".join(strings) + "\0" * (TAIL + 1))
        codes = (codes % np.uint32(255) + np.uint32(1)).astype(np.uint8)
        self._eights = np.ndarray((len(codes) - TAIL + 1,), "<u8", codes, strides=(1,))
        self._starts = np.cumsum(self.lengths + 1) - self.lengths - 1 + TAIL
        self.tails = self._eights[self._starts + self.lengths - TAIL] & LAST[np.minimum(self.lengths + 1, TAIL)]

    @property
    def heads(self) -> Array:
        """Like `tails`, for the first eight characters: the first is highest."""
        return self._eights[self._starts].byteswap() & LAST[np.minimum(self.lengths + 1, TAIL)]

    def ending(self, length: Array | int, rows: Array | slice = slice(None)) -> Array:
        return self.tails[rows] & LAST[np.minimum(length, TAIL)]

    def tails_of_stems(self, cuts: Array) -> Array:
        """The tails that the strings would have, were they cut after `cuts` [strings, n] characters."""
        return self._eights[self._starts[:, None] + cuts - TAIL] & LAST[np.minimum(cuts + 1, TAIL)]

    def shared_start(self, other: "Packed", rows: Array) -> Array:
        """How many first characters each string shares with string `rows[i]` of `other`."""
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
