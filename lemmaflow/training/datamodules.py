"""Lightning's data modules. `setup` reads the corpus, splits it, and learns the model's tables from it."""

import copy
import math
from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

import lightning
import numpy as np
import torch
from torch.utils.data import DataLoader

from lemmaflow.corpus.datasets import EvaluationSet, Splits, assemble, describe_file
from lemmaflow.corpus.splits import by_lemma, sample_runs
from lemmaflow.errors import LemmaflowError
from lemmaflow.heads.targets import ALONE, Team
from lemmaflow.layers.network import Batch
from lemmaflow.stored import to_stored
from lemmaflow.text.arrays import lengths_of
from lemmaflow.text.records import Record
from lemmaflow.training.batches import BatchDataset, LengthBuckets
from lemmaflow.training.checkpoints import Checkpoint, CheckpointData, checkpoint_path, read_checkpoint
from lemmaflow.training.config.identity import RunIdentity, flattened, identity_of
from lemmaflow.training.config.schema import ScheduleConfig, SourceConfig, TrainConfig, paths_of
from lemmaflow.training.fine_tuning import fine_tuning_schedule, fine_tuning_splits
from lemmaflow.training.parts import import_class
from lemmaflow.training.preparation import Run, prepare
from lemmaflow.training.pretrained.word_encoder import frozen_encoder
from lemmaflow.training.sources import LoadedData, load_data

_MIN_BATCHES_IN_EPOCH = 20
_MIN_BATCH_WORDS = 32


def all_gathered(own: Any) -> list[Any]:
    """Gathers a value from each process of a DDP run, and gives all of them."""
    shares = [None] * torch.distributed.get_world_size()
    torch.distributed.all_gather_object(shares, own)
    return shares


def scoring_loader(sets: Sequence[EvaluationSet]) -> DataLoader[Any]:
    """Builds a loader with a step for each set. The module takes its own share, so no record is repeated."""
    items: Any = list(sets)
    return DataLoader(items, batch_size=None, generator=torch.Generator())


