"""A codec is the half of a head that needs no torch: it turns strings into arrays, and scores back into strings."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np

from lemmaflow.heads.assembler import Assembler
from lemmaflow.heads.ranked import Ranked
from lemmaflow.knowledge.model_knowledge import Knowledge
from lemmaflow.text.alphabet import Alphabet
from lemmaflow.text.arrays import Array, Arrays
from lemmaflow.text.casing import Casing
from lemmaflow.text.records import Record

# Runs one named stage of the network, in torch or in onnxruntime.
RunStage = Callable[[str, Arrays], Arrays]


@dataclass(frozen=True)
class CodecOptions:
    """The keys of a head's config that belong to its codec."""


@dataclass
class CodecData:
    """What a codec has learnt. Model files store it."""

    options: Any
    alphabet: str
    same_letters: list[list[str]] = field(default_factory=list, kw_only=True)  # see `LooseKeys`


@dataclass
class PreparedForms:
    """Distinct forms, ready for the network's stage `forms`."""

    forms: Array
    inputs: Arrays  # it has at least `characters` and `lengths`


@dataclass
class FormRows:
    """What the cache keeps of some forms, with a row for each in every array. Each head adds its own arrays."""

    form: Array
    vector: Array  # the context encoder's input


Data = TypeVar("Data", bound=CodecData)
Rows = TypeVar("Rows", bound=FormRows)


@dataclass
class WordBatch(Generic[Rows]):
    """Words to decode."""

    table: Rows  # the whole cache
    rows: Array  # each word's row in it
    inputs: Arrays  # by word: the context, and the codec's `word_inputs`
    in_expressions: bool


class Codec(ABC, Generic[Data, Rows]):
    name: ClassVar[str]
    options_class: ClassVar[type[CodecOptions]]
    data_class: ClassVar[type[CodecData]]
    knowledge = Knowledge(Casing())
    expressions = Assembler()

    def __init__(self, data: Data) -> None:
        self.data = data
        self.options = data.options
        self.alphabet = Alphabet(data.alphabet)

    @abstractmethod
    def prepare(self, forms: Sequence[str]) -> PreparedForms: ...

    @abstractmethod
    def cache_rows(self, prepared: Any, encoded: Arrays) -> Rows:
        """Selects what to cache of each form, from the result of `prepare` and the network's encoding of it."""

    def word_inputs(self, lengths: Array, records: Sequence[Record] | None) -> Arrays:
        """Builds the inputs for each word of sequences with these lengths. `records` is None for plain sentences."""
        return {}

    @abstractmethod
    def decode(self, run: RunStage, words: WordBatch[Rows], n_best: int) -> Ranked: ...

    def with_options(self, **changes: Any) -> Self:
        """Makes a codec with the same tables and these options changed, which decodes in another way."""
        return type(self)(replace(self.data, options=replace(self.options, **changes)))

    def following(self, convention: int) -> Self:
        """Makes the codec that follows the convention with this number. Without a lexicon, that is the same codec."""
        return self

    # The rest is for a run's report.

    def decodings(self) -> dict[str, Self]:
        """Lists the ways of decoding that a run scores side by side, by the prefix of their scores."""
        return {}

    def describe(self) -> dict[str, str]:
        """Lists what the codec adds to a model's `info`."""
        return {}

    def reaches(self, forms: Sequence[str], lemmas: Sequence[str]) -> Array:
        """Says for each form whether the head could give its lemma at all."""
        return np.ones(len(forms), bool)
