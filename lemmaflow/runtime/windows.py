"""Grouping many sentences into batches for the network. A long one is read in overlapping windows."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lemmaflow.limits import WINDOW_WORDS
from lemmaflow.text.arrays import Array

_WINDOW_MARGIN = 20
_WORDS_IN_BATCH = 1500


@dataclass
class Windows:
    """Stretches of the flat list of words. Each is read whole, and decoded from `keep_from` to `keep_to`."""

    starts: Array
    lengths: Array
    keep_from: Array
    keep_to: Array

    @classmethod
    def over(cls, lengths: Array) -> "Windows":
        step = WINDOW_WORDS - 2 * _WINDOW_MARGIN
        counts = np.where(lengths > WINDOW_WORDS, -(-lengths // step), lengths > 0)
        begin, size = np.repeat(np.cumsum(lengths) - lengths, counts), np.repeat(lengths, counts)
        keep_from = (np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)) * step
        keep_to = np.where(size > WINDOW_WORDS, np.minimum(keep_from + step, size), size)
        first, last = np.maximum(keep_from - _WINDOW_MARGIN, 0), np.minimum(keep_to + _WINDOW_MARGIN, size)
        return cls(begin + first, last - first, keep_from - first, keep_to - first)

    def chunks(self, words: int) -> Iterator[Array]:
        """Yields the indexes of neighbouring windows, in groups with fewer than `words` words in all."""
        chunk = np.cumsum(self.lengths) // (words - WINDOW_WORDS)
        yield from filter(len, np.split(np.arange(len(chunk)), np.flatnonzero(np.diff(chunk)) + 1))

    def batches(self, chunk: Array) -> Iterator[Array]:
        chunk = chunk[np.argsort(-self.lengths[chunk], kind="stable")]
        while len(chunk):
            size = _WORDS_IN_BATCH // self.lengths[chunk[0]]
            yield chunk[:size]
            chunk = chunk[size:]

    def words(self, batch: Array) -> tuple[Array, Array]:
        """Computes each word's index in the flat list, and whether it is decoded here. Both are [windows, words]."""
        lengths = self.lengths[batch]
        steps = np.arange(lengths[0])
        indexes = self.starts[batch, None] + np.minimum(steps, lengths[:, None] - 1)
        return indexes, (steps >= self.keep_from[batch, None]) & (steps < self.keep_to[batch, None])
