"""The best lemmas alone, with less work: no probabilities, and no context for words that their form settles."""

import itertools
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from lemmaflow.heads.codec import WordBatch
from lemmaflow.heads.ranked import Ranked
from lemmaflow.heads.settling import SettlingCodec
from lemmaflow.limits import MAX_WORD_CHARS, WINDOW_WORDS
from lemmaflow.model.model_file import SettledForms
from lemmaflow.model.preprocessor import Preprocessor
from lemmaflow.runtime.answers import by_sentence
from lemmaflow.runtime.predictor import Predictor
from lemmaflow.runtime.quick_cache import QuickCache
from lemmaflow.runtime.windows import Windows
from lemmaflow.text.arrays import Array, lengths_of
from lemmaflow.text.records import nfc

_WORDS_SCORED_AT_ONCE = 256  # so that their finalists fit the CPU cache


def settling_codec(preprocessor: Preprocessor) -> SettlingCodec[Any, Any] | None:
    """Returns the codec of a model that has a quick path. A transformer must read every sentence anyway."""
    codec = preprocessor.codec
    reads_forms_alone = preprocessor.knows_sentences and not preprocessor.subwords
    return codec if isinstance(codec, SettlingCodec) and reads_forms_alone else None


class QuickPath:
    """Computes the first lemmas of `Predictor.sentences`, and falls back on it for empty or overlong words."""

    def __init__(self, predictor: Predictor, stored: SettledForms) -> None:
        self._predictor, self._preprocessor, self._stored = predictor, predictor.preprocessor, stored
        self._codec = settling_codec(predictor.preprocessor)
        self._follows = predictor.preprocessor.in_sentence()

    @cached_property
    def _cache(self) -> QuickCache:
        return QuickCache(self._predictor, self._stored)

    def lemmas(self, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
        if self._codec is None:
            return self._ranked_lemmas(sentences)
        words = list(itertools.chain.from_iterable(sentences))
        if len(words) > self._most_words and len(sentences) > 1:
            half = len(sentences) // 2
            return self.lemmas(sentences[:half]) + self.lemmas(sentences[half:])
        if self._are_usual(words):
            return by_sentence(self._usual_lemmas(sentences, words), sentences)
        if len(sentences) == 1:
            return self._ranked_lemmas(sentences)
        is_usual = list(map(self._are_usual, sentences))
        usual = [sentence for sentence, flag in zip(sentences, is_usual, strict=True) if flag]
        unusual = [sentence for sentence, flag in zip(sentences, is_usual, strict=True) if not flag]
        of_usual, of_unusual = iter(self.lemmas(usual) if usual else ()), iter(self._ranked_lemmas(unusual))
        return [next(of_usual if flag else of_unusual) for flag in is_usual]

    @cached_property
    def _most_words(self) -> int:
        return min(self._cache.capacity, self._predictor.cache.capacity)

    def _ranked_lemmas(self, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
        return by_sentence(self._predictor.sentences(sentences).lemmas[:, 0].tolist(), sentences)

    def _are_usual(self, words: Sequence[str]) -> bool:
        return 0 < len(words) <= self._most_words and all(words) and max(map(len, words)) <= MAX_WORD_CHARS

    def _usual_lemmas(self, sentences: Sequence[Sequence[str]], words: list[str]) -> list[str]:
        predictor = self._predictor
        rows, table = self._cache.look_up(words), self._cache.table
        lemmas = table.lemma.take(rows)
        if len(indexes := np.flatnonzero(~table.is_settled.take(rows))):
            context = self._find_context(rows, lengths_of(sentences), indexes)
            lemmas[indexes] = self._open_lemmas([words[index] for index in indexes.tolist()], context)
        for word in self._cache.lost_letters.take(rows).nonzero()[0].tolist():
            lemmas[word] = self._preprocessor.whole_lemma(lemmas[word], nfc(words[word]))
        ranked = Ranked(lemmas[:, None], np.ones((len(words), 1)))  # a view, so `lemmas` changes with it
        predictor.join_particles(ranked, sentences)
        predictor.user_lemmas.apply(ranked, words)
        predictor.user_lemmas.apply_in_context(ranked, sentences)
        return lemmas.tolist()

    def _open_lemmas(self, words: list[str], context: Array) -> Array:
        """Computes the lemmas of words that their forms do not settle."""
        assert self._codec is not None
        rows, table = self._predictor.rows(words), self._predictor.cache.table
        lemmas = []
        for start in range(0, len(words), _WORDS_SCORED_AT_ONCE):
            some = slice(start, start + _WORDS_SCORED_AT_ONCE)
            batch = WordBatch(table, rows[some], {"context": context[some]}, in_expressions=False)
            lemmas.append(self._codec.best_lemmas(self._predictor.run, batch))
        return np.concatenate(lemmas)

    def _find_context(self, rows: Array, lengths: Array, indexes: Array) -> Array:
        """Computes the context of the words at `indexes`. `rows` is by word, and `lengths` by sentence."""
        if self._preprocessor.context_reach:
            return self._context_from_neighbours(rows, lengths, indexes)
        return self._context_from_sentences(rows, lengths, indexes)

    def _context_from_neighbours(self, rows: Array, lengths: Array, indexes: Array) -> Array:
        """Computes the context of the words at `indexes`, for an encoder that sees a few words to each side."""
        reach, ends = self._preprocessor.context_reach, lengths.cumsum()
        sentences = ends.searchsorted(indexes, side="right")[:, None]
        around = indexes[:, None] + np.arange(-reach, reach + 1)
        is_word = (around >= ends[sentences] - lengths[sentences]) & (around < ends[sentences])
        rows_around = rows.take(around, mode="clip") * is_word  # row 0 has only zeros
        return self._context("context_of_middle", rows_around, is_word=is_word)

    def _context_from_sentences(self, rows: Array, lengths: Array, indexes: Array) -> Array:
        """Computes the context of the words at `indexes`, for an encoder that reads whole sentences.

        It reads only the sentences that have an open word.
        """
        if len(lengths) == 1 and lengths[0] <= WINDOW_WORDS:
            return self._context("context", rows[None], counts=lengths)[0, indexes]
        windows, is_open = Windows.over(lengths), np.zeros(len(rows), bool)
        is_open[indexes] = True
        needed = np.unique((windows.starts + windows.keep_from).searchsorted(indexes, side="right") - 1)
        contexts, found = [], []
        for batch in windows.batches(needed):
            words, kept = windows.words(batch)
            wanted = is_open[words] & kept
            contexts.append(self._context("context", rows[words], counts=windows.lengths[batch])[wanted])
            found.append(words[wanted])
        return np.concatenate(contexts)[np.concatenate(found).argsort()]

    def _context(self, stage: str, rows: Array, **further: Array) -> Array:
        vectors = self._cache.table.vector.take(rows, axis=0)
        inputs = {"vectors": vectors, "follows": np.full(rows.shape, self._follows)}
        return self._predictor.run(stage, inputs | further)["context"]
