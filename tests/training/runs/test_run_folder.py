"""No run loses work, or takes another run's."""

import functools
import os
import shutil
import signal

import pytest
import torch
from forked import run_forked
from helpers import SAMPLES, command, fail, killed, metrics, train, write

from lemmaflow import Lemmatizer


@pytest.mark.slow
def test_a_finished_run_is_replaced_or_continued_only_when_asked(tmp_path):
    run = train(tmp_path, "trainer.max_epochs=1")
    before = (run / "best.ckpt").read_bytes()
    assert "finished run" in fail("train", f"output_dir={run}")
    assert "finished run" in fail("evaluate", f"ckpt={run}", f"output_dir={run}")
    assert "other data or settings" in fail("train", f"output_dir={run}", "resume=true", "seed=5")
    assert (run / "best.ckpt").read_bytes() == before
    first = metrics(run)["history"][0]
    assert metrics(train(run, "trainer.max_epochs=2", f"resume={run}/last.ckpt"))["history"][:-1] == [first]
    assert metrics(train(run, "trainer.max_epochs=1", "seed=5", "overwrite=true"))["seed"] == 5


@pytest.mark.slow
def test_training_killed_at_five_moments_resumes_to_the_same_result(tmp_path):
    settings = ["trainer.max_epochs=2", "logger=none"]
    unbroken = train(tmp_path / "unbroken", *settings)
    moments = {
        "before any checkpoint": lambda run, process: (run / "config.yaml").exists(),
        "while writing the first": lambda run, process: False,  # its callback ends it
        "in mid-training": lambda run, process: (run / "last.ckpt").exists(),
        "after the last epoch": lambda run, process: "Epoch 2" in process.stderr.readline(),
        "during export": lambda run, process: (run / "report.html").exists(),
    }
    for name, is_time in moments.items():
        run = tmp_path / name
        is_saving = name == "while writing the first"
        arguments = ["train", *settings, f"output_dir={run}"]
        arguments += ["+callbacks.stop._target_=own_callbacks.KilledWhileSaving"] * is_saving
        _, code = killed(arguments, functools.partial(is_time, run))
        assert code == -(signal.SIGXFSZ if is_saving else signal.SIGKILL), name
        assert not (run / "metrics.json").exists(), name
        if is_saving:
            assert [path.stat().st_size for path in run.glob(".*.partial")] == [100_000]
            assert not any(run.glob("*.ckpt"))
        resumed = metrics(train(run, *settings))
        assert [resumed[key] for key in ("test", "history")] == [
            metrics(unbroken)[key] for key in ("test", "history")
        ], name
        assert Lemmatizer.load(run).lemmatize([["cats"]]) == [["cat"]]
        assert not any(run.glob(".*"))


@pytest.mark.slow
def test_cross_validation_resumes_at_its_first_unfinished_fold(tmp_path):
    settings = ["cv.folds=2", "trainer.max_epochs=1"]
    before = metrics(train(tmp_path, *settings))
    for path in [tmp_path / "metrics.json", *(tmp_path / "fold_1").iterdir()]:
        path.unlink()
    written = (tmp_path / "fold_0/best.ckpt").stat().st_mtime_ns
    assert metrics(train(tmp_path, *settings))["test"] == before["test"]
    assert (tmp_path / "fold_0/best.ckpt").stat().st_mtime_ns == written


SHORT = ["trainer.max_epochs=4", "logger=none"]


def in_epoch(number):
    return lambda process: f"Epoch {number}" in process.stderr.readline()


@pytest.mark.slow
def test_a_second_run_is_refused_while_the_first_goes_on(tmp_path):
    def try_another(process):
        if not in_epoch(1)(process):
            return False
        for extra in ([], ["overwrite=true"], ["seed=1", "overwrite=true"]):
            assert "still going" in fail("train", *SHORT, f"output_dir={tmp_path}", *extra)
        return True

    killed(["train", "trainer.max_epochs=400", "callbacks=none", "logger=none", f"output_dir={tmp_path}"], try_another)
    epoch = torch.load(tmp_path / "last.ckpt")["epoch"] if (tmp_path / "last.ckpt").exists() else 0
    assert len(metrics(train(tmp_path, f"trainer.max_epochs={epoch + 2}"))["history"]) == epoch + 2


