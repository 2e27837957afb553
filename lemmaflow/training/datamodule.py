"""Batches. Everything random follows from the seed and the epoch, so that a resumed run repeats the unbroken one."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import lightning
import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset, Sampler

from lemmaflow.morphology.arrays import Array, lengths_of
from lemmaflow.runtime.frontend import Frontend
from lemmaflow.training.supervision import Supervisor

BatchKey = tuple[int, int, list[int]]  # the epoch, the batch's number in it, and its examples
_LENGTH_JITTER = 2.5


class LengthBuckets(Sampler[BatchKey]):
    """Batches of similar lengths and about `batch_words` words; every process gets equally many.

    Each epoch has all sentences and expressions, and a fresh sample of `simple_words` simple words.
    """

    def __init__(self, lengths: Array, is_simple: Array, simple_words: int, batch_words: int, seed: int) -> None:
        self._lengths, self._seed, self._epoch = lengths, seed, 0
        self._fixed, self._pool = np.flatnonzero(~is_simple), np.flatnonzero(is_simple)
        self._sampled = min(simple_words, len(self._pool))
        self.words = int(lengths[self._fixed].sum()) + self._sampled
        self._wanted = min(math.ceil(self.words / batch_words), len(self._fixed) + self._sampled)
        self.rank, self.world_size = 0, 1

    def set_epoch(self, epoch: int) -> None:
        self._epoch = epoch

    def __len__(self) -> int:
        return math.ceil(self._wanted / self.world_size)

    def __iter__(self) -> Iterator[BatchKey]:
        rng = np.random.default_rng([self._seed, self._epoch])
        examples = np.concatenate([self._fixed, rng.choice(self._pool, self._sampled, replace=False)])
        examples = examples[np.argsort(self._lengths[examples] + _LENGTH_JITTER * rng.random(len(examples)))]
        ends, count = np.cumsum(self._lengths[examples]), len(self) * self.world_size
        batches = [
            b for b in np.split(examples, np.searchsorted(ends, ends[-1] * np.arange(1, count) / count)) if len(b)
        ]
        order = np.resize(rng.permutation(len(batches)), count)
        for number in range(self.rank, count, self.world_size):
            yield self._epoch, number, batches[order[number]].tolist()


class Lessons(Dataset[Any]):
    def __init__(self, supervisor: Supervisor, frontend: Frontend) -> None:
        self._supervisor, self._frontend = supervisor, frontend

    def __getitem__(self, key: BatchKey) -> dict[str, Any]:
        epoch, number, examples = key
        lesson = self._supervisor.lesson(examples, epoch, np.random.default_rng([self._supervisor.seed, epoch, number]))
        records = [self._supervisor.examples[example].record for example in examples]
        counts = lengths_of([record.words for record in records])
        real = np.arange(counts.max()) < counts[:, None]
        rows, follows = np.zeros((2, *real.shape), np.int64)
        rows[real], follows[real] = lesson.rows, [n for record in records for n in self._frontend.separator_ids(record)]
        return {
            "forms": lesson.form_inputs | self._frontend.embedding_inputs(lesson.forms),
            "sequences": {"rows": rows, "counts": counts, "follows": follows},
            "words": lesson.words,
        }


def scoring_loader(sets: Sequence[Any]) -> DataLoader[int]:
    """A step for each evaluation set. The module takes its own share of the records, so none is padded or repeated."""
    numbers: Any = range(len(sets))
    return DataLoader(numbers, batch_size=None, generator=torch.Generator())


class LemmaDataModule(lightning.LightningDataModule):
    """For running text, expressions and simple words alike."""

    def __init__(
        self, supervisor: Supervisor, frontend: Frontend, dev: Sequence[Any], batch_words: int, simple_words: int
    ) -> None:
        super().__init__()
        self.lessons, self._dev = Lessons(supervisor, frontend), dev
        lengths = lengths_of([example.words for example in supervisor.examples])
        is_simple = np.array([example.record.kind == "word" for example in supervisor.examples])
        self.batches = LengthBuckets(lengths, is_simple, simple_words, batch_words, supervisor.seed)

    def train_dataloader(self) -> DataLoader[Any]:
        assert self.trainer is not None
        self.batches.rank, self.batches.world_size = self.trainer.global_rank, self.trainer.world_size
        return DataLoader(self.lessons, batch_size=None, sampler=self.batches, generator=torch.Generator())

    def val_dataloader(self) -> DataLoader[int]:
        return scoring_loader(self._dev)
