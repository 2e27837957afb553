"""Training and scoring in two processes."""

import sys
import zipfile

import pytest
from forked import run_forked
from helpers import metrics, run_program, word_lines, write

pytestmark = pytest.mark.slow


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
    assert (run / "model.lemmaflow").exists()
    assert result.stdout.count("baseline: copy") == 1


def test_two_processes_evaluate_as_one_does(english, tmp_path):
    assert run_forked("evaluate", f"ckpt={english}", "trainer=ddp_cpu", f"output_dir={tmp_path}").returncode == 0
    assert metrics(tmp_path)["test"] == pytest.approx(metrics(english)["test"], abs=1e-4)


def test_ddp_starts_again_a_command_that_is_a_zip_application_as_on_windows(tmp_path):
    with zipfile.ZipFile(tmp_path / "lemmaflow.exe", "w") as application:
        application.writestr("__main__.py", "from lemmaflow.cli.main import main; main()")
    arguments = ["train", "trainer=ddp_cpu", "trainer.max_epochs=1", "logger=none", f"output_dir={tmp_path}/run"]
    assert run_program(*arguments, program=[sys.executable, tmp_path / "lemmaflow.exe"]).returncode == 0
    assert metrics(tmp_path / "run")["world_size"] == 2
