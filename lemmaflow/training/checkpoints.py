"""Checkpoints: Lightning's dictionary, plus one archive of plain data that makes it stand alone."""

import io
import warnings
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path, PureWindowsPath
from typing import Any

import lightning
import torch
from lightning.pytorch.callbacks import EarlyStopping
from lightning.pytorch.plugins.io import TorchCheckpointIO

from lemmaflow.corpus.datasets import DataFile, EvaluationSet
from lemmaflow.errors import LemmaflowError
from lemmaflow.evaluation.memory import TrainingMemory
from lemmaflow.files import atomic_write, check_unpacked_size, require_file
from lemmaflow.model.archive import Archive, write_archive
from lemmaflow.model.migrations import FORMAT, check_format
from lemmaflow.model.preprocessor import Preprocessor
from lemmaflow.model.stored_models import run_folder
from lemmaflow.stored import Json, to_stored
from lemmaflow.text.records import Record, Surface
from lemmaflow.text.words import tags_of
from lemmaflow.training.config.identity import RunIdentity
from lemmaflow.training.parts import Architecture

BEST, LAST = "best.ckpt", "last.ckpt"
_RECORD_FIELDS = ("words", "kind", "lemmas", "lemma", "separators", "word_tags", "pos")  # stored in this order


@dataclass
class ModelInfo:
    """What `lemmaflow info` shows, beside the scores."""

    lemmaflow_version: str
    model: str
    head: str
    data: str
    files: list[DataFile]
    training_words: int
    seed: int
    treebank: str | None = None
    release: str | None = None
    licence: str | None = None
    word_lists: list[dict[str, str]] = field(default_factory=list)  # each with its name and licence
    treebanks: list[dict[str, str]] = field(default_factory=list)  # each with its name and licence
    word_list_language: str | None = None

    def to_stored(self) -> Json:
        return to_stored(self) | {"files": list(map(to_stored, self.files))}

    @classmethod
    def from_stored(cls, stored: Json) -> "ModelInfo":
        stored.pop("fingerprint", None)  # of format 1
        # Formats 1 and 2 held whole paths, of any system.
        stored["files"] = [DataFile(**file | {"path": PureWindowsPath(file["path"]).name}) for file in stored["files"]]
        return cls(**stored)


@dataclass
class CheckpointData:
    """All that a checkpoint holds beside weights. It has the dev and test words, so it need name no file to read."""

    architecture: Architecture
    preprocessor: Preprocessor
    memory: TrainingMemory
    dev: list[EvaluationSet]
    tests: list[EvaluationSet]
    pair_counts: list[Any]  # the head's, for fine-tuning
    info: ModelInfo
    identity: RunIdentity = field(default_factory=dict)
    schedule: Json = field(default_factory=dict)  # the keys below model.training, for fine-tuning

    def pack(self) -> Json:
        parts = {
            "architecture": self.architecture.to_stored(),
            "frontend": self.preprocessor.to_stored(),
            "memory": self.memory.stored(),
            "dev": list(map(_stored_set, self.dev)),
            "tests": list(map(_stored_set, self.tests)),
            "kept": {"observations": self.pair_counts, "run": self.identity, "schedule": self.schedule},
            "info": self.info.to_stored(),
        }
        write_archive(buffer := io.BytesIO(), parts)
        return {"format": FORMAT, "archive": torch.frombuffer(bytearray(buffer.getvalue()), dtype=torch.uint8)}

    @classmethod
    def unpack(cls, packed: Json, name: object, allowed: Collection[str]) -> "CheckpointData":
        format = check_format(packed["format"], name)
        archive = Archive(packed["archive"].numpy().tobytes(), name)
        kept = archive.read("kept")
        return cls(
            architecture=Architecture.from_stored(archive.read("architecture"), allowed),
            preprocessor=Preprocessor.from_stored(archive.read("frontend"), format),
            memory=TrainingMemory(archive.read("memory")),
            dev=[_restored_set(*stored) for stored in archive.read("dev")],
            tests=[_restored_set(*stored) for stored in archive.read("tests")],
            pair_counts=kept.get("observations", []),
            info=ModelInfo.from_stored(archive.read("info")),
            identity=kept.get("run", {}),
            schedule=kept.get("schedule") or _schedule_of_format_2(kept),
        )


def _schedule_of_format_2(kept: Json) -> Json:
    """Finds the schedule among the run's settings. Those of a fine-tuning run name the default model's."""
    settings, prefix = (kept.get("identity") or {}).get("settings", {}), "model.training."
    schedule = {key.removeprefix(prefix): value for key, value in settings.items() if key.startswith(prefix)}
    return {} if settings.get("init") else schedule