@pytest.mark.slow
@pytest.mark.parametrize(
    "stop, code, trainer", [(signal.SIGTERM, 143, "cpu"), (signal.SIGINT, 130, "cpu"), (signal.SIGTERM, 143, "ddp_cpu")]
)
def test_a_signal_gives_its_exit_code_and_says_how_to_resume(stop, code, trainer, tmp_path):
    arguments = ["train", "logger=none", f"trainer={trainer}"]
    message, found = killed(arguments, in_epoch(2), stop, cwd=tmp_path)
    (run,) = (tmp_path / "outputs").iterdir()
    assert found == code
    assert f"repeat the command with output_dir=outputs/{run.name}" in message
    assert "Traceback" not in message
    assert not list(run.glob(".*"))


@pytest.mark.slow
def test_overwrite_keeps_the_finished_run_until_the_new_one_is_complete(tmp_path):
    run = train(tmp_path, "trainer.max_epochs=1")
    before = {path.name: path.read_bytes() for path in run.iterdir()}
    assert "hiden_size" in fail("train", "overwrite=true", "+model.head.hiden_size=3", f"output_dir={run}")
    again = ["train", *SHORT, "seed=7", "overwrite=true", f"output_dir={run}"]
    killed(again, in_epoch(3))
    assert {name: (run / name).read_bytes() for name in before} == before
    assert "Resuming" in command(*again).err
    assert metrics(run)["seed"] == 7
    assert {path.name for path in run.iterdir()} == set(before)


@pytest.mark.slow
def test_a_requeued_slurm_job_resumes_and_leaves_nothing_for_other_runs(tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    write(tmp_path / "bin/scontrol", f'#!/bin/sh\necho "$@" > {tmp_path}/requeued; kill -TERM $PPID\n').chmod(0o755)
    slurm = {"NTASKS": "1", "JOB_ID": "7", "JOB_NAME": "job", "PROCID": "0", "LOCALID": "0", "NODEID": "0"}
    for name, value in slurm.items():
        monkeypatch.setenv(f"SLURM_{name}", value)
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{os.environ['PATH']}")
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "hpc_ckpt_1.ckpt", "left by another program")
    arguments = ["train", "trainer.max_epochs=6", "logger=none", "output_dir=run"]
    assert killed(arguments, in_epoch(2), signal.SIGUSR1)[1] == 143
    assert (tmp_path / "requeued").read_text() == "requeue 7\n"
    assert len(list(tmp_path.rglob("hpc_*"))) == 1
    assert "Resuming from run/last.ckpt" in run_forked(*arguments).stderr
    scores = metrics(tmp_path / "run")
    assert scores["dev"]["accuracy"] in [epoch["dev_accuracy"] for epoch in scores["history"]]
    assert len(scores["history"]) == 6


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.slow
@pytest.mark.parametrize("overwrite", ["false", "true"])
@pytest.mark.parametrize("name", ["config.yaml", "metrics.json", "report.html", "best.ckpt", "test_predictions.conllu"])
def test_a_file_that_no_run_wrote_is_not_replaced(name, overwrite, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / name, "output_dir: mine\n")
    write(tmp_path / ".lock", "another program's")
    before = contents(tmp_path)
    assert f"{name} was not written by a run" in fail("train", "output_dir=.", f"overwrite={overwrite}")
    assert contents(tmp_path) == before


@pytest.mark.slow
def test_overwrite_removes_the_old_runs_files_and_leaves_the_users(english, tmp_path):
    run = shutil.copytree(english, tmp_path / "run")
    names = ["test_predictions_corrected.conllu", "test_predictions.csv", "mine.ckpt", ".notes.partial"]
    own = [write(run / name, "mine") for name in names]
    again = ["trainer.max_epochs=1", "overwrite=true"]
    assert "test_predictions.csv was not written" in fail("train", *again, "data=mwe_sample", f"output_dir={run}")
    train(run, *again, f"data.train={SAMPLES}/english/dev.tsv")
    assert [path.read_text() for path in own] == ["mine"] * len(own)
    assert not (run / "test_predictions.conllu").exists()
    assert not (run / "outcomes.json").exists()


@pytest.mark.slow
def test_a_run_is_not_resumed_with_its_files_in_other_roles(english, tmp_path):
    run = shutil.copytree(english, tmp_path / "run")
    before, files = contents(run), SAMPLES / "english"
    swapped = [
        "data.name=sample",
        f"data.train={files}/train.tsv",
        f"data.dev={files}/test.tsv",
        f"data.test={files}/dev.tsv",
    ]
    message = fail("train", "data=files", *swapped, "resume=true", f"output_dir={run}")
    assert "other data or settings (the dev files, the test files)" in message
    assert "Resuming needs" in fail("train", "data=files", *swapped, f"resume={run}", f"output_dir={tmp_path}/new")
    assert contents(run) == before
    assert not (tmp_path / "new").exists()
