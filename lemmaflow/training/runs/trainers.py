"""Lightning trainers from the config."""

import functools
import logging
import os
import signal
import sys
import threading
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import lightning
import torch
from hydra.utils import instantiate
from lightning.pytorch.callbacks import Checkpoint, TQDMProgressBar
from lightning.pytorch.loggers import Logger
from lightning.pytorch.utilities import rank_zero_only
from lightning.pytorch.utilities.exceptions import MisconfigurationException

from lemmaflow.errors import LemmaflowError, Terminated
from lemmaflow.stored import Json
from lemmaflow.training.checkpoints import AtomicCheckpointIO
from lemmaflow.training.config.schema import TrainerConfig

log = logging.getLogger(__name__)


def is_main_process() -> bool:
    """Says whether this is the main process, even before any trainer exists.

    Under DDP every process runs the whole program, and only this one writes.
    """
    return getattr(rank_zero_only, "rank", 0) == 0 and os.environ.get("NODE_RANK", "0") == "0"


def quieten_lightning() -> None:
    for name in ("lightning", "lightning.pytorch", "lightning.fabric", "pytorch_lightning"):
        logging.getLogger(name).setLevel(logging.WARNING)
    for message in (
        "does not have many workers",
        "training batches .* is smaller",
        "sync_dist",
        "LeafSpec",
        "overridden `transfer_batch_to_device`",
        "devices=1, num_nodes=1",
    ):
        warnings.filterwarnings("ignore", f"(?s).*{message}")


class _EpochLog(lightning.Callback):
    """A callback that logs each epoch's scores. It takes the progress bar's place where output goes to a file."""

    def on_train_epoch_end(self, trainer: lightning.Trainer, module: Any) -> None:
        if module.history and trainer.is_global_zero:
            scores = ", ".join(f"{name.replace('_', ' ')} {value:.2f}" for name, value in module.history[-1].items())
            log.info("Epoch %d of %d: %s", trainer.current_epoch + 1, trainer.max_epochs, scores)


class _OwnSignalHandler(lightning.Callback):
    """A callback that puts our handler of SIGTERM back in place of Lightning's.

    On SIGTERM Lightning would end with exit code 0, and under DDP it would first wait for the other processes.
    """

    def __init__(self) -> None:
        self._handler = signal.getsignal(signal.SIGTERM)

    def on_train_start(self, trainer: lightning.Trainer, module: Any) -> None:
        if callable(self._handler) and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, self._handler)

    def on_test_start(self, trainer: lightning.Trainer, module: Any) -> None:
        self.on_train_start(trainer, module)

    def on_exception(self, trainer: lightning.Trainer, module: Any, exception: BaseException) -> None:
        if isinstance(exception, Terminated) and trainer.strategy.launcher is not None:
            trainer.strategy.launcher.kill(signal.SIGTERM)


@functools.cache
def _gpu_works() -> bool:
    """Tries a small operation, since torch also offers a card that it has no kernels for."""
    try:
        ones = torch.ones(1, 1, 1, device="cuda")
        return torch.conv1d(ones, ones).item() == 1
    except RuntimeError as error:
        log.warning("The GPU does not work, so the CPU is used: %s", str(error).partition("\n")[0])
        return False


def build_trainer(
    config: TrainerConfig, folder: Path, logger: Logger | None = None, callbacks: Sequence[Any] = (), **changes: Any
) -> lightning.Trainer:
    """Builds a Lightning Trainer from the config. `changes` overrule the config."""
    if config.accelerator in ("gpu", "cuda") and not (torch.cuda.is_available() or torch.backends.mps.is_available()):
        raise LemmaflowError("No GPU was found. Use trainer=cpu or trainer=ddp_cpu, or install a CUDA build of torch.")
    settings: Json = {"default_root_dir": folder / "lightning", **vars(config), **changes}
    if threads := settings.pop("threads"):
        torch.set_num_threads(threads)
    torch.set_flush_denormal(True)  # tiny gradients would otherwise slow a CPU severalfold
    if config.accelerator == "auto":  # Lightning would also take a Mac's MPS, where these networks are untested
        settings["accelerator"] = "cuda" if torch.cuda.is_available() and _gpu_works() else "cpu"
    bar = settings.pop("enable_progress_bar")
    bar = sys.stderr.isatty() if bar is None else bar
    built = [instantiate(callback) if isinstance(callback, dict) else callback for callback in callbacks if callback]
    try:
        return lightning.Trainer(
            **settings,
            logger=logger or False,
            callbacks=[*built, _OwnSignalHandler(), TQDMProgressBar(refresh_rate=10) if bar else _EpochLog()],
            plugins=[AtomicCheckpointIO()],
            enable_progress_bar=bar,
            enable_checkpointing=any(isinstance(callback, Checkpoint) for callback in built),
            enable_model_summary=False,
            use_distributed_sampler=False,
            num_sanity_val_steps=0,
        )
    except (MisconfigurationException, TypeError, ValueError) as error:
        raise LemmaflowError(f"The trainer settings do not work: {error}") from None
