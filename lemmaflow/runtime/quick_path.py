"""The best lemmas alone, with less work: no probabilities, and no context for words that their form settles."""

import itertools
from collections.abc import Sequence

import numpy as np

from lemmaflow.heads.codec import Ranked, WordBatch
from lemmaflow.limits import MAX_WORD_CHARS, WINDOW_WORDS
from lemmaflow.model.model_file import SettledForms
from lemmaflow.model.preprocessor import Preprocessor
from lemmaflow.runtime.predictor import Predictor
from lemmaflow.runtime.windows import WORDS_IN_BATCH
from lemmaflow.text.arrays import Array, lengths_of, objects
from lemmaflow.text.records import nfc

_FEWEST_TO_HALVE = 8


def settles_words(preprocessor: Preprocessor) -> bool:
    """Says whether a model has a quick path. A transformer must read every sentence anyway."""
    return preprocessor.codec.settles_words and preprocessor.knows_sentences and not preprocessor.subwords


class QuickPath:
    """Gives the first lemmas of `Predictor.sentences`, and leaves to that method whatever is unusual."""

    def __init__(self, predictor: Predictor) -> None:
        self._predictor, self._preprocessor = predictor, predictor.preprocessor
        self._settles = settles_words(predictor.preprocessor)
        self._follows = predictor.preprocessor.in_sentence()

    def settled_among(self, forms: Sequence[str]) -> SettledForms:
        """Gives those of the forms whose lemma holds in every sentence."""
        cache = self._predictor.cache
        forms = [form for form in forms[: cache.capacity] if 0 < len(form) <= MAX_WORD_CHARS]
        if not self._settles or not forms:
            return SettledForms()
        rows, table = cache.rows(forms), cache.table
        kept = table["is_settled"][rows] & ~table["may_be_foreign"][rows]
        rows = rows[kept]
        return SettledForms(objects(forms)[kept].tolist(), table["settled"][rows].tolist(), table["vector"][rows])

    def lemmas(self, sentences: Sequence[Sequence[str]]) -> list[str]:
        """Gives each word's lemma, sentence after sentence."""
        words = list(itertools.chain.from_iterable(sentences))
        if self._is_usual(sentences, words):
            return self._usual_lemmas(sentences, words)
        if not self._settles or len(sentences) < _FEWEST_TO_HALVE:
            return self._predictor.sentences(sentences).lemmas[:, 0].tolist()
        half = len(sentences) // 2  # so that one odd sentence does not slow all the others
        return self.lemmas(sentences[:half]) + self.lemmas(sentences[half:])

    def _is_usual(self, sentences: Sequence[Sequence[str]], words: list[str]) -> bool:
        if not self._settles or not 0 < len(words) <= self._predictor.cache.capacity or not all(words):
            return False
        needs_windows = not self._preprocessor.context_reach and max(map(len, sentences)) > WINDOW_WORDS
        return not needs_windows and max(map(len, words)) <= MAX_WORD_CHARS

    def _usual_lemmas(self, sentences: Sequence[Sequence[str]], words: list[str]) -> list[str]:
        predictor = self._predictor
        rows = predictor.cache.rows(words, lemmas_only=True)
        table = predictor.cache.table
        lemmas = table["settled"].take(rows)
        if len(open_words := np.flatnonzero(~table["is_settled"].take(rows))):
            lemmas[open_words] = self._open_lemmas(rows, lengths_of(sentences), open_words)
        for word in table["may_be_foreign"].take(rows).nonzero()[0].tolist():
            lemmas[word] = predictor.with_own_letters(lemmas[word], nfc(words[word]))
        if not predictor.user_lemmas.is_empty:
            ranked = Ranked(lemmas[:, None], np.ones((len(words), 1)))
            predictor.user_lemmas.apply(ranked, words)
            predictor.user_lemmas.apply_in_context(ranked, sentences)
        return lemmas.tolist()

    def _open_lemmas(self, rows: Array, lengths: Array, places: Array) -> Array:
        """`rows` has each word's row in the cache, and `lengths` each sentence's size. `places` are the open words."""
        find_context = (
            self._context_from_neighbours if self._preprocessor.context_reach else self._context_from_sentences
        )
        context, table = find_context(rows, lengths, places), self._predictor.cache.table
        lemmas = []
        for start in range(0, len(places), WORDS_IN_BATCH):
            some = slice(start, start + WORDS_IN_BATCH)
            batch = WordBatch(table, rows[places[some]], {"context": context[some]}, in_expressions=False)
            lemmas.append(self._preprocessor.codec.best_lemmas(self._predictor.run, batch))
        return np.concatenate(lemmas)

    def _context_from_neighbours(self, rows: Array, lengths: Array, places: Array) -> Array:
        """For an encoder that sees a few words to each side."""
        reach, ends = self._preprocessor.context_reach, lengths.cumsum()
        sentences = ends.searchsorted(places, side="right")[:, None]
        around = places[:, None] + np.arange(-reach, reach + 1)
        is_word = (around >= ends[sentences] - lengths[sentences]) & (around < ends[sentences])
        rows_around = rows.take(around, mode="clip") * is_word  # row 0 has only zeros
        return self._context("context_of_middle", rows_around, is_word=is_word)

    def _context_from_sentences(self, rows: Array, lengths: Array, places: Array) -> Array:
        """For an encoder that reads whole sentences. It reads only those that have an open word."""
        if len(lengths) == 1:
            return self._context("context", rows[None], counts=lengths)[0, places]
        ends = lengths.cumsum()
        needed = np.unique(ends.searchsorted(places, side="right"))
        needed = needed[np.argsort(-lengths[needed], kind="stable")]
        is_open = np.zeros(len(rows), bool)
        is_open[places] = True
        contexts, found = [], []
        while len(needed):
            batch, needed = np.split(needed, [WORDS_IN_BATCH // lengths[needed[0]]])
            counts = lengths[batch]
            steps = np.arange(counts[0])
            words = (ends[batch] - counts)[:, None] + np.minimum(steps, counts[:, None] - 1)
            wanted = is_open[words] & (steps < counts[:, None])
            contexts.append(self._context("context", rows[words], counts=counts)[wanted])
            found.append(words[wanted])
        return np.concatenate(contexts)[np.concatenate(found).argsort()]

    def _context(self, stage: str, rows: Array, **further: Array) -> Array:
        vectors = self._predictor.cache.table["vector"].take(rows, axis=0)
        inputs = {"vectors": vectors, "follows": np.full(rows.shape, self._follows)}
        return self._predictor.run(stage, inputs | further)["context"]
