"""The linear classifiers of the segmenter and of particles."""

import numpy as np
import pytest
from sklearn.svm import LinearSVC

from lemmaflow.training.classifiers import Examples, learn_classifier


def test_the_weights_are_those_of_a_librarys_support_vector_machine():
    rng = np.random.default_rng(0)
    has_feature = rng.random((300, 20)) < 0.3
    answers = has_feature @ rng.normal(size=20) + rng.normal(size=300) > 0
    rows = (tuple(map(str, np.flatnonzero(row))) for row in has_feature)
    classifier = learn_classifier(Examples(zip(rows, answers.tolist(), strict=True)), cost=0.3)
    expected = LinearSVC(C=0.3, fit_intercept=False).fit(has_feature, answers).coef_[0]
    assert [classifier.score([str(number)]) for number in range(20)] == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("examples", [{}, {(("a",), False): 1}, {((), True): 1}])
def test_without_a_feature_that_speaks_for_yes_it_says_no(examples):
    assert learn_classifier(Examples(examples), cost=1).score(["a"]) == 0
