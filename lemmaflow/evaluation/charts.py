"""The report's charts, as SVG. They show numbers only, never a user's text."""

import base64
import io
import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from lemmaflow.evaluation.memory import TrainingMemory
from lemmaflow.evaluation.scores import Outcome, errors_caught, same
from lemmaflow.limits import MAX_WORD_CHARS
from lemmaflow.text.edit_trees import build_tree

_MODEL, _OTHER, _BASELINE = "#1f6f8b", "#d9822b", "#9aa5ad"
_FREQUENCY_BANDS = {"0": 0, "1": 1, "2–4": 2, "5–19": 5, "20–99": 20, "100+": 100}
_MAX_PAIRS_FOR_TREES = 60_000


@dataclass
class Chart:
    title: str
    caption: str
    url: str


def _axes(x: str, y: str) -> Any:
    figure = Figure(figsize=(5.2, 3.1))
    figure.subplots_adjust(left=0.14, right=0.97, bottom=0.17, top=0.9)
    axes = figure.add_subplot(xlabel=x, ylabel=y, axisbelow=True)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", color="#e6e9eb")
    return axes


def _chart(axes: Any, title: str, caption: str) -> Chart:
    if axes.get_legend_handles_labels()[0]:
        axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, frameon=False, borderaxespad=0)
    axes.figure.savefig(svg := io.BytesIO(), format="svg", metadata={"Date": None, "Creator": None})
    return Chart(title, caption, "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode())


def learning_curves(histories: Sequence[list[dict[str, float]]]) -> list[Chart]:
    """Draws the dev accuracy and the training loss by epoch, with a line for each run or fold."""
    accuracy, loss = _axes("epoch", "dev accuracy, %"), _axes("epoch", "training loss")
    lines = [(accuracy, "dev_accuracy", "all", _MODEL), (accuracy, "dev_unseen_accuracy", "unseen forms", _OTHER)]
    for number, history in enumerate(histories):
        for axes, key, label, colour in [*lines, (loss, "train_loss", None, _MODEL)]:
            values = [epoch.get(key, np.nan) for epoch in history]
            axes.plot(range(1, len(values) + 1), values, ".-", color=colour, label=None if number else label)
            axes.xaxis.get_major_locator().set_params(integer=True)
    return [
        _chart(accuracy, "Learning curve", "The latest epoch that is about as good as the best is kept."),
        _chart(loss, "Training loss", "The mean over each epoch's batches."),
    ]


def by_frequency(scored: Sequence[Outcome], memory: TrainingMemory, ignore_case: bool) -> Chart:
    bands = np.digitize([memory.form_counts[outcome.form] for outcome in scored], list(_FREQUENCY_BANDS.values())) - 1
    counts = np.bincount(bands, minlength=len(_FREQUENCY_BANDS))
    axes, indexes = _axes("", "accuracy, %"), np.arange(len(counts))

    def draw(shift: float, right: list[bool], label: str, colour: str) -> None:
        accuracies = 100 * np.bincount(bands, right, len(counts)) / counts.clip(1)
        axes.bar(indexes + shift, accuracies, 0.4, color=colour, label=label)

    draw(-0.2, [outcome.right for outcome in scored], "model", _MODEL)
    draw(0.2, [same(memory.lookup(o.form), o.gold, ignore_case) for o in scored], "lookup", _BASELINE)
    axes.set_xticks(indexes, [f"{band}\n({count:,})" for band, count in zip(_FREQUENCY_BANDS, counts, strict=True)])
    return _chart(
        axes, "Accuracy by form frequency", "How often the form occurs in training; in brackets, how many were scored."
    )


def review_gain(scored: Sequence[Outcome]) -> Chart:
    caught = 100 * np.concatenate([[0], errors_caught(scored)])
    reviewed = np.unique(np.linspace(0, len(scored), 201).astype(int))
    axes = _axes("least confident share reviewed, %", "errors caught, %")
    axes.plot(100 * reviewed / len(scored), caught[reviewed], color=_MODEL, label="by confidence")
    axes.plot([0, 100], [0, 100], "--", color=_BASELINE, label="at random")
    steps = ", ".join(f"{share}% catches {caught[len(scored) * share // 100]:.0f}%" for share in (1, 5, 10, 20))
    return _chart(axes, "What a review would catch", f"Reviewing {steps}.")


def tree_growth(memory: TrainingMemory) -> Chart:
    """Draws how the number of distinct edit trees would grow, were the training pairs read in random order."""
    pairs = [(pair, count) for pair, count in memory.pairs.items() if max(map(len, pair)) <= MAX_WORD_CHARS]
    rng = random.Random(0)
    pairs = rng.sample(pairs, min(len(pairs), _MAX_PAIRS_FOR_TREES))
    first: dict[Any, float] = {}
    for pair, count in pairs:
        tree = build_tree(*pair)
        first[tree] = min(first.get(tree, 1.0), rng.betavariate(1, count))
    shares = np.linspace(0, 1, 101)
    axes = _axes("form–lemma pairs read", "distinct edit trees")
    axes.plot(shares * sum(count for _, count in pairs), np.searchsorted(sorted(first.values()), shares), color=_MODEL)
    axes.xaxis.get_major_locator().set_params(nbins=5)
    return _chart(
        axes, "Growth of the tree set", "The sooner it flattens, the fewer kinds of edit the corpus still lacks."
    )
