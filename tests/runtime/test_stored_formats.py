"""What a released lemmaflow stored gives the same answers today."""

import json

import pytest
from helpers import STORED, differences, metrics, other_candidates, succeed, train

from lemmaflow import Lemmatizer


def each(suffix):
    paths = sorted(STORED.glob(f"*/*{suffix}"))
    return pytest.mark.parametrize("path", paths, ids=[f"{path.parent.name}-{path.stem}" for path in paths])


@each(".jsonl")
def test_model_files_give_the_recorded_lemmas_and_probabilities(path):
    assert differences(path.with_suffix(".lemmaflow"), path) == []


@pytest.mark.slow
@pytest.mark.parametrize("is_flushed", [True, False])
def test_the_alternatives_are_the_same_after_training_has_switched_denormals_off(is_flushed):
    import torch

    torch.set_flush_denormal(is_flushed)
    assert differences(STORED / "4/treebank.lemmaflow", STORED / "4/treebank.jsonl") == []


@pytest.mark.slow
@each(".ckpt")
def test_checkpoints_give_the_recorded_lemmas_and_probabilities(path, tmp_path):
    succeed("export", path, "-o", tmp_path / "again")
    assert differences(tmp_path / "again", path.with_suffix(".jsonl")) == []


@each(".tsv")
def test_the_recorded_candidates(path):
    assert other_candidates(path) == []


@each(".json")
def test_the_lemmas_recorded_at_the_first_release(path):
    stored, lemmatizer = json.loads(path.read_text()), Lemmatizer.load(path.with_suffix(".lemmaflow"), threads=1)
    assert lemmatizer.lemmatize(stored["sentences"]) == stored["lemmas"]
    assert lemmatizer.lemmatize_expressions(stored["expressions"]) == stored["expression_lemmas"]


@pytest.mark.slow
@each(".ckpt")
def test_checkpoints_evaluate_and_fine_tune(path, tmp_path):
    succeed("evaluate", f"ckpt={path}", f"output_dir={tmp_path}/scores")
    before = metrics(tmp_path / "scores")["test"]["accuracy"]
    assert before == Lemmatizer.load(path.with_suffix(".lemmaflow")).info["scores"]["test"]["accuracy"]
    assert metrics(train(tmp_path / "run", f"init={path}", "trainer.max_epochs=1"))["test"]["accuracy"] > before - 5
