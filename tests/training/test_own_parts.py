"""The examples of docs/extending.md."""

import re

import pytest
import torch
from helpers import ROOT, command, fail, metrics, succeed, train, word_lines, write

from lemmaflow import Lemmatizer
from lemmaflow.training import TokenDataModule, load_config

pytestmark = pytest.mark.slow

QUICK = "trainer.max_epochs=2"


def test_your_own_encoder_trains_and_loads_only_when_allowed(tmp_path):
    assert (ROOT / "tests/own_parts.py").read_text().split("# The example ends here.")[0].strip() in (
        ROOT / "docs/extending.md"
    ).read_text()
    own = [
        "model/context_encoder=none",
        "model.context_encoder._target_=own_parts.ConvContext",
        "+model.context_encoder.width=48",
    ]
    run = train(tmp_path / "run", *own, QUICK)
    assert Lemmatizer.load(run).lemmatize([["the", "cats"]]) == [["the", "cat"]]
    assert "allow_classes=[own_parts.ConvContext]" in fail("evaluate", f"ckpt={run}")
    succeed("evaluate", f"ckpt={run}", "allow_classes=[own_parts.ConvContext]", f"output_dir={tmp_path}/out")
    assert metrics(tmp_path / "out")["test"] == metrics(run)["test"]


def test_your_own_head_trains_and_exports(tmp_path):
    own = ["model=bgru_bgru", "model.head._target_=own_parts.DeepTreeHead", "+model.head.hidden_size=64"]
    run = train(tmp_path, *own, "trainer.max_epochs=4")
    assert torch.load(run / "best.ckpt")["state_dict"]["network.head.output.0.weight"].shape[0] == 64
    assert metrics(run)["test"]["accuracy"] > metrics(run)["test"]["copy_accuracy"]
    assert Lemmatizer.load(run).lemmatize([["the", "cats"]]) == [["the", "cat"]]


def test_a_part_that_cannot_be_exported_costs_only_the_model_file(tmp_path):
    own = ["model/context_encoder=none", "model.context_encoder._target_=own_parts.Unexportable"]
    result = command("train", *own, QUICK, "logger=none", f"output_dir={tmp_path}")
    assert result.code == 0
    assert "cannot be exported" in result.err
    assert (tmp_path / "report.html").exists()
    assert not (tmp_path / "model.lemmaflow").exists()
    assert "--allow-class" in fail("lemmatize", tmp_path, stdin=b"the cats")
    allowed = ["--allow-class", "own_parts.Unexportable", "--to", "tsv"]
    for model in (tmp_path, tmp_path / "best.ckpt"):
        assert succeed("lemmatize", model, *allowed, stdin=b"The children.").split()[2:4] == ["children", "child"]


def test_your_own_data_module_splits_the_corpus(tmp_path, monkeypatch):
    blocks = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/extending.md").read_text())
    write(tmp_path / "own_data.py", next(block for block in blocks if "def group_of" in block))
    monkeypatch.syspath_prepend(tmp_path)
    formulas = [f"ego {name}us/{name} scripsi/scribo" for name in "Marc Paul Tit Luc Gai Sext Aul Flacc".split()]
    data = ["data=files", f"data.train={write(tmp_path / 'a.tsv', word_lines(*formulas * 10))}"]
    usual = TokenDataModule(load_config(data)).splits
    assert {record.words for record in usual.dev[0].records} <= {record.words for record in usual.train}
    run = train(tmp_path / "run", *data, "data._target_=own_data.FormulaDataModule", "trainer.max_epochs=1")
    assert (metrics(run)["dev"]["count"], metrics(run)["dev"]["unseen_count"]) == (30, 10)
    assert "is no data module" in fail("train", "data._target_=own_parts.ConvContext")
