"""A run's folder: who may write it, whether there is something to resume, and how a finished run is replaced.

A run lists the files that it writes in its `config.yaml`, before it writes them. No other file is replaced or deleted.
"""

import json
import re
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import yaml
from filelock import FileLock, Timeout

from lemmaflow.errors import LemmaflowError
from lemmaflow.evaluation.comparison import METRICS
from lemmaflow.files import atomic_write, require_file, write_text
from lemmaflow.model.stored_models import models_root
from lemmaflow.stored import Json, to_stored
from lemmaflow.training.checkpoints import BEST, LAST
from lemmaflow.training.config.identity import RunIdentity, differences
from lemmaflow.training.config.schema import JobConfig, TrainConfig
from lemmaflow.training.runs.trainers import is_main_process

CONFIG, REPORT = "config.yaml", "report.html"
_RUN_FILE = re.compile(r"(fold_\d+/)?\w[\w.+-]*")  # so that an untrusted list names nothing outside its folder
_OUR_KEYS = {"overrides", "output_dir", "allow_classes"}  # they tell a run's config.yaml from any other
_LOCK = ".lemmaflow.lock"
_PARTIAL = f".{'[0-9a-f]' * 12}.partial"
# With overwrite=true a run writes into the first folder, which gets the second name once the old results are gone.
_REPLACEMENT, _MOVING_IN = ".replacement", ".moving_in"


def fold_name(number: int) -> str:
    return f"fold_{number}"


def plain_config(config: JobConfig) -> Json:
    plain: Json = to_stored(config) | {"trainer": vars(config.trainer)}
    plain["data"]["extra_sources"] = [to_stored(source) for source in plain.pop("sources")[1:]]
    return json.loads(json.dumps(plain, default=str))


