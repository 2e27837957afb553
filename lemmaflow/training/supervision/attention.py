"""The decoder's targets are the characters of each word's part of the lemma."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lemmaflow.morphology.alphabet import BOUNDARY, FIRST_CHARACTER, UNKNOWN, Alphabet
from lemmaflow.morphology.arrays import Array, lengths_of
from lemmaflow.runtime.codecs import AttentionCodec
from lemmaflow.runtime.codecs.attention import MAX_CHARACTERS, MAX_GROWTH
from lemmaflow.training.resources import Resources
from lemmaflow.training.supervision.base import Inheritance, Lesson, Supervisor, distinct, extended

_FORMS_WITH_UNKNOWN = 0.02
_EXPRESSIONS_WITHOUT_TAGS = 0.15


def _target(word: str, lemma: str | None) -> str:
    """What the decoder should spell; nothing, if it cannot."""
    kept = word[:-MAX_CHARACTERS]
    return lemma[len(kept) :] if lemma and lemma.startswith(kept) and len(lemma) < len(word) + MAX_GROWTH else ""


class AttentionSupervisor(Supervisor):
    word_pool_epochs = 30

    def fit(self, options: dict[str, Any], resources: Resources, before: Inheritance) -> dict[str, Any]:
        records = [example.record for example in self.examples]
        alphabet = Alphabet(before.codec.get("alphabet", "")).grown(
            {*self.forms(), *(lemma for _, lemma in self.pairs())}
        )
        self._codec = AttentionCodec(
            {
                "options": options,
                "alphabet": alphabet.characters,
                "word_tags": extended(before.codec.get("word_tags", []), (t for r in records for t in r.word_tags)),
                "expression_tags": extended(before.codec.get("expression_tags", []), (r.pos for r in records if r.pos)),
            }
        )
        return self._codec.assets

    def lesson(self, numbers: Sequence[int], epoch: int, rng: np.random.Generator) -> Lesson:
        examples = [self.examples[number] for number in numbers]
        forms, rows = distinct([word for example in examples for word in example.words])
        inputs, _ = self._codec.form_inputs(forms)
        targets = [_target(*pair) for example in examples for pair in zip(example.words, example.lemmas, strict=True)]
        spelling, lengths = self._codec.alphabet.encode(targets)
        spelling = np.pad(spelling, [(0, 0), (0, 1)])
        spelling[np.flatnonzero(lengths), lengths[lengths > 0]] = BOUNDARY
        _teach_copying(inputs["characters"], inputs["lengths"], spelling, rows, rng)

        counts = lengths_of([example.words for example in examples])
        words = self._codec.word_inputs(counts, [example.record for example in examples])
        tagged = np.repeat(rng.random(len(counts)) > _EXPRESSIONS_WITHOUT_TAGS, counts)  # so that tags stay optional
        words["word_tag"], words["expression_tag"] = words["word_tag"] * tagged, words["expression_tag"] * tagged
        return Lesson(forms, inputs, rows, {**words, "spelling": spelling, "lengths": inputs["lengths"][rows]})


def _teach_copying(characters: Array, lengths: Array, spelling: Array, rows: Array, rng: np.random.Generator) -> None:
    """In a few forms and their lemmas, one character becomes the unknown one."""
    hidden = characters[np.arange(len(lengths)), rng.integers(lengths)]
    hidden[(rng.random(len(lengths)) > _FORMS_WITH_UNKNOWN) | (hidden < FIRST_CHARACTER)] = -1
    in_form, in_lemma = characters == hidden[:, None], spelling == hidden[rows, None]
    usable = np.ones(len(lengths), bool)
    usable[rows[in_form.sum(axis=1)[rows] != in_lemma.sum(axis=1)]] = False
    characters[in_form & usable[:, None]] = UNKNOWN
    spelling[in_lemma & usable[rows, None]] = UNKNOWN
