"""The logistic regressions that score candidates. benchmarks/fit_terms.py fits their weights."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lemmaflow.terms.scoring.features import Columns, Features
from lemmaflow.text.arrays import Array

WEIGHTS_FILE = Path(__file__).with_name("weights.json")


@dataclass
class Scores:
    log_odds: Array  # for each candidate
    word_features: Columns
    phrase_features: Columns


def probability(log_odds: Array) -> Array:
    return 1 / (1 + np.exp(-log_odds.clip(-30, 30)))


def weighted_sum(columns: Columns, weights: dict[str, float]) -> Array:
    return np.sum([np.float32(weight) * columns[name].astype(np.float32) for name, weight in weights.items()], axis=0)


@dataclass(frozen=True)
class Scorer:
    word: dict[str, float]
    phrase: dict[str, float]
    with_known_terms: dict[str, float]
    threshold: float  # the probability at which the list ends

    @classmethod
    def fitted(cls) -> "Scorer":
        return cls(**json.loads(WEIGHTS_FILE.read_text("utf-8")))

    def score(self, features: Features) -> Scores:
        word_features = features.of_words()
        as_words = weighted_sum(word_features, self.word)
        phrase_features = features.of_phrases(as_words)
        log_odds = np.where(features.candidates.is_word, as_words, weighted_sum(phrase_features, self.phrase))
        return Scores(log_odds, word_features, phrase_features)
