"""What configs compose to. Nothing here trains."""

import sys

import pytest
import yaml
from helpers import ROOT, fail, run_program, succeed, write

from lemmaflow import LemmaflowError
from lemmaflow.training import load_config


@pytest.mark.slow
@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("conf/experiment/*")) + sorted(ROOT.glob("conf/data/*")), ids=lambda path: path.stem
)
def test_every_shipped_config_composes(path):
    """Also with each value that an experiment sweeps."""
    choice = f"{path.parent.name}={path.stem}"
    swept = yaml.safe_load(path.read_text()).get("hydra", {}).get("sweeper", {}).get("params", {})
    values = [f"{key}={value}" for key, text in swept.items() for value in str(text).split(",")]
    first = [f"{key}={str(text).split(',')[0]}" for key, text in swept.items()]
    assert all((ROOT / f"conf/data/{value[5:]}.yaml").exists() for value in values if value.startswith("data="))
    for overrides in [first, *([*first, value] for value in values if not value.startswith("data="))]:
        required = ["data.treebank=UD_Any"] if path.stem == "ud" else []
        assert load_config([choice, *overrides, *required]).model.name


def shown_config(*arguments):
    return yaml.safe_load(succeed("train", *arguments, "--cfg", "job"))


@pytest.mark.slow
@pytest.mark.parametrize(
    "data, module", [("latin", "Token"), ("files", "Token"), ("pl_corpus", "Token"), ("fr_dict", "Type")]
)
def test_a_data_config_names_its_data_module(data, module):
    assert shown_config(f"data={data}")["data"]["_target_"] == f"lemmaflow.training.{module}DataModule"


@pytest.mark.slow
@pytest.mark.parametrize(
    "text, module, unit",
    [
        ("name: mine", "Token", "auto"),
        ("defaults: [files, _self_]\nunit: types", "Token", "types"),
        ("defaults: [mwe_files, _self_]\nremark: my own key", "Type", "types"),
        ("defaults: [mwe_files, _self_]\nunit: tokens", "Token", "tokens"),
    ],
)
def test_a_users_data_config_needs_only_its_own_keys(text, module, unit, tmp_path):
    (tmp_path / "data").mkdir()
    write(tmp_path / "data/mine.yaml", f"{text}\ntrain: a.tsv\n")
    config = load_config([f"hydra.searchpath=[file://{tmp_path}]", "data=mine", "++data.extra_sources=[mine]"])
    for source in config.sources:
        assert (source._target_, source.unit) == (f"lemmaflow.training.{module}DataModule", unit)
        assert (source.train, source.encoding) == ("a.tsv", "utf-8")


@pytest.mark.slow
@pytest.mark.parametrize("choice", ["data=latin", "data=vulgate", "data.extra_sources=[latin]"])
def test_a_users_config_that_is_named_like_ours_is_refused(choice, tmp_path):
    (tmp_path / "data").mkdir()
    write(tmp_path / "data/latin.yaml", "defaults: [files, _self_]\ntrain: mine.conllu\n")
    write(tmp_path / "data/vulgate.yaml", "defaults: [latin, _self_]\n")
    assert f"{tmp_path}/data/latin.yaml has the name of" in fail("train", "--config-dir", tmp_path, choice)
    assert "absent: no such file" in fail("train", "--config-dir", tmp_path, "data.train=absent")


@pytest.mark.slow
@pytest.mark.parametrize(
    "overrides, name, keeps_corpus",
    [
        ([], "sample", True),
        (["data.test=a"], "sample", True),
        (["data.train=a"], "files", False),
        (["data.train=a", "data.name=mine"], "mine", False),
        (["data.train=a", "data=latin"], "latin", True),
    ],
)
def test_a_sample_gives_way_to_the_users_training_file(overrides, name, keeps_corpus):
    data = load_config(overrides).data
    assert (data.name, bool(data.corpus)) == (name, keeps_corpus)


@pytest.mark.slow
@pytest.mark.parametrize(
    "override, message",
    [
        ("seed=-1", "seed must be a number of at least 0, not -1"),
        ("seed=1.5", "seed must be a whole number"),
        ("seed=4294967296", "seed must be a number below 4294967296"),
        ("model.dropout=nan", "model.dropout must be a number"),
        ("data.max_words=10", "data.max_words must be a number of at least 1000"),
        ("data.enclitics=que", r"data.enclitics must be a \[list\], not 'que'"),
        ("data.language=false", "data.language must be text"),
        ("overwrite=maybe", "overwrite must be true or false"),
        ("+model.tagger.wieght=1", "model.tagger.wieght is no key"),
        ("~model.dropout", "model.dropout is not set"),
        ("data.extra_sources=[{word_ratio:many}]", "data.extra_sources: word_ratio must be a number"),
    ],
)
def test_a_wrong_value_is_named(override, message):
    with pytest.raises(LemmaflowError, match=message):
        load_config([override])


@pytest.mark.slow
def test_a_config_loads_inside_another_hydra_program(tmp_path):
    write(tmp_path / "app.yaml", "size: 3\nhydra: {run: {dir: 'out${size}'}}\n")
    program = """
import hydra
from hydra.core.hydra_config import HydraConfig
from lemmaflow.training import load_config

@hydra.main(".", "app", version_base="1.3")
def main(config):
    print(load_config(["model=bgru_bgru"]).model.name, HydraConfig.get().run.dir, hydra.compose("app").size)

main()
"""
    result = run_program(program=[sys.executable, write(tmp_path / "app.py", program)], cwd=tmp_path)
    assert result.stdout == "bgru_bgru out3 3\n"
