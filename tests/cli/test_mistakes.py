"""Mistakes get one clear message, and nothing is lost."""

import io
import os
import resource
import signal
import subprocess
import zipfile

import onnx
import pytest
import torch
from helpers import COMMAND, STORED, fail, killed, metrics, run_program, succeed, word_lines, write

from lemmaflow import LemmaflowError, Lemmatizer
from lemmaflow.model.archive import Archive, write_archive

MODEL, CHECKPOINT = STORED / "1/ranker.lemmaflow", STORED / "1/ranker.ckpt"


@pytest.mark.slow
@pytest.mark.parametrize(
    "arguments, message",
    [
        ("train data=files data.train=absent.tsv", "absent.tsv: no such file"),
        ("train data=files data.train=empty.tsv", "empty.tsv has no words"),
        ("train data=files data.train=bare.txt", "bare.txt has no lemmas"),
        ("train data=files data.train=one.tsv", "too small to split"),
        ("train data=files data.train=one.tsv cv.folds=4", "too small to split into 4 folds"),
        ("train data=files", "data.train=FILE"),
        ("train data=latn", "latin"),
        ("train data=it_dict", "Put its parts"),
        ("train data=ud", "data.treebank is not set"),
        ("train data.extra_sources=[nope]", "no data config"),
        ("train data.extra_sources=[one.tsv]", "[{train:FILE}]"),
        (f"train init={CHECKPOINT} data=files data.train=sheet.csv", "fill in a review sheet's `correction`"),
        ("train trainer.max_epoch=1", "Did you mean 'max_epochs'"),
        ("train trainer.max_epochs=many", "whole number"),
        ("train trainer.precision=13", "trainer settings"),
        ("train cv.folds=1", "at least 2"),
        ("train model.dropout=2", "dropout"),
        ("train seed", "seed"),
        ("train output_dir=one.tsv", "is a file"),
        ("train embeddings=pretrained", "embeddings.vectors.path is not set"),
        ("train -m trainer=ddp_cpu trainer.devices=1,2", "DDP cannot"),
        ("evaluate", "ckpt is not set"),
        ("evaluate ckpt=one.tsv", "not a lemmaflow checkpoint"),
        (f"evaluate ckpt={MODEL}", "not a lemmaflow checkpoint"),
        (f"info {CHECKPOINT}", "lemmaflow export"),
        ("lemmatize absent.lemmaflow one.tsv", "no such file"),
        (f"lemmatize {MODEL} one.tsv -o one.tsv", "also an input"),
        (f"lemmatize {MODEL} one.tsv --threads 0", "positive whole number"),
        ("compare .", "no finished run"),
    ],
)
def test_one_clear_message(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "empty.tsv", "")
    write(tmp_path / "bare.txt", "cats\nsleep\n")
    write(tmp_path / "sheet.csv", "form,lemma,alternatives,correction\ncats,cats,,\n")
    before = write(tmp_path / "one.tsv", word_lines("cats/cat")).read_bytes()
    assert message in fail(*arguments.split())
    assert (tmp_path / "one.tsv").read_bytes() == before


@pytest.mark.slow
@pytest.mark.skipif(torch.cuda.is_available() or torch.backends.mps.is_available(), reason="this machine has a GPU")
def test_a_missing_gpu():
    assert "No GPU was found" in fail("train", "trainer=gpu")


@pytest.fixture
def corpus(tmp_path):
    return write(tmp_path / "in.tsv", "".join(f"word{n}s\n" + "\n" * (n % 9 == 0) for n in range(200_000)))


@pytest.mark.slow
def test_a_full_disk_or_ctrl_c_leaves_the_old_output_whole(tmp_path, corpus):
    output = write(tmp_path / "out.tsv", "old")
    arguments = ["lemmatize", MODEL, corpus, "-o", output]
    result = run_program(*arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000)))
    assert result.returncode == 1
    assert "File too large" in result.stderr
    message, code = killed(
        arguments, lambda _: any(path.stat().st_size for path in tmp_path.glob(".*.partial")), signal.SIGINT
    )
    assert (message, code) == ("Interrupted.\n", 130)
    assert output.read_text() == "old"
    assert {path.name for path in tmp_path.iterdir()} == {"in.tsv", "out.tsv"}


