"""Dictionaries and word frequencies in about nine bytes a form. All strings are folded (see text/casing.py)."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntFlag

import numpy as np

from lemmaflow.heads.ranker.lexicon.hashed_words import VALUE_BITS, HashedWords, hashes_of, values_of
from lemmaflow.knowledge.store import Readings
from lemmaflow.text.arrays import Array, find

MOST_HEADWORDS = (1 << VALUE_BITS) - 1
PARADIGM_SIZE = 12
ZIPF_STEPS = 100  # a frequency is stored in hundredths of the Zipf scale, on which 3 is once in a million words


class Listed(IntFlag):
    """Who lists a word, and how it is written there."""

    BY_USER = 1
    BY_LOOKUP_TABLE = 2  # an open one, with one lemma for each form
    BY_FULL_DICTIONARY = 4  # an open one, with all of a form's readings
    IN_LOWER_CASE = 8
    WITH_CAPITAL = 16


@dataclass
class Headwords:
    """The dictionaries' lemmas. Each array has a row for each id, and id 0 stands for any other word."""

    ids: HashedWords
    text: Array  # their UTF-8, one after the other
    ends: Array  # in `text`
    listed: Array  # flags of `Listed`
    word_class: Array  # a hash of the tags that the dictionaries give it, which may be a user's own
    class_sets: Array  # those of the tags that are parts of speech, as bits of `WordClass`
    form_count: Array
    frequency: Array  # of all of its forms together, on the Zipf scale
    paradigm: Array  # [ids, PARADIGM_SIZE], in 127ths: headwords that inflect alike have like vectors


@dataclass
class ListedEdits:
    """The commonest edits from a listed form to its headword."""

    keys: Array  # sorted, and never empty
    counts: Array
    vectors: Array  # [edits, PARADIGM_SIZE]; the product with a paradigm is high if such paradigms have the edit

    def of(self, keys: Array) -> tuple[Array, Array]:
        """Looks up the counts and the vectors, with zeros for an edit that is not there."""
        at, is_there = find(self.keys, keys)
        return self.counts[at] * is_there, self.vectors.take(at, axis=0).astype(np.float32) * is_there[:, None]


@dataclass
class WordLists:
    """A `WordStore` whose keys are hashes. It can spell its headwords, but not their forms."""

    forms: HashedWords  # each form's headwords
    listed: Array  # flags of `Listed`, for each entry of `forms`
    headwords: Headwords
    edits: ListedEdits
    zipf_steps: HashedWords  # each word's frequency
    same_letters: dict[str, str]  # such as v for u, where dictionaries and corpora differ
    most_readings: int = MOST_HEADWORDS  # of one form

    def keys(self, words: Sequence[str]) -> Array:
        return hashes_of(words, self.same_letters)

    def readings(self, keys: Array) -> Readings:
        starts, counts = self.forms.ranges(keys)
        readings = Readings.of_ranges(starts, np.minimum(counts, self.most_readings), self.forms.entries)
        readings.headwords = values_of(readings.headwords)
        return readings

    def headword_ids(self, keys: Array) -> Array:
        return self.headwords.ids.first(keys)

    def frequencies(self, keys: Array) -> Array:
        return self.zipf_steps.first(keys).astype(np.float32) / ZIPF_STEPS

    def classes(self, headword_ids: Array) -> Array:
        return self.headwords.class_sets[headword_ids]

    def spell(self, headword_ids: Array) -> list[str]:
        text, ends = self.headwords.text.data, self.headwords.ends
        spans = zip(ends[headword_ids - 1].tolist(), ends[headword_ids].tolist(), strict=True)
        return [str(text[start:end], "utf-8", "surrogatepass") for start, end in spans]
