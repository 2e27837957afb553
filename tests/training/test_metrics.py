"""The torchmetrics Metric against the scorer of `evaluation`. Nothing here trains."""

import pytest

from lemmaflow.evaluation.memory import TrainingMemory
from lemmaflow.evaluation.scores import accuracies, outcomes, tally
from lemmaflow.text.records import Prediction, Record, expression
from lemmaflow.training.metrics import LemmaAccuracy

MEMORY = TrainingMemory([("saw", "see", 2), ("saw", "saw", 1), ("cats", "cat", 1)])
RECORDS = [
    Record(("cats", "saw", "oxen"), lemmas=("cat", "see", "ox")),
    Record(("saw", "Geese", "it"), lemmas=("saw", "goose", None)),
    expression("black cats", "black cat"),
    expression("old oxen", "old ox"),
]
LEMMAS = [["cat", "see", "oxen"], ["see", "Goose", "it"], ["black cat"], ["old oxen"]]
PREDICTIONS = [Prediction(lemmas, [1.0] * len(lemmas)) for lemmas in LEMMAS]


@pytest.mark.parametrize("processes", [1, 2, 5])
@pytest.mark.parametrize("ignore_case, unseen", [(False, 25), (True, 50)])
def test_the_shares_of_several_processes_add_up_to_the_scorers_result(processes, ignore_case, unseen):
    metric, *others = shares = [LemmaAccuracy() for _ in range(processes)]
    for rank, share in enumerate(shares):
        share.update(RECORDS[rank::processes], PREDICTIONS[rank::processes], MEMORY, ignore_case)
    for other in others:
        metric.merge_state(other)
    scores = metric.compute()
    assert scores == accuracies(tally(list(outcomes(RECORDS, PREDICTIONS, ignore_case)), MEMORY, ignore_case))
    assert [scores[f"{group}count"] for group in ("", "seen_", "unseen_", "ambiguous_", "word_")] == [7, 3, 4, 2, 4]
    assert [scores[f"{group}accuracy"] for group in ("unseen_", "ambiguous_", "word_")] == [unseen, 50, 75]
