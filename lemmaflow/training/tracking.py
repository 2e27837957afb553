"""Loggers. Each fold and each job of a sweep is a W&B run of its own, and they share a group."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from hydra.utils import instantiate
from lightning.pytorch.loggers import Logger, WandbLogger

from lemmaflow.errors import LemmaflowError
from lemmaflow.evaluation.scores import Outcome

_ERRORS_LOGGED = 1000


@contextmanager
def tracking(config: dict[str, Any], folder: Path, job_type: str) -> Iterator[Logger | None]:
    settings = dict(config["logger"] or {})
    if not settings:
        yield None
        return
    if not settings["_target_"].endswith("WandbLogger"):
        yield instantiate(settings, save_dir=str(folder))
        return
    os.environ.setdefault("WANDB_ERROR_REPORTING", "false")
    os.environ.setdefault("WANDB_SILENT", "true" if settings["mode"] != "online" else "false")
    import wandb

    if settings["mode"] == "online" and not wandb.login(timeout=1):
        raise LemmaflowError(
            "W&B has no API key. Run `wandb login` or set WANDB_API_KEY, or leave logger.mode=offline."
        )
    root = Path(config["sweep_dir"] or config["output_dir"])
    name = "/".join(
        (
            f"{config['model']['name']}-{config['data']['name']}" if "model" in config else job_type,
            *folder.relative_to(root).parts,
        )
    )
    named = {"group": settings["group"] or root.resolve().name, "name": name, "job_type": job_type}
    try:
        logger = instantiate(settings | named, save_dir=str(folder), _convert_="all")
        logger._wandb_init.pop("anonymous", None)  # Lightning always passes it, and W&B warns that it is obsolete
        yield logger
    finally:
        wandb.finish()  # or the next logger would join this run


def log_scores(logger: Logger | None, scores: Mapping[str, Mapping[str, Any]]) -> None:
    if logger:
        logger.log_metrics(
            {f"{part}/{key}": v for part, found in scores.items() for key, v in found.items() if v is not None}
        )
        logger.save()


def log_errors(logger: Logger | None, scored: Sequence[Outcome]) -> None:
    if isinstance(logger, WandbLogger):
        errors = [outcome for outcome in scored if not outcome.right][:_ERRORS_LOGGED]
        rows: list[list[Any]] = [[o.form, o.gold, o.predicted, o.probability, o.record.text[:500]] for o in errors]
        logger.log_table("errors", ["form", "gold", "predicted", "probability", "context"], rows)
