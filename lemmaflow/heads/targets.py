"""The training half of a head: it learns the codec's tables from a corpus, and makes each batch's targets."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from lemmaflow.corpus.resources import Resources
from lemmaflow.errors import LemmaflowError
from lemmaflow.heads.codec import Codec
from lemmaflow.limits import MAX_WORD_CHARS, WINDOW_WORDS
from lemmaflow.stored import Json
from lemmaflow.text.arrays import Array, Arrays
from lemmaflow.text.records import Record, word_by_word

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Example:
    record: Record
    words: tuple[str, ...]
    lemmas: tuple[str | None, ...]  # None gives no loss
    layout: tuple[Any, ...] = ()  # for a head that can move or drop an expression's words
    convention: int = 0  # which of several corpora it is from


@dataclass
class HeadBatch:
    forms: Sequence[str]  # distinct
    form_inputs: Arrays  # by form
    rows: Array  # each word's form
    words: Arrays  # each word's targets, and its other inputs


@dataclass
class WarmStart:
    """What fine-tuning starts from."""

    codec: Any
    pair_counts: list[Any]


@dataclass(frozen=True)
class Team:
    """The processes that train together. `exchange` takes one's result, and gives those of all."""

    rank: int
    size: int
    exchange: Callable[[Any], list[Any]]
    cores: int = 1  # of this process


ALONE = Team(0, 1, lambda own: [own])


def extended(old: Sequence[Any], found: Iterable[Any]) -> list[Any]:
    """Lists the old items and then the new ones, without repeats, so that old weights keep their indexes."""
    return list(dict.fromkeys([*old, *found]))


def distinct(words: Sequence[str]) -> tuple[list[str], Array]:
    rows: dict[str, int] = {}
    indexes = [rows.setdefault(word, len(rows)) for word in words]
    return list(rows), np.array(indexes)


class TargetBuilder(ABC):
    # How many epochs' worth of simple words it can afford to prepare for.
    word_pool_epochs: ClassVar[int] = 3

    def __init__(self, records: Sequence[Record], seed: int, unsampled: Sequence[Record] = ()) -> None:
        """Turns the records into examples. The `unsampled` ones are not trained on, but a lexicon may count them."""
        self.seed = seed
        self.unsampled = [example for record in unsampled if (example := self._example(record))]
        self.pair_counts: list[Any] = []  # checkpoints keep them, so that fine-tuning can add to them
        self.examples = [example for record in records if (example := self._example(record))]
        if len(self.examples) < len(records):
            left_out = len(records) - len(self.examples)
            log.warning(
                "%d pairs are left out of training: this model cannot align their words with the lemma's.", left_out
            )
        if not records:
            raise LemmaflowError("There is nothing to train on. Add data, or fill in a review sheet's `correction`.")
        if next(self.pairs(), None) is None:
            raise LemmaflowError(
                "No training pair is left that this model can learn from. Add data, or try model=ranker."
            )

    @classmethod
    def further_records(cls, records: Sequence[Record]) -> list[Record]:
        """Gives what this head also learns from, beside these training records."""
        return []

    @classmethod
    def options_for_run(cls, options: Any, config: Json, resumed: Any) -> Any:
        """Gives the codec's options, from the architecture's, the head's config and the codec of a resumed run."""
        return options

    def align(self, record: Record) -> Example | None:
        """Gives an expression as an example with a lemma for each of its words, or None if they do not align."""
        lemmas = word_by_word(record)
        return Example(record, record.words, lemmas) if lemmas else None

    def _example(self, record: Record) -> Example | None:
        if len(record.words) > WINDOW_WORDS:
            return None
        example = Example(record, record.words, record.lemmas) if record.is_sentence else self.align(record)
        if example is None or max(len(text or "") for text in (*example.words, *example.lemmas)) <= MAX_WORD_CHARS:
            return example
        pairs = zip(example.words, example.lemmas, strict=True)
        lemmas = tuple(None if max(len(word), len(lemma or "")) > MAX_WORD_CHARS else lemma for word, lemma in pairs)
        return replace(example, words=tuple(word[-MAX_WORD_CHARS:] for word in example.words), lemmas=lemmas)

    def pairs(self) -> Iterator[tuple[str, str]]:
        return ((w, lemma) for e in self.examples for w, lemma in zip(e.words, e.lemmas, strict=True) if lemma)

    def forms(self) -> set[str]:
        return {word for example in self.examples for word in example.words}

    @abstractmethod
    def fit(self, options: Any, resources: Resources, start: WarmStart | None) -> Codec[Any, Any]: ...

    def prepare(self, epochs: range, team: Team) -> None:  # noqa: B027
        """Does the work that these epochs' batches need, and that the processes can share. All call it together."""

    def release(self) -> None:  # noqa: B027
        """Frees what it can work out again."""

    @abstractmethod
    def batch(self, numbers: Sequence[int], epoch: int, rng: np.random.Generator) -> HeadBatch:
        """Builds the batch of the examples with these numbers. `fit` must be called first."""
