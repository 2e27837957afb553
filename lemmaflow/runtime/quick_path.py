"""The best lemmas and tags, with less work: no probabilities, and no scoring of words that their form settles."""

import itertools
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from lemmaflow.heads.codec import WordBatch
from lemmaflow.heads.ranked import Ranked
from lemmaflow.heads.settling import SettlingCodec
from lemmaflow.limits import WINDOW_WORDS
from lemmaflow.model.model_file import SettledForms
from lemmaflow.model.preprocessor import Preprocessor
from lemmaflow.runtime.predictor import Predictor, readable
from lemmaflow.runtime.quick_cache import QuickCache
from lemmaflow.runtime.windows import Windows
from lemmaflow.text.arrays import Array, Arrays, lengths_of
from lemmaflow.text.records import nfc


def settling_codec(preprocessor: Preprocessor) -> SettlingCodec[Any, Any] | None:
    """Returns the codec of a model that has a quick path. A transformer must read every sentence anyway."""
    codec = preprocessor.codec
    reads_forms_alone = preprocessor.knows_sentences and not preprocessor.subwords
    return codec if isinstance(codec, SettlingCodec) and reads_forms_alone else None


class QuickPath:
    """Computes the first lemmas and the tags of `Predictor.sentences`."""

    def __init__(self, predictor: Predictor, stored: SettledForms) -> None:
        self._predictor, self._preprocessor, self._stored = predictor, predictor.preprocessor, stored
        self._codec = settling_codec(predictor.preprocessor)
        self._follows = predictor.preprocessor.in_sentence()

    @cached_property
    def _cache(self) -> QuickCache:
        return QuickCache(self._predictor, self._stored)

    def best(self, sentences: Sequence[Sequence[str]], tags: bool) -> Ranked:
        predictor, typed = self._predictor, list(itertools.chain.from_iterable(sentences))
        if self._codec is None or not 0 < len(typed) <= min(self._cache.capacity, predictor.cache.capacity):
            return predictor.sentences(sentences, 1, tags)
        words, unusual = readable(typed)
        rows, lengths = self._cache.look_up(words), lengths_of(sentences)
        lemmas = self._cache.table.lemma.take(rows)
        ranked = Ranked(lemmas[:, None], np.ones((len(words), 1)))  # a view, so it changes with `lemmas`
        opened = np.flatnonzero(~self._cache.table.is_settled.take(rows))
        full_rows = np.zeros(len(words), np.int64)  # in the predictor's cache, or 0 for a settled word
        full_rows[opened] = predictor.rows([words[index] for index in opened.tolist()])
        if tags and self._preprocessor.tag_set:
            ranked.tags = self._tag(rows, full_rows, lengths, lemmas)
        elif len(opened):
            find = self._context_from_neighbours if self._preprocessor.context_reach else self._context_from_sentences
            lemmas[opened] = self._decode(full_rows[opened], find(rows, lengths, opened)).lemmas[:, 0]
        for word in self._cache.lost_letters.take(rows).nonzero()[0].tolist():
            lemmas[word] = self._preprocessor.whole_lemma(lemmas[word], nfc(words[word]))
        for word, form in unusual.items():
            lemmas[word] = form
        predictor.join_particles(ranked, sentences)
        predictor.user_lemmas.apply(ranked, typed)
        predictor.user_lemmas.apply_in_context(ranked, sentences)
        return ranked

    def _decode(self, full_rows: Array, context: Array) -> Ranked:
        batch = WordBatch(self._predictor.cache.table, full_rows, {"context": context}, in_expressions=False)
        return self._preprocessor.codec.decode(self._predictor.run, batch, 1)

    def _tag(self, rows: Array, full_rows: Array, lengths: Array, lemmas: Array) -> Array:
        """Tags all words. That takes their context, so it also fills in the `lemmas` of the open ones."""
        windows, tags = Windows.over(lengths), np.empty(len(rows), object)
        for batch in windows.batches(np.arange(len(windows.starts))):
            words, kept = windows.words(batch)
            encoded, items = self._encode("context", rows[words], counts=windows.lengths[batch]), words[kept]
            class_scores = {}
            if len(opened := np.flatnonzero(full_rows[items])):
                found = self._decode(full_rows[items[opened]], encoded["context"][kept & (full_rows[words] > 0)])
                lemmas[items[opened]], class_scores = found.lemmas[:, 0], found.class_scores
            scores = self._predictor.run("tags", encoded)["log_probabilities"][kept]
            forms = self._cache.table.form.take(rows[items])
            tags[items] = self._predictor.tags(scores, forms, lemmas[items], opened, class_scores)
        return tags

    def _context_from_neighbours(self, rows: Array, lengths: Array, indexes: Array) -> Array:
        """Computes the context of the words at `indexes`, for an encoder that sees a few words to each side."""
        reach, ends = self._preprocessor.context_reach, lengths.cumsum()
        sentences = ends.searchsorted(indexes, side="right")[:, None]
        around = indexes[:, None] + np.arange(-reach, reach + 1)
        is_word = (around >= ends[sentences] - lengths[sentences]) & (around < ends[sentences])
        rows_around = rows.take(around, mode="clip") * is_word  # row 0 has only zeros
        return self._encode("context_of_middle", rows_around, is_word=is_word)["context"]

    def _context_from_sentences(self, rows: Array, lengths: Array, indexes: Array) -> Array:
        """Computes the context of the words at `indexes`, for an encoder that must read their whole sentences."""
        if len(lengths) == 1 and lengths[0] <= WINDOW_WORDS:
            return self._encode("context", rows[None], counts=lengths)["context"][0, indexes]
        windows, is_open = Windows.over(lengths), np.zeros(len(rows), bool)
        is_open[indexes] = True
        needed = np.unique((windows.starts + windows.keep_from).searchsorted(indexes, side="right") - 1)
        contexts, found = [], []
        for batch in windows.batches(needed):
            words, kept = windows.words(batch)
            wanted = is_open[words] & kept
            contexts.append(self._encode("context", rows[words], counts=windows.lengths[batch])["context"][wanted])
            found.append(words[wanted])
        return np.concatenate(contexts)[np.concatenate(found).argsort()]

    def _encode(self, stage: str, rows: Array, **further: Array) -> Arrays:
        """Runs a stage of the context encoder, and returns its inputs and its output."""
        vectors = self._cache.table.vector.take(rows, axis=0)
        inputs = {"vectors": vectors, "follows": np.full(rows.shape, self._follows), **further}
        return inputs | self._predictor.run(stage, inputs)
