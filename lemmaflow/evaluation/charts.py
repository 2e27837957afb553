"""The numbers of the report's charts. Its template draws them."""

import math
import random
from collections.abc import Sequence
from typing import Any

import numpy as np

from lemmaflow.evaluation.memory import TrainingMemory
from lemmaflow.evaluation.scores import Outcome, errors_caught, same
from lemmaflow.limits import MAX_WORD_CHARS
from lemmaflow.text.edit_trees import build_tree

_FREQUENCY_BANDS = {"0": 0, "1": 1, "2–4": 2, "5–19": 5, "20–99": 20, "100+": 100}
_MAX_PAIRS_FOR_TREES = 60_000

Line = list[tuple[float, float]]  # the x and y of each point


def ticks(values: Sequence[float], least_step: float = 0.001) -> list[float]:
    """Chooses the round numbers of an axis, which enclose the values in about five steps."""
    low, high = min(values, default=0), max(values, default=0)
    rough = max((high - low) / 5, least_step)
    unit = 10 ** math.floor(math.log10(rough))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
    first = math.floor(low / step)
    return [round(n * step, 6) for n in range(first, max(math.ceil(high / step), first + 1) + 1)]


def by_epoch(histories: Sequence[list[dict[str, float]]], key: str) -> list[Line]:
    """Makes a line for each run or fold."""
    lines = (enumerate((epoch.get(key) for epoch in history), 1) for history in histories)
    return [[(x, y) for x, y in line if y is not None and math.isfinite(y)] for line in lines]


def by_frequency(scored: Sequence[Outcome], memory: TrainingMemory, ignore_case: bool) -> list[tuple[Any, ...]]:
    """Lists each band of frequency with its count, the model's accuracy and that of the lookup."""
    bands = np.digitize([memory.form_counts[outcome.form] for outcome in scored], list(_FREQUENCY_BANDS.values())) - 1
    counts = np.bincount(bands, minlength=len(_FREQUENCY_BANDS))
    by_model = [outcome.right for outcome in scored]
    by_lookup = [same(memory.lookup(outcome.form), outcome.gold, ignore_case) for outcome in scored]
    accuracies = (100 * np.bincount(bands, right, len(counts)) / counts.clip(1) for right in (by_model, by_lookup))
    return list(zip(_FREQUENCY_BANDS, counts, *accuracies, strict=True))


def review_gain(scored: Sequence[Outcome]) -> Line:
    """Computes the share of errors that a review catches, for each whole percentage that it covers."""
    caught = 100 * np.concatenate([[0], errors_caught(scored)])
    return [(share, caught[len(scored) * share // 100]) for share in range(101)]


def tree_growth(memory: TrainingMemory) -> Line:
    """Computes how the number of distinct edit trees would grow, were the training pairs read in random order."""
    pairs = [(pair, count) for pair, count in memory.pairs.items() if max(map(len, pair)) <= MAX_WORD_CHARS]
    rng = random.Random(0)
    pairs = rng.sample(pairs, min(len(pairs), _MAX_PAIRS_FOR_TREES))
    first: dict[Any, float] = {}
    for pair, count in pairs:
        tree = build_tree(*pair)
        first[tree] = min(first.get(tree, 1.0), rng.betavariate(1, count))
    shares = np.linspace(0, 1, 101)
    pairs_read = shares * sum(count for _, count in pairs)
    return list(zip(pairs_read, np.searchsorted(sorted(first.values()), shares), strict=True))
