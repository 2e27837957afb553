"""Remembering what a function gave for a string, in bounded memory."""

from collections.abc import Callable
from typing import TypeVar

Value = TypeVar("Value")

_LONGEST_KEY = 64


class Memo(dict[str, Value]):
    """A bounded cache of a function: `memo[text]` is `compute(text)`.

    Unlike in `lru_cache`, a hit costs only a dict's lookup, and long texts are not kept. It keeps two generations of up
    to `size` texts. Those that the newer one has not asked for go with the older one. Threads may share
    it, since a race can only compute a value twice.
    """

    def __init__(self, compute: Callable[[str], Value], size: int) -> None:
        self._compute, self._size = compute, size
        self._older: dict[str, Value] = {}

    def __missing__(self, text: str) -> Value:
        value = self._older.get(text)
        if value is None:
            value = self._compute(text)
        if len(text) <= _LONGEST_KEY:
            if len(self) >= self._size:
                self._older = self.copy()
                self.clear()
            self[text] = value
        return value
