"""Platt scaling, which adjusts probabilities so that, of the lemmas that get 0.9, nine in ten are right."""

import numpy as np

from lemmaflow.text.arrays import Array

NO_CALIBRATION = ((1.0, 0.0), (1.0, 0.0))  # slope and offset, for words in sentences and for expressions


def logit(probabilities: Array) -> Array:
    clipped = np.clip(probabilities, 1e-6, 1 - 1e-6)
    return np.log(clipped / (1 - clipped))


def calibrate(probabilities: Array, slope: float, offset: float) -> Array:
    """Applies Platt scaling to the best lemma's probability. The others share what is left, and stay below it."""
    best = 1 / (1 + np.exp(-slope * logit(probabilities[:, :1]) - offset))
    rest = np.maximum(1 - probabilities[:, :1], probabilities[:, 1:].sum(axis=1, keepdims=True))
    return np.hstack([best, np.minimum(probabilities[:, 1:] * (1 - best) / np.maximum(rest, 1e-12), best)])
