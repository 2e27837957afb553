"""Fitting the calibration to the dev set."""

from collections.abc import Sequence

import numpy as np
import torch

from lemmaflow.evaluation.scores import Outcome
from lemmaflow.runtime.calibration import logit

_PULL_TO_IDENTITY = 5.0


def fit_calibration(scored: Sequence[Outcome]) -> list[float]:
    """Fits the slope and offset of Platt scaling. A prior keeps them near 1 and 0 when the dev set is tiny."""
    inputs = torch.tensor(logit(np.array([outcome.probability for outcome in scored])))
    right = torch.tensor([float(outcome.right) for outcome in scored], dtype=inputs.dtype)
    change = torch.zeros(2, dtype=inputs.dtype, requires_grad=True)
    optimizer = torch.optim.LBFGS([change], max_iter=50, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        logits = inputs * change[0].exp() + change[1]
        value = torch.nn.functional.binary_cross_entropy_with_logits(logits, right, reduction="sum")
        value = value + _PULL_TO_IDENTITY * change.square().sum()
        value.backward()
        return value

    optimizer.step(loss)
    return [change[0].exp().item(), change[1].item()]