def _stored_set(data: EvaluationSet) -> list[Any]:
    rows = []
    for record in data.records:
        surface = record.surface
        shown = surface and [surface.tokens, list(surface.sizes), list(surface.spaces), surface.starts_paragraph]
        rows.append([*(getattr(record, name) for name in _RECORD_FIELDS), record.gold_tags, shown])
    return [data.name, rows, data.ignore_case, data.convention]


def _restored_set(name: str, rows: list[list[Any]], ignore_case: bool, convention: str = "") -> EvaluationSet:
    records = []
    for row in rows:
        values: list[Any] = [tuple(value) if isinstance(value, list) else value for value in row]
        record = Record(**dict(zip(_RECORD_FIELDS, values, strict=False)))
        gold_tags, shown = row[len(_RECORD_FIELDS) :] or ([], None)  # format 1 had neither
        gold_tags = tuple(tags_of(*tags) for tags in gold_tags)
        records.append(replace(record, gold_tags=gold_tags, surface=shown and Surface(*shown)))
    return EvaluationSet(name, records, ignore_case, convention)


@dataclass
class Checkpoint:
    path: Path
    data: CheckpointData
    state: Json  # Lightning's dictionary


@contextmanager
def reading_checkpoint(path: Path) -> Iterator[None]:
    try:
        yield
    except (LemmaflowError, PermissionError):
        raise
    except Exception:  # a damaged or foreign file can fail in zipfile, the restricted unpickler, json or torch
        raise LemmaflowError(
            f"{path} is not a lemmaflow checkpoint, or is damaged. Use a run's {BEST} or {LAST}."
        ) from None


def _load(path: Path) -> Json:
    with require_file(path).open("rb") as file, reading_checkpoint(path), warnings.catch_warnings(action="ignore"):
        check_unpacked_size(zipfile.ZipFile(file), path)
        file.seek(0)
        return torch.load(file, map_location="cpu", weights_only=True)


def checkpoint_path(path: Path) -> Path:
    """Resolves a run's folder, or a stored model's name, to its best checkpoint."""
    path = run_folder(path)
    return path / BEST if path.is_dir() else path


def read_checkpoint(path: Path, allowed: Collection[str]) -> Checkpoint:
    path = checkpoint_path(path)
    state = _load(path)
    with reading_checkpoint(path):
        return Checkpoint(path, CheckpointData.unpack(state["lemmaflow"], path, allowed), state)


class AtomicCheckpointIO(TorchCheckpointIO):
    def save_checkpoint(self, checkpoint: Json, path: Any, storage_options: Any = None) -> None:
        # Lightning saves one of these when SLURM requeues a job, and would load it in every later fit and test.
        # A requeued job resumes from our own last checkpoint instead.
        if Path(path).name.startswith("hpc_ckpt_"):
            return
        torch.save(checkpoint, buffer := io.BytesIO())  # torch would hide a full disk behind an error of its own
        with atomic_write(Path(path)) as file:
            file.write(buffer.getbuffer())

    def load_checkpoint(self, path: Any, map_location: Any = None, weights_only: bool | None = None) -> Json:
        return _load(Path(path))


def _merit(epoch: dict[str, float]) -> float:
    # Tags count too, or a lucky lemma score would choose an epoch whose tagger is still learning.
    return epoch["dev_accuracy"] + (epoch.get("dev_upos_accuracy", 0) + epoch.get("dev_feats_accuracy", 0)) / 2


class BestAndLast(lightning.pytorch.callbacks.Checkpoint):
    """A callback that saves the best and the last checkpoint.

    Unlike ModelCheckpoint it stores no path, so a moved run resumes, and an untrusted file can name no other.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def on_train_start(self, trainer: lightning.Trainer, module: Any) -> None:
        for stopper in trainer.early_stopping_callbacks:  # the run may have been killed after it stopped early
            if isinstance(stopper, EarlyStopping) and stopper.wait_count >= max(stopper.patience, 1):
                trainer.should_stop = True

    def on_train_epoch_end(self, trainer: lightning.Trainer, module: Any) -> None:
        scores = list(map(_merit, module.history))
        # The learning rate falls to the end, so an earlier epoch must lead by more than chance to be the better one.
        if not scores or scores[-1] >= max(scores) - module.dev_standard_error():
            trainer.save_checkpoint(self._folder / BEST, weights_only=True)
        trainer.save_checkpoint(self._folder / LAST, weights_only=False)
