"""A codec is the half of a head that needs no torch: it turns strings into arrays, and scores back into strings."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np

from lemmaflow.text.alphabet import Alphabet
from lemmaflow.text.arrays import Array, Arrays
from lemmaflow.text.casing import Casing
from lemmaflow.text.records import Record, join_words

# Runs one named stage of the network, in torch or in onnxruntime.
RunStage = Callable[[str, Arrays], Arrays]


@dataclass
class Ranked:
    """Distinct lemmas, best first: [items, n_best]. Unused places hold None and probability 0."""

    lemmas: Array
    probabilities: Array
    expression_scores: Arrays = field(default_factory=dict)  # by word, for `Codec.assemble`
    tags: Array | None = None  # by word, if they were asked for
    word_classes: Array | None = None  # [words, classes]: log probabilities, given each word's best lemma

    @classmethod
    def empty(cls, items: int, n_best: int) -> "Ranked":
        return cls(np.empty((items, n_best), object), np.zeros((items, n_best)))

    @classmethod
    def from_lists(cls, choices: Sequence[Sequence[tuple[str, float]]], n_best: int) -> "Ranked":
        ranked = cls.empty(len(choices), n_best)
        for item, found in enumerate(choices):
            for place, (lemma, probability) in enumerate(found[:n_best]):
                ranked.lemmas[item, place], ranked.probabilities[item, place] = lemma, probability
        return ranked

    def choices(self, item: int) -> list[tuple[str, float]]:
        found = zip(self.lemmas[item].tolist(), self.probabilities[item].tolist(), strict=True)
        return [(lemma, probability) for lemma, probability in found if lemma is not None]

    def settle(self, items: int | Array, lemmas: str | Array) -> None:
        """Leaves these items one certain lemma each."""
        self.lemmas[items], self.probabilities[items] = None, 0
        self.lemmas[items, 0], self.probabilities[items, 0] = lemmas, 1

    def fill(self, items: Array, found: "Ranked") -> None:
        self.lemmas[items], self.probabilities[items] = found.lemmas, found.probabilities
        for name, values in found.expression_scores.items():
            if name not in self.expression_scores:
                self.expression_scores[name] = np.empty((len(self.lemmas), *values.shape[1:]), values.dtype)
            self.expression_scores[name][items] = values

    def part(self, start: int, stop: int) -> "Ranked":
        tags = None if self.tags is None else self.tags[start:stop]
        scores = {name: values[start:stop] for name, values in self.expression_scores.items()}
        return Ranked(self.lemmas[start:stop], self.probabilities[start:stop], scores, tags)


@dataclass
class WordBatch:
    """Words to decode. `table` holds what is known of each form, and `rows` says which form each word is."""

    table: Arrays
    rows: Array
    inputs: Arrays  # by word: the context, and the codec's `word_inputs`
    in_expressions: bool

    def gather(self, *names: str) -> Arrays:
        return {name: self.table[name].take(self.rows, axis=0) for name in names}


def summed(choices: Sequence[tuple[str, float]]) -> list[tuple[str, float]]:
    """Gives the distinct lemmas, best first, each with the probability of all the ways to spell it."""
    totals: dict[str, float] = {}
    for lemma, probability in choices:
        totals[lemma] = totals.get(lemma, 0.0) + probability
    return sorted(totals.items(), key=lambda choice: -choice[1])


def distinct_choices(choices: Sequence[tuple[str, float]]) -> list[tuple[str, float]]:
    """Gives the choices best first, without the repeats.

    Their probabilities are not summed, so that the best cannot depend on how many were asked for.
    """
    distinct: dict[str, float] = {}
    for lemma, probability in sorted(choices, key=lambda choice: -choice[1]):
        distinct.setdefault(lemma, probability)
    return list(distinct.items())


@dataclass
class PreparedForms:
    """Distinct forms, with a row for each in every array."""

    inputs: Arrays  # for the network; it has at least `characters` and `lengths`
    for_decoding: Arrays


@dataclass(frozen=True)
class CodecOptions:
    """The keys of a head's config that belong to its codec."""


@dataclass
class CodecData:
    """What a codec has learnt. Model files store it."""

    options: Any
    alphabet: str
    same_letters: list[list[str]] = field(default_factory=list, kw_only=True)  # see `LooseKeys`


Data = TypeVar("Data", bound=CodecData)


