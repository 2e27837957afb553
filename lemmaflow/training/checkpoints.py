"""Checkpoints: Lightning's dictionary, plus one archive of plain data that makes it stand alone."""

import io
import warnings
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import lightning
import torch
from lightning.pytorch.callbacks import Checkpoint, EarlyStopping
from lightning.pytorch.plugins.io import TorchCheckpointIO

from lemmaflow.corpus.datasets import EvaluationSet
from lemmaflow.corpus.records import Record
from lemmaflow.errors import LemmaflowError
from lemmaflow.evaluation.memory import TrainingMemory
from lemmaflow.files import atomic_write, check_unpacked_size, require_file
from lemmaflow.runtime.archive import Archive, check_format, write_archive
from lemmaflow.runtime.frontend import Frontend
from lemmaflow.training.parts import BUILT_IN, Architecture, part_class

FORMAT = 1
BEST, LAST = "best.ckpt", "last.ckpt"
_RECORD_FIELDS = ("words", "kind", "lemmas", "lemma", "separators", "word_tags", "pos")


@dataclass
class Bundle:
    """All that a checkpoint holds beside weights. With the dev and test words in it, it need name no file to read."""

    architecture: Architecture
    frontend: Frontend
    memory: TrainingMemory
    dev: list[EvaluationSet]
    tests: list[EvaluationSet]
    kept: dict[str, Any]  # the supervisor's, for fine-tuning
    info: dict[str, Any]

    def pack(self) -> dict[str, Any]:
        def plain(sets: list[EvaluationSet]) -> list[Any]:
            return [
                [s.name, [[getattr(r, name) for name in _RECORD_FIELDS] for r in s.records], s.ignore_case]
                for s in sets
            ]

        parts = {
            "architecture": self.architecture,
            "frontend": self.frontend.assets,
            "memory": self.memory.stored(),
            "dev": plain(self.dev),
            "tests": plain(self.tests),
            "kept": self.kept,
            "info": self.info,
        }
        write_archive(buffer := io.BytesIO(), parts)
        return {"format": FORMAT, "archive": torch.frombuffer(bytearray(buffer.getvalue()), dtype=torch.uint8)}

    @classmethod
    def unpack(cls, packed: dict[str, Any], name: object) -> "Bundle":
        check_format(packed["format"], FORMAT, name)
        archive = Archive(packed["archive"].numpy().tobytes(), name)

        def record(values: list[Any]) -> Record:
            fields: list[Any] = [tuple(value) if isinstance(value, list) else value for value in values]
            return Record(**dict(zip(_RECORD_FIELDS, fields, strict=True)))

        def sets(part: str) -> list[EvaluationSet]:
            return [EvaluationSet(title, list(map(record, rows)), fold) for title, rows, fold in archive.read(part)]

        frontend, memory = Frontend(archive.read("frontend")), TrainingMemory(archive.read("memory"))
        return cls(
            archive.read("architecture"),
            frontend,
            memory,
            sets("dev"),
            sets("tests"),
            archive.read("kept"),
            archive.read("info"),
        )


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


def _load(path: Path) -> dict[str, Any]:
    with require_file(path).open("rb") as file, reading_checkpoint(path), warnings.catch_warnings(action="ignore"):
        check_unpacked_size(zipfile.ZipFile(file), path)
        file.seek(0)
        return torch.load(file, map_location="cpu", weights_only=True)


def read_checkpoint(path: Path, allowed: Collection[str]) -> tuple[Bundle, dict[str, Any]]:
    """A run's folder stands for its best checkpoint."""
    path = path / BEST if path.is_dir() else path
    checkpoint = _load(path)
    with reading_checkpoint(path):
        bundle = Bundle.unpack(checkpoint["lemmaflow"], path)
        for slot in BUILT_IN:
            part_class(bundle.architecture, slot, allowed)
        return bundle, checkpoint


class AtomicCheckpointIO(TorchCheckpointIO):
    def save_checkpoint(self, checkpoint: dict[str, Any], path: Any, storage_options: Any = None) -> None:
        torch.save(checkpoint, buffer := io.BytesIO())  # torch would hide a full disk behind an error of its own
        with atomic_write(Path(path)) as file:
            file.write(buffer.getbuffer())

    def load_checkpoint(self, path: Any, map_location: Any = None, weights_only: bool | None = None) -> dict[str, Any]:
        return _load(Path(path))


class BestAndLast(Checkpoint):
    """Unlike ModelCheckpoint it stores no path, so a moved run resumes, and a stranger's file names no other."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def on_train_start(self, trainer: lightning.Trainer, module: Any) -> None:
        for stopper in trainer.early_stopping_callbacks:  # killed between its last epoch and its results
            if isinstance(stopper, EarlyStopping) and stopper.wait_count >= max(stopper.patience, 1):
                trainer.should_stop = True

    def on_train_epoch_end(self, trainer: lightning.Trainer, module: Any) -> None:
        scores = [epoch["dev_accuracy"] for epoch in module.history]
        if not scores or scores[-1] >= max(scores):
            trainer.save_checkpoint(self._folder / BEST, weights_only=True)
        trainer.save_checkpoint(self._folder / LAST, weights_only=False)