class RunFolder:
    """The folder of one run, which writes its files into `work`.

    `identity` is that of a training run; an evaluation has none.
    `files` are those that it writes beside its scores and its report, in its own folder or in that of each fold.
    """

    def __init__(self, config: JobConfig, identity: RunIdentity | None, files: Collection[str], folds: int) -> None:
        self._config, self._identity, self._folder = config, identity, config.folder
        prefixes = [f"{fold_name(number)}/" for number in range(folds)] or [""]
        self._writes = {CONFIG, METRICS, REPORT, *(at + name for at in prefixes for name in (METRICS, REPORT, *files))}
        self.work = self._folder / _REPLACEMENT if config.overwrite else self._folder

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Holds the folder while the run writes. One with another run's work is refused, unless it may be replaced."""
        if self._folder.exists() and not self._folder.is_dir():
            raise LemmaflowError(f"output_dir={self._folder} is a file. Name a folder.")
        if not is_main_process():
            yield
            return
        with self._locked():
            self._replace_if_complete()  # an earlier run may have been killed while it replaced the results
            self._prepare()
            yield
            self._replace_if_complete()

    def may_resume(self) -> bool:
        """Says whether the run may continue from what `work` holds.

        The answer is the same in every process of a run, whether or not the main one has prepared the folder yet.
        """
        return not self._config.overwrite or self._has_same_command(self.work)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Locks the folder, or fails if another run has it. The system frees the lock of a killed process."""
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
        self._refuse_other_files()
        if config.overwrite:
            if replacement.exists() and not self._has_same_command(replacement):
                shutil.rmtree(replacement)
        else:
            if replacement.exists() and not _has_checkpoints(self._folder) and not self._differences(replacement):
                _move_into(replacement, self._folder)
            self._check_free(bool(resume))
        if self._written(self.work):  # a run that was killed may have left half-written files
            for leftover in [*self.work.glob(_PARTIAL), *self.work.glob(f"fold_*/{_PARTIAL}")]:
                leftover.unlink()
        is_replaced = config.overwrite and self._identity  # an evaluation leaves the model alone
        kept = set() if is_replaced else self._written(self._folder)
        stored = plain_config(config) | {"identity": self._identity, "writes": sorted(self._writes | kept)}
        write_text(self.work / CONFIG, yaml.safe_dump(stored, allow_unicode=True, sort_keys=False))
        if isinstance(resume, str) and not (config.overwrite and _has_checkpoints(self.work)):
            _bring_in(last_checkpoint_path(resume), self.work)

    def _written(self, folder: Path) -> set[str]:
        stored = _read_config(folder)
        names = stored.get("writes", []) if _OUR_KEYS <= stored.keys() else []
        inside = (name for name in map(str, names) if _RUN_FILE.fullmatch(name))
        return {name for name in inside if (folder / name).is_file()}

    def _refuse_other_files(self) -> None:
        if self._config.overwrite and self._folder.is_relative_to(models_root()):  # all that is there is `get`'s
            return
        for name in sorted(self._writes - self._written(self._folder)):
            if (path := self._folder / name).exists():
                raise LemmaflowError(
                    f"{path} was not written by a run of lemmaflow, and this run would replace it. "
                    "Choose another output_dir, or move that file."
                )

    def _check_free(self, resume: bool) -> None:
        if (self._folder / METRICS).exists() and not resume:
            to_train_on = ", or resume=true to train on" if self._identity else ""
            remedy = f"Choose another output_dir, or add overwrite=true{to_train_on}."
            raise LemmaflowError(f"{self._folder} holds a finished run. {remedy}")
        if _has_checkpoints(self._folder) and (changed := self._differences(self._folder)):
            raise LemmaflowError(
                f"{self._folder} holds a run with other data or settings ({', '.join(changed[:5])}). To resume it, "
                f"repeat its command (see its {CONFIG}). Otherwise choose another output_dir, or add overwrite=true."
            )

    def _differences(self, folder: Path) -> list[str]:
        if self._identity is None:
            return ["it is a training run"]
        stored = _read_config(folder)
        if not isinstance(stored.get("identity"), dict):
            return ["this version of lemmaflow has not begun it, and can only fine-tune it with init="]
        return differences(self._identity, stored["identity"])

    def _has_same_command(self, folder: Path) -> bool:
        return not self._differences(folder) and _read_config(folder).get("overrides") == self._config.overrides

    def _replace_if_complete(self) -> None:
        replacement, moving_in = self._folder / _REPLACEMENT, self._folder / _MOVING_IN
        if (replacement / METRICS).exists():
            stale = self._written(self._folder) - {CONFIG} if _has_checkpoints(replacement) else set()
            for name in sorted(stale, key=lambda name: name != METRICS):  # the scores mark a run as finished
                (self._folder / name).unlink()
            replacement.rename(moving_in)
        if moving_in.exists():
            _move_into(moving_in, self._folder)


def _has_checkpoints(folder: Path) -> bool:
    return any(any(folder.glob(at + name)) for at in ("", "fold_*/") for name in (BEST, LAST))


def _read_config(folder: Path) -> Json:
    try:
        return dict(yaml.safe_load((folder / CONFIG).read_text("utf-8")))
    except (OSError, ValueError, TypeError, yaml.YAMLError):
        return {}


def _move_into(source: Path, target: Path) -> None:
    """Moves all of a folder's files into another. The scores go last, since they mark a run as finished."""
    for path in sorted(source.iterdir(), key=lambda path: path.name == METRICS):
        if path.is_dir() and not path.is_symlink() and (target / path.name).is_dir():
            _move_into(path, target / path.name)
        else:
            path.replace(target / path.name)
    source.rmdir()


def last_checkpoint_path(resume: str) -> Path:
    path = Path(resume).expanduser()
    return require_file(path / LAST if path.is_dir() else path)


def _bring_in(last: Path, folder: Path) -> None:
    if last.resolve() != (folder / LAST).resolve():
        best = last.with_name(BEST)
        for name, source in ((BEST, best if best.is_file() else last), (LAST, last)):
            with atomic_write(folder / name) as file:
                file.write(source.read_bytes())
