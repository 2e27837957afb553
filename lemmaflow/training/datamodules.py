"""Lightning's data modules. `setup` reads the corpus, splits it, and learns the model's tables from it."""

import copy
import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

import lightning
import numpy as np
import torch
from torch.utils.data import DataLoader

from lemmaflow.corpus.datasets import DataFile, EvaluationSet, Splits, assemble, describe_file
from lemmaflow.corpus.splits import sample_runs
from lemmaflow.heads.targets import Team
from lemmaflow.layers.network import Batch
from lemmaflow.text.arrays import lengths_of
from lemmaflow.training.batches import BatchDataset, LengthBuckets
from lemmaflow.training.checkpoints import Checkpoint, CheckpointData, checkpoint_path, read_checkpoint
from lemmaflow.training.config.identity import RunIdentity
from lemmaflow.training.config.schema import TrainConfig
from lemmaflow.training.fine_tuning import fine_tuning_splits
from lemmaflow.training.preparation import prepare
from lemmaflow.training.pretrained.word_encoder import frozen_encoder
from lemmaflow.training.sources import LoadedData, load_data

_MIN_BATCHES_IN_EPOCH = 20
_MIN_BATCH_WORDS = 32


def _unchanged(item: Any) -> Any:
    return item


def all_gathered(own: Any) -> list[Any]:
    """What each process of a DDP run has given."""
    shares = [None] * torch.distributed.get_world_size()
    torch.distributed.all_gather_object(shares, own)
    return shares


def scoring_loader(sets: Sequence[EvaluationSet]) -> DataLoader[Any]:
    """A step for each set. The module takes its own share of the records, so none is padded or repeated."""
    items: Any = list(sets)
    return DataLoader(items, batch_size=None, collate_fn=_unchanged, generator=torch.Generator())


class LemmaDataModule(lightning.LightningDataModule):
    """The two kinds differ in how they read and split `config.data`. Each extra source goes by its own `unit`."""

    unit: ClassVar[str]  # what data.unit=auto means

    def __init__(self, config: TrainConfig) -> None:
        super().__init__()
        self.config = config
        self.fold: tuple[int, int] | None = None  # its number, and how many there are
        self.resumed: CheckpointData | None = None  # its architecture is kept
        self._is_set_up = False

    @cached_property
    def loaded(self) -> LoadedData:
        main, *extra = self.config.sources
        return load_data([replace(main, unit=self.unit) if main.unit == "auto" else main, *extra])

    @cached_property
    def start(self) -> Checkpoint | None:
        """What fine-tuning starts from."""
        init = self.config.init
        return read_checkpoint(Path(init).expanduser(), self.config.allow_classes) if init else None

    @cached_property
    def identity(self) -> RunIdentity:
        files: list[DataFile] = list(self.loaded.files)
        if self.config.init:
            files.append(describe_file("init", "checkpoint", checkpoint_path(Path(self.config.init).expanduser())))
        return RunIdentity.of(self.config, files)

    def for_fold(self, number: int, folds: int) -> "LemmaDataModule":
        """Call it before `setup`. The folds share what has been read."""
        other = copy.copy(self)
        other.loaded, other.fold = self.loaded, (number, folds)
        vars(other).pop("splits", None)
        return other

    @cached_property
    def splits(self) -> Splits:
        if self.start:
            return fine_tuning_splits(self.loaded.corpora, self.start.data, self.config.seed, self.fold)
        return assemble(self.loaded.corpora, self.config.seed, self.fold)

    def setup(self, stage: str) -> None:
        if self._is_set_up:
            return
        if words := self.config.data.max_words:  # or scoring each epoch could take longer than training
            self.splits.dev = [
                replace(data, records=sample_runs(data.records, words // 10)[0]) for data in self.splits.dev
            ]
        older = self.start.data if self.start else None
        prepared = prepare(self.config, self.splits, self.loaded, older, self.resumed)
        self.checkpoint_data = replace(prepared.checkpoint_data, identity=self.identity)
        self.pretrained = prepared.pretrained
        preprocessor = self.checkpoint_data.preprocessor
        self.frozen = frozen_encoder(preprocessor.subwords, self.start.path.parent if self.start else None)
        self.batches = BatchDataset(prepared.targets, preprocessor, self.frozen)

        examples = prepared.targets.examples
        # A tiny corpus gets smaller batches, or it would see too few updates.
        words = self.checkpoint_data.info.training_words + prepared.taught_words
        most_words = max(words // _MIN_BATCHES_IN_EPOCH, _MIN_BATCH_WORDS)
        self.sampler = LengthBuckets(
            lengths=lengths_of([example.words for example in examples]),
            is_simple=np.array([example.record.kind == "word" for example in examples]),
            simple_words=prepared.simple_words,
            batch_words=min(self.config.model.training.batch_words, most_words),
            seed=self.config.seed,
        )
        self._is_set_up = True

    def teardown(self, stage: str) -> None:
        self.batches.targets.release()  # scoring and export need the room

    @property
    def only_corrects(self) -> bool:
        """Review sheets alone leave the weights as they are: errors out of context would teach it to forget."""
        return bool(self.start) and all(record.corrected for record in self.splits.train)

    @property
    def epochs(self) -> int:
        """The default number, known after `setup`. Four times the words get half the epochs."""
        if self.only_corrects:
            return 1
        schedule = self.config.model.training.epochs
        epochs = schedule.at_10k_words / math.sqrt(self.sampler.words / 10_000)
        return round(min(max(epochs, schedule.fewest), schedule.most))

    def train_dataloader(self) -> DataLoader[Batch]:
        if trainer := self.trainer:
            self.sampler.rank, self.sampler.world_size = trainer.global_rank, trainer.world_size
        if trainer and trainer.world_size > 1:
            epochs = range(trainer.max_epochs if trainer.max_epochs and trainer.max_epochs > 0 else self.epochs)
            self.batches.targets.prepare(epochs, Team(trainer.global_rank, trainer.world_size, all_gathered))
        return DataLoader(
            self.batches,
            batch_size=None,
            sampler=self.sampler,
            collate_fn=_unchanged,
            generator=torch.Generator(),
            pin_memory=bool(trainer and trainer.strategy.root_device.type == "cuda"),  # or each copy would wait
        )

    def val_dataloader(self) -> DataLoader[Any]:
        return scoring_loader(self.splits.dev)

    def test_dataloader(self) -> DataLoader[Any]:
        return scoring_loader(self.splits.tests)


class TokenDataModule(LemmaDataModule):
    """Words in their sentences, or with data.unit=tokens a corpus's expressions. It splits by sentence or by row."""

    unit = "auto"


class TypeDataModule(LemmaDataModule):
    """The entries of a dictionary. Each row is an expression, and all forms of a lemma stay in one split."""

    unit = "types"
