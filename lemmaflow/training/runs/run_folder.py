"""A run's folder: who may write it, whether there is something to resume, and how a finished run is replaced."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import yaml
from filelock import FileLock, Timeout

from lemmaflow.errors import LemmaflowError
from lemmaflow.evaluation.comparison import METRICS, OUTCOMES
from lemmaflow.files import atomic_write, require_file, write_text
from lemmaflow.model.stored_models import MODEL_FILE_NAME
from lemmaflow.stored import Json, to_stored
from lemmaflow.training.checkpoints import BEST, LAST
from lemmaflow.training.config.identity import RunIdentity
from lemmaflow.training.config.schema import JobConfig, TrainConfig
from lemmaflow.training.runs.trainers import is_main_process

CONFIG, REPORT = "config.yaml", "report.html"
_LOCK = ".lock"
# With overwrite=true the new run grows in the first. It gets the second name once the old results are gone.
_REPLACEMENT, _MOVING_IN = ".replacement", ".moving_in"
_RESULTS = (METRICS, BEST, LAST, MODEL_FILE_NAME, REPORT, OUTCOMES, "test_predictions*")


def plain_config(config: JobConfig) -> Json:
    plain: Json = to_stored(config) | {"trainer": vars(config.trainer)}
    plain["data"]["extra_sources"] = [to_stored(source) for source in plain.pop("sources")[1:]]
    return json.loads(json.dumps(plain, default=str))


class RunFolder:
    """`identity` is that of a training run; an evaluation has none. Write the run's files into `work`."""

    def __init__(self, config: JobConfig, identity: RunIdentity | None) -> None:
        self._config, self._identity, self._folder = config, identity, config.folder
        self.work = self._folder / _REPLACEMENT if config.overwrite else self._folder

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Refuses a folder that holds another run's work, unless asked to replace it."""
        if self._folder.exists() and not self._folder.is_dir():
            raise LemmaflowError(f"output_dir={self._folder} is a file. Name a folder.")
        if not is_main_process():
            yield
            return
        with self._locked():
            self._replace_if_complete()  # a run may have been killed in the middle of that
            self._prepare()
            yield
            self._replace_if_complete()

    def may_resume(self) -> bool:
        """The same in every process of a run, whether or not the main one has prepared the folder yet."""
        return not self._config.overwrite or self._has_same_command(self.work)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """The system frees the lock of a killed process."""
        self._folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self._folder / _LOCK, blocking=False)
        try:
            lock.acquire()
        except Timeout:
            remedy = "Wait for it or stop it, or choose another output_dir."
            raise LemmaflowError(f"{self._folder} is in use by a run that is still going. {remedy}") from None
        try:
            yield
        finally:
            with suppress(OSError):  # Windows cannot remove an open file
                (self._folder / _LOCK).unlink()
            lock.release()

    def _prepare(self) -> None:
        config, replacement = self._config, self._folder / _REPLACEMENT
        resume = config.resume if isinstance(config, TrainConfig) else None
        if config.overwrite:
            if replacement.exists() and not self._has_same_command(replacement):
                shutil.rmtree(replacement)
        else:
            if replacement.exists() and not _has_checkpoints(self._folder) and not self._differences(replacement):
                _move_into(replacement, self._folder)
            self._check_free(bool(resume))
        if isinstance(resume, str) and not (config.overwrite and _has_checkpoints(self.work)):
            _bring_in(Path(resume).expanduser(), self.work)
        for leftover in [*self.work.glob(".*.partial"), *self.work.glob("fold_*/.*.partial")]:
            leftover.unlink()
        stored = plain_config(config) | {"identity": self._identity and to_stored(self._identity)}
        write_text(self.work / CONFIG, yaml.safe_dump(stored, allow_unicode=True, sort_keys=False))

    def _check_free(self, resume: bool) -> None:
        if (self._folder / METRICS).exists() and not resume:
            to_train_on = ", or resume=true to train on" if self._identity else ""
            remedy = f"Choose another output_dir, or add overwrite=true{to_train_on}."
            raise LemmaflowError(f"{self._folder} holds a finished run. {remedy}")
        if _has_checkpoints(self._folder) and (differences := self._differences(self._folder)):
            raise LemmaflowError(
                f"{self._folder} holds a run with other data or settings ({', '.join(differences[:5])}). To resume it, "
                f"repeat its command (see its {CONFIG}). Otherwise choose another output_dir, or add overwrite=true."
            )

    def _differences(self, folder: Path) -> list[str]:
        if self._identity is None:
            return ["it is a training run"]
        try:
            return self._identity.differences(RunIdentity.from_config_file(_read_config(folder)))
        except (LookupError, TypeError):
            return [f"its {CONFIG} is missing or damaged"]

    def _has_same_command(self, folder: Path) -> bool:
        return not self._differences(folder) and _read_config(folder).get("overrides") == self._config.overrides

    def _replace_if_complete(self) -> None:
        replacement, moving_in = self._folder / _REPLACEMENT, self._folder / _MOVING_IN
        if (replacement / METRICS).exists():
            for pattern in _RESULTS if _has_checkpoints(replacement) else ():  # an evaluation leaves the model alone
                for path in [*self._folder.glob(pattern), *self._folder.glob(f"fold_*/{pattern}")]:
                    path.unlink()
            replacement.rename(moving_in)
        if moving_in.exists():
            _move_into(moving_in, self._folder)


def _has_checkpoints(folder: Path) -> bool:
    return any(folder.glob("*.ckpt")) or any(folder.glob("fold_*/*.ckpt"))


def _read_config(folder: Path) -> Json:
    try:
        return dict(yaml.safe_load((folder / CONFIG).read_text("utf-8")))
    except (OSError, ValueError, TypeError, yaml.YAMLError):
        return {}


def _move_into(source: Path, target: Path) -> None:
    """The scores go last, since they mark a run as finished."""
    for path in sorted(source.iterdir(), key=lambda path: path.name == METRICS):
        if path.is_dir() and not path.is_symlink() and (target / path.name).is_dir():
            _move_into(path, target / path.name)
        else:
            path.replace(target / path.name)
    source.rmdir()


def _bring_in(last: Path, folder: Path) -> None:
    last = require_file(last / LAST if last.is_dir() else last)
    if last.resolve() != (folder / LAST).resolve():
        best = last.with_name(BEST)
        for name, source in ((BEST, best if best.is_file() else last), (LAST, last)):
            with atomic_write(folder / name) as file:
                file.write(source.read_bytes())
