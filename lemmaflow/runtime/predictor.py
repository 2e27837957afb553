"""From words to ranked lemmas. Evaluation runs this over torch, and `Lemmatizer` over onnxruntime."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from lemmaflow.heads.codec import PreparedForms, RunStage, WordBatch
from lemmaflow.heads.ranked import Ranked
from lemmaflow.limits import MAX_WORD_CHARS, WINDOW_WORDS
from lemmaflow.model.preprocessor import END_OF_EXPRESSION, Preprocessor
from lemmaflow.runtime.answers import by_sentence
from lemmaflow.runtime.calibration import NO_CALIBRATION, calibrate
from lemmaflow.runtime.form_cache import FormCache
from lemmaflow.runtime.form_encoder import FormEncoder
from lemmaflow.runtime.user_lemmas import UserLemmas
from lemmaflow.runtime.windows import Windows
from lemmaflow.text.arrays import Array, Arrays, lengths_of
from lemmaflow.text.records import Prediction, Record, join_words, nfc
from lemmaflow.text.words import CONTENT_CLASSES, Tags

_WORDS_IN_CHUNK = 30_000
_CACHE_BYTES = 62_000_000


class Predictor:
    """Ranks the lemmas of words and expressions with a codec and a network. It is not for two threads at once."""

    def __init__(
        self,
        preprocessor: Preprocessor,
        run: RunStage,
        calibration: Sequence[Sequence[float]] = NO_CALIBRATION,
        dictionary: Mapping[str, str] | None = None,
        prepared: dict[tuple[str, ...], PreparedForms] | None = None,
    ) -> None:
        self.preprocessor, self._codec = preprocessor, preprocessor.codec
        self.run, self._calibration = run, calibration
        self.user_lemmas = UserLemmas(preprocessor, dictionary or {})
        self.encoder = FormEncoder(preprocessor, run, prepared)
        self.cache = FormCache(self.encoder.encode(["a"]).rows, _CACHE_BYTES, most_rows=_WORDS_IN_CHUNK)
        self._in_sentence = preprocessor.in_sentence()

    def rows(self, words: Sequence[str]) -> Array:
        """Looks up each word's row in the cache."""
        return self.cache.rows(words, self.encoder.batches)

    def sentences(self, sentences: Sequence[Sequence[str]], n_best: int = 1, tags: bool = False) -> Ranked:
        """Ranks each word's lemmas, in one row per word, sentence after sentence. `tags` runs the tagger too."""
        words = list(itertools.chain.from_iterable(sentences))
        lengths, follows = lengths_of(sentences), self._in_sentence
        if not self.preprocessor.knows_sentences:  # it learned from expressions, so each word is one
            lengths, follows = np.ones(len(words), np.int64), END_OF_EXPRESSION
        ranked = self._rank(words, lengths, np.full(len(words), follows), None, n_best, tags)
        self.join_particles(ranked, sentences)
        self.user_lemmas.apply_in_context(self._finish(ranked, words, self._calibration[0]), sentences)
        return ranked

    def join_particles(self, ranked: Ranked, sentences: Sequence[Sequence[str]]) -> None:
        """Gives each verb with a distant particle the whole verb as its best lemma, in place."""
        if (particles := self.preprocessor.particles) is None:
            return
        start = 0
        for words, lemmas in zip(sentences, by_sentence(ranked.lemmas[:, 0].tolist(), sentences), strict=True):
            for link in particles.links(words, lemmas):
                ranked.lemmas[start + link.verb, 0] = link.lemma
                if ranked.tags is not None and ranked.tags[start + link.particle].upos in CONTENT_CLASSES:
                    ranked.tags[start + link.particle] = Tags("PART")
            start += len(words)

    def expressions(self, records: Sequence[Record], n_best: int = 1) -> Ranked:
        lengths = lengths_of([record.words for record in records])
        peeled = [self._codec.expressions.peel(word) for record in records for word in record.words]
        words = [word for _, word, _ in peeled]
        follows = np.array(
            [n for record in records if record.words for n in self.preprocessor.separator_ids(record)], int
        )
        by_word = self._rank(words, lengths, follows, records, self._codec.expressions.choices_for_word(n_best))
        for item, (before, _, after) in enumerate(peeled):
            if before or after:
                by_word.lemmas[item] = [lemma and before + lemma + after for lemma in by_word.lemmas[item]]
        choices = []
        for record, end in zip(records, np.cumsum(lengths).tolist(), strict=True):
            part = by_word.part(end - len(record.words), end)
            if len(record.words) > WINDOW_WORDS or not record.words:
                choices.append([(join_words(part.lemmas[:, 0].tolist(), record.separators), float(not record.words))])
            else:
                choices.append(self._codec.expressions.assemble(record, part, n_best))
        return self._finish(Ranked.from_lists(choices, n_best), [r.text for r in records], self._calibration[1])

    def _finish(self, ranked: Ranked, forms: Sequence[str], calibration: Sequence[float]) -> Ranked:
        ranked.probabilities = calibrate(ranked.probabilities, *calibration)
        self.user_lemmas.apply(ranked, forms)
        return ranked

    def _rank(
        self,
        words: list[str],
        lengths: Array,
        follows: Array,
        records: Sequence[Record] | None,
        n_best: int,
        tags: bool = False,
    ) -> Ranked:
        inputs = self._codec.word_inputs(lengths, records)
        words, unusual = readable(words)
        ranked = Ranked.empty(len(words), n_best)
        ranked.tags = np.empty(len(words), object) if tags and self.preprocessor.tag_set else None
        for batch in self._batches(words, Windows.over(lengths)):
            table, items, rows = self.cache.table, batch.indexes[batch.kept], batch.rows[batch.kept]
            sequences = {"vectors": table.vector.take(batch.rows, axis=0), "counts": batch.counts}
            further = {"follows": follows[batch.indexes]} | self._transformer_inputs(words, batch)
            sequences |= self.run("context", sequences | further)
            by_word = {name: values[items] for name, values in inputs.items()}
            by_word["context"] = sequences["context"][batch.kept]
            found = self._codec.decode(self.run, WordBatch(table, rows, by_word, records is not None), n_best)
            if ranked.tags is not None:
                opened = np.flatnonzero(~table.is_settled[rows]) if found.class_scores else rows[:0]
                scores = self.run("tags", sequences)["log_probabilities"][batch.kept]
                of_open = {name: values[opened] for name, values in found.class_scores.items()}
                ranked.tags[items] = self.tags(scores, table.form[rows], found.lemmas[:, 0], opened, of_open)
            for word in np.flatnonzero(self.cache.lost_letters[rows]).tolist():
                self._keep_own_letters(found, word, nfc(words[items[word]]))
            ranked.fill(items, found)
        for item, form in unusual.items():
            ranked.overrule(item, form)
        return ranked

    def tags(self, scores: Array, forms: Array, lemmas: Array, opened: Array, class_scores: Arrays) -> Array:
        """Chooses the tags. Those of the open words at the indexes `opened` follow their lemmas' `class_scores`."""
        tag_set = self.preprocessor.tag_set
        assert tag_set is not None
        if class_scores:
            scores[opened] += tag_set.agreement(class_scores)
        return tag_set.decode(scores, forms, lemmas, self.preprocessor.knowledge)

    def _transformer_inputs(self, words: list[str], batch: "_Batch") -> Arrays:
        if (subwords := self.preprocessor.subwords) is None:
            return {}
        read = self.preprocessor.spelling.read
        spans = zip(batch.indexes[:, 0].tolist(), batch.counts.tolist(), strict=True)
        sentences = [[read(nfc(word)) for word in words[start : start + count]] for start, count in spans]
        return {"encoded": subwords.encode(self.run, sentences)}

    def _batches(self, words: list[str], windows: Windows) -> Iterator["_Batch"]:
        for chunk in windows.chunks(min(_WORDS_IN_CHUNK, self.cache.capacity)):
            first = windows.starts[chunk[0]]
            rows = self.rows(words[first : windows.starts[chunk[-1]] + windows.lengths[chunk[-1]]])
            for batch in windows.batches(chunk):
                indexes, kept = windows.words(batch)
                yield _Batch(windows.lengths[batch], indexes, rows[indexes - first], kept)

    def _keep_own_letters(self, ranked: Ranked, word: int, form: str) -> None:
        lemmas, seen = ranked.lemmas[word], set()
        for rank, lemma in enumerate(lemmas):
            lemmas[rank] = lemma = lemma and self.preprocessor.whole_lemma(lemma, form)
            if lemma in seen:
                lemmas[rank], ranked.probabilities[word, rank] = None, 0
            seen.add(lemma)


