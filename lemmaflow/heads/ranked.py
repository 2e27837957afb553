"""The lemmas that a head proposes, with their probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from lemmaflow.text.arrays import Array, Arrays

Choices = list[tuple[str, float]]


@dataclass
class Ranked:
    """Distinct lemmas, best first: [items, n_best]. Unused slots hold None and probability 0."""

    lemmas: Array
    probabilities: Array
    expression_scores: Arrays = field(default_factory=dict)  # by word, for `Assembler.assemble`
    tags: Array | None = None  # by word, if they were asked for
    class_scores: Arrays = field(default_factory=dict)  # by part of speech: its log probability for each best lemma

    @classmethod
    def empty(cls, items: int, n_best: int) -> "Ranked":
        return cls(np.empty((items, n_best), object), np.zeros((items, n_best)))

    @classmethod
    def from_lists(cls, choices: Sequence[Choices], n_best: int) -> "Ranked":
        ranked = cls.empty(len(choices), n_best)
        for item, found in enumerate(choices):
            for rank, (lemma, probability) in enumerate(found[:n_best]):
                ranked.lemmas[item, rank], ranked.probabilities[item, rank] = lemma, probability
        return ranked

    def choices(self, item: int) -> Choices:
        found = zip(self.lemmas[item].tolist(), self.probabilities[item].tolist(), strict=True)
        return [(lemma, probability) for lemma, probability in found if lemma is not None]

    def overrule(self, items: int | Array, lemmas: str | Array) -> None:
        """Leaves these items one lemma each, with probability 1."""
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


def summed(choices: Choices) -> Choices:
    """Sorts the distinct lemmas, best first, each with the probability of all the ways to spell it."""
    totals: dict[str, float] = {}
    for lemma, probability in choices:
        totals[lemma] = totals.get(lemma, 0.0) + probability
    return sorted(totals.items(), key=lambda choice: -choice[1])


def distinct_choices(choices: Choices) -> Choices:
    """Sorts the choices, best first, and drops the repeats.

    Their probabilities are not summed, so that the best cannot depend on how many were asked for.
    """
    distinct: dict[str, float] = {}
    for lemma, probability in sorted(choices, key=lambda choice: -choice[1]):
        distinct.setdefault(lemma, probability)
    return list(distinct.items())
