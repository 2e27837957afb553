"""`train` and `evaluate`, the commands that Hydra configures."""

import gc
import importlib.util
import os
import sys
import time
import uuid
from typing import Any

import hydra
from hydra.core.hydra_config import HydraConfig

from lemmaflow.cli.failures import plain_failures
from lemmaflow.errors import LemmaflowError
from lemmaflow.training.config.composition import CONFIG_FOLDER, resolve
from lemmaflow.training.config.overrides import explained, quote_paths
from lemmaflow.training.config.schema import EvaluateConfig, JobConfig, TrainConfig


def _check_ddp_sweep(config: JobConfig) -> None:
    if not config.sweep_dir or "ddp" not in str(config.trainer.strategy):
        return
    is_adaptive = not HydraConfig.get().sweeper["_target_"].endswith("BasicSweeper")
    swept = [text for text in sys.argv if "," in text and "[" not in text]
    if is_adaptive or any(text.startswith(("trainer=", "trainer.devices=", "trainer.num_nodes=")) for text in swept):
        raise LemmaflowError(
            "DDP cannot follow an adaptive sweeper, or a sweep over trainers or devices. Run those apart."
        )


def run_job(name: str, composed: Any) -> float | None:
    """Runs one job of a sweep, or the only one. Returns the dev score, for sweepers."""
    config = resolve(composed, TrainConfig if name == "train" else EvaluateConfig)
    _check_ddp_sweep(config)
    from lemmaflow.cli.closing_table import print_results
    from lemmaflow.training.runs import jobs, trainers

    metrics = getattr(jobs, name)(config)
    if trainers.is_main_process():
        print_results(metrics, config.folder)
    if config.sweep_dir:
        gc.collect()  # Lightning's objects refer to each other, and would keep each job's corpus in memory
    return metrics.get("dev", {}).get("accuracy")


@plain_failures()
def main(name: str, skipped: int = 0) -> None:
    """Runs `train` or `evaluate` under Hydra. `skipped` counts the leading arguments that are not Hydra's."""
    gc.set_threshold(50_000)  # or the collector would walk torch's modules and the corpus again and again
    os.environ["HYDRA_FULL_ERROR"] = "1"  # Hydra then hands its errors on, and does not print them
    # torch's idle threads spin a hundred times as long by default, which stalls training beside any other work.
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")
    # In the environment, so that DDP's other processes agree on the folder.
    os.environ.setdefault("LEMMAFLOW_RUN", f"{time.strftime('%Y-%m-%d_%H-%M-%S')}_{uuid.uuid4().hex[:4]}")
    # Windows runs a command as a ZIP application, whose module DDP could not start again.
    if skipped and getattr(sys.modules["__main__"].__spec__, "name", None) == "__main__":
        sys.modules["__main__"].__spec__ = importlib.util.find_spec("lemmaflow.__main__")
    typed = sys.argv[: 1 + skipped] + quote_paths(sys.argv[1 + skipped :])

    def job(composed: Any) -> float | None:
        sys.argv = typed  # DDP starts its other processes from these
        with plain_failures(), explained(name):  # here too, or Hydra would add a message of its own
            return run_job(name, composed)

    sys.argv = [typed[0], *typed[1 + skipped :]]
    entry = hydra.main(str(CONFIG_FOLDER), name, version_base="1.3")(job)
    with explained(name):
        entry()
