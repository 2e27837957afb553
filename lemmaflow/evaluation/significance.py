"""How far a score can be trusted."""

from collections.abc import Sequence

import mpmath
import numpy as np

_Z_95 = 1.959964
_PERMUTATIONS = 20_000


def wilson_interval(accuracy: float, count: int) -> tuple[float, float]:
    """Computes the 95% interval of a percentage."""
    share, weight = accuracy / 100, _Z_95**2 / count
    centre = (share + weight / 2) / (1 + weight)
    half = float(np.sqrt(weight * share * (1 - share) + weight**2 / 4)) / (1 + weight)
    return max(100 * (centre - half), 0), min(100 * (centre + half), 100)


def paired_p_value(first: Sequence[int], second: Sequence[int]) -> float:
    """Computes the p-value of a two-sided permutation test on the number of right lemmas in each sentence.

    Whole sentences are permuted, since their words are not independent.
    """
    differences = np.subtract(first, second)
    sizes, counts = np.unique(np.abs(differences), return_counts=True)
    heads = np.random.default_rng(0).binomial(counts, 0.5, (_PERMUTATIONS, len(counts)))
    as_extreme = np.abs((2 * heads - counts) @ sizes) >= abs(differences.sum())
    return float((as_extreme.sum() + 1) / (_PERMUTATIONS + 1))


def groups_p_value(first: Sequence[float], second: Sequence[float]) -> float:
    """Computes the p-value of Welch's two-sided t-test on the scores of two groups of runs."""
    sizes = np.array([len(first), len(second)])
    variances = np.array([np.var(first, ddof=1), np.var(second, ddof=1)]) / sizes  # of the two means
    freedom = variances.sum() ** 2 / (variances**2 / (sizes - 1)).sum()
    t_squared = (np.mean(first) - np.mean(second)) ** 2 / variances.sum()
    return float(mpmath.betainc(freedom / 2, 0.5, 0, freedom / (freedom + t_squared), regularized=True))
