"""Which device a trainer takes."""

import pytest
import torch

from lemmaflow.training.config.composition import load_config
from lemmaflow.training.runs import trainers


@pytest.mark.slow
def test_a_card_without_kernels_is_passed_over(tmp_path, monkeypatch):
    def without_kernels(*arguments, **options):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device")

    config = load_config(["trainer=auto", "data=sample"]).trainer
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", without_kernels)
    monkeypatch.setattr(trainers, "_gpu_works", trainers._gpu_works.__wrapped__)
    assert trainers.build_trainer(config, tmp_path).strategy.root_device.type == "cpu"
