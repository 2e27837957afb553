"""A linear classifier over named features, and its examples."""

import warnings
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import repeat

import numpy as np

from lemmaflow.text.arrays import Array

_SMALLEST_WEIGHT = 0.004
_MOST_REPEATS = 10  # an example counts no more often, or learning would converge slowly

# How often each set of features had each answer.
Examples = Counter[tuple[tuple[str, ...], bool]]


@dataclass
class Classifier:
    """It answers yes if the score is above 0, and so no if it knows none of the features."""

    names: str = ""  # one on each line, which loads faster than a list
    weights: Array = field(default_factory=lambda: np.zeros(0, np.float16))

    @cached_property
    def _weight_of(self) -> dict[str, float]:
        return dict(zip(self.names.split("\n"), self.weights.tolist(), strict=False))

    def score(self, features: Iterable[str]) -> float:
        return sum(map(self._weight_of.get, features, repeat(0.0)))

    @classmethod
    def learn(cls, examples: Examples, cost: float) -> "Classifier":
        """Trains a linear support vector machine. A higher `cost` fits the examples more closely."""
        from scipy.sparse import csr_array
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.svm import LinearSVC

        answers = [answer for _, answer in examples]
        if not any(answers):
            return cls()
        ids: dict[str, int] = {}
        columns = np.array([ids.setdefault(name, len(ids)) for features, _ in examples for name in features], np.int32)
        # A last row without features says no, so that there always are two classes.
        ends = np.cumsum([0, *(len(features) for features, _ in examples), 0], dtype=np.int32)
        matrix = csr_array((np.ones(len(columns)), columns, ends), shape=(len(examples) + 1, len(ids)))
        machine = LinearSVC(C=cost, fit_intercept=False, dual=True, tol=0.01, max_iter=200, random_state=0)
        counts = np.minimum([*examples.values(), 1], _MOST_REPEATS)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # the last passes change little
            weights = machine.fit(matrix, [*answers, False], sample_weight=counts).coef_[0]
        kept = np.abs(weights) >= _SMALLEST_WEIGHT
        names = (name for name, is_kept in zip(ids, kept.tolist(), strict=True) if is_kept)
        return cls("\n".join(names), weights[kept].astype(np.float16))
