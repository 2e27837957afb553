import gzip
import json

import pytest
from helpers import metrics, succeed, write

from lemmaflow.evaluation.significance import paired_p_value, wilson_interval


@pytest.mark.slow
def test_compare(english, trained):
    other = trained("model=bgru_bgru", "trainer.max_epochs=6")
    out = succeed("compare", english, other, "--format", "markdown")
    assert f"| {metrics(english)['test']['accuracy']:.2f}" in out
    assert "| bgru_bgru" in out
    assert "p = " in out
    assert "p = 1 " in succeed("compare", english, english)
    assert "not scored on the same test set" in succeed("compare", english, trained("data=mwe_sample"))


@pytest.mark.slow
def test_a_run_that_is_left_out_of_the_table_is_not_tested(english, tmp_path):
    without_test_set = {key: value for key, value in metrics(english).items() if key != "test"}
    write(tmp_path / "metrics.json", json.dumps(without_test_set))
    assert "significance" not in succeed("compare", english, tmp_path)


def test_the_statistics_match_known_values():
    assert wilson_interval(80, 100) == pytest.approx((71.12, 86.66), abs=0.01)
    assert paired_p_value([1] * 9 + [0], [0] * 9 + [1]) == pytest.approx(22 / 1024, abs=0.004)  # the sign test


@pytest.mark.slow
@pytest.mark.parametrize("language", ["french", "portuguese"])
def test_the_ud_scorer_accepts_our_output_and_agrees(shared, english, tmp_path, language):
    from udtools import udeval

    gold = tmp_path / "gold.conllu"
    gold.write_bytes(gzip.decompress((shared / f"corpora/{language}/test.conllu.gz").read_bytes()))
    succeed("lemmatize", english, gold, "-o", tmp_path / "ours.conllu")
    succeed("evaluate", f"ckpt={english}", f"data.test={gold}", f"output_dir={tmp_path}/scores")
    theirs = udeval.evaluate(*(udeval.load_conllu_file(str(path)) for path in (gold, tmp_path / "ours.conllu")))[
        "Lemmas"
    ]
    ours = metrics(tmp_path / "scores")["test"]
    # It counts a word whose gold lemma is _ as right, and we leave that word out.
    assert theirs.correct == round(ours["accuracy"] * ours["count"] / 100) + theirs.gold_total - ours["count"]


def test_compare_tests_groups_of_seeds_or_says_why_not(tmp_path):
    def save(name, seed, accuracy, *overrides, scored_on="a"):
        scores = {"accuracy": accuracy, "unseen_accuracy": 150 - accuracy}
        run = {"model": "ranker", "data": "x", "seed": seed, "overrides": overrides, "test": scores}
        (tmp_path / f"{name}{seed}").mkdir(exist_ok=True)
        write(tmp_path / f"{name}{seed}/metrics.json", json.dumps(run | {"scored_on": {"test": {"x": scored_on}}}))

    def said(metric="accuracy"):
        return succeed("compare", tmp_path, "--metric", metric).splitlines()[-1]

    for seed, accuracy in enumerate([90, 91, 92]):
        save("a", seed, accuracy)
    assert "two groups of seeds" in said()
    save("b", 0, 93, "model.dropout=0")
    assert "two seeds or more" in said()
    save("b", 1, 94, "model.dropout=0")
    save("b", 2, 95, "model.dropout=0")
    result = "points, p = 0.021 (Welch's t-test over 3 and 3 seeds)."
    assert said() == f"x, accuracy: ranker model.dropout=0 against ranker: +3.00 {result}"
    assert said("unseen_accuracy") == f"x, unseen_accuracy: ranker model.dropout=0 against ranker: -3.00 {result}"
    save("b", 2, 95, "model.dropout=0", scored_on="b")
    assert "not all scored on the same" in said()


@pytest.mark.slow
def test_two_runs_are_tested_on_the_metric_that_is_shown(english, trained, tmp_path):
    other = trained("model=bgru_bgru", "trainer.max_epochs=6")
    keys = ["accuracy", "unseen_accuracy", "ambiguous_accuracy"]
    out = succeed("compare", english, other, *(f"--metric={key}" for key in keys))
    for key in keys:
        ours, theirs = (
            round(scores[key] * scores[key.replace("accuracy", "count")] / 100)
            for scores in (metrics(english)["test"], metrics(other)["test"])
        )
        assert f"sample, {key}: {english} has {ours} right and {other} has {theirs}: p = " in out
    out = succeed("compare", english, other, "--metric", "calibration_error")
    assert "No significance test of calibration_error" in out
    assert "p = " not in out
