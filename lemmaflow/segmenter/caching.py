"""Caching what the segmenter computes for each distinct run."""

import functools
from collections.abc import Callable
from typing import TypeVar

Value = TypeVar("Value")

_LONGEST_CACHED = 64  # without spaces, as in Chinese, a run may be a whole paragraph


def cached(compute: Callable[[str], Value], size: int) -> Callable[[str], Value]:
    from_cache = functools.lru_cache(size)(compute)
    return lambda text: from_cache(text) if len(text) <= _LONGEST_CACHED else compute(text)
