"""All of a model but its network: how text becomes arrays, and how probabilities are calibrated."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lemmaflow.corpus.records import Record, plain_separator
from lemmaflow.morphology.arrays import Array, Arrays
from lemmaflow.morphology.vectors import WordVectors
from lemmaflow.runtime.codecs import CODECS

# What follows a word. Separators seen in training have the ids after these.
IN_SENTENCE, END_OF_EXPRESSION, UNKNOWN_SEPARATOR = range(3)
_FIRST_SEPARATOR = 3


class Frontend:
    def __init__(self, assets: dict[str, Any]) -> None:
        self.assets = assets
        self.codec = CODECS[assets["codec_name"]](assets["codec"])
        self.vectors = WordVectors(**assets["vectors"]) if assets["vectors"] else None
        self._separators = {text: number for number, text in enumerate(assets["separators"], _FIRST_SEPARATOR)}
        self.separator_count = _FIRST_SEPARATOR + len(self._separators)
        self.knows_sentences: bool = assets["knows_sentences"]
        self.knows_expressions: bool = assets["knows_expressions"]
        self.corrections: dict[str, str] = dict(assets["corrections"])

    def embedding_inputs(self, forms: Sequence[str]) -> Arrays:
        return {"word_vectors": self.vectors.lookup(forms)} if self.vectors else {}

    def separator_ids(self, record: Record) -> list[int]:
        if record.is_sentence or not self.knows_expressions:
            return [IN_SENTENCE] * len(record.words)
        found = (self._separators.get(plain_separator(text), UNKNOWN_SEPARATOR) for text in record.separators)
        return [*found, END_OF_EXPRESSION]


def logit(probabilities: Array) -> Array:
    clipped = np.clip(probabilities, 1e-6, 1 - 1e-6)
    return np.log(clipped / (1 - clipped))


def calibrate(probabilities: Array, slope: float, offset: float) -> Array:
    """Platt scaling of the best lemma's probability. The others share what is left, and stay below it."""
    best = 1 / (1 + np.exp(-slope * logit(probabilities[:, :1]) - offset))
    rest = np.maximum(1 - probabilities[:, :1], probabilities[:, 1:].sum(axis=1, keepdims=True))
    return np.hstack([best, np.minimum(probabilities[:, 1:] * (1 - best) / np.maximum(rest, 1e-12), best)])
