"""Batches. Everything random follows from the seed and the epoch, so that a resumed run repeats the unbroken one."""

import math
from collections.abc import Iterator

import numpy as np
import torch
from torch.utils.data import Dataset, Sampler, default_convert

from lemmaflow.heads.codec import RunStage
from lemmaflow.heads.targets import TargetBuilder
from lemmaflow.layers.head import IGNORED
from lemmaflow.layers.network import Batch
from lemmaflow.model.preprocessor import Preprocessor
from lemmaflow.text.arrays import Array, Arrays, lengths_of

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
        cuts = np.searchsorted(ends, ends[-1] * np.arange(1, count) / count)
        batches = [batch for batch in np.split(examples, cuts) if len(batch)]
        order = np.resize(rng.permutation(len(batches)), count)
        for number in range(self.rank, count, self.world_size):
            yield self._epoch, number, batches[order[number]].tolist()


class BatchDataset(Dataset[Batch]):
    def __init__(self, targets: TargetBuilder, preprocessor: Preprocessor, frozen: RunStage | None = None) -> None:
        self.targets, self._preprocessor, self._frozen = targets, preprocessor, frozen

    def _transformer_inputs(self, sentences: list[tuple[str, ...]]) -> Arrays:
        if (subwords := self._preprocessor.subwords) is None:
            return {}
        if self._frozen:
            return {"encoded": subwords.encode(self._frozen, sentences)}
        return subwords.training_inputs(sentences)

    def __getitem__(self, key: BatchKey) -> Batch:
        epoch, number, examples = key
        head = self.targets.batch(examples, epoch, np.random.default_rng([self.targets.seed, epoch, number]))
        records = [self.targets.examples[example].record for example in examples]
        counts = lengths_of([record.words for record in records])
        is_word = np.arange(counts.max()) < counts[:, None]
        rows, follows = np.zeros((2, *is_word.shape), np.int64)
        rows[is_word] = head.rows
        follows[is_word] = [separator for record in records for separator in self._preprocessor.separator_ids(record)]
        tag_set = self._preprocessor.tag_set
        encoded = self._transformer_inputs([self.targets.examples[example].words for example in examples])
        return Batch(
            forms=default_convert(head.form_inputs | self._preprocessor.embedding_inputs(head.forms)),
            sequences=default_convert({"rows": rows, "counts": counts, "follows": follows} | encoded),
            indexes=torch.as_tensor(np.flatnonzero(is_word)),
            words=default_convert(head.words),
            tags=torch.as_tensor(tag_set.numbers(records, IGNORED)) if tag_set else None,
        )
