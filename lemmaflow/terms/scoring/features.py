"""The facts that the scorer weighs. None says on which side a word stands, since that depends on the language."""

from collections import Counter
from collections.abc import Callable

import numpy as np

from lemmaflow.terms.agreement import feature
from lemmaflow.terms.candidates import MOST_WORDS, Candidates, is_hyphen
from lemmaflow.terms.collection import BREAK, Written, numbered
from lemmaflow.terms.keys import BEGINNING
from lemmaflow.terms.scoring.general_language import RAREST, general_frequencies
from lemmaflow.terms.term import TermModel
from lemmaflow.text.arrays import Array

Columns = dict[str, Array]  # a value for each candidate, by the feature's name

# The weights were fitted on collections of this size. In a larger one a count means less, and in a smaller one more.
_FITTED_WORDS = 60_000
_LARGEST_SCALE = 8.0
_WORST_SCORE = -4.0
_QUOTATION_MARKS = frozenset('"«»“”„')


class Features:
    """The features of a collection's candidates. Those of a phrase include the scores of its words."""

    def __init__(self, candidates: Candidates, model: TermModel, reference: Counter[str] | None) -> None:
        self.candidates, self._collection, self._keys = candidates, candidates.collection, candidates.keys
        self._first, self._last = candidates.starts, candidates.stops - 1
        self._scale = min((_FITTED_WORDS / len(self._collection)) ** 0.5, _LARGEST_SCALE)
        self._frequency = self._general_frequencies(model, reference)  # for each key
        self._has_capital = self._collection.meaningful_capitals()
        self._shared = self._counts() | self._spelling() | self._surroundings()

    def of_words(self) -> Columns:
        mean, has_upos, key = self.candidates.mean, self._collection.has_upos, self._keys.at[self._first]
        frequency = mean(self._frequency[key])
        is_name = mean(has_upos("PROPN")[self._first])
        has_capital = mean((self._has_capital & ~self._collection.sentence_initial())[self._first])
        beginnings = numbered([text[:BEGINNING] for text in self._keys.texts])
        beginning_counts = self._log_count(np.bincount(beginnings, self._keys.counts))[beginnings]
        return self._shared | {
            "frequency": frequency,
            "unknown to the language": frequency <= RAREST,
            "log count of words with its beginning": mean(beginning_counts[key]),
            "capital": has_capital,
            "capital, times log count": has_capital * self._shared["log count"],
            "name": is_name,
            "name, times frequency": is_name * frequency,
            "adjective": mean(has_upos("ADJ")[self._first]),
            "verb": mean(has_upos("VERB")[self._first]),
            "foreign": mean(has_upos("X")[self._first]),
            "full stop": self._any(lambda word: "." in word.form),
        }

    def of_phrases(self, word_scores: Array) -> Columns:
        """Computes the features of phrases. `word_scores` has the log odds of the candidates that are single words."""
        mean, has_upos = self.candidates.mean, self._collection.has_upos
        is_single = self._first == self._last
        score_of_key = np.full(len(self._keys.texts), _WORST_SCORE, np.float32)
        score_of_key[self._keys.at[self._first[is_single]]] = word_scores[self.candidates.owners[is_single]]
        worst_score = self._content_words(score_of_key.clip(_WORST_SCORE, None)).min(axis=1)
        frequencies = self._content_words(self._frequency)
        is_title = mean(self._has_capital[self._first] & self._has_capital[self._last])
        blandness = (-1 - score_of_key).clip(0)[self._keys.at] * has_upos("ADJ")
        has_space = self._collection.each(lambda word: word.space == " ")
        is_participle = self._collection.each(lambda word: feature(word.tags.feats, "VerbForm") == "Part")
        return self._shared | {
            "once": self.candidates.counts == 1,
            "share within one longer candidate": self._nesting(),
            "score of its worst word": worst_score,
            "score of its worst word, if it has capitals": worst_score * is_title,
            "low score of an adjective at its end": self._at_ends(blandness),
            "frequency of its rarest word": frequencies.min(axis=1),
            "a word unknown to the language": frequencies.min(axis=1) <= RAREST,
            "frequency above 5 of its commonest word": (frequencies.max(axis=1) - 5).clip(0),
            "content words beyond three": (mean(self._sum(self.candidates.is_content)) - 3).clip(0),
            "adpositions": mean(self._sum(has_upos("ADP"))),
            "determiners": mean(self._sum(has_upos("DET"))),
            "verbs": mean(self._sum(has_upos("VERB"))),
            "participles": mean(self._sum(is_participle)),
            "inner capitals": self._any(lambda word: word.form[1:] != word.form[1:].lower()),
            "one hyphenated word": mean(self._sum(has_space, last=False) == 0),
            "adjective beside it": self._beside(has_upos("ADJ")),
        }

    def _counts(self) -> Columns:
        candidates = self.candidates
        has_acronym = np.zeros(len(candidates), bool)
        has_acronym[[*candidates.long_forms, *candidates.long_forms.values()]] = True
        return {
            "bias": np.ones(len(candidates)),
            "log count": self._log_count(candidates.counts),
            "acronym or its long form": has_acronym,
        }

    def _log_count(self, counts: Array) -> Array:
        """Takes the log of each count, scaled to the fitted size of collection. A count of 1 is never scaled up."""
        return np.log(1 + (counts - 1) * self._scale if self._scale > 1 else counts * self._scale)

    def _spelling(self) -> Columns:
        is_short = self._collection.each(lambda word: len(word.form) <= 2 and word.form.lower() != word.form.upper())
        return {
            "digits": self._any(lambda word: not word.form.isalpha() and any(map(str.isdigit, word.form))),
            "one or two letters at an end": self._at_ends(is_short),
        }

    def _surroundings(self) -> Columns:
        has_upos, each = self._collection.has_upos, self._collection.each
        sentence_at = self._collection.sentence_at
        capital_shares = np.bincount(sentence_at, self._has_capital) / np.bincount(sentence_at)
        return {
            "noun beside it": self._beside(has_upos("NOUN")),
            "name beside it": self._beside(has_upos("PROPN", "X")),
            "adposition beside it": self._beside(has_upos("ADP")),
            "number beside it": self._beside(each(lambda word: word.form[:1].isdigit())),
            "hyphen beside it": self._beside(each(is_hyphen)),
            "quotation mark beside it": self._beside(each(lambda word: word.form in _QUOTATION_MARKS)),
            "comma or conjunction beside it": self._beside(has_upos("CCONJ") | each(lambda word: word.form == ",")),
            "share of capitals in its sentence": self.candidates.mean(capital_shares[sentence_at[self._first]]),
        }

    def _general_frequencies(self, model: TermModel, reference: Counter[str] | None) -> Array:
        """Looks up each key's frequency in the general language: that of its commonest form, or of its lemma."""
        pairs = {
            (key, text.lower())
            for key, word in zip(self._keys.of_vocabulary.tolist(), self._collection.vocabulary, strict=True)
            for text in (word.form, word.lemma)[: 1 if word.tags.upos == "VERB" else 2]
            if text
        }
        words = list({text for _, text in pairs})
        of_word = dict(zip(words, general_frequencies(words, model, reference), strict=True))
        frequency = np.zeros(len(self._keys.texts), np.float32)
        np.maximum.at(frequency, [key for key, _ in pairs], [of_word[text] for _, text in pairs])
        return frequency

    def _nesting(self) -> Array:
        """Computes the largest share of a candidate's occurrences that one repeated longer candidate holds."""
        candidates, sizes = self.candidates, self._last - self._first + 1
        counts = candidates.counts.astype(np.int32)[candidates.owners]
        longer = np.zeros(len(sizes), np.int32)
        for end in (self._first, self._last):
            highest = np.zeros(len(self._collection), np.int32)  # of the longer candidates that share this end
            for size in range(MOST_WORDS, 0, -1):
                own = np.flatnonzero(sizes == size)
                longer[own] = np.maximum(longer[own], highest[end[own]])
                highest[end[own]] = np.maximum(highest[end[own]], counts[own])
        return candidates.mean(np.minimum(longer / counts, 1) * (longer > 1))

    def _sum(self, values: Array, last: bool = True) -> Array:
        """Sums whole numbers over the words of each occurrence."""
        before = np.concatenate([np.zeros(1, np.int32), np.cumsum(values, dtype=np.int32)])
        return before[self._last + last] - before[self._first]

    def _any(self, value: Callable[[Written], object]) -> Array:
        return self.candidates.mean(self._sum(self._collection.each(value)) > 0)

    def _at_ends(self, values: Array) -> Array:
        return self.candidates.mean(values[self._first]) + self.candidates.mean(values[self._last])

    def _beside(self, values: Array) -> Array:
        goes_on = self._collection.each(lambda word: word.space != BREAK)
        before, after = np.roll(values & goes_on, 1), np.roll(values, -1) & goes_on
        return self.candidates.mean(before[self._first]) + self.candidates.mean(after[self._last])

    def _content_words(self, of_keys: Array) -> Array:
        """Builds a row for each candidate with the values of its content words, some of them repeated."""
        first = self.candidates.edges[:-1]
        starts, lasts = self._first[first], self._last[first]
        positions = np.minimum(starts[:, None] + np.arange(MOST_WORDS), lasts[:, None])
        positions = np.where(self.candidates.is_content[positions], positions, lasts[:, None])
        return of_keys[self._keys.at[positions]]
