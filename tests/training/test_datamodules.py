"""Training from Python."""

import re

import pytest
from helpers import ROOT, SAMPLES, write

from lemmaflow import Lemmatizer
from lemmaflow.training import TokenDataModule, TypeDataModule, load_config


def test_the_documented_example(tmp_path, monkeypatch):
    page = (ROOT / "docs/extending.md").read_text()
    code = next(block for block in re.findall(r"```python\n(.*?)```", page, re.DOTALL) if "DataModule" in block)
    monkeypatch.chdir(tmp_path)
    exec(code, names := {})
    assert names["trainer"].callback_metrics["test/accuracy"] > 85
    assert Lemmatizer.load("model.lemmaflow").lemmatize([["the", "cats"]]) == [["the", "cat"]]


@pytest.mark.parametrize("kind, shares_lemmas", [(TokenDataModule, True), (TypeDataModule, False)])
def test_types_are_split_by_lemma_and_tokens_by_sentence(kind, shares_lemmas, tmp_path):
    text = "".join(f"{stem}{ending}\t{stem}\n\n" for stem in "kot dom las nos pas".split() for ending in "aeiouy")
    data = kind(load_config(["data=files", f"data.train={write(tmp_path / 'a.tsv', text)}"]))
    data.setup("fit")
    train, dev = (
        {lemma for r in records for _, lemma in r.pairs()}
        for records in (data.splits.train, data.splits.dev[0].records)
    )
    assert bool(train & dev) == shares_lemmas


def test_sources_of_both_kinds_mix():
    terms = SAMPLES / "french_expressions/train.tsv"
    data = TypeDataModule(load_config(["data=files", f"data.train={terms}", "data.extra_sources=[sample]"]))
    data.setup("fit")
    assert [found.records[0].kind for found in data.splits.dev] == ["expression", "sentence"]