@pytest.mark.slow
def test_a_closed_pipe_ends_quietly(corpus):
    with subprocess.Popen(
        [*COMMAND, "lemmatize", MODEL, corpus], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
        assert process.wait() == 141


def repacked(content, change):
    names = [
        name.removesuffix(".json") for name in zipfile.ZipFile(io.BytesIO(content)).namelist() if name.endswith(".json")
    ]
    parts = {name: Archive(content, "test").read(name) for name in names}
    change(parts)
    write_archive(buffer := io.BytesIO(), parts)
    return buffer.getvalue()


def changed_checkpoint(path, change):
    checkpoint = torch.load(CHECKPOINT)
    content = repacked(checkpoint["lemmaflow"]["archive"].numpy().tobytes(), change)
    checkpoint["lemmaflow"]["archive"] = torch.frombuffer(bytearray(content), dtype=torch.uint8)
    torch.save(checkpoint, path)
    return path


def test_truncated_and_newer_files(tmp_path):
    (model := tmp_path / "m").write_bytes(MODEL.read_bytes()[:5000])
    assert "is damaged" in fail("info", model)
    assert "is damaged" in fail("lemmatize", model)
    model.write_bytes(repacked(MODEL.read_bytes(), lambda parts: parts["info"].update(format=99)))
    assert "Upgrade lemmaflow" in fail("lemmatize", model)
    (checkpoint := tmp_path / "c.ckpt").write_bytes(CHECKPOINT.read_bytes()[:5000])
    assert "is damaged" in fail("export", checkpoint)
    torch.save(torch.load(CHECKPOINT) | {"lemmaflow": {"format": 99}}, checkpoint)
    assert "Upgrade lemmaflow" in fail("evaluate", f"ckpt={checkpoint}")


class MakesFolder:
    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return os.mkdir, (self.path,)


@pytest.mark.slow
def test_a_strangers_checkpoint_runs_no_code_and_reads_no_variable(tmp_path, monkeypatch):
    path, mark = tmp_path / "c.ckpt", tmp_path / "mark"
    torch.save({"lemmaflow": MakesFolder(mark)}, path)
    for arguments in (["evaluate", f"ckpt={path}"], ["train", f"init={path}"], ["train", f"resume={path}"]):
        assert "not a lemmaflow checkpoint" in fail(*arguments, f"output_dir={tmp_path}/out", "logger=none")
    changed_checkpoint(
        path, lambda parts: parts["architecture"].update(head={"class": "os.mkdir", "options": {"path": str(mark)}})
    )
    assert "not part of lemmaflow" in fail("evaluate", f"ckpt={path}")
    assert not mark.exists()

    monkeypatch.setenv("PRIVATE", "private value")
    changed_checkpoint(path, lambda parts: parts["info"].update(model="${oc.env:PRIVATE}"))
    succeed("evaluate", f"ckpt={path}", "data=sample", f"output_dir={tmp_path}/scores")
    assert metrics(tmp_path / "scores")["model"] == "${oc.env:PRIVATE}"


def test_a_model_file_cannot_name_outside_data(tmp_path, monkeypatch):
    def move_a_tensor_out(parts):
        graph = onnx.load_from_string(parts["network"]["graphs"]["forms"])
        tensor = max(graph.graph.initializer, key=lambda tensor: len(tensor.raw_data))
        (tmp_path / "outside").write_bytes(tensor.raw_data)
        onnx.external_data_helper.set_external_data(tensor, "outside")
        tensor.ClearField("raw_data")
        parts["network"]["graphs"]["forms"] = graph.SerializeToString()

    monkeypatch.chdir(tmp_path)
    (tmp_path / "m").write_bytes(repacked(MODEL.read_bytes(), move_a_tensor_out))
    with pytest.raises(LemmaflowError, match="External data"):
        Lemmatizer.load(tmp_path / "m")
