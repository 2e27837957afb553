"""A linear classifier over named features."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import repeat

import numpy as np

from lemmaflow.text.arrays import Array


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
