"""Training and evaluation, through the real commands."""

import shlex
import shutil
import sys
import zipfile

import pytest
import torch
import yaml
from forked import run_forked
from helpers import ROOT, SAMPLES, command, fail, metrics, run_program, succeed, train, word_lines, write

from lemmaflow import Lemmatizer
from lemmaflow.training import load_config

QUICK = "trainer.max_epochs=2"
WRITTEN = {"best.ckpt", "last.ckpt", "model.lemmaflow", "metrics.json", "report.html", "config.yaml", "outcomes.json"}


def evaluate(folder, *overrides):
    succeed("evaluate", *overrides, f"output_dir={folder}")
    return metrics(folder)


def test_a_run_writes_everything_and_beats_lookup(english):
    assert {path.name for path in english.iterdir()} == WRITTEN | {"test_predictions.conllu"}
    scores = metrics(english)["test"]
    assert scores["count"] == sum(line != "" for line in (SAMPLES / "english/test.tsv").read_text().split("\n"))
    assert scores["seen_count"] + scores["unseen_count"] == scores["count"]
    assert scores["reachable"] >= scores["accuracy"] > scores["lookup_accuracy"] + 3
    assert [(file["part"], len(file["sha256"])) for file in metrics(english)["files"]] == [
        ("train", 64),
        ("dev", 64),
        ("test", 64),
    ]


def test_a_checkpoint_alone_gives_the_same_scores(each_head, tmp_path):
    shutil.copy(each_head / "best.ckpt", checkpoint := tmp_path / "epoch=3 (é), it's [1] ${x}.ckpt")
    assert torch.load(checkpoint, weights_only=True)["lemmaflow"]["format"] == 2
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


def test_the_seed_decides_the_result_and_test_data_does_not(tmp_path):
    other = write(tmp_path / "other.tsv", word_lines("żółwie/żółw"))
    runs = [train(tmp_path / str(n), QUICK, *extra) for n, extra in enumerate([[], [f"data.test={other}"], ["seed=1"]])]
    first, same, different = (torch.load(run / "last.ckpt")["state_dict"] for run in runs)
    assert all(torch.equal(first[name], same[name]) for name in first)
    assert not all(torch.equal(first[name], different[name]) for name in first)


def test_a_sweep_through_submitit_with_the_csv_logger(tmp_path):
    result = run_forked(
        "train", "-m", "hydra/launcher=submitit_local", "seed=3", QUICK, "logger=csv", "output_dir=sweep", cwd=tmp_path
    )
    assert result.returncode == 0, result.stderr
    assert metrics(tmp_path / "sweep/0")["seed"] == 3
    assert "test/unseen_accuracy" in next(tmp_path.glob("sweep/0/csv/*/metrics.csv")).read_text()


