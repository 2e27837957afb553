"""The decoder's targets are the characters of each word's part of the lemma."""

from collections.abc import Sequence

import numpy as np

from lemmaflow.corpus.resources import Resources
from lemmaflow.heads.attention.codec import MAX_CHARACTERS, MAX_GROWTH, AttentionCodec, AttentionData, AttentionOptions
from lemmaflow.heads.targets import HeadBatch, TargetBuilder, WarmStart, distinct, extended
from lemmaflow.text.alphabet import BOUNDARY, FIRST_CHARACTER, UNKNOWN, Alphabet
from lemmaflow.text.arrays import Array, lengths_of

_FORMS_WITH_UNKNOWN = 0.02
_EXPRESSIONS_WITHOUT_TAGS = 0.15


def _target(word: str, lemma: str | None) -> str:
    """Cuts out the part of the lemma that the decoder should spell, or an empty string if it cannot."""
    kept = word[:-MAX_CHARACTERS]
    return lemma[len(kept) :] if lemma and lemma.startswith(kept) and len(lemma) < len(word) + MAX_GROWTH else ""


class AttentionTargets(TargetBuilder):
    word_pool_epochs = 30

    def fit(self, options: AttentionOptions, resources: Resources, start: WarmStart | None) -> AttentionCodec:
        old = start.codec.data if start else AttentionData(options, "", [], [])
        records = [example.record for example in self.examples]
        alphabet = Alphabet(old.alphabet).grown({*self.forms(), *(lemma for _, lemma in self.pairs())})
        word_tags = extended(old.word_tags, (tag for record in records for tag in record.word_tags))
        expression_tags = extended(old.expression_tags, (record.pos for record in records if record.pos))
        data = AttentionData(
            options, alphabet.characters, word_tags, expression_tags, same_letters=resources.same_letters
        )
        self._codec = AttentionCodec(data)
        return self._codec

    def batch(self, numbers: Sequence[int], epoch: int, rng: np.random.Generator) -> HeadBatch:
        examples = [self.examples[number] for number in numbers]
        forms, rows = distinct([word for example in examples for word in example.words])
        inputs = self._codec.prepare(forms).inputs
        targets = [_target(*pair) for example in examples for pair in zip(example.words, example.lemmas, strict=True)]
        spelling, lengths = self._codec.alphabet.encode(targets)
        spelling = np.pad(spelling, [(0, 0), (0, 1)])
        spelling[np.flatnonzero(lengths), lengths[lengths > 0]] = BOUNDARY
        _teach_copying(inputs["characters"], inputs["lengths"], spelling, rows, rng)

        counts = lengths_of([example.words for example in examples])
        words = self._codec.word_inputs(counts, [example.record for example in examples])
        tagged = np.repeat(rng.random(len(counts)) > _EXPRESSIONS_WITHOUT_TAGS, counts)  # so that tags stay optional
        words["word_tag"], words["expression_tag"] = words["word_tag"] * tagged, words["expression_tag"] * tagged
        return HeadBatch(forms, inputs, rows, {**words, "spelling": spelling, "lengths": inputs["lengths"][rows]})


def _teach_copying(characters: Array, lengths: Array, spelling: Array, rows: Array, rng: np.random.Generator) -> None:
    """Makes one character the unknown one in a few forms and their lemmas, so that the decoder learns to copy it."""
    hidden = characters[np.arange(len(lengths)), rng.integers(lengths)]
    hidden[(rng.random(len(lengths)) > _FORMS_WITH_UNKNOWN) | (hidden < FIRST_CHARACTER)] = -1
    in_form, in_lemma = characters == hidden[:, None], spelling == hidden[rows, None]
    usable = np.ones(len(lengths), bool)
    usable[rows[in_form.sum(axis=1)[rows] != in_lemma.sum(axis=1)]] = False
    characters[in_form & usable[:, None]] = UNKNOWN
    spelling[in_lemma & usable[rows, None]] = UNKNOWN
