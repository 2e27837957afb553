"""Characters as ids. New characters are added at the end, so that fine-tuning keeps the old ids."""

import sys
from collections.abc import Iterable, Sequence

import numpy as np

from lemmaflow.text.arrays import Array, code_points, lengths_of

PADDING, UNKNOWN, BOUNDARY = 0, 1, 2
FIRST_CHARACTER = 3


class Alphabet:
    def __init__(self, characters: str = "") -> None:
        self.characters = characters
        self._known = frozenset(characters)
        self._ids = np.zeros(sys.maxunicode + 1, np.int32)
        self._ids[code_points(characters)] = np.arange(len(characters)) + FIRST_CHARACTER

    def __len__(self) -> int:
        return len(self.characters) + FIRST_CHARACTER

    def grown(self, strings: Iterable[str]) -> "Alphabet":
        return Alphabet(self.characters + "".join(sorted(set("".join(strings)) - self._known)))

    def unknown_in(self, text: str) -> list[str]:
        return [] if self._known.issuperset(text) else [c for c in text if c not in self._known]

    def encode(self, strings: Sequence[str]) -> tuple[Array, Array]:
        """Gives the strings' padded ids [strings, characters], and their lengths."""
        lengths = lengths_of(strings)
        ids = np.zeros((len(strings), lengths.max(initial=1)), np.int64)
        ids[np.arange(ids.shape[1]) < lengths[:, None]] = np.maximum(self._ids[code_points("".join(strings))], UNKNOWN)
        return ids, lengths
