"""Downloads, against a server on loopback; and word vectors."""

import functools
import hashlib
import http.server
import json
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor

import fasttext
import numpy as np
import pytest
from helpers import SAMPLES, command, fail, metrics, write

from lemmaflow import LemmaflowError
from lemmaflow.corpus import named
from lemmaflow.morphology.vectors import WordVectors
from lemmaflow.training.word_vectors import read_pretrained

TREEBANK = "".join(f"1\t{word}s\t{word}" + "\t_" * 7 + "\n\n" for word in ("cat", "dog", "hen")).encode()


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Its address, and the paths that it was asked for."""
    monkeypatch.setenv("LEMMAFLOW_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.chdir(tmp_path)
    requests = []

    class Handler(http.server.SimpleHTTPRequestHandler):
        def log_request(self, *arguments):
            requests.append(self.path)

    (folder := tmp_path / "archive/refs/tags").mkdir(parents=True)
    with zipfile.ZipFile(folder / "r2.16.zip", "w") as archive:
        for name in ("train-a", "train-b", "test"):
            archive.writestr(f"UD-r2.16/la_proiel-ud-{name}.conllu", TREEBANK)
    with http.server.HTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=tmp_path)) as http_server:
        threading.Thread(target=http_server.serve_forever).start()
        yield f"http://127.0.0.1:{http_server.server_port}", requests
        http_server.shutdown()


def test_a_treebank_is_checked_and_states_its_licence(server, tmp_path, monkeypatch):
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
    assert "CC BY-NC-SA 3.0" in result.err and "100%" in result.err
    assert metrics(tmp_path / "run")["test"]["count"] == 3


def test_jobs_share_one_download_and_local_data_comes_first(server, tmp_path):
    write(tmp_path / "words.txt", "cats\tcat\n")
    corpus = named.NamedCorpus("corpora/mine", {"train": [f"{server[0]}/words.txt"]})
    with ThreadPoolExecutor(3) as jobs:
        found = list(jobs.map(named.locate, [corpus] * 3, [None] * 3))
    assert [files["train"].read_text() for files in found] == ["cats\tcat\n"] * 3 and server[1] == ["/words.txt"]
    (tmp_path / "data/corpora/mine").mkdir(parents=True)
    local = write(tmp_path / "data/corpora/mine/train.tsv", "dogs\tdog\n")
    assert named.locate(corpus, None)["train"].samefile(local)


def test_a_failed_download_says_where_to_put_the_files(server):
    message = fail("train", "data=ud", "data.treebank=UD_Finnish-TDT", f"data.corpus.origin='{server[0]}/absent'")
    assert "404" in message and "data/ud/UD_Finnish-TDT" in message


def vectors(path, forms=(), **changes):
    settings = {"encoding": "utf-8", "max_words": 1000, "max_ngrams": 100_000, "max_size": 100} | changes
    return WordVectors(**read_pretrained(set(forms), path=str(path), **settings))


def test_text_and_word2vec_files_give_the_same_vectors(tmp_path):
    rows = {"été": [1, 0, 2], "cat": [0, 3, 1], "dog": [2, 2, 0]}
    text = "".join(f"{word} {' '.join(map(str, row))} \r\n" for word, row in rows.items())
    (tmp_path / "w.bin").write_bytes(
        b"3 3\n" + b"".join(f"{w} ".encode() + np.float32(row).tobytes() + b"\n" for w, row in rows.items())
    )
    paths = [
        write(tmp_path / "a.vec", text, "utf-8-sig"),
        write(tmp_path / "b.vec", "3 3\n" + text),
        tmp_path / "w.bin",
    ]
    centred = np.array([0, -5 / 3, 1])
    for path in paths:
        np.testing.assert_allclose(
            vectors(path).lookup(["Été", "absent"]), [5 * centred / np.linalg.norm(centred), [0] * 3], atol=0.01
        )
    assert vectors(paths[0], ["dog"], max_words=1, max_size=2).assets["matrix"].shape == (2, 2)
    with pytest.raises(LemmaflowError, match="line 4: 2 values where 3"):
        vectors(write(tmp_path / "c.vec", text + "hen 1 2\n"))


def test_a_fasttext_model_gives_unseen_words_a_vector(tmp_path):
    model = fasttext.train_unsupervised(
        str(SAMPLES / "english/train.tsv"), dim=16, bucket=50_000, minCount=1, thread=1, verbose=0
    )
    model.save_model(str(tmp_path / "f.bin"))
    found = vectors(tmp_path / "f.bin")
    unseen, related, unrelated = found.lookup(["neighbourz", "neighbour", "cats"])
    assert found.width == 16 and unseen @ related > max(unseen @ unrelated, 15)
