"""Whether adjectives agree with nouns, by their tags."""

import functools

import numpy as np

from lemmaflow.terms.collection import Collection
from lemmaflow.text.arrays import Array
from lemmaflow.text.words import Tags

NOUNS = ("NOUN", "PROPN")
_FEATURES = ("Case", "Number", "Gender")
_AGREEING_SHARE = 0.7


@functools.lru_cache(maxsize=20_000)
def feature(feats: str, name: str) -> str:
    """Reads a feature's value, which is empty if the word has none or several."""
    value = dict(part.partition("=")[::2] for part in feats.split("|")).get(name, "")
    return "" if "," in value else "Plur" if value == "Ptan" else value


def agree(first: Tags, second: Tags) -> bool:
    """Says whether two words differ in none of the features that both have."""
    return all(len({feature(first.feats, name), feature(second.feats, name)} - {""}) < 2 for name in _FEATURES)


class Agreement:
    """Which adjectives of a collection may belong to which nouns.

    The collection itself shows whether its language has agreement: in Hungarian, adjectives do not follow.
    """

    def __init__(self, collection: Collection) -> None:
        self._values = [_numbered(collection, name) for name in _FEATURES]
        self._is_noun, self._is_adjective = collection.has_upos(*NOUNS, "X"), collection.has_upos("ADJ")
        self._is_verb, self._is_adposition = collection.has_upos("VERB"), collection.has_upos("ADP")
        pairs = np.flatnonzero(self._is_adjective[:-1] & self._is_noun[1:])
        turned = np.flatnonzero(self._is_noun[:-1] & self._is_adjective[1:])
        commoner = max(pairs, turned, key=len)
        self._applies = self._agree(commoner, commoner + 1).sum() > _AGREEING_SHARE * len(commoner)

    def _agree(self, first: Array, second: Array) -> Array:
        fits = [(own[first] == own[second]) | (own[first] == 0) | (own[second] == 0) for own in self._values]
        return np.all(fits, axis=0)

    def has_stray_modifier(self, starts: Array, size: int) -> Array:
        """Says for each run of words whether an adjective or a verb at one of its ends belongs to a word outside it."""
        first, last = starts, starts + size - 1
        first_has_noun, last_has_noun, is_in_complement = np.zeros((3, len(starts)), bool)
        for offset in range(size):
            word = starts + offset
            is_in_complement |= self._is_adposition[word]
            first_has_noun |= self._is_noun[word] & self._may_modify(first, word) & ~is_in_complement
            last_has_noun |= self._is_noun[word] & self._may_modify(last, word)
        stray_first = (self._is_adjective[first] | self._is_verb[first]) & ~first_has_noun
        return stray_first | (self._is_adjective[last] & ~last_has_noun)

    def _may_modify(self, modifiers: Array, nouns: Array) -> Array:
        return self._agree(modifiers, nouns) | ~self._is_adjective[modifiers] | (not self._applies)


def _numbered(collection: Collection, name: str) -> Array:
    """Numbers the feature's value at each position, with 0 for none."""
    numbers = {"": 0}
    return collection.each(lambda word: numbers.setdefault(feature(word.tags.feats, name), len(numbers)), np.int16)
