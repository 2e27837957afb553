"""Fixed word vectors as plain arrays, with character n-grams for unseen words. fastText is not needed here."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lemmaflow.text.arrays import Array

# Raw fastText vectors are short and share one direction, so a network hardly notices their differences.
LENGTH = 5.0


def character_ngrams(word: str, shortest: int, longest: int) -> list[str]:
    marked = f"<{word}>"
    sizes = range(max(shortest, 1), longest + 1)
    return [marked[start : start + size] for size in sizes for start in range(len(marked) - size + 1)]


@dataclass
class WordVectors:
    words: list[str]
    ngrams: list[str]
    ngram_sizes: list[int]  # the shortest and the longest
    matrix: Array  # a row for each word, then one for each n-gram, all centred on the words' mean

    def __post_init__(self) -> None:
        self.width = int(self.matrix.shape[1])
        self._words = {word: row for row, word in enumerate(self.words)}
        self._ngrams = {ngram: row for row, ngram in enumerate(self.ngrams, len(self.words))}

    def lookup(self, forms: Sequence[str]) -> Array:
        vectors = np.zeros((len(forms), self.width), np.float32)
        for index, form in enumerate(forms):
            if (row := self._words.get(form, self._words.get(form.lower()))) is not None:
                vectors[index] = self.matrix[row]
            elif rows := [self._ngrams[n] for n in character_ngrams(form, *self.ngram_sizes) if n in self._ngrams]:
                vectors[index] = self.matrix[rows].mean(axis=0, dtype=np.float32)
        return vectors * (LENGTH / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9))
