"""Candidates for training. A word's own sentence must not be in the lexicon that describes it, or every word would
look known. So the corpus is cut into parts, and each part is described by a lexicon built from the others.
"""

import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from lemmaflow.morphology.arrays import Array, Arrays, lengths_of
from lemmaflow.morphology.casing import CASINGS, Casing
from lemmaflow.morphology.lexicon import (
    FIRST_IN_EXPRESSION,
    LATER_IN_EXPRESSION,
    ON_ITS_OWN,
    Lexicon,
    LexiconBuilder,
    Observation,
)
from lemmaflow.runtime.codecs import RankerCodec
from lemmaflow.runtime.codecs.ranker import MAX_CHARACTERS
from lemmaflow.training.supervision.base import Example, Lesson, distinct

# Epochs take turns among these cuts. Fewer parts mean smaller lexicons, and so more practice on unseen words.
PARTS = (8, 3, 5)
_UPPER_CASED, _TITLE_CASED, _CAPITALISED = 0.03, 0.01, 0.04
_UNLISTED = 0.25
_FORMS_AT_ONCE = 2000


def observe(examples: Iterable[Example]) -> Counter[Observation]:
    observations: Counter[Observation] = Counter()
    for example in examples:
        record, size = example.record, len(example.words)
        settings = [ON_ITS_OWN] * size if record.is_sentence else [FIRST_IN_EXPRESSION, *[LATER_IN_EXPRESSION] * size]
        classes = (tags.partition(" ")[0] for tags in record.gold_tags or [""] * size)
        found = zip(example.words, example.lemmas, settings, classes, strict=False)
        observations.update((form, lemma, setting, name) for form, lemma, setting, name in found if lemma)
    return observations


@dataclass
class View:
    """The corpus under one cut. An entry is a form as one part's lexicon describes it."""

    forms: list[str]
    inputs: Arrays  # by entry
    starts: Array  # of each example, among the words
    entries: Array  # by word
    right: Array  # by word, [candidates, casings]
    labelled: Array

    def lesson(self, numbers: Sequence[int], lengths: Array) -> Lesson:
        words = np.repeat(self.starts[numbers] - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())
        entries, rows = np.unique(self.entries[words], return_inverse=True)
        inputs = {name: values[entries] for name, values in self.inputs.items()}
        inputs["characters"] = inputs["characters"][:, : inputs["lengths"].max()].astype(np.int64)
        targets = {"right": self.right[words], "labelled": self.labelled[words]}
        return Lesson([self.forms[entry] for entry in entries.tolist()], inputs, rows, targets)


class Jackknife:
    def __init__(
        self,
        examples: Sequence[Example],
        observations: Counter[Observation],
        builder: LexiconBuilder,
        codec: RankerCodec,
        seed: int,
    ) -> None:
        self._examples, self._observations, self._builder, self._codec = examples, observations, builder, codec
        self._seed = seed
        self._views: dict[int, View] = {}

    def view(self, epoch: int) -> View:
        turn = epoch % len(PARTS)
        if turn not in self._views:
            self._views[turn] = self._build(PARTS[turn], np.random.default_rng([self._seed, turn]))
        return self._views[turn]

    def _cut(self, parts: int, rng: np.random.Generator) -> Array:
        """Sentences in long runs, as a new text would be; expressions by lemma, as a new term would be."""
        salt = int(rng.integers(1 << 30))
        part = np.array([hash_part(example.record.lemma or "", salt, parts) for example in self._examples])
        sentences = np.flatnonzero([example.record.is_sentence for example in self._examples])
        part[np.roll(sentences, salt)] = np.arange(len(sentences)) * parts // max(len(sentences), 1)
        return part

    def _build(self, parts: int, rng: np.random.Generator) -> View:
        codec, lengths = self._codec, lengths_of([example.words for example in self._examples])
        part_of_example = self._cut(parts, rng)
        part_of_word = np.repeat(part_of_example, lengths)
        right = np.zeros((lengths.sum(), codec.options["candidates"], len(CASINGS)), bool)
        labelled = np.array([bool(lemma) for example in self._examples for lemma in example.lemmas])
        view = View([], {}, np.cumsum(lengths) - lengths, np.zeros(lengths.sum(), np.int64), right, labelled)
        pieces: list[Arrays] = []
        for part in np.unique(part_of_example):
            held_out = [self._examples[number] for number in np.flatnonzero(part_of_example == part).tolist()]
            lexicon = self._builder.build(self._observations - observe(held_out))
            shown = [_recased(example, codec.casing, rng.random()) for example in held_out]
            forms, rows = distinct([word for words, _ in shown for word in words])
            lemmas: list[list[str | None]] = []
            for start in range(0, len(forms), _FORMS_AT_ONCE):
                some = forms[start : start + _FORMS_AT_ONCE]
                inputs, notes = codec.form_inputs(some, lexicon, unlisted=rng.random(len(some)) < _UNLISTED)
                pieces.append(_compact(inputs))
                lemmas += notes["lemmas"].tolist()
            golds = list(zip(rows.tolist(), (lemma for example in held_out for lemma in example.lemmas), strict=True))
            answers = {(row, gold): self._answer(forms[row], gold, lemmas[row], lexicon) for row, gold in set(golds)}
            any_case = np.array([is_open for words, is_open in shown for _ in words])
            found = np.array([answers[gold] for gold in golds])
            found[any_case] = found[any_case].any(axis=2, keepdims=True)
            view.right[part_of_word == part] = found
            view.entries[part_of_word == part] = rows + len(view.forms)
            view.forms += forms
        view.inputs = {name: np.concatenate([piece.pop(name) for piece in pieces]) for name in list(pieces[0])}
        allowed = view.inputs["casings"][view.entries]
        exact = view.right & allowed
        # Where no allowed casing spells the lemma, the letters at least can be right.
        view.right = np.where(
            exact.any(axis=(1, 2), keepdims=True), exact, view.right.any(axis=2, keepdims=True) & allowed
        )
        return view

    def _answer(self, form: str, gold: str | None, candidates: list[str | None], lexicon: Lexicon) -> Array:
        right = np.zeros((len(candidates), len(CASINGS)), bool)
        if gold and (folded := self._codec.casing.fold(gold)) in candidates:
            spelled = [self._codec.spell(form, folded, way, lexicon) == gold for way in CASINGS]
            right[candidates.index(folded)] = spelled if any(spelled) else True
        return right


def _recased(example: Example, casing: Casing, chance: float) -> tuple[Sequence[str], bool]:
    """Now and then in capitals, as a heading, or as a spreadsheet's cell: users' text has all three.

    Also whether any casing of its lemmas is right. In an expression our capitals look just like those of a name, so
    they must not teach it to drop them.
    """
    words, is_expression = example.words, not example.record.is_sentence
    if chance < _UPPER_CASED:
        return [casing.upper(word) for word in words], False
    if chance < _UPPER_CASED + _TITLE_CASED:
        return [casing.title(word) for word in words], is_expression
    if chance > 1 - _CAPITALISED and is_expression:
        return [casing.title(words[0]), *words[1:]], True
    return words, False


def hash_part(text: str, salt: int, parts: int) -> int:
    return zlib.crc32(text.encode(), salt) * 2654435761 % (1 << 32) * parts >> 32


def _compact(inputs: Arrays) -> Arrays:
    characters = inputs["characters"]
    return inputs | {
        "characters": np.pad(characters, [(0, 0), (0, MAX_CHARACTERS - characters.shape[1])]).astype(np.int32),
        "features": inputs["features"].astype(np.float16),
    }