def readable(words: list[str]) -> tuple[list[str], dict[int, str]]:
    """Replaces empty and overlong words for the network. Each is its own lemma, so they are returned by index too."""
    if all(words) and max(map(len, words), default=0) <= MAX_WORD_CHARS:
        return words, {}
    unusual = {index: word for index, word in enumerate(words) if not 0 < len(word) <= MAX_WORD_CHARS}
    return [word[-MAX_WORD_CHARS:] or "_" for word in words], unusual


@dataclass
class _Batch:
    """Windows that the network reads together. All fields but `counts` are [windows, words]."""

    counts: Array
    indexes: Array  # in the flat list of words
    rows: Array  # in the cache
    kept: Array  # false for padding, and for a window's margins


def predict(predictor: Predictor, records: Sequence[Record], tags: bool = False) -> list[Prediction]:
    """Predicts the best lemmas of sentences and expressions in any mix."""
    sentences = predictor.sentences([record.words for record in records if record.is_sentence], tags=tags)
    expressions = predictor.expressions([record for record in records if not record.is_sentence])
    predictions, word, expression = [], 0, 0
    for record in records:
        if record.is_sentence:
            part = sentences.part(word, word + len(record.words))
            word += len(record.words)
        else:
            part = expressions.part(expression, expression + 1)
            expression += 1
        found_tags = None if part.tags is None else part.tags.tolist()
        predictions.append(Prediction(part.lemmas[:, 0].tolist(), part.probabilities[:, 0].tolist(), found_tags))
    return predictions
