"""The candidates' scores, with the features that they came from."""

from dataclasses import dataclass

import numpy as np

from lemmaflow.terms.scoring.features import Columns
from lemmaflow.text.arrays import Array


@dataclass
class Scores:
    log_odds: Array  # for each candidate
    word_features: Columns
    phrase_features: Columns


def probability(log_odds: Array) -> Array:
    return 1 / (1 + np.exp(-log_odds.clip(-30, 30)))
