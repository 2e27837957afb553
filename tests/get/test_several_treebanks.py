"""A language's model learns from its further treebanks too."""

import logging
import re
import socket
import zipfile

import pytest
import treebanks
from helpers import command, fail, metrics, succeed, write

from lemmaflow import Lemmatizer
from lemmaflow.get import treebank_files
from lemmaflow.get.plan import Plan
from lemmaflow.get.treebank_run import configure


def conllu(*pairs):
    rows = (f"{number}\t{form}\t{lemma}\tNOUN\t_\t_\t0\troot\t_\t_\n" for number, (form, lemma) in enumerate(pairs, 1))
    return "".join(rows) + "\n"


def without_lemmas(text):
    return re.sub(r"(?m)^(\d+\t\w[^\t]*)\t[^\t]+", r"\1\t_", text)


def publish(folder, treebank, licence="CC BY-SA 4.0", **parts):
    (tags := folder / treebank / "archive/refs/tags").mkdir(parents=True)
    with zipfile.ZipFile(tags / "r2.18.zip", "w") as archive:
        archive.writestr("UD-r2.18/README.md", f"License: {licence}\n")
        for part, text in parts.items():
            archive.writestr(f"UD-r2.18/xx-ud-{part}.conllu", text)


def put_in_data_folder(folder, *names):
    for name in names:
        (place := folder / "data/ud" / name).mkdir(parents=True)
        write(place / "train.conllu", treebanks.french(20))


def mirror(address):
    return f"data.corpus.origin='{address}/${{data.treebank}}'"


@pytest.fixture
def said(monkeypatch, caplog):
    """The log, whether or not a command has run in this process."""
    monkeypatch.setattr(logging.getLogger("lemmaflow"), "handlers", [])
    monkeypatch.setattr(logging.getLogger("lemmaflow"), "propagate", True)
    return caplog


@pytest.mark.slow
def test_a_language_learns_plain_lemmas_from_all_that_can_be_fetched(server, tmp_path):
    marked = conllu(("portefeuilles", "porte_feuille"), ("près", "près_de"), ("genoux", "genou")) * 20
    publish(tmp_path, "UD_French-GSD", train=treebanks.french(60), test=treebanks.french(10, seed=1))
    publish(tmp_path, "UD_French-FQB", "CC BY-NC 4.0", train=marked, test=conllu(("hiboux", "hibou")))
    publish(tmp_path, "UD_French-Sequoia", train=without_lemmas(treebanks.french(20)))
    result = command("get", "fr", mirror(server[0]), "data.word_lists=null", "trainer.max_epochs=6")
    assert "UD_French-Sequoia has lemmas for" in result.err
    assert "UD_French-Rhapsodie is left out" in result.err
    assert "UD_French-FQB, licence: CC BY-NC 4.0" in result.out
    lemmatizer = Lemmatizer.load("French")
    assert lemmatizer.lemmatize([["près", "genoux"]]) == [["près", "genou"]]
    assert [treebank["name"] for treebank in lemmatizer.info["treebanks"]] == ["UD_French-GSD", "UD_French-FQB"]
    scores = metrics(tmp_path / "cache/models/ud_french-all")
    assert [file["part"] for file in scores["files"] if file["source"] == "UD_French-FQB"] == ["train"]
    assert "UD_French-FQB" not in str({key: value for key, value in scores.items() if key != "files"})
    assert any(line.startswith("fr ") and "stored" in line for line in succeed("languages").splitlines())
    assert "lemmaflow get UD_French-GSD" in fail("lemmatize", "UD_French-GSD")  # which would be that treebank alone

    config = configure(Plan.for_name("fr", commercial=True), [mirror(server[0])], tmp_path / "run")
    assert [source.name for source in config.sources] == ["UD_French-GSD"]
    assert config.data.commercial


@pytest.mark.slow
def test_without_a_connection_the_treebanks_at_hand_are_learnt_and_the_others_named(server, tmp_path, said):
    put_in_data_folder(tmp_path, "UD_French-Rhapsodie", "UD_French-Sequoia")
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        origin = mirror(f"http://127.0.0.1:{not_listening.getsockname()[1]}")
        config = configure(Plan.for_name("fr", False), [origin], tmp_path / "run")
        assert [source.name for source in config.sources] == ["UD_French-Sequoia", "UD_French-Rhapsodie"]
        assert "UD_French-Sequoia takes its place" in said.text

        put_in_data_folder(tmp_path, "UD_French-GSD")
        said.clear()
        config = configure(Plan.for_name("fr", False), [origin], tmp_path / "run")
    assert [source.treebank for source in config.sources] == [f"UD_French-{n}" for n in ("GSD", "Sequoia", "Rhapsodie")]
    assert "there is no connection to the server" in said.text
    assert "left out: UD_French-ParisStories, UD_French-FQB." in said.text


@pytest.mark.slow
def test_a_treebanks_name_takes_it_alone_and_overrides_win(server, tmp_path, said):
    put_in_data_folder(tmp_path, "UD_Latin-PROIEL", "UD_Latin-Perseus")
    plan = Plan.for_name("UD_Latin-PROIEL", False)
    (source,) = configure(plan, [mirror(server[0])], tmp_path / "run").sources
    assert source.plain_lemmas
    assert source.word_lists == "la"
    assert "The word list of simplemma is not known to allow commercial use" in said.text
    assert "que" in source.enclitics
    overrides = [mirror(server[0]), "data.plain_lemmas=false", "data.word_lists=null"]
    (source,) = configure(plan, overrides, tmp_path / "run").sources
    assert not source.plain_lemmas
    assert not source.word_lists
    assert not server[1]


@pytest.mark.slow
def test_a_download_without_lemmas_is_not_trained_on(server, tmp_path):
    publish(tmp_path, "UD_Nepali-BK", test=without_lemmas(treebanks.french(20)))
    message = fail("get", "ne", mirror(server[0]))
    assert "too few to learn from" in message
    assert "Try again" not in message
    assert len(server[1]) == 1


@pytest.mark.slow
def test_of_a_very_large_treebank_whole_sentences_from_all_over_are_read(server, tmp_path, monkeypatch):
    sentences = [conllu(*[(f"word{number}", "word")] * 3) for number in range(1000)]
    publish(tmp_path, "UD_Czech-PDTC", train="".join(sentences))
    monkeypatch.setattr(treebank_files, "_MAX_TRAINING_BYTES", 25_000)
    monkeypatch.setattr(treebank_files, "_LINES_IN_RUN", 42)
    (path,) = configure(Plan.for_name("UD_Czech-PDTC", False), [mirror(server[0])], tmp_path / "run").data.train
    with open(path) as file:
        text = file.read()
    kept = [sentences.index(block + "\n\n") for block in text.strip().split("\n\n")]
    assert len(text) == pytest.approx(25_000, rel=0.1)
    assert kept[0] == 0
    assert kept[-1] > 900
