"""Loggers. Each fold and each job of a sweep is a W&B run of its own, and they share a group.

No failure of a logger costs a model: it gives one warning, and the run goes on.
"""

import logging
import os
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partialmethod
from pathlib import Path
from typing import Any

from hydra.utils import instantiate
from lightning.pytorch.loggers import Logger, WandbLogger
from lightning.pytorch.utilities.exceptions import MisconfigurationException

from lemmaflow.errors import LemmaflowError
from lemmaflow.evaluation.scores import Outcome, Scores
from lemmaflow.files import write_text
from lemmaflow.stored import Json
from lemmaflow.training.config.schema import JobConfig, TrainConfig
from lemmaflow.training.parts import import_class
from lemmaflow.training.runs.trainers import is_main_process

log = logging.getLogger(__name__)

_ERRORS_LOGGED = 1000
_WANDB_FOLDERS = ("WANDB_DATA_DIR", "WANDB_CACHE_DIR", "WANDB_ARTIFACT_DIR")


def _is_wandb(config: JobConfig) -> bool:
    return bool(config.logger and config.logger["_target_"].endswith("WandbLogger"))


def _is_online(config: JobConfig) -> bool:
    return bool(config.logger and config.logger.get("mode") == "online")


def _import_wandb(config: JobConfig) -> Any:
    os.environ.setdefault("WANDB_ERROR_REPORTING", "false")
    os.environ.setdefault("WANDB_SILENT", "false" if _is_online(config) else "true")
    import wandb

    return wandb


def check_login(config: JobConfig) -> None:
    """Checks that an online run can log in to W&B. Call it before the data is prepared."""
    if not (_is_wandb(config) and _is_online(config) and is_main_process()):
        return
    if (mode := os.environ.get("WANDB_MODE")) in ("offline", "dryrun", "disabled"):
        raise LemmaflowError(f"logger.mode=online contradicts WANDB_MODE={mode}. Unset that, or leave the key out.")
    wandb = _import_wandb(config)
    try:
        cause = None if wandb.login(timeout=1, verify=True) else "it has no API key"
    except wandb.errors.Error as error:
        cause = str(error).partition("\n")[0].rstrip(".")
    if cause:
        remedy = "Run `wandb login` or set WANDB_API_KEY, or leave logger.mode=offline."
        raise LemmaflowError(f"Cannot log in to W&B: {cause}. {remedy}")


class _WandbLogger(WandbLogger):
    """Lightning's W&B logger, without the arguments that W&B would only warn about."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self._wandb_init.pop("anonymous", None)  # it is obsolete
        if settings.get("mode") != "online":
            self._wandb_init.pop("resume", None)  # `wandb sync` joins the parts of an offline run by their id


class _Tolerant:
    """A mixin that stands before a logger's own class, and turns its failures into one warning."""

    _has_warned = False

    def _try(self, method: str, *arguments: Any, **options: Any) -> None:
        try:
            getattr(super(), method)(*arguments, **options)
        except Exception as error:  # a logger can fail in the file system, the network or its own service
            if not self._has_warned:
                _warn(error)
            self._has_warned = True

    log_hyperparams = partialmethod(_try, "log_hyperparams")
    log_metrics = partialmethod(_try, "log_metrics")
    log_table = partialmethod(_try, "log_table")
    log_graph = partialmethod(_try, "log_graph")
    save = partialmethod(_try, "save")
    finalize = partialmethod(_try, "finalize")


def _warn(error: Exception) -> None:
    log.warning("Logging failed, and the run goes on without it: %s", str(error).partition("\n")[0])


@contextmanager
def _tolerated() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        _warn(error)


def _start(settings: Json, folder: Path) -> Logger | None:
    """Builds the logger that the settings name, and returns it if it starts."""
    named = import_class(settings["_target_"])
    tolerant = type(named.__name__, (_Tolerant, _WandbLogger if named is WandbLogger else named), {})
    arguments = instantiate({key: value for key, value in settings.items() if key != "_target_"}, _convert_="all")
    try:
        logger = tolerant(**arguments | {"save_dir": str(folder)})
    except (TypeError, MisconfigurationException) as error:
        raise LemmaflowError(f"The logger settings do not work: {error}") from None
    with _tolerated():
        getattr(logger, "experiment", None)  # which starts it
        return logger
    return None


@contextmanager
def tracking(config: JobConfig, folder: Path, job_type: str, fold: str = "") -> Iterator[Logger | None]:
    if not (config.logger and _is_wandb(config)):
        yield _start(config.logger, folder) if config.logger else None
        return
    wandb, root = _import_wandb(config), Path(config.sweep_dir or config.output_dir)
    title = f"{config.model.name}-{config.data.name}" if isinstance(config, TrainConfig) else job_type
    settings = config.logger | {
        "group": config.logger.get("group") or root.resolve().name,
        "name": "/".join(filter(None, (title, *config.folder.relative_to(root).parts, fold))),
        "job_type": job_type,
        "id": config.logger.get("id") or _run_id(folder),
    }
    # W&B would stage files under the home folder, which may be unwritable.
    names = _WANDB_FOLDERS if _is_online(config) else (*_WANDB_FOLDERS, "WANDB_CONFIG_DIR")
    ours = {name: str(folder.resolve() / "wandb" / "staging") for name in names if name not in os.environ}
    os.environ.update(ours)
    exit_code = 1
    try:
        yield _start(settings, folder)
        exit_code = 0
    finally:
        with _tolerated():
            wandb.finish(exit_code=exit_code)  # or the next logger would join this run
        with _tolerated():
            wandb.teardown()  # its service keeps the folders that it started with
        for name in ours:
            del os.environ[name]


def _run_id(folder: Path) -> str:
    """Reads or makes the run's id in W&B. It is kept in the folder, so that a resumed run has the same."""
    path = folder / "wandb" / "run_id"
    if path.is_file():
        return path.read_text().strip()
    new = uuid.uuid4().hex[:8]
    if is_main_process():
        with _tolerated():
            write_text(path, new)
    return new


def log_scores(logger: Logger | None, scores: Mapping[str, Scores]) -> None:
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
