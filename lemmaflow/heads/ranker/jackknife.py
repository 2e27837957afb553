"""Candidates for training. A word's own sentence must not be in the lexicon that describes it, or every word would
look known. So the corpus is cut into parts, and each part is described by a lexicon built from the others.
"""

import functools
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lemmaflow.corpus.derivation.inflection import LEXICAL, NOUNS
from lemmaflow.heads.ranker.augmentation import vary
from lemmaflow.heads.ranker.generator import MAX_CHARACTERS, CandidateBatch, CandidateGenerator
from lemmaflow.heads.ranker.lexicon import Position
from lemmaflow.heads.ranker.lexicon_builder import LexiconBuilder, Observation
from lemmaflow.heads.targets import Example, HeadBatch, distinct
from lemmaflow.text.arrays import Array, Arrays, lengths_of
from lemmaflow.text.casing import CASINGS
from lemmaflow.text.words import Tags, labels_of

# Epochs take turns among these cuts. Fewer parts mean smaller lexicons, and so more practice on unseen words.
PARTS = (8, 3, 5)
_UNLISTED = 0.25
_FORMS_AT_ONCE = 2000


def observe(examples: Iterable[Example]) -> Counter[Observation]:
    words: Counter[tuple[str, str | None, int, str, int]] = Counter()
    for example in examples:
        record, size = example.record, len(example.words)
        positions = [Position.ON_ITS_OWN.value] * size
        if not record.is_sentence:
            positions = [Position.FIRST_IN_EXPRESSION.value] + [Position.LATER_IN_EXPRESSION.value] * (size - 1)
        classes = list(map(_word_class, record.gold_tags)) or [""] * size
        words.update(zip(example.words, example.lemmas, positions, classes, [example.convention] * size, strict=True))
    return Counter({Observation._make(word): count for word, count in words.items() if word[1]})


@functools.lru_cache(maxsize=50_000)
def _word_class(tags: Tags) -> str:
    """A noun's gender belongs to it, so that its modifiers can agree with a form that does not show it."""
    part_of_speech, *features = labels_of(tags) or ("",)
    own = [feature for feature in features if feature.startswith(LEXICAL)] if part_of_speech in NOUNS else []
    return " ".join([part_of_speech, *own])


@dataclass
class DescribedCorpus:
    """The corpus under one cut. An entry is a form as one part's lexicon describes it."""

    forms: list[str]  # by entry
    inputs: Arrays  # by entry
    starts: Array  # of each example, among the words
    entries: Array  # by word
    right: Array  # by word, [candidates, casings]
    labelled: Array  # by word

    def batch(self, numbers: Sequence[int], lengths: Array) -> HeadBatch:
        words = np.repeat(self.starts[numbers] - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())
        entries, rows = np.unique(self.entries[words], return_inverse=True)
        inputs = {name: values[entries] for name, values in self.inputs.items()}
        inputs["characters"] = inputs["characters"][:, : inputs["lengths"].max()].astype(np.int64)
        targets = {"right": self.right[words], "labelled": self.labelled[words]}
        return HeadBatch([self.forms[entry] for entry in entries.tolist()], inputs, rows, targets)


@dataclass
class _DescribedPart:
    forms: list[str]
    inputs: list[Arrays]  # for some of the forms each
    rows: Array  # each word's form
    right: Array


