"""Downloads, against a server on loopback."""

import hashlib
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from helpers import command, fail, metrics, write

from lemmaflow import LemmaflowError
from lemmaflow.corpus import downloads, named

TREEBANK = "".join(f"1\t{word}s\t{word}" + "\t_" * 7 + "\n\n" for word in ("cat", "dog", "hen")).encode()


@pytest.fixture(autouse=True)
def no_waiting_between_attempts(monkeypatch):
    monkeypatch.setattr("lemmaflow.corpus.downloads.time", SimpleNamespace(sleep=lambda seconds: None))


@pytest.mark.slow
def test_a_treebank_is_checked_and_states_its_licence(server, tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "archive/refs/tags/r2.16.zip", "w") as archive:
        for name in ("train-a", "train-b", "test"):
            archive.writestr(f"UD-r2.16/la_proiel-ud-{name}.conllu", TREEBANK)
    arguments = [
        "train",
        "data=latin",
        f"data.corpus.origin='{server[0]}'",
        "trainer.max_epochs=1",
        "logger=none",
        "output_dir=run",
    ]
    assert "does not match its published checksum" in fail(*arguments)
    assert not list(tmp_path.glob("cache/**/*.conllu"))
    checksum = hashlib.sha1(b"blob %d\0" % len(TREEBANK) + TREEBANK).hexdigest()
    monkeypatch.setattr(
        named, "_UD_CHECKSUMS", write(tmp_path / "sums", json.dumps({"r2.16": {"la_proiel-ud-test.conllu": checksum}}))
    )
    result = command(*arguments)
    assert "CC BY-NC-SA 3.0" in result.err
    assert metrics(tmp_path / "run")["test"]["count"] == 3


def test_jobs_share_one_download_and_local_data_comes_first(server, tmp_path):
    write(tmp_path / "words.txt", "cats\tcat\n")
    corpus = named.NamedCorpus("corpora/mine", {"train": [f"{server[0]}/words.txt"]})
    (killed := tmp_path / "cache/data/corpora/mine/.downloads").mkdir(parents=True)
    write(killed / "tmp1", "half of a download")
    with ThreadPoolExecutor(3) as jobs:
        found = list(jobs.map(named.locate, [corpus] * 3, [None] * 3))
    assert [files["train"][0].read_text() for files in found] == ["cats\tcat\n"] * 3
    assert server[1] == ["/words.txt"]
    assert not killed.exists()
    (tmp_path / "data/corpora/mine").mkdir(parents=True)
    local = write(tmp_path / "data/corpora/mine/train.tsv", "dogs\tdog\n")
    assert named.locate(corpus, None)["train"][0].samefile(local)


def test_the_demo_learns_contractions_and_tags():
    from lemmaflow.training import TokenDataModule, load_config

    data = TokenDataModule(load_config(["data=demo", "data.word_lists=null"]))
    data.setup("fit")
    preprocessor = data.checkpoint_data.preprocessor
    assert preprocessor.tag_set
    assert preprocessor.segment("They didn't.")[0].words == ["They", "did", "n't", "."]


@pytest.mark.slow
def test_a_failed_download_says_where_to_put_the_files(server):
    message = fail("train", "data=ud", "data.treebank=UD_Finnish-TDT", f"data.corpus.origin='{server[0]}/absent'")
    assert "404" in message
    assert "data/ud/UD_Finnish-TDT" in message


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", ["<!DOCTYPE html>\n<html>Sign in</html>\n", "Too many requests. Try again later.\n", ""]
)
def test_an_error_page_is_tried_again_and_never_kept(server, tmp_path, page):
    parts = f"data.corpus={{folder:corpora/mine,parts:{{train:['{server[0]}/words.conllu']}}}}"
    arguments = ["train", "data=files", parts, "trainer.max_epochs=1", "logger=none", "output_dir=run"]
    write(tmp_path / "words.conllu", page)
    assert "Could not fetch" in fail(*arguments)
    assert len(server[1]) == 3
    assert not list(tmp_path.glob("cache/**/train*"))
    (tmp_path / "words.conllu").write_bytes(TREEBANK)
    assert command(*arguments).code == 0


def test_a_treebanks_drafts_are_left_out(server, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for folder in ("UD-r2.18", "UD-r2.18/not-to-release", "UD-r2.18/not-to-release/old"):
            archive.writestr(f"{folder}/xx-ud-train.conllu", TREEBANK)
        archive.writestr("UD-r2.18/DOCS/README.md", "License: of the documentation")
        archive.writestr("UD-r2.18/README.md", "License: CC BY 4.0")
    corpus = named.NamedCorpus("ud/mine", {"train": ["*-ud-train*.conllu"]}, f"{server[0]}/a.zip")
    (train,) = named.locate(corpus, None)["train"]
    assert train.read_bytes() == TREEBANK
    assert named.stated_licence(train.parent) == "CC BY 4.0"


def test_a_download_past_the_limit_is_stopped(server, tmp_path, monkeypatch):
    monkeypatch.setattr(downloads, "MAX_UNPACKED_BYTES", 50)
    (tmp_path / "words.conllu").write_bytes(TREEBANK)
    with pytest.raises(LemmaflowError, match="limit of 50 bytes"):
        named.locate(named.NamedCorpus("corpora/mine", {"train": [f"{server[0]}/words.conllu"]}), None)
    assert len(server[1]) == 1
