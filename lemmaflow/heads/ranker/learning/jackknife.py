"""Candidates for training. A word's own sentence must not be in the lexicon that describes it, or every word would
look known. So the corpus is divided into parts, and each part is described by a lexicon built from the others.
"""

import functools
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from lemmaflow.corpus.derivation.inflection import LEXICAL, NOUNS
from lemmaflow.heads.ranker.candidates.generator import MAX_CHARACTERS, CandidateBatch, CandidateGenerator
from lemmaflow.heads.ranker.codec import RankerCodec
from lemmaflow.heads.ranker.learning.augmentation import vary
from lemmaflow.heads.ranker.learning.described import Compressed, DescribedCorpus, DescribedPart
from lemmaflow.heads.ranker.learning.homographs import Homographs
from lemmaflow.heads.ranker.lexicon.builder import LexiconBuilder, Observation
from lemmaflow.heads.ranker.lexicon.tables import Position
from lemmaflow.heads.targets import ALONE, Example, Team, distinct
from lemmaflow.text.arrays import Array, lengths_of
from lemmaflow.text.casing import CASINGS
from lemmaflow.text.words import Tags, labels_of
from lemmaflow.workers import map_on_cores

# Epochs take turns among these partitions. Fewer parts mean smaller lexicons, and so more practice on unseen words.
PARTS = (8, 3, 5)
_FORMS_NEVER_FORGOTTEN = 60
_FORMS_AT_ONCE = 2000


def observe(examples: Iterable[Example]) -> Counter[Observation]:
    words: Counter[tuple[str, str | None, int, str, int]] = Counter()
    for example in examples:
        record, size = example.record, len(example.words)
        if record.is_sentence and record.derived:  # a fragment repeats its sentence's words
            continue
        positions = [Position.ON_ITS_OWN.value] * size
        if not record.is_sentence:
            positions = [Position.FIRST_IN_EXPRESSION.value] + [Position.LATER_IN_EXPRESSION.value] * (size - 1)
        classes = list(map(_word_class, record.gold_tags)) or [""] * size
        words.update(zip(example.words, example.lemmas, positions, classes, [example.convention] * size, strict=True))
    return Counter({Observation._make(word): count for word, count in words.items() if word[1]})


@functools.lru_cache(maxsize=50_000)
def _word_class(tags: Tags) -> str:
    """Gives a word's class, which is its part of speech and, for a noun, its lexical features.

    A noun's gender belongs to it, so that its modifiers can agree with a form that does not show it.
    """
    part_of_speech, *features = labels_of(tags) or ("",)
    own = [feature for feature in features if feature.startswith(LEXICAL)] if part_of_speech in NOUNS else []
    return " ".join([part_of_speech, *own])


