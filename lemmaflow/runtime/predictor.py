"""From words to ranked lemmas. Evaluation runs this over torch, and `Lemmatizer` over onnxruntime."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from lemmaflow.corpus.records import Record, join_words, nfc, plain_separator
from lemmaflow.limits import MAX_WORD_CHARS, WINDOW_WORDS
from lemmaflow.morphology.arrays import Array, Arrays, lengths_of
from lemmaflow.runtime.codecs.base import Ranked, RunStage, Words
from lemmaflow.runtime.form_cache import FormCache
from lemmaflow.runtime.frontend import END_OF_EXPRESSION, IN_SENTENCE, Frontend, calibrate

NO_CALIBRATION = ((1.0, 0.0), (1.0, 0.0))  # slope and offset, for words in sentences and for expressions
_WINDOW_MARGIN = 20
_WORDS_IN_CHUNK = 30_000
_WORDS_IN_BATCH = 1500


@dataclass
class _Windows:
    """Stretches of the flat list of words. Each is read whole, and decoded from `keep_from` to `keep_to`."""

    starts: Array
    lengths: Array
    keep_from: Array
    keep_to: Array

    @classmethod
    def over(cls, lengths: Array) -> "_Windows":
        step = WINDOW_WORDS - 2 * _WINDOW_MARGIN
        counts = np.where(lengths > WINDOW_WORDS, -(-lengths // step), lengths > 0)
        begin, size = np.repeat(np.cumsum(lengths) - lengths, counts), np.repeat(lengths, counts)
        keep_from = (np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)) * step
        keep_to = np.where(size > WINDOW_WORDS, np.minimum(keep_from + step, size), size)
        first, last = np.maximum(keep_from - _WINDOW_MARGIN, 0), np.minimum(keep_to + _WINDOW_MARGIN, size)
        return cls(begin + first, last - first, keep_from - first, keep_to - first)

    def chunks(self, words: int) -> Iterator[Array]:
        """Neighbouring windows, with fewer than `words` words in all."""
        chunk = np.cumsum(self.lengths) // (words - WINDOW_WORDS)
        yield from filter(len, np.split(np.arange(len(chunk)), np.flatnonzero(np.diff(chunk)) + 1))

    def batches(self, chunk: Array) -> Iterator[Array]:
        chunk = chunk[np.argsort(-self.lengths[chunk], kind="stable")]
        while len(chunk):
            size = _WORDS_IN_BATCH // self.lengths[chunk[0]]
            yield chunk[:size]
            chunk = chunk[size:]


class Predictor:
    """Not for two threads at once."""

    def __init__(
        self,
        frontend: Frontend,
        run: RunStage,
        calibration: Sequence[Sequence[float]] = NO_CALIBRATION,
        dictionary: Mapping[str, str] | None = None,
    ) -> None:
        self.frontend, self._codec, self._run, self._calibration = frontend, frontend.codec, run, calibration
        entries = {**frontend.corrections, **(dictionary or {})}
        self._dictionary = {plain_separator(form): lemma for form, lemma in entries.items()}
        self.cache = FormCache(self._encode)

    def _encode(self, words: list[str]) -> Arrays:
        forms = [nfc(word) for word in words]
        inputs, notes = self._codec.form_inputs(forms)
        return self._codec.notes_after(notes, self._run("forms", inputs | self.frontend.embedding_inputs(forms)))

    def sentences(self, sentences: Sequence[Sequence[str]], n_best: int = 1) -> Ranked:
        """A row for each word, sentence after sentence."""
        words = list(itertools.chain.from_iterable(sentences))
        lengths, follows = lengths_of(sentences), IN_SENTENCE
        if not self.frontend.knows_sentences:  # it learned from expressions, so each word is one
            lengths, follows = np.ones(len(words), np.int64), END_OF_EXPRESSION
        ranked = self._rank(words, lengths, np.full(len(words), follows), None, n_best)
        return self._finish(ranked, words, self._calibration[0])

    def expressions(self, records: Sequence[Record], n_best: int = 1) -> Ranked:
        lengths = lengths_of([record.words for record in records])
        peeled = [self._codec.peel(word) for record in records for word in record.words]
        words = [word for _, word, _ in peeled]
        follows = np.array([n for record in records if record.words for n in self.frontend.separator_ids(record)], int)
        by_word = self._rank(words, lengths, follows, records, self._codec.choices_for_word(n_best))
        for item, (before, _, after) in enumerate(peeled):
            if before or after:
                by_word.lemmas[item] = [lemma and before + lemma + after for lemma in by_word.lemmas[item]]
        choices = []
        for record, end in zip(records, np.cumsum(lengths).tolist(), strict=True):
            part = by_word.part(end - len(record.words), end)
            if len(record.words) > WINDOW_WORDS or not record.words:
                choices.append([(join_words(part.lemmas[:, 0].tolist(), record.separators), float(not record.words))])
            else:
                choices.append(self._codec.assemble(record, part, n_best))
        return self._finish(Ranked.from_lists(choices, n_best), [r.text for r in records], self._calibration[1])

    def _finish(self, ranked: Ranked, forms: Sequence[str], calibration: Sequence[float]) -> Ranked:
        ranked.probabilities = calibrate(ranked.probabilities, *calibration)
        if self._dictionary:
            listed = {form: self._dictionary.get(plain_separator(nfc(form))) for form in set(forms)}
            for item, form in enumerate(forms):
                if lemma := listed[form]:
                    ranked.settle(item, lemma)
        return ranked

    def _rank(
        self, words: list[str], lengths: Array, follows: Array, records: Sequence[Record] | None, n_best: int
    ) -> Ranked:
        inputs = self._codec.word_inputs(lengths, records)
        sizes = lengths_of(words)
        unusual = {n: words[n] for n in np.flatnonzero((sizes == 0) | (sizes > MAX_WORD_CHARS)).tolist()}
        if unusual:
            words = [word[-MAX_WORD_CHARS:] or "_" for word in words]
        ranked = Ranked.empty(len(words), n_best)
        windows = _Windows.over(lengths)
        for chunk in windows.chunks(min(_WORDS_IN_CHUNK, self.cache.capacity)):
            first = windows.starts[chunk[0]]
            rows = self.cache.rows(words[first : windows.starts[chunk[-1]] + windows.lengths[chunk[-1]]])
            for batch in windows.batches(chunk):
                counts = windows.lengths[batch]
                steps = np.arange(counts[0])
                places = windows.starts[batch, None] + np.minimum(steps, counts[:, None] - 1)
                vectors = self.cache.table["vector"].take(rows[places - first], axis=0)
                context = self._run("context", {"vectors": vectors, "counts": counts, "follows": follows[places]})
                kept = (steps >= windows.keep_from[batch, None]) & (steps < windows.keep_to[batch, None])
                items = places[kept]
                by_word = {"context": context["context"][kept], **{name: v[items] for name, v in inputs.items()}}
                found = self._codec.decode(
                    self._run, Words(self.cache.table, rows[items - first], by_word, records is not None), n_best
                )
                ranked.lemmas[items], ranked.probabilities[items] = found.lemmas, found.probabilities
                for name, values in found.extra.items():
                    if name not in ranked.extra:
                        ranked.extra[name] = np.empty((len(words), *values.shape[1:]), values.dtype)
                    ranked.extra[name][items] = values
        for item, word in unusual.items():
            ranked.settle(item, word)
        return ranked
