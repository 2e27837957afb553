"""`evaluate`, on checkpoints and on cross-validations."""

import shutil

import pytest
import torch
from helpers import fail, metrics, succeed, word_lines, write

from lemmaflow.model.migrations import FORMAT

pytestmark = pytest.mark.slow


def evaluate(folder, *overrides):
    succeed("evaluate", *overrides, f"output_dir={folder}")
    return metrics(folder)


def test_a_checkpoint_alone_gives_the_same_scores(each_head, tmp_path):
    shutil.copy(each_head / "best.ckpt", checkpoint := tmp_path / "epoch=3 (é), it's [1] ${x}.ckpt")
    assert torch.load(checkpoint, weights_only=True)["lemmaflow"]["format"] == FORMAT
    again = evaluate(tmp_path / "out", f"ckpt={checkpoint}")
    assert (again["test"], again["dev"]) == (metrics(each_head)["test"], metrics(each_head)["dev"])


def test_scores_by_group_on_a_named_file(english, tmp_path):
    test = write(tmp_path / "t.tsv", word_lines("the saw/WRONG cats/_ tigers/tiger"))
    scores = evaluate(tmp_path / "out", f"ckpt={english}/best.ckpt", f"data.test={test}")["test"]
    counts = [scores[f"{group}count"] for group in ("", "seen_", "unseen_", "ambiguous_", "unseen_lemma_")]
    assert counts == [3, 2, 1, 1, 2]
    assert [round(scores[key]) for key in ("accuracy", "lookup_accuracy", "reachable", "unseen_accuracy")] == [
        67,
        33,
        67,
        100,
    ]


def test_the_edit_tree_head_is_scored_with_and_without_the_restriction(trained, tmp_path):
    run = trained("model=bgru_bgru", "trainer.max_epochs=6")
    free = evaluate(tmp_path, f"ckpt={run}", "restrict=false")["test"]
    assert metrics(run)["test"]["unrestricted_accuracy"] == free["accuracy"]
    assert metrics(run)["test"]["accuracy"] == free["restricted_accuracy"]


def test_a_wider_beam_finds_other_lemmas(trained, tmp_path):
    run = trained("model=mwe_attention", "trainer.max_epochs=6")
    evaluate(tmp_path, f"ckpt={run}", "beam=8")
    assert (tmp_path / "test_predictions.conllu").read_text() != (run / "test_predictions.conllu").read_text()


def test_each_fold_of_a_cross_validation_is_scored(trained, tmp_path):
    run = trained("data=mwe_sample", "cv.folds=2", "trainer.max_epochs=1")
    out = succeed("evaluate", f"ckpt={run}", f"output_dir={tmp_path}/own")
    again, folds = metrics(tmp_path / "own"), metrics(run)["folds"]
    assert [fold["test"] for fold in again["folds"]] == [fold["test"] for fold in folds]
    assert again["test"] == metrics(run)["test"]
    for number, scores in enumerate(fold["test"] for fold in folds):
        row = f"fold_{number} {scores['accuracy']:.2f} of {scores['count']} {scores['unseen_accuracy']:.2f} of"
        assert row in " ".join(out.split())

    other = write(tmp_path / "t.tsv", "form\tlemma\nchats noirs\tchat noir\n")
    named = evaluate(tmp_path / "named", f"ckpt={run}", "data=mwe_files", f"data.test={other}")
    assert [fold["test"]["count"] for fold in named["folds"]] == [1, 1]
    assert "trained on most of test.tsv" in fail("evaluate", f"ckpt={run}", "data=mwe_sample")
