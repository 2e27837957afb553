"""Weights & Biases, offline and against a server on loopback."""

import http.server
import os
import signal
import sys
import threading

import pytest
from helpers import ROOT, SAMPLES, command, fail, killed, metrics, run_program, succeed, write
from wandb.proto import wandb_internal_pb2


def wandb_records(path):
    """An offline run's file is a LevelDB log: blocks of 32 KiB, in which each fragment has a 7-byte header."""
    content, place, record = path.read_bytes(), 7, b""
    while place + 7 <= len(content):
        if (room := -place % 32768) and room < 7:
            place += room
            continue
        length, kind = int.from_bytes(content[place + 4 : place + 6], "little"), content[place + 6]
        record, place = record + content[place + 7 : place + 7 + length], place + 7 + length
        if kind in (1, 4):
            yield wandb_internal_pb2.Record.FromString(record)
            record = b""


def wandb_run(folder):
    (path,) = folder.glob("wandb/offline-run-*/*.wandb")
    records = list(wandb_records(path))
    logged = {
        "/".join(item.nested_key) or item.key: item.value_json for record in records for item in record.history.item
    }
    return next(record.run for record in records if record.HasField("run")), logged


@pytest.mark.slow
def test_a_sweep_of_folds_logs_grouped_offline_runs(tmp_path):
    models = "model=bgru_bgru,mwe_attention"
    result = run_program(
        "-m",
        models,
        "data=mwe_sample",
        "cv.folds=2",
        "trainer.max_epochs=1",
        program=[sys.executable, ROOT / "train.py"],
        cwd=tmp_path,
    )
    assert result.returncode == 0, result.stderr
    (sweep,) = (tmp_path / "outputs").iterdir()
    runs = []
    for job in (sweep / "0", sweep / "1"):
        scores = metrics(job)
        assert scores["test"]["count"] == sum(
            len(path.read_text().splitlines()) - 1 for path in SAMPLES.glob("french*/*")
        )
        assert scores["test"]["accuracy"] == pytest.approx(
            sum(fold["test"]["accuracy"] for fold in scores["folds"]) / 2
        )
        for number, fold in enumerate(scores["folds"]):
            assert fold["test"]["unseen_lemma_count"] == fold["test"]["count"]  # split by lemma
            run, logged = wandb_run(job / f"fold_{number}")
            for key in ("accuracy", "unseen_accuracy"):
                assert float(logged[f"test/{key}"]) == pytest.approx(fold["test"][key])
            assert {"dev/accuracy", "dev/unseen_accuracy", "test/word_accuracy"} <= set(logged)
            assert any(key.startswith("errors") for key in logged)
            runs.append(run)
        assert "test_deviation/accuracy" in wandb_run(job)[1]
    for line, job in zip(result.stdout.strip().splitlines()[-2:], (sweep / "0", sweep / "1"), strict=True):
        assert line.split()[:2] == [job.name, f"model={metrics(job)['model']}"]
        assert f"{metrics(job)['test']['unseen_accuracy']:.2f} ±" in line
    assert len({run.run_id for run in runs}) == 4
    assert {run.run_group for run in runs} == {sweep.name}
    assert len(succeed("compare", sweep, "--format", "csv").splitlines()) == 3


def without_wandb_settings(**more):
    return {name: value for name, value in os.environ.items() if not name.startswith(("WANDB", "XDG"))} | more


@pytest.mark.slow
def test_an_unwritable_home_does_not_matter_and_a_resumed_run_keeps_its_id(tmp_path):
    environment = without_wandb_settings(HOME=str(write(tmp_path / "home", "a file, so nothing can be made below it")))
    arguments = ["train", "trainer.max_epochs=4", f"output_dir={tmp_path}/run"]
    killed(arguments, lambda process: "Epoch 2" in process.stderr.readline(), signal.SIGTERM, env=environment)
    result = run_program(*arguments, env=environment)
    assert result.returncode == 0
    assert "Logging failed" not in result.stderr
    parts = [list(wandb_records(path)) for path in sorted(tmp_path.glob("run/wandb/offline-run-*/*.wandb"))]
    assert len({record.run.run_id for part in parts for record in part if record.HasField("run")}) == 1
    assert [record.exit.exit_code for part in parts for record in part if record.HasField("exit")] == [1, 0]


@pytest.mark.slow
def test_a_failing_logger_costs_no_model(tmp_path):
    write(tmp_path / "csv", "a file where the logger wants its folder")
    result = command("train", "trainer.max_epochs=1", "logger=csv", f"output_dir={tmp_path}")
    assert result.code == 0
    assert "Logging failed" in result.err
    assert (tmp_path / "model.lemmaflow").exists()


@pytest.mark.slow
def test_a_refused_key_stops_the_run_before_its_data_is_read(tmp_path):
    class Refusing(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            self.send_error(401)

        def log_message(self, *arguments):
            pass

    with http.server.HTTPServer(("127.0.0.1", 0), Refusing) as server:
        threading.Thread(target=server.serve_forever).start()
        address = f"http://127.0.0.1:{server.server_port}"
        settings = {
            "WANDB_BASE_URL": address,
            "WANDB_API_KEY": "0" * 40,
            "HOME": str(tmp_path),
            "no_proxy": "127.0.0.1",
        }
        try:
            result = run_program(
                "train", "logger.mode=online", "data.train=absent", env=without_wandb_settings(**settings)
            )
        finally:
            server.shutdown()
    assert result.returncode == 1
    assert "Cannot log in to W&B" in result.stderr


@pytest.mark.slow
def test_the_online_mode_names_a_variable_that_contradicts_it(monkeypatch):
    monkeypatch.setenv("WANDB_MODE", "offline")
    assert "contradicts WANDB_MODE=offline" in fail("train", "logger.mode=online")
