import numpy as np
import pytest

from lemmaflow.evaluation.scores import Outcome, confidence_scores
from lemmaflow.runtime.calibration import calibrate, logit
from lemmaflow.training.export.calibration import fit_calibration


def outcomes(probabilities, right):
    return [Outcome(None, 0, "", "", "", *pair) for pair in zip(probabilities, right, strict=True)]


@pytest.mark.slow
def test_an_overconfident_model_is_calibrated():
    rng = np.random.default_rng(0)
    claimed = 1 / (1 + np.exp(-rng.normal(3, 2, 20_000)))
    right = rng.random(len(claimed)) < 1 / (1 + np.exp(-0.5 * logit(claimed) + 0.3))
    slope, offset = fit_calibration(outcomes(claimed, right))
    assert (slope, offset) == pytest.approx((0.5, -0.3), abs=0.05)
    after = calibrate(claimed[:, None], slope, offset)[:, 0]
    before_error, after_error = (confidence_scores(outcomes(p, right))["calibration_error"] for p in (claimed, after))
    assert before_error > 0.1
    assert after_error < 0.02


def test_a_tiny_dev_set_changes_little():
    assert fit_calibration(outcomes([0.9, 0.9], [True, True])) == pytest.approx([1, 0], abs=0.1)


def test_alternatives_stay_below_the_best_lemma():
    ((best, second, third),) = calibrate(np.array([[0.6, 0.3, 0.1]]), 1.0, -1.0)
    assert best == pytest.approx(0.3556, abs=1e-3)
    assert best >= second > third
    assert best + second + third <= 1


def test_the_calibration_error_of_a_known_case():
    scores = confidence_scores(outcomes([0.9] * 10, [True] * 6 + [False] * 4))
    assert scores["calibration_error"] == pytest.approx(0.3)
