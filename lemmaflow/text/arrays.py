"""Small helpers for working on many strings at once with NumPy."""

from collections.abc import Mapping, Sequence
from itertools import repeat
from typing import Any

import numpy as np

Array = np.ndarray[Any, Any]
Arrays = dict[str, Array]

_WORTH_SORTING = 200


def objects(values: Sequence[Any]) -> Array:
    return np.fromiter(values, object, len(values))


def lengths_of(strings: Sequence[Any]) -> Array:
    return np.fromiter(map(len, strings), np.int64, len(strings))


def code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def ids_of(strings: Sequence[str], ids: Mapping[str, int]) -> Array:
    """Looks up each string's id, or 0 for a string that has no id."""
    return np.fromiter(map(ids.get, strings, repeat(0)), np.int64, len(strings))


def search_sorted(keys: Array, wanted: Array) -> Array:
    """Does what `np.searchsorted` does. It sorts many wanted keys first, which avoids CPU cache misses."""
    if wanted.ndim > 1 or min(len(keys), len(wanted)) < _WORTH_SORTING:
        return np.searchsorted(keys, wanted)
    order, indexes = np.argsort(wanted), np.empty(len(wanted), np.intp)
    indexes[order] = np.searchsorted(keys, wanted[order])
    return indexes


def find(keys: Array, wanted: Array) -> tuple[Array, Array]:
    """Says where each wanted key is in the sorted `keys`, and whether it is there at all."""
    at = np.minimum(search_sorted(keys, wanted), len(keys) - 1)
    return at, keys[at] == wanted


def rank_in_group(groups: Array) -> Array:
    """Numbers the items 0, 1, 2... within each stretch of equal values. The values must be sorted."""
    indexes = np.arange(len(groups))
    return indexes - np.maximum.accumulate(np.where(np.diff(groups, prepend=groups[:1]) != 0, indexes, 0))
