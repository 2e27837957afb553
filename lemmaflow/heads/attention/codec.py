"""Spelling a lemma character by character, greedily or with a beam (Schmitt & Constant 2019)."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lemmaflow.heads.codec import Codec, CodecData, CodecOptions, FormRows, PreparedForms, RunStage, WordBatch
from lemmaflow.heads.ranked import Choices, Ranked, summed
from lemmaflow.text.alphabet import BOUNDARY, FIRST_CHARACTER, PADDING, UNKNOWN
from lemmaflow.text.arrays import Array, Arrays, ids_of, objects
from lemmaflow.text.records import Record

# Of a longer word only the end is read and respelled; its start is kept as it is.
MAX_CHARACTERS = 32
MAX_GROWTH = 16
POSITIONS = 10
_HYPOTHESES_AT_ONCE = 512


@dataclass(frozen=True)
class AttentionOptions(CodecOptions):
    beam: int = 1


@dataclass
class AttentionData(CodecData):
    options: AttentionOptions
    word_tags: list[str]
    expression_tags: list[str]


@dataclass
class AttentionRows(FormRows):
    states: Array  # of the characters, padded to MAX_CHARACTERS
    lengths: Array


class AttentionCodec(Codec[AttentionData, AttentionRows]):
    name = "attention"
    options_class = AttentionOptions
    data_class = AttentionData

    def __init__(self, data: AttentionData) -> None:
        super().__init__(data)
        self.word_tags = {tag: number for number, tag in enumerate(data.word_tags, 1)}
        self.expression_tags = {tag: number for number, tag in enumerate(data.expression_tags, 1)}

    def prepare(self, forms: Sequence[str]) -> PreparedForms:
        characters, lengths = self.alphabet.encode([form[-MAX_CHARACTERS:] for form in forms])
        return PreparedForms(objects(forms), {"characters": characters, "lengths": lengths})

    def cache_rows(self, prepared: PreparedForms, encoded: Arrays) -> AttentionRows:
        states = encoded["states"]
        padded = np.pad(states, [(0, 0), (0, MAX_CHARACTERS - states.shape[1]), (0, 0)])
        return AttentionRows(prepared.forms, encoded["vector"], padded, prepared.inputs["lengths"])

    def word_inputs(self, lengths: Array, records: Sequence[Record] | None) -> Arrays:
        positions = np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)
        word_tags = expression_tags = np.zeros_like(positions)
        if records is not None:
            tags = itertools.chain.from_iterable(record.word_tags or [""] * len(record.words) for record in records)
            word_tags = ids_of(list(tags), self.word_tags)
            expression_tags = np.repeat(ids_of([record.pos for record in records], self.expression_tags), lengths)
        return {
            "position": np.minimum(positions, POSITIONS - 1),
            "word_count": np.repeat(np.minimum(lengths, POSITIONS) - 1, lengths),
            "word_tag": word_tags,
            "expression_tag": expression_tags,
        }

    def decode(self, run: RunStage, words: WordBatch[AttentionRows], n_best: int) -> Ranked:
        beam = self.options.beam
        choices = self._decode_all(run, words, beam)
        if n_best > beam:  # a wider search adds alternatives, but asking for them must not change the lemma
            for item, wider in enumerate(self._decode_all(run, words, n_best)):
                lemma, best = choices[item][0]
                choices[item] = [(lemma, best), *((other, min(p, best)) for other, p in wider if other != lemma)]
        return Ranked.from_lists(choices, n_best)

    def _decode_all(self, run: RunStage, words: WordBatch[AttentionRows], beam: int) -> list[Choices]:
        choices: list[Choices] = [[] for _ in words.rows]
        order = np.argsort(words.table.lengths[words.rows], kind="stable")
        for items in np.array_split(order, -(-len(order) * beam // max(_HYPOTHESES_AT_ONCE, beam))):
            rows = words.rows[items]
            lengths = words.table.lengths[rows]
            inputs = {name: values[items] for name, values in words.inputs.items()}
            inputs |= {"vector": words.table.vector[rows], "states": words.table.states[rows, : lengths.max()]}
            spelled, scores = _search(run, {**inputs, **run("start", inputs), "lengths": lengths}, beam)
            for item, form, hypotheses, own in zip(items, words.table.form[rows], spelled, scores, strict=True):
                lemmas = [self._spell(form, ids) for ids in hypotheses.tolist()]
                found = zip(lemmas, np.exp(own).tolist(), strict=True)
                choices[item] = summed([(lemma, p) for lemma, p in found if lemma and p > 0]) or [(form, 0.0)]
        return choices

    def _spell(self, form: str, ids: list[int]) -> str | None:
        """Spells a lemma from character ids, with the form's unknown characters copied in order.

        A spelling that loses or invents an unknown character, or never ends, gives None.
        """
        if BOUNDARY not in ids:
            return None
        ids = ids[: ids.index(BOUNDARY)]
        unknown = self.alphabet.unknown_in(form[-MAX_CHARACTERS:])
        if not ids or ids.count(UNKNOWN) != len(unknown):
            return None
        letters = (unknown.pop(0) if n == UNKNOWN else self.alphabet.characters[n - FIRST_CHARACTER] for n in ids)
        lemma = form[:-MAX_CHARACTERS] + "".join(letters)
        return None if lemma.isspace() else lemma


def _search(run: RunStage, start: Arrays, beam: int) -> tuple[Array, Array]:
    """Runs a beam search, and gives character ids [words, beam, steps] and log probabilities [words, beam]."""
    count, limits = len(start["lengths"]), start["lengths"] + MAX_GROWTH
    hidden = np.repeat(start["hidden"][:, None], beam, axis=1)
    scores = np.full((count, beam), -np.inf)
    scores[:, 0] = 0
    spelled = np.full((count, beam, 1), BOUNDARY)
    open_ended = np.isfinite(scores)
    words = np.arange(count)[:, None]
    for step in range(limits.max()):
        word, index = np.nonzero(open_ended & (step < limits)[:, None])
        if not len(word):
            break
        inputs = {name: start[name][word] for name in ("states", "keys", "condition", "lengths")}
        output = run("step", {**inputs, "hidden": hidden[word, index], "previous": spelled[word, index, -1]})
        hidden[word, index] = output["next_hidden"]
        size = output["log_probabilities"].shape[1]
        following = np.full((count, beam, size), -np.inf)
        following[:, :, PADDING] = 0  # a finished hypothesis goes on with padding, at no cost
        following[word, index] = output["log_probabilities"]
        following[word, index, PADDING] = -np.inf
        totals = (scores[:, :, None] + following).reshape(count, -1)
        best = totals.argmax(axis=1)[:, None] if beam == 1 else np.argsort(-totals, axis=1, kind="stable")[:, :beam]
        source, character = np.divmod(best, size)
        scores, hidden = totals[words, best], hidden[words, source]
        spelled = np.concatenate([spelled[words, source], character[:, :, None]], axis=2)
        open_ended = np.isfinite(scores) & (character != BOUNDARY) & (character != PADDING)
    return spelled[:, :, 1:], scores
