"""Loggers. Each fold and each job of a sweep is a W&B run of its own, and they share a group.

No failure of a logger costs a model: it gives one warning, and the run goes on.
"""

import functools
import logging
import os
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from hydra.utils import instantiate
from lightning.pytorch.loggers import Logger, WandbLogger

from lemmaflow.errors import LemmaflowError
from lemmaflow.evaluation.scores import Outcome, Scores
from lemmaflow.files import write_text
from lemmaflow.training.config.schema import JobConfig, TrainConfig
from lemmaflow.training.runs.trainers import is_main_process

log = logging.getLogger(__name__)

_ERRORS_LOGGED = 1000
_LOGGING_METHODS = ("log_hyperparams", "log_metrics", "log_table", "log_graph", "save", "finalize")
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
    """Call it before the data is prepared."""
    if not (_is_wandb(config) and _is_online(config) and is_main_process()):
        return
    wandb = _import_wandb(config)
    try:
        cause = None if wandb.login(timeout=1, verify=True) else "it has no API key"
    except wandb.errors.Error as error:
        cause = str(error).partition("\n")[0].rstrip(".")
    if cause:
        remedy = "Run `wandb login` or set WANDB_API_KEY, or leave logger.mode=offline."
        raise LemmaflowError(f"Cannot log in to W&B: {cause}. {remedy}")


@contextmanager
def tracking(config: JobConfig, folder: Path, job_type: str, fold: str = "") -> Iterator[Logger | None]:
    with ExitStack() as stack:
        if not config.logger:
            yield None
        elif _is_wandb(config):
            yield stack.enter_context(_wandb_run(config, folder, job_type, fold))
        else:
            logger = instantiate(config.logger, save_dir=str(folder))
            yield _tolerant(logger) if _starts(logger) else None


@contextmanager
def _wandb_run(config: JobConfig, folder: Path, job_type: str, fold: str) -> Iterator[Logger | None]:
    assert config.logger is not None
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
        logger = instantiate(settings, save_dir=str(folder), _convert_="all")
        logger._wandb_init.pop("anonymous", None)  # Lightning always passes it, and W&B warns that it is obsolete
        if not _is_online(config):
            logger._wandb_init.pop("resume", None)  # offline it only warns; `wandb sync` joins the parts by their id
        yield _tolerant(logger) if _starts(logger) else None
        exit_code = 0
    finally:
        _or_warning(wandb.finish)(exit_code=exit_code)  # or the next logger would join this run
        _or_warning(wandb.teardown)()  # its service keeps the folders that it started with
        for name in ours:
            del os.environ[name]


def _run_id(folder: Path) -> str:
    """A resumed run keeps it."""
    path = folder / "wandb" / "run_id"
    if path.is_file():
        return path.read_text().strip()
    new = uuid.uuid4().hex[:8]
    if is_main_process():
        _or_warning(write_text)(path, new)
    return new


def _or_warning(function: Callable[..., Any]) -> Callable[..., Any]:
    has_warned = False

    @functools.wraps(function)
    def call(*arguments: Any, **options: Any) -> Any:
        nonlocal has_warned
        try:
            return function(*arguments, **options)
        except Exception as error:  # a logger can fail in the file system, the network or its own service
            if not has_warned:
                log.warning("Logging failed, and the run goes on without it: %s", str(error).partition("\n")[0])
            has_warned = True
            return None

    return call


def _starts(logger: Logger) -> bool:
    return bool(_or_warning(lambda: getattr(logger, "experiment", True) is not None)())


def _tolerant(logger: Logger) -> Logger:
    for name in _LOGGING_METHODS:
        if hasattr(logger, name):
            setattr(logger, name, _or_warning(getattr(logger, name)))
    return logger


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