class LemmaDataModule(lightning.LightningDataModule, ABC):
    """The base of the data modules.

    A subclass says how `config.data` is read and split. Each extra source goes by the class that it names.
    """

    unit: ClassVar[str]  # what data.unit=auto means

    def __init__(self, config: TrainConfig) -> None:
        super().__init__()
        self.config = config
        self.fold: tuple[int, int] | None = None  # its number, and how many there are
        self.resumed: CheckpointData | None = None  # the checkpoint of a resumed run, whose architecture is kept
        self._is_set_up = False

    @abstractmethod
    def group_of(self, record: Record) -> Hashable | None:
        """Returns what records share that must stay in one split or fold. None leaves a record on its own."""

    @cached_property
    def loaded(self) -> LoadedData:
        sources = self.config.sources
        modules = [self, *(data_module(self.config, source) for source in sources[1:])]
        pairs = zip(sources, modules, strict=True)
        loaded = load_data([replace(s, unit=module.unit) if s.unit == "auto" else s for s, module in pairs])
        for corpus, module in zip(loaded.corpora, modules, strict=True):
            corpus.group_of = module.group_of
        return loaded

    @cached_property
    def start(self) -> Checkpoint | None:
        """Reads the checkpoint that fine-tuning starts from, if there is one."""
        init = self.config.init
        return read_checkpoint(Path(init).expanduser(), self.config.allow_classes) if init else None

    @cached_property
    def schedule(self) -> ScheduleConfig:
        return fine_tuning_schedule(self.config, self.start.data) if self.start else self.config.model.training

    @cached_property
    def identity(self) -> RunIdentity:
        config = self.config
        others = {
            "tagger": [path for source in config.sources for path in paths_of(source.tagger)],
            "vectors": paths_of((config.embeddings.vectors or {}).get("path")),
            "init": list(map(checkpoint_path, paths_of(config.init))),
        }
        files = [describe_file(config.data.name, part, path) for part, paths in others.items() for path in paths]
        return identity_of(config, [*self.loaded.files, *files])

    def for_fold(self, number: int, folds: int) -> "LemmaDataModule":
        """Copies this module for one fold. Call it before `setup`. The folds share what has been read."""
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
        prepared = prepare(Run(self.config, self.splits, self.loaded, older, self.resumed))
        schedule = dict(flattened(to_stored(self.schedule)))
        self.checkpoint_data = replace(prepared.checkpoint_data, identity=self.identity, schedule=schedule)
        self.pretrained = prepared.pretrained
        preprocessor = self.checkpoint_data.preprocessor
        self.frozen = frozen_encoder(preprocessor.subwords, self.start.path.parent if self.start else None)
        self.batches = BatchDataset(prepared.targets, preprocessor, self.frozen)

        examples = prepared.targets.examples
        # A tiny corpus gets smaller batches, or it would see too few updates.
        words = self.checkpoint_data.info.training_words
        most_words = max(words // _MIN_BATCHES_IN_EPOCH, _MIN_BATCH_WORDS)
        self.sampler = LengthBuckets(
            lengths=lengths_of([example.words for example in examples]),
            is_simple=np.array([example.record.kind == "word" for example in examples]),
            simple_words=prepared.simple_words,
            batch_words=min(self.schedule.batch_words, most_words),
            seed=self.config.seed,
        )
        self._is_set_up = True

    def teardown(self, stage: str) -> None:
        self.batches.targets.release()  # scoring and export need the room

    @property
    def only_corrects(self) -> bool:
        """Says whether this run fine-tunes on review sheets alone.

        The weights then stay as they are, since errors out of context would teach the network to forget.
        """
        return bool(self.start) and all(record.corrected for record in self.splits.train)

    @property
    def epochs(self) -> int:
        """Computes the default number of epochs, known after `setup`. Four times the words get half the epochs."""
        if self.only_corrects:
            return 1
        schedule = self.schedule.epochs
        epochs = schedule.at_10k_words / math.sqrt(self.sampler.words / 10_000)
        return round(min(max(epochs, schedule.fewest), schedule.most))

    def train_dataloader(self) -> DataLoader[Batch]:
        if trainer := self.trainer:
            self.sampler.rank, self.sampler.world_size = trainer.global_rank, trainer.world_size
            epochs = range(trainer.max_epochs if trainer.max_epochs and trainer.max_epochs > 0 else self.epochs)
            team = Team(trainer.global_rank, trainer.world_size, all_gathered)
            self.batches.targets.prepare(
                epochs, team if team.size > 1 else replace(ALONE, cores=torch.get_num_threads())
            )
        return DataLoader(
            self.batches,
            batch_size=None,
            sampler=self.sampler,
            generator=torch.Generator(),
            pin_memory=bool(trainer and trainer.strategy.root_device.type == "cuda"),  # or each copy would wait
        )

    def val_dataloader(self) -> DataLoader[Any]:
        return scoring_loader(self.splits.dev)

    def test_dataloader(self) -> DataLoader[Any]:
        return scoring_loader(self.splits.tests)


class TokenDataModule(LemmaDataModule):
    """The data module for words in their sentences, or with data.unit=tokens for a corpus's expressions."""

    unit = "auto"

    def group_of(self, record: Record) -> Hashable | None:
        """Splits by sentence or by row. Only a file that turns out to be a dictionary is split by lemma."""
        return None if record.is_sentence else by_lemma(record)


class TypeDataModule(LemmaDataModule):
    """The data module for the entries of a dictionary. Each row is an expression."""

    unit = "types"

    def group_of(self, record: Record) -> Hashable | None:
        """Keeps all forms of a lemma in one split, so that the scores are those of new lemmas."""
        return record.lemma


def data_module(config: TrainConfig, source: SourceConfig) -> LemmaDataModule:
    """Builds the data module that a source's `_target_` names."""
    named = import_class(source._target_)
    if not (isinstance(named, type) and issubclass(named, LemmaDataModule)):
        remedy = "Derive it from TokenDataModule or TypeDataModule of lemmaflow.training."
        raise LemmaflowError(f"data._target_={source._target_} is no data module. {remedy}")
    return named(config)
