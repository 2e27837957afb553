"""Fixed word vectors as plain arrays, with character n-grams for unseen words. fastText is not needed here."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lemmaflow.morphology.arrays import Array

# Raw fastText vectors are short and share one direction, so a network hardly notices their differences.
LENGTH = 5.0


def character_ngrams(word: str, shortest: int, longest: int) -> list[str]:
    marked = f"<{word}>"
    sizes = range(max(shortest, 1), longest + 1)
    return [marked[start : start + size] for size in sizes for start in range(len(marked) - size + 1)]


class WordVectors:
    """`matrix` has a row for each word, then one for each n-gram, all centred on the words' mean."""

    def __init__(self, words: list[str], ngrams: list[str], ngram_sizes: list[int], matrix: Array) -> None:
        self.assets: dict[str, Any] = {"words": words, "ngrams": ngrams, "ngram_sizes": ngram_sizes, "matrix": matrix}
        self.width = int(matrix.shape[1])
        self._words = {word: row for row, word in enumerate(words)}
        self._ngrams = {ngram: row for row, ngram in enumerate(ngrams, len(words))}
        self._sizes, self._matrix = ngram_sizes, matrix

    def lookup(self, forms: Sequence[str]) -> Array:
        vectors = np.zeros((len(forms), self.width), np.float32)
        for place, form in enumerate(forms):
            if (row := self._words.get(form, self._words.get(form.lower()))) is not None:
                vectors[place] = self._matrix[row]
            elif rows := [self._ngrams[n] for n in character_ngrams(form, *self._sizes) if n in self._ngrams]:
                vectors[place] = self._matrix[rows].mean(axis=0, dtype=np.float32)
        return vectors * (LENGTH / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9))
