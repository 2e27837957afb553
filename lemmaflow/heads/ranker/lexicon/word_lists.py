"""Dictionaries and word frequencies in about nine bytes a form. All strings are folded (see text/casing.py)."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntFlag

import numpy as np

from lemmaflow.heads.ranker.lexicon.hashed_words import HashedWords, hashes_of
from lemmaflow.text.arrays import Array, find

MOST_READINGS = 4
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
    word_class: Array  # a hash of the parts of speech that the dictionaries give it
    form_count: Array
    frequency: Array  # of all of its forms together, on the Zipf scale
    paradigm: Array  # [ids, PARADIGM_SIZE], in 127ths: headwords that inflect alike have like vectors

    def spell(self, ids: Array) -> list[str]:
        text = self.text.data
        spans = zip(self.ends[ids - 1].tolist(), self.ends[ids].tolist(), strict=True)
        return [str(text[start:end], "utf-8", "surrogatepass") for start, end in spans]


@dataclass
class ListedEdits:
    """The commonest edits from a listed form to its headword."""

    keys: Array  # sorted, and never empty
    counts: Array
    vectors: Array  # [edits, PARADIGM_SIZE]; the product with a paradigm is high if such paradigms have the edit

    def of(self, keys: Array) -> tuple[Array, Array]:
        """Gives the counts and the vectors, with zeros for an edit that is not there."""
        at, is_there = find(self.keys, keys)
        return self.counts[at] * is_there, self.vectors.take(at, axis=0).astype(np.float32) * is_there[:, None]


@dataclass
class Readings:
    """What the dictionaries list for some words. Each array is [words, MOST_READINGS], and 0 fills unused places."""

    headwords: Array
    listed: Array  # flags of `Listed`


@dataclass
class WordLists:
    forms: HashedWords  # each form's headwords
    listed: Array  # flags of `Listed`, for each entry of `forms`
    headwords: Headwords
    edits: ListedEdits
    frequencies: HashedWords
    same_letters: dict[str, str]  # such as v for u, where dictionaries and corpora differ

    def hashes(self, words: Sequence[str]) -> Array:
        return hashes_of(words, self.same_letters)

    def readings(self, hashes: Array) -> Readings:
        headwords, places = self.forms.find(hashes, MOST_READINGS)
        return Readings(headwords, self.listed[places] * (headwords > 0))

    def frequency(self, hashes: Array) -> Array:
        """Gives each word's frequency on the Zipf scale, or 0 for a word that is too rare to be counted."""
        return self.frequencies.first(hashes).astype(np.float32) / ZIPF_STEPS

    def are_words(self, words: Sequence[str]) -> Array:
        """Says for each whether it is a headword, a listed form, or counted in the frequencies."""
        hashes = self.hashes(words)
        return (self.headwords.ids.first(hashes) + self.forms.first(hashes) + self.frequencies.first(hashes)) > 0

    def are_headwords(self, words: Sequence[str]) -> Array:
        return self.headwords.ids.first(self.hashes(words)) > 0
