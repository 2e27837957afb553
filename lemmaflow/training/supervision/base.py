"""What a supervisor offers."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from lemmaflow.corpus.records import Record
from lemmaflow.errors import LemmaflowError
from lemmaflow.limits import MAX_WORD_CHARS, WINDOW_WORDS
from lemmaflow.morphology.alignment import Layout, word_by_word
from lemmaflow.morphology.arrays import Array, Arrays
from lemmaflow.training.resources import Resources

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Example:
    record: Record
    words: tuple[str, ...]
    lemmas: tuple[str | None, ...]  # None gives no loss
    layout: Layout = ()


@dataclass
class Lesson:
    """A batch as the head needs it: distinct forms with their inputs, each word's form, and each word's targets."""

    forms: Sequence[str]
    form_inputs: Arrays
    rows: Array
    words: Arrays


@dataclass
class Inheritance:
    """What fine-tuning starts from: the codec's assets, and what the supervisor kept."""

    codec: dict[str, Any] = field(default_factory=dict)
    kept: dict[str, Any] = field(default_factory=dict)


def extended(old: Sequence[Any], found: Iterable[Any]) -> list[Any]:
    """New items go last, so that the weights of the old ones keep their places."""
    return list(dict.fromkeys([*old, *found]))


def distinct(words: Sequence[str]) -> tuple[list[str], Array]:
    rows: dict[str, int] = {}
    places = [rows.setdefault(word, len(rows)) for word in words]
    return list(rows), np.array(places)


class Supervisor(ABC):
    # How many epochs' worth of simple words it can afford to prepare for.
    word_pool_epochs: ClassVar[int] = 3

    def __init__(self, records: Sequence[Record], seed: int) -> None:
        self.seed = seed
        self.kept: dict[str, Any] = {}  # goes into the checkpoint, for fine-tuning
        self.examples = [example for record in records if (example := self._example(record))]
        if len(self.examples) < len(records):
            left_out = len(records) - len(self.examples)
            log.warning(
                "%d pairs are left out of training: this model cannot align their words with the lemma's.", left_out
            )
        if next(self.pairs(), None) is None:
            raise LemmaflowError(
                "No training pair is left that this model can learn from. Add data, or try model=ranker."
            )

    def align(self, record: Record) -> tuple[tuple[str | None, ...], Layout] | None:
        parts = word_by_word(record)
        return parts and (parts, ()) or None

    def _example(self, record: Record) -> Example | None:
        if len(record.words) > WINDOW_WORDS:
            return None
        aligned = (record.lemmas, ()) if record.is_sentence else self.align(record)
        if aligned is None:
            return None
        words, (lemmas, layout) = record.words, aligned
        if max(len(text or "") for text in (*words, *lemmas)) > MAX_WORD_CHARS:
            pairs = zip(words, lemmas, strict=True)
            lemmas = tuple(
                None if max(len(word), len(lemma or "")) > MAX_WORD_CHARS else lemma for word, lemma in pairs
            )
            words = tuple(word[-MAX_WORD_CHARS:] for word in words)
        return Example(record, words, lemmas, layout)

    def pairs(self) -> Iterator[tuple[str, str]]:
        return ((w, lemma) for e in self.examples for w, lemma in zip(e.words, e.lemmas, strict=True) if lemma)

    def forms(self) -> set[str]:
        return {word for example in self.examples for word in example.words}

    @abstractmethod
    def fit(self, options: dict[str, Any], resources: Resources, before: Inheritance) -> dict[str, Any]:
        """The codec's assets."""

    @abstractmethod
    def lesson(self, numbers: Sequence[int], epoch: int, rng: np.random.Generator) -> Lesson:
        """For the examples with these numbers. `fit` comes first."""
