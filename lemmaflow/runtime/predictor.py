"""From words to ranked lemmas. Evaluation runs this over torch, and `Lemmatizer` over onnxruntime."""

import itertools
from collections.abc import Mapping, Sequence

import numpy as np

from lemmaflow.heads.codec import Ranked, RunStage, WordBatch
from lemmaflow.limits import MAX_WORD_CHARS, WINDOW_WORDS
from lemmaflow.runtime.calibration import NO_CALIBRATION, calibrate
from lemmaflow.runtime.form_cache import FormCache
from lemmaflow.runtime.preprocessor import END_OF_EXPRESSION, IN_SENTENCE, Preprocessor
from lemmaflow.runtime.windows import Windows
from lemmaflow.text.arrays import Array, Arrays, lengths_of
from lemmaflow.text.records import Prediction, Record, join_words, nfc, plain_separator

_WORDS_IN_CHUNK = 30_000


class Predictor:
    """Not for two threads at once."""

    def __init__(
        self,
        preprocessor: Preprocessor,
        run: RunStage,
        calibration: Sequence[Sequence[float]] = NO_CALIBRATION,
        dictionary: Mapping[str, str] | None = None,
    ) -> None:
        self.preprocessor, self._codec = preprocessor, preprocessor.codec
        self.run, self._calibration = run, calibration
        entries = {**dict(preprocessor.corrections), **(dictionary or {})}
        self._dictionary = {plain_separator(form): lemma for form, lemma in entries.items()}
        self.cache = FormCache(self._encode)

    def _encode(self, words: list[str]) -> Arrays:
        forms = [nfc(word) for word in words]
        prepared = self._codec.prepare(forms)
        encoded = self.run("forms", prepared.inputs | self.preprocessor.embedding_inputs(forms))
        return self._codec.columns_to_cache(prepared, encoded)

    def sentences(self, sentences: Sequence[Sequence[str]], n_best: int = 1) -> Ranked:
        """A row for each word, sentence after sentence."""
        words = list(itertools.chain.from_iterable(sentences))
        lengths, follows = lengths_of(sentences), IN_SENTENCE
        if not self.preprocessor.knows_sentences:  # it learned from expressions, so each word is one
            lengths, follows = np.ones(len(words), np.int64), END_OF_EXPRESSION
        ranked = self._rank(words, lengths, np.full(len(words), follows), None, n_best)
        return self._finish(ranked, words, self._calibration[0])

    def expressions(self, records: Sequence[Record], n_best: int = 1) -> Ranked:
        lengths = lengths_of([record.words for record in records])
        peeled = [self._codec.peel(word) for record in records for word in record.words]
        words = [word for _, word, _ in peeled]
        follows = np.array(
            [n for record in records if record.words for n in self.preprocessor.separator_ids(record)], int
        )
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
        windows = Windows.over(lengths)
        for chunk in windows.chunks(min(_WORDS_IN_CHUNK, self.cache.capacity)):
            first = windows.starts[chunk[0]]
            rows = self.cache.rows(words[first : windows.starts[chunk[-1]] + windows.lengths[chunk[-1]]])
            for batch in windows.batches(chunk):
                counts = windows.lengths[batch]
                steps = np.arange(counts[0])
                places = windows.starts[batch, None] + np.minimum(steps, counts[:, None] - 1)
                vectors = self.cache.table["vector"].take(rows[places - first], axis=0)
                context = self.run("context", {"vectors": vectors, "counts": counts, "follows": follows[places]})
                kept = (steps >= windows.keep_from[batch, None]) & (steps < windows.keep_to[batch, None])
                items = places[kept]
                by_word = {"context": context["context"][kept], **{name: v[items] for name, v in inputs.items()}}
                found = self._codec.decode(
                    self.run, WordBatch(self.cache.table, rows[items - first], by_word, records is not None), n_best
                )
                ranked.lemmas[items], ranked.probabilities[items] = found.lemmas, found.probabilities
                for name, values in found.expression_scores.items():
                    if name not in ranked.expression_scores:
                        ranked.expression_scores[name] = np.empty((len(words), *values.shape[1:]), values.dtype)
                    ranked.expression_scores[name][items] = values
        for item, word in unusual.items():
            ranked.settle(item, word)
        return ranked


def predict(predictor: Predictor, records: Sequence[Record]) -> list[Prediction]:
    """The best lemmas of sentences and expressions in any mix."""
    sentences = predictor.sentences([record.words for record in records if record.is_sentence])
    expressions = predictor.expressions([record for record in records if not record.is_sentence])
    predictions, word, expression = [], 0, 0
    for record in records:
        if record.is_sentence:
            part = sentences.part(word, word + len(record.words))
            word += len(record.words)
        else:
            part = expressions.part(expression, expression + 1)
            expression += 1
        predictions.append(Prediction(part.lemmas[:, 0].tolist(), part.probabilities[:, 0].tolist()))
    return predictions
