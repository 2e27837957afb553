"""Accuracies as a torchmetrics metric, so that they add up over processes; and the fit of the calibration."""

from collections.abc import Sequence

import numpy as np
import torch
import torchmetrics

from lemmaflow.evaluation.memory import TrainingMemory
from lemmaflow.evaluation.scores import GROUPS, Outcome, tally
from lemmaflow.runtime.frontend import logit

_PULL_TO_IDENTITY = 5.0


class LemmaAccuracy(torchmetrics.Metric):
    """[right, all] for all, seen, unseen and ambiguous forms, and for the other groups in `scores.GROUPS`."""

    full_state_update = False
    counts: torch.Tensor

    def __init__(self, memory: TrainingMemory, ignore_case: bool) -> None:
        super().__init__()
        self._memory, self._ignore_case = memory, ignore_case
        self.add_state("counts", torch.zeros(len(GROUPS), 2, dtype=torch.long), dist_reduce_fx="sum")

    def update(self, scored: Sequence[Outcome]) -> None:
        self.counts += self.counts.new_tensor(tally(scored, self._memory, self._ignore_case))

    def compute(self) -> torch.Tensor:
        return self.counts


def fit_calibration(scored: Sequence[Outcome]) -> list[float]:
    """The slope and offset of Platt scaling. A prior keeps them near 1 and 0 when the dev set is tiny."""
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