class Jackknife:
    def __init__(
        self,
        examples: Sequence[Example],
        observations: Counter[Observation],
        builder: LexiconBuilder,
        codec: RankerCodec,
        seed: int,
    ) -> None:
        self._examples, self._observations = examples, observations
        self._builder, self._generator, self._seed = builder, codec.generator, seed
        options, has_word_lists = codec.options, codec.knowledge.word_lists is not None
        self._holds_out = options.jackknife
        self._forgetting = options.forgetting if has_word_lists and options.jackknife else 0
        self._homographs = Homographs(examples) if has_word_lists and options.homographs else None
        self._conventions = np.array([example.convention for example in examples])
        self._lengths = lengths_of([example.words for example in examples])
        self._parts: dict[int, list[DescribedPart]] = {}  # by turn
        self._current: tuple[int, DescribedCorpus] | None = None

    def describe(self, epochs: Iterable[int], team: Team = ALONE) -> None:
        """Computes the candidates for these epochs' partitions of the corpus, unless that is done already.

        The team's processes and their cores share the parts. The result does not depend on how many there are.
        """
        turns = sorted({epoch % len(PARTS) for epoch in epochs} - self._parts.keys())
        part_of = {turn: self._partition(PARTS[turn], np.random.default_rng([self._seed, turn])) for turn in turns}
        tasks = [(turn, number) for turn in turns for number in np.unique(part_of[turn]).tolist()]

        def describe_part(task: tuple[int, int]) -> tuple[tuple[int, int], list[DescribedPart]]:
            turn, number = task
            return task, self._describe_part(part_of[turn] == number, np.random.default_rng([self._seed, *task]))

        own = map_on_cores(describe_part, tasks[team.rank :: team.size], team.cores)
        everyones = dict(pair for share in team.exchange(own) for pair in share)
        for turn, number in tasks:
            self._parts.setdefault(turn, []).extend(everyones[turn, number])

    def corpus(self, epoch: int) -> DescribedCorpus:
        turn = epoch % len(PARTS)
        if self._current is None or self._current[0] != turn:
            self._current = None  # frees its memory first
            self.describe([epoch])
            self._current = turn, DescribedCorpus(self._parts[turn], self._lengths)
        return self._current[1]

    def forget(self) -> None:
        self._parts, self._current = {}, None
        self._builder.forget()

    def _partition(self, parts: int, rng: np.random.Generator) -> Array:
        """Gives each example the number of its part.

        Sentences go together in long stretches, as a new text would come, and expressions by lemma, as a new term
        would. A derived pair follows its sentence, and so stays in that sentence's part.
        """
        salt = int(rng.integers(1 << 30))
        part = np.array([_part_of(example.record.lemma or "", salt, parts) for example in self._examples])
        in_runs = np.array([example.record.is_sentence or example.record.derived for example in self._examples])
        for convention in np.unique(self._conventions):  # each corpus is spread over all parts
            sentences = np.flatnonzero(in_runs & (self._conventions == convention))
            part[np.roll(sentences, salt)] = np.arange(len(sentences)) * parts // max(len(sentences), 1)
        return part

    def _those(self, chosen: Array) -> list[Example]:
        return [self._examples[index] for index in np.flatnonzero(chosen).tolist()]

    def _describe_part(self, in_part: Array, rng: np.random.Generator) -> list[DescribedPart]:
        """Describes the part's examples of each convention, with a lexicon that has seen none of them."""
        observations = self._observations - observe(self._those(in_part & self._holds_out))
        if self._forgetting:
            observations = _partly_forgotten(observations, self._forgetting, rng)
        knowledge = self._generator.knowledge.with_corpus(self._builder.build(observations))
        described = []
        for convention in np.unique(self._conventions[in_part]).tolist():
            generator = replace(self._generator, knowledge=knowledge, convention=convention)
            described.append(self._describe_examples(in_part & (self._conventions == convention), generator, rng))
        return described

    def _describe_examples(
        self, chosen: Array, generator: CandidateGenerator, rng: np.random.Generator
    ) -> DescribedPart:
        held_out = self._those(chosen)
        if self._homographs:
            held_out = [self._homographs.mixed_into(example, rng) for example in held_out]
        shown = [vary(example, generator, rng) for example in held_out]
        forms, rows = distinct([word for variant in shown for word in variant.words])
        golds = list(zip(rows.tolist(), (lemma for example in held_out for lemma in example.lemmas), strict=True))
        golds_of: list[set[str | None]] = [set() for _ in forms]
        for row, gold in golds:
            golds_of[row].add(gold)

        inputs, casings, answers = [], [], {}
        for start in range(0, len(forms), _FORMS_AT_ONCE):
            some = forms[start : start + _FORMS_AT_ONCE]
            batch = generator.build(some, draws=rng.random(len(some)))
            inputs.append(_compact(batch))
            casings.append(batch.casings)
            for row, candidates in enumerate(batch.lemmas.tolist(), start):
                for gold in golds_of[row]:
                    answers[row, gold] = _right_choices(generator, forms[row], gold, candidates)

        right = np.array([answers[gold] for gold in golds])
        any_casing = np.array([variant.any_casing_is_right for variant in shown for _ in variant.words])
        right[any_casing] = right[any_casing].any(axis=2, keepdims=True)
        return DescribedPart(chosen, forms, inputs, rows, Compressed(_allowed_choices(right, np.vstack(casings)[rows])))


def _partly_forgotten(
    observations: Counter[Observation], share: float, rng: np.random.Generator
) -> Counter[Observation]:
    """Drops a share of the pairs.

    Otherwise hardly any irregular form or second reading would ever be unseen, and the network would not learn to take
    those from the word lists.
    """
    forms: Counter[str] = Counter()
    for word, count in observations.items():
        forms[word.form.lower()] += count
    commonest = {form for form, _ in forms.most_common(_FORMS_NEVER_FORGOTTEN)}
    salt = int(rng.integers(1 << 30))

    def is_kept(word: Observation) -> bool:
        form = word.form.lower()
        return form in commonest or _part_of(f"{form} {word.lemma.lower()}", salt, 100) >= 100 * share

    return Counter({word: count for word, count in observations.items() if is_kept(word)})


def _allowed_choices(right: Array, allowed: Array) -> Array:
    """Gives the right choices that are allowed. If there is none, any allowed casing of the right letters counts."""
    exact = right & allowed
    return np.where(exact.any(axis=(1, 2), keepdims=True), exact, right.any(axis=2, keepdims=True) & allowed)


def _right_choices(generator: CandidateGenerator, form: str, gold: str | None, candidates: list[str]) -> Array:
    """Says which candidate and casings spell the gold lemma, as [candidates, casings].

    If the letters are right but no casing spells it, all casings count.
    """
    right = np.zeros((len(candidates), len(CASINGS)), bool)
    if gold and (folded := generator.casing.fold(gold)) in candidates:
        spelled = [generator.spell(form, folded, way) == gold for way in CASINGS]
        right[candidates.index(folded)] = spelled if any(spelled) else True
    return right


def _part_of(lemma: str, salt: int, parts: int) -> int:
    return zlib.crc32(lemma.encode(), salt) * 2654435761 % (1 << 32) * parts >> 32


def _compact(batch: CandidateBatch) -> dict[str, Compressed]:
    """Compresses a batch's inputs, in small types and padded to one width, so that batches can be joined."""
    characters = np.pad(batch.characters, [(0, 0), (0, MAX_CHARACTERS - batch.characters.shape[1])])
    small = replace(batch, characters=characters.astype(np.int32), features=batch.features.astype(np.float16))
    return {name: Compressed(values) for name, values in small.inputs().items()}
