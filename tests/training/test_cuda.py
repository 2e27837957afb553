import math
import os

import pytest
import torch
from helpers import metrics, run_program, succeed, train

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")]

EPOCHS = "trainer.max_epochs=6"
# Of a sample's few hundred test words, rounding may flip one or two.
ROUNDING = 1.0


def assert_learnt_and_exported(run):
    losses = [epoch["train_loss"] for epoch in metrics(run)["history"]]
    assert all(map(math.isfinite, losses))
    assert losses[-1] < losses[0]
    assert succeed("lemmatize", run / "model.lemmaflow", "--to", "tsv", stdin=b"the dog").split()[:2] == ["the", "the"]


@pytest.mark.parametrize("precision", ["32-true", "16-mixed", "bf16-mixed"])
@pytest.mark.parametrize("model", ["ranker", "ranker_fast", "bgru_bgru", "blstm_blstm", "mwe_attention"])
def test_each_model_trains_in_each_precision(model, precision, tmp_path):
    run = train(tmp_path, "data=demo", f"model={model}", "trainer=gpu", f"trainer.precision={precision}", EPOCHS)
    assert_learnt_and_exported(run)


def test_a_checkpoint_scores_the_same_on_a_machine_without_a_gpu(tmp_path):
    run = train(tmp_path / "run", "trainer=gpu", EPOCHS)
    without_gpu = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    result = run_program("evaluate", f"ckpt={run}", f"output_dir={tmp_path}/cpu", env=without_gpu)
    assert result.returncode == 0, result.stderr
    on_cpu = metrics(tmp_path / "cpu")["test"]["accuracy"]
    assert on_cpu == pytest.approx(metrics(run)["test"]["accuracy"], abs=ROUNDING)


@pytest.mark.parametrize(("first", "then"), [("cpu", "gpu"), ("gpu", "gpu"), ("gpu", "cpu")])
def test_a_run_continues_and_is_fine_tuned_on_either_device(first, then, tmp_path):
    run = train(tmp_path / "first", f"trainer={first}", "trainer.max_epochs=2")
    train(run, f"trainer={then}", EPOCHS, "resume=true")
    assert len(metrics(run)["history"]) == 6
    assert_learnt_and_exported(run)
    tuned = train(tmp_path / "tuned", f"trainer={then}", f"init={run}", "trainer.max_epochs=1")
    assert metrics(tuned)["test"]["accuracy"] > metrics(run)["test"]["accuracy"] - 5


@pytest.mark.parametrize("precision", ["16-mixed", "bf16-mixed"])
@pytest.mark.parametrize("fine_tune", ["false", "true"])
def test_a_transformer_trains_frozen_or_fine_tuned(tiny_encoder, fine_tune, precision, tmp_path):
    encoder = ["model=ranker_transformer", tiny_encoder, f"model.word_encoder.fine_tune={fine_tune}"]
    assert_learnt_and_exported(train(tmp_path, *encoder, "trainer=gpu", f"trainer.precision={precision}", EPOCHS))


def test_ddp_over_nccl_with_every_gpu(tiny_encoder, tmp_path):
    encoder = ["model=ranker_transformer", tiny_encoder, "model.word_encoder.fine_tune=true"]
    result = run_program("train", *encoder, "trainer=ddp", EPOCHS, "logger=none", f"output_dir={tmp_path}")
    assert result.returncode == 0, result.stderr
    assert metrics(tmp_path)["world_size"] == torch.cuda.device_count()
    assert_learnt_and_exported(tmp_path)
