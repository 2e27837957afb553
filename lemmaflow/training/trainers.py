"""Lightning trainers from the config."""

import logging
import os
import sys
import warnings
from collections.abc import Sequence
from typing import Any

import lightning
import torch
from hydra.utils import instantiate
from lightning.pytorch.callbacks import TQDMProgressBar
from lightning.pytorch.loggers import Logger
from lightning.pytorch.utilities import rank_zero_only
from lightning.pytorch.utilities.exceptions import MisconfigurationException

from lemmaflow.errors import LemmaflowError
from lemmaflow.training.checkpoints import AtomicCheckpointIO

log = logging.getLogger(__name__)


def is_main_process() -> bool:
    """Known before any trainer exists. Under DDP every process runs the whole program, and only this one writes."""
    return getattr(rank_zero_only, "rank", 0) == 0 and os.environ.get("NODE_RANK", "0") == "0"


def quieten_lightning() -> None:
    for name in ("lightning", "lightning.pytorch", "lightning.fabric", "pytorch_lightning"):
        logging.getLogger(name).setLevel(logging.WARNING)
    for message in (
        "does not have many workers",
        "training batches .* is smaller",
        "sync_dist",
        "LeafSpec",
        "devices=1, num_nodes=1",
    ):
        warnings.filterwarnings("ignore", f"(?s).*{message}")


class _EpochLog(lightning.Callback):
    """Takes the progress bar's place where output goes to a file."""

    def on_train_epoch_end(self, trainer: lightning.Trainer, module: Any) -> None:
        if module.history and trainer.is_global_zero:
            scores = ", ".join(f"{name.replace('_', ' ')} {value:.2f}" for name, value in module.history[-1].items())
            log.info("Epoch %d of %d: %s", trainer.current_epoch + 1, trainer.max_epochs, scores)


def build_trainer(settings: dict[str, Any], logger: Logger | None, callbacks: Sequence[Any] = ()) -> lightning.Trainer:
    settings = dict(settings)
    if threads := settings.pop("threads"):
        torch.set_num_threads(threads)
    torch.set_flush_denormal(True)  # tiny gradients would otherwise slow a CPU severalfold
    if settings["accelerator"] in ("gpu", "cuda") and not (
        torch.cuda.is_available() or torch.backends.mps.is_available()
    ):
        raise LemmaflowError("No GPU was found. Use trainer=cpu or trainer=ddp_cpu, or install a CUDA build of torch.")
    bar = settings.pop("enable_progress_bar")
    bar = sys.stderr.isatty() if bar is None else bar
    built = [instantiate(callback) if isinstance(callback, dict) else callback for callback in callbacks if callback]
    try:
        return lightning.Trainer(
            **settings,
            logger=logger or False,
            callbacks=[*built, TQDMProgressBar(refresh_rate=10) if bar else _EpochLog()],
            plugins=[AtomicCheckpointIO()],
            enable_progress_bar=bar,
            enable_checkpointing=any(
                isinstance(callback, lightning.pytorch.callbacks.Checkpoint) for callback in built
            ),
            enable_model_summary=False,
            use_distributed_sampler=False,
            num_sanity_val_steps=0,
        )
    except (MisconfigurationException, TypeError, ValueError) as error:
        raise LemmaflowError(f"The trainer settings do not work: {error}") from None
