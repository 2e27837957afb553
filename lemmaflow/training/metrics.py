"""Accuracies over lemma strings, as a torchmetrics Metric."""

from collections.abc import Sequence

import torch
from torchmetrics import Metric

from lemmaflow.evaluation.memory import TrainingMemory
from lemmaflow.evaluation.scores import GROUPS, Scores, accuracies, outcomes, tally
from lemmaflow.text.records import Prediction, Record


class LemmaAccuracy(Metric):
    """Scores all, seen, unseen and ambiguous forms, and expressions. Its counts add up over the processes of DDP."""

    higher_is_better = True
    is_differentiable = False
    full_state_update = False
    counts: torch.Tensor  # [groups, 2]: how many were right, and how many were scored

    def __init__(self) -> None:
        super().__init__()
        self.add_state("counts", torch.zeros(len(GROUPS), 2, dtype=torch.int64), dist_reduce_fx="sum")

    def update(
        self, records: Sequence[Record], predictions: Sequence[Prediction], memory: TrainingMemory, ignore_case: bool
    ) -> None:
        """Counts the predictions for these records. `memory` tells seen forms from unseen ones."""
        scored = list(outcomes(records, predictions, ignore_case))
        self.counts = self.counts + self.counts.new_tensor(tally(scored, memory, ignore_case))

    def compute(self) -> Scores:
        """Returns the scores under the keys of `metrics.json`."""
        return accuracies(self.counts.tolist())
