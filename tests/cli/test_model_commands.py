"""One quick pass through the commands that make and compare models. tests/training has them in depth."""

import json

from helpers import metrics, succeed, train, word_lines, write


def test_a_model_is_trained_scored_compared_and_exported(tmp_path):
    corpus = write(tmp_path / "a.tsv", word_lines("the cats/cat ran/run", "a dog walked/walk") * 10)
    files = [f"data.{part}={corpus}" for part in ("train", "dev", "test")]
    run = train(tmp_path / "run", "data=files", *files, "model=ranker_fast", "trainer.max_epochs=1")
    accuracy = metrics(run)["test"]["accuracy"]

    succeed("evaluate", f"ckpt={run}", f"output_dir={tmp_path / 'scores'}")
    assert metrics(tmp_path / "scores")["test"]["accuracy"] == accuracy
    assert f"{accuracy:.2f}" in succeed("compare", run)
    succeed("export", run, "-o", tmp_path / "a.lemmaflow")
    assert json.loads(succeed("info", tmp_path / "a.lemmaflow"))["scores"]["test"]["accuracy"] == accuracy