def test_the_documented_optuna_sweep(tmp_path):
    page = (ROOT / "docs/configuration.md").read_text().replace("\\\n", "")
    (line,) = (line for line in page.splitlines() if "hydra/sweeper=optuna" in line)
    result = run_forked(*shlex.split(line)[1:], "hydra.sweeper.n_trials=2", "data=sample", QUICK, cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    best = yaml.safe_load((tmp_path / "runs/search/optimization_results.yaml").read_text())
    assert best["best_value"] == max(metrics(tmp_path / f"runs/search/{n}")["dev"]["accuracy"] for n in (0, 1))


def test_a_job_returns_its_dev_score_to_the_sweeper(tmp_path):
    configs = tmp_path / "configs" / "experiment"
    configs.mkdir(parents=True)
    write(
        configs / "mine.yaml", "# @package _global_\nhydra: {callbacks: {log: {_target_: own_parts.ReturnedValue}}}\n"
    )
    out = succeed(
        "train",
        "-m",
        "--config-dir",
        configs.parent,
        "experiment=mine",
        QUICK,
        "logger=none",
        f"output_dir={tmp_path}/s",
    )
    assert f"returned {metrics(tmp_path / 's/0')['dev']['accuracy']}" in out


@pytest.mark.parametrize("model", ["ranker", "bgru_bgru", "mwe_attention"])
def test_two_processes_with_bf16_count_each_word_once(model, tmp_path):
    test = write(tmp_path / "t.tsv", word_lines("one sentence/_ of words/word"))  # so one process has nothing to score
    arguments = [
        f"model={model}",
        "trainer=ddp_cpu",
        "trainer.precision=bf16-mixed",
        "trainer.max_epochs=1",
        "logger=csv",
    ]
    result = run_forked("train", *arguments, f"data.test={test}", "data.extra_sources=[mwe_sample]", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    (run,) = (tmp_path / "outputs").iterdir()
    scores = metrics(run)
    assert (scores["world_size"], scores["test"]["count"], scores["tests"]["mwe_sample"]["count"]) == (2, 3, 33)
    assert WRITTEN <= {path.name for path in run.iterdir()} and result.stdout.count("baseline: copy") == 1


def test_two_processes_evaluate_as_one_does(english, tmp_path):
    assert run_forked("evaluate", f"ckpt={english}", "trainer=ddp_cpu", f"output_dir={tmp_path}").returncode == 0
    assert metrics(tmp_path)["test"] == pytest.approx(metrics(english)["test"], abs=1e-4)


def test_early_stopping(tmp_path):
    run = train(tmp_path, "model.training.optimizer.lr=0", "callbacks.early_stopping.patience=2")
    assert len(metrics(run)["history"]) == 3


def test_the_attention_decoder_learns_and_leaves_out_what_it_cannot_represent(tmp_path):
    sample = (SAMPLES / "french_expressions/train.tsv").read_text()
    pairs = write(tmp_path / "pairs.tsv", sample + "néo-classiques\tnéoclassique\tA\n")
    files = [f"data.{part}={pairs}" for part in ("train", "dev", "test")]
    result = command(
        "train",
        "model=mwe_attention",
        "data=mwe_files",
        *files,
        "trainer.max_epochs=16",
        "logger=none",
        f"output_dir={tmp_path}/run",
    )
    assert "1 pairs are left out" in result.err
    scores = metrics(tmp_path / "run")["test"]
    assert scores["count"] == len(sample.splitlines()) and scores["copy_accuracy"] + 15 < scores["accuracy"] < 100
    assert scores["udpipe_iob_accuracy"] > scores["copy_accuracy"] and scores["word_accuracy"] > scores["accuracy"]
    assert scores["lemma_is_form_count"] == sum(row.split("\t")[0] == row.split("\t")[1] for row in sample.splitlines())


def test_a_wider_beam_finds_other_lemmas(trained, tmp_path):
    run = trained("model=mwe_attention", "trainer.max_epochs=6")
    evaluate(tmp_path, f"ckpt={run}", "beam=8")
    assert (tmp_path / "test_predictions.conllu").read_text() != (run / "test_predictions.conllu").read_text()


def test_word_tags_come_from_a_column_or_a_tagger_and_stay_optional(tmp_path):
    from lemmaflow.files import cache_folder
    from lemmaflow.text.records import expression
    from lemmaflow.training.pretrained.udpipe import train_iob_baseline

    rows = "".join(f"{noun}s bleues\t{noun} bleue\tN A\n" for noun in ("carte", "fleur", "table", "robe"))
    pairs = write(tmp_path / "pairs.tsv", "form\tlemma\ttags\n" + rows)
    train_iob_baseline([expression("cartes bleues", "carte bleue", "X")] * 3, [])
    tagger = max(cache_folder("udpipe").glob("*.udpipe"), key=lambda path: path.stat().st_mtime)
    for name, source, tags in (("a", "data.word_tags_column=tags", ["N", "A"]), ("b", f"data.tagger={tagger}", None)):
        run = train(
            tmp_path / name,
            "model=mwe_attention",
            "model.udpipe_baseline=false",
            "data=mwe_files",
            f"data.train={pairs}",
            source,
            QUICK,
        )
        assert "network.head.features.word_tag.weight" in torch.load(run / "best.ckpt")["state_dict"]
        if tags:
            lemmatizer = Lemmatizer.load(run)
            assert lemmatizer.rank_expressions(["cartes"], 1, [["N"]]) != lemmatizer.rank_expressions(["cartes"], 1)
    assert "udpipe_word_by_word_accuracy" in metrics(run)["dev"]


def test_fine_tuning_grows_the_model_and_keeps_what_it_knew(each_head, tmp_path):
    new = write(
        tmp_path / "new.tsv",
        word_lines(*(f"the ż{stem}ami/ż{stem} ran/run" for stem in "kot dom las nos pas lód".split() * 8)),
    )
    run = train(
        tmp_path / "run", f"init={each_head}/best.ckpt", "data=files", f"data.train={new}", "trainer.max_epochs=12"
    )
    assert metrics(run)["model"] == metrics(each_head)["model"] and len(metrics(run)["history"]) == 12
    assert metrics(run)["dev"]["accuracy"] >= 66
    if metrics(run)["model"] == "ranker":
        assert Lemmatizer.load(run).lemmatize([["the", "żsadami", "ran"], ["two", "mice"]]) == [
            ["the", "żsad", "run"],
            ["two", "mouse"],
        ]


def test_a_dictionary_is_evidence_for_the_ranker(english, tmp_path):
    entries = (SAMPLES / "english/train.tsv").read_text() + "oxen\tox\n"
    run = train(tmp_path / "run", f"data.dictionary={write(tmp_path / 'd.tsv', entries)}", "trainer.max_epochs=5")
    assert Lemmatizer.load(english).lemmatize([["the", "oxen"]]) != [["the", "ox"]]
    assert Lemmatizer.load(run).lemmatize([["the", "oxen"]]) == [["the", "ox"]]
    assert metrics(run)["files"][3]["part"] == "dictionary"


def test_your_own_encoder_trains_and_loads_only_when_allowed(tmp_path):
    """The example of docs/extending.md."""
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
    assert (
        evaluate(tmp_path / "out", f"ckpt={run}", "allow_classes=[own_parts.ConvContext]")["test"]
        == metrics(run)["test"]
    )


def test_your_own_head_trains_and_exports(tmp_path):
    own = ["model=bgru_bgru", "model.head._target_=own_parts.DeepTreeHead", "+model.head.hidden_size=64"]
    run = train(tmp_path, *own, "trainer.max_epochs=4")
    assert torch.load(run / "best.ckpt")["state_dict"]["network.head.output.0.weight"].shape[0] == 64
    assert metrics(run)["test"]["accuracy"] > metrics(run)["test"]["copy_accuracy"]
    assert Lemmatizer.load(run).lemmatize([["the", "cats"]]) == [["the", "cat"]]


def test_a_part_that_cannot_be_exported_costs_only_the_model_file(tmp_path):
    own = ["model/context_encoder=none", "model.context_encoder._target_=own_parts.Unexportable"]
    result = command("train", *own, QUICK, "logger=none", f"output_dir={tmp_path}")
    assert result.code == 0 and "cannot be exported" in result.err
    assert WRITTEN - {path.name for path in tmp_path.iterdir()} == {"model.lemmaflow"}
    assert "--allow-class" in fail("lemmatize", tmp_path, stdin=b"the cats")
    allowed = ["--allow-class", "own_parts.Unexportable", "--to", "tsv"]
    for model in (tmp_path, tmp_path / "best.ckpt"):
        assert succeed("lemmatize", model, *allowed, stdin=b"The children.").split()[2:4] == ["children", "child"]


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


def test_a_real_corpus_trains(shared, tmp_path):
    scores = metrics(train(tmp_path, "data=bengali", f"data.root={shared}", "trainer.max_epochs=1"))["test"]
    assert scores["count"] == 3029 and scores["accuracy"] > scores["lookup_accuracy"] + 8


def test_extra_sources_see_the_users_own_configs(tmp_path):
    (tmp_path / "data").mkdir()
    terms = SAMPLES / "french_expressions/train.tsv"
    write(tmp_path / "data/sagas.yaml", f"defaults: [files, _self_]\nname: sagas\ntrain: {terms}\nremark: my own key\n")
    succeed(
        "train",
        "--config-dir",
        tmp_path,
        "data.extra_sources=[sagas]",
        QUICK,
        "logger=none",
        f"output_dir={tmp_path}/run",
    )
    assert list(metrics(tmp_path / "run")["devs"]) == ["sample", "sagas"]


def test_a_sweep_leaves_out_an_ablation_that_changes_nothing(tmp_path):
    sweep = [
        "-m",
        "model=mwe_attention",
        "data=mwe_sample",
        "ablation=none,no_word_tags",
        "model.udpipe_baseline=false",
    ]
    result = command("train", *sweep, "trainer.max_epochs=1", "logger=none", f"output_dir={tmp_path}")
    assert "no_word_tags is left out" in result.err and len(list(tmp_path.glob("*/metrics.json"))) == 1


def test_ddp_starts_again_a_command_that_is_a_zip_application_as_on_windows(tmp_path):
    with zipfile.ZipFile(tmp_path / "lemmaflow.exe", "w") as application:
        application.writestr("__main__.py", "from lemmaflow.cli.main import main; main()")
    arguments = ["train", "trainer=ddp_cpu", "trainer.max_epochs=1", "logger=none", f"output_dir={tmp_path}/run"]
    assert run_program(*arguments, program=[sys.executable, tmp_path / "lemmaflow.exe"]).returncode == 0
    assert metrics(tmp_path / "run")["world_size"] == 2