class Jackknife:
    def __init__(
        self,
        examples: Sequence[Example],
        observations: Counter[Observation],
        builder: LexiconBuilder,
        generator: CandidateGenerator,
        seed: int,
    ) -> None:
        self._examples, self._observations = examples, observations
        self._builder, self._generator, self._seed = builder, generator, seed
        self.holds_out = True  # False is an ablation
        self._conventions = np.array([example.convention for example in examples])
        self._described: dict[int, DescribedCorpus] = {}

    def corpus(self, epoch: int) -> DescribedCorpus:
        turn = epoch % len(PARTS)
        if turn not in self._described:
            self._described[turn] = self._describe(PARTS[turn], np.random.default_rng([self._seed, turn]))
        return self._described[turn]

    def _cut(self, parts: int, rng: np.random.Generator) -> Array:
        """Sentences in long runs, as a new text would be; expressions by lemma, as a new term would be.

        A derived pair follows its sentence, and so stays in that sentence's part.
        """
        salt = int(rng.integers(1 << 30))
        part = np.array([_part_of(example.record.lemma or "", salt, parts) for example in self._examples])
        in_runs = np.array([example.record.is_sentence or example.record.derived for example in self._examples])
        for convention in np.unique(self._conventions):  # each corpus is spread over all parts
            sentences = np.flatnonzero(in_runs & (self._conventions == convention))
            part[np.roll(sentences, salt)] = np.arange(len(sentences)) * parts // max(len(sentences), 1)
        return part

    def _describe(self, parts: int, rng: np.random.Generator) -> DescribedCorpus:
        lengths = lengths_of([example.words for example in self._examples])
        part_of_example = self._cut(parts, rng)
        right = np.zeros((lengths.sum(), self._generator.limit, len(CASINGS)), bool)
        entries = np.zeros(lengths.sum(), np.int64)
        forms: list[str] = []
        pieces: list[Arrays] = []
        for chosen, generator in self._groups(part_of_example):
            part, words = self._describe_part(self._those(chosen), generator, rng), np.repeat(chosen, lengths)
            right[words] = part.right
            entries[words] = part.rows + len(forms)
            forms += part.forms
            pieces += part.inputs
        inputs = {name: np.concatenate([piece.pop(name) for piece in pieces]) for name in list(pieces[0])}

        # Where no allowed casing spells the lemma, the letters at least can be right.
        allowed = inputs["casings"][entries]
        exact = right & allowed
        right = np.where(exact.any(axis=(1, 2), keepdims=True), exact, right.any(axis=2, keepdims=True) & allowed)
        labelled = np.array([bool(lemma) for example in self._examples for lemma in example.lemmas])
        return DescribedCorpus(forms, inputs, np.cumsum(lengths) - lengths, entries, right, labelled)

    def _those(self, chosen: Array) -> list[Example]:
        return [self._examples[place] for place in np.flatnonzero(chosen).tolist()]

    def _groups(self, part_of_example: Array) -> Iterator[tuple[Array, CandidateGenerator]]:
        """The examples of each part and convention, with the generator that has not seen that part."""
        for number in np.unique(part_of_example):
            in_part = part_of_example == number
            lexicon = self._builder.build(self._observations - observe(self._those(in_part & self.holds_out)))
            for convention in np.unique(self._conventions[in_part]).tolist():
                generator = replace(self._generator, lexicon=lexicon, convention=convention)
                yield in_part & (self._conventions == convention), generator

    def _describe_part(
        self, held_out: list[Example], generator: CandidateGenerator, rng: np.random.Generator
    ) -> _DescribedPart:
        shown = [vary(example, generator, rng) for example in held_out]
        forms, rows = distinct([word for variant in shown for word in variant.words])
        inputs, candidates = [], []
        for start in range(0, len(forms), _FORMS_AT_ONCE):
            some = forms[start : start + _FORMS_AT_ONCE]
            batch = generator.build(some, unlisted=rng.random(len(some)) < _UNLISTED)
            inputs.append(_compact(batch))
            candidates += batch.lemmas.tolist()

        golds = list(zip(rows.tolist(), (lemma for example in held_out for lemma in example.lemmas), strict=True))
        answers = {
            (row, gold): _right_choices(generator, forms[row], gold, candidates[row]) for row, gold in set(golds)
        }
        right = np.array([answers[gold] for gold in golds])
        any_casing = np.array([variant.any_casing_is_right for variant in shown for _ in variant.words])
        right[any_casing] = right[any_casing].any(axis=2, keepdims=True)
        return _DescribedPart(forms, inputs, rows, right)


def _right_choices(generator: CandidateGenerator, form: str, gold: str | None, candidates: list[str]) -> Array:
    """[candidates, casings]"""
    right = np.zeros((len(candidates), len(CASINGS)), bool)
    if gold and (folded := generator.casing.fold(gold)) in candidates:
        spelled = [generator.spell(form, folded, way) == gold for way in CASINGS]
        right[candidates.index(folded)] = spelled if any(spelled) else True
    return right


def _part_of(lemma: str, salt: int, parts: int) -> int:
    return zlib.crc32(lemma.encode(), salt) * 2654435761 % (1 << 32) * parts >> 32


def _compact(batch: CandidateBatch) -> Arrays:
    """Of one width, so that batches can be joined, and in small types."""
    characters = np.pad(batch.characters, [(0, 0), (0, MAX_CHARACTERS - batch.characters.shape[1])])
    return replace(batch, characters=characters.astype(np.int32), features=batch.features.astype(np.float16)).inputs()
