"""Learning the linear classifiers of the segmenter and of distant particles."""

from collections import Counter

import torch

from lemmaflow.segmenter.linear import Classifier

_SMALLEST_WEIGHT = 0.004
_MOST_REPEATS = 10  # an example counts no more often, or learning would converge slowly

# How often each set of features had each answer.
Examples = Counter[tuple[tuple[str, ...], bool]]


def learn_classifier(examples: Examples, cost: float) -> Classifier:
    """Trains a support vector machine with the squared hinge loss. A higher `cost` fits the examples more closely."""
    if not any(features and answer for features, answer in examples):
        return Classifier()
    ids: dict[str, int] = {}
    columns = torch.tensor([ids.setdefault(name, len(ids)) for features, _ in examples for name in features])
    rows = torch.repeat_interleave(torch.tensor([len(features) for features, _ in examples]))
    signs = torch.tensor([1.0 if answer else -1.0 for _, answer in examples])
    costs = cost * torch.tensor(list(examples.values())).clamp(max=_MOST_REPEATS)
    weights = torch.zeros(len(ids))
    optimizer = torch.optim.LBFGS(
        [weights], max_iter=150, tolerance_change=1e-3, history_size=5, line_search_fn="strong_wolfe"
    )

    def loss() -> torch.Tensor:
        scores = torch.zeros(len(examples)).index_add_(0, rows, weights.index_select(0, columns))
        shortfalls = (1 - signs * scores).relu()
        weights.grad = weights.index_add(0, columns, (-2 * costs * signs * shortfalls).index_select(0, rows))
        return weights.square().sum() / 2 + (costs * shortfalls.square()).sum()

    optimizer.step(loss)
    kept = weights.abs() >= _SMALLEST_WEIGHT
    names = (name for name, is_kept in zip(ids, kept.tolist(), strict=True) if is_kept)
    return Classifier("\n".join(names), weights[kept].half().numpy())