class Codec(ABC, Generic[Data]):
    name: ClassVar[str]
    options_class: ClassVar[type[CodecOptions]]
    data_class: ClassVar[type[CodecData]]
    # Whether it can tell some lemmas by the form alone. It then has the option `settles_at`; see `columns_to_cache`.
    settles_words: ClassVar[bool] = False
    casing = Casing()  # a head may learn the language's own

    def __init__(self, data: Data) -> None:
        self.data = data
        self.options = data.options
        self.alphabet = Alphabet(data.alphabet)

    def with_options(self, **changes: Any) -> "Codec[Data]":
        """Gives a codec with the same tables and these options changed, which decodes in another way."""
        return type(self)(replace(self.data, options=replace(self.options, **changes)))

    def decodings(self) -> dict[str, "Codec[Data]"]:
        """Gives the ways of decoding that a run scores side by side, by the prefix of their scores."""
        return {}

    def following(self, convention: int) -> "Codec[Data]":
        """Gives the codec that follows the convention with this number.

        A codec without a lexicon gives itself, since only the network tells the conventions apart.
        """
        return self

    @property
    def has_word_lists(self) -> bool:
        return False

    @property
    def word_classes(self) -> Sequence[str]:
        """Names the columns of `Ranked.word_classes`."""
        return ()

    @property
    def settling_cost(self) -> float:
        """Gives the points of accuracy that may be lost by lowering `settles_at` after training."""
        return 0.0

    @property
    def stores_further_forms(self) -> bool:
        """Says whether its model file holds likely forms ready, beyond those of the corpus."""
        return False

    def words(self) -> Sequence[str]:
        """Gives strings that show which letters the corpus uses."""
        return self.data.alphabet

    def knows(self, word: str) -> bool:
        """Says whether the corpus had the word as a form or a lemma. A head without a lexicon knows none."""
        return False

    def is_listed(self, word: str) -> bool:
        """Says whether the model's dictionaries have the word as a form."""
        return False

    def frequency(self, word: str) -> float:
        """Says how common the word is in the language, on the Zipf scale. It is 0 if the word lists do not say."""
        return 0.0

    def known_forms(self, lemmas: Sequence[str]) -> list[list[str]]:
        """Gives, in lower case, the forms that the corpus and the dictionaries have for each lemma."""
        return [[] for _ in lemmas]

    def describe(self) -> dict[str, str]:
        """Gives what the codec adds to a model's `info`."""
        return {}

    @abstractmethod
    def prepare(self, forms: Sequence[str]) -> PreparedForms: ...

    def columns_to_cache(self, prepared: PreparedForms, encoded: Arrays) -> Arrays:
        """Gives what to keep of each form, once the network has encoded it. It comes back as `WordBatch.table`.

        A codec that `settles_words` adds the columns `certainty`, `is_settled` and `settled`, which has the lemma.
        """
        return prepared.for_decoding | encoded

    def choices_for_word(self, n_best: int) -> int:
        """Says how many lemmas `assemble` wants for each word."""
        return n_best

    def peel(self, word: str) -> tuple[str, str, str]:
        """Splits a word of an expression into what stands before it, what is to be lemmatized, and what follows."""
        return "", word, ""

    def word_inputs(self, lengths: Array, records: Sequence[Record] | None) -> Arrays:
        """Gives the inputs for each word of sequences with these lengths. `records` is None for plain sentences."""
        return {}

    @abstractmethod
    def decode(self, run: RunStage, words: WordBatch, n_best: int) -> Ranked: ...

    def best_lemmas(self, run: RunStage, words: WordBatch) -> Array:
        """Gives the first lemmas of `decode`, for words of sentences that are not settled."""
        return self.decode(run, words, 1).lemmas[:, 0]

    def assemble(self, record: Record, words: Ranked, n_best: int) -> list[tuple[str, float]]:
        """Builds an expression's lemmas from those of its words."""
        beam: list[tuple[tuple[str, ...], float]] = [((), 1.0)]
        for word in range(len(record.words)):
            beam = [
                ((*lemmas, lemma), before * share) for lemmas, before in beam for lemma, share in words.choices(word)
            ]
            beam = sorted(beam, key=lambda choice: -choice[1])[:n_best]
        return distinct_choices([(join_words(lemmas, record.separators), share) for lemmas, share in beam])

    def reaches(self, forms: Sequence[str], lemmas: Sequence[str]) -> Array:
        """Says for each form whether the head could give its lemma at all."""
        return np.ones(len(forms), bool)
