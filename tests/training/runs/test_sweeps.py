"""Hydra's launchers and sweepers, and the table that ends a sweep."""

import shlex

import pytest
import yaml
from forked import run_forked
from helpers import ROOT, metrics, succeed, write

pytestmark = pytest.mark.slow

QUICK = "trainer.max_epochs=2"


def test_a_sweep_through_submitit_with_the_csv_logger(tmp_path):
    result = run_forked(
        "train", "-m", "hydra/launcher=submitit_local", "seed=3", QUICK, "logger=csv", "output_dir=sweep", cwd=tmp_path
    )
    assert result.returncode == 0, result.stderr
    assert metrics(tmp_path / "sweep/0")["seed"] == 3
    assert f"{metrics(tmp_path / 'sweep/0')['test']['accuracy']:.2f}" in result.stdout.strip().splitlines()[-1]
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
        configs / "mine.yaml",
        "# @package _global_\nhydra: {callbacks: {log: {_target_: own_callbacks.ReturnedValue}}}\n",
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
