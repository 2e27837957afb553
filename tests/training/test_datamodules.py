"""Training from Python."""

import re

import pytest
from helpers import ROOT, SAMPLES

from lemmaflow import Lemmatizer
from lemmaflow.training import TypeDataModule, load_config

pytestmark = pytest.mark.slow


def test_the_documented_example(tmp_path, monkeypatch):
    page = (ROOT / "docs/extending.md").read_text()
    code = next(block for block in re.findall(r"```python\n(.*?)```", page, re.DOTALL) if "trainer.fit" in block)
    monkeypatch.chdir(tmp_path)
    exec(code, names := {})
    assert names["trainer"].callback_metrics["test/accuracy"] > 85
    assert Lemmatizer.load("model.lemmaflow").lemmatize([["the", "cats"]]) == [["the", "cat"]]


def test_sources_of_both_kinds_mix():
    terms = SAMPLES / "french_expressions/train.tsv"
    data = TypeDataModule(load_config(["data=files", f"data.train={terms}", "data.extra_sources=[sample]"]))
    data.setup("fit")
    assert [found.records[0].kind for found in data.splits.dev] == ["expression", "sentence"]
