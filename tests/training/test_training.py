"""What a run learns and writes, through the real command."""

import pytest
import torch
from helpers import SAMPLES, command, metrics, succeed, train, word_lines, write

from lemmaflow import Lemmatizer

pytestmark = pytest.mark.slow

QUICK = "trainer.max_epochs=2"
WRITTEN = {"best.ckpt", "last.ckpt", "model.lemmaflow", "metrics.json", "report.html", "config.yaml", "outcomes.json"}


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


def test_the_seed_decides_the_result_and_test_data_does_not(tmp_path):
    other = write(tmp_path / "other.tsv", word_lines("żółwie/żółw"))
    runs = [train(tmp_path / str(n), QUICK, *extra) for n, extra in enumerate([[], [f"data.test={other}"], ["seed=1"]])]
    first, same, different = (torch.load(run / "last.ckpt")["state_dict"] for run in runs)
    assert all(torch.equal(first[name], same[name]) for name in first)
    assert not all(torch.equal(first[name], different[name]) for name in first)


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
    assert scores["count"] == len(sample.splitlines())
    assert scores["copy_accuracy"] + 15 < scores["accuracy"] < 100
    assert scores["udpipe_iob_accuracy"] > scores["copy_accuracy"]
    assert scores["word_accuracy"] > scores["accuracy"]
    assert scores["lemma_is_form_count"] == sum(row.split("\t")[0] == row.split("\t")[1] for row in sample.splitlines())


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


def test_a_dictionary_is_evidence_for_the_ranker(english, tmp_path):
    entries = (SAMPLES / "english/train.tsv").read_text() + "oxen\tox\n"
    run = train(tmp_path / "run", f"data.dictionary={write(tmp_path / 'd.tsv', entries)}", "trainer.max_epochs=5")
    assert Lemmatizer.load(english).lemmatize([["the", "oxen"]]) != [["the", "ox"]]
    assert Lemmatizer.load(run).lemmatize([["the", "oxen"]]) == [["the", "ox"]]
    assert metrics(run)["files"][3]["part"] == "dictionary"


def test_a_real_corpus_trains(shared, tmp_path):
    scores = metrics(train(tmp_path, "data=bengali", f"data.root={shared}", "trainer.max_epochs=1"))["test"]
    assert scores["count"] == 3029
    assert scores["accuracy"] > scores["lookup_accuracy"] + 8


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
