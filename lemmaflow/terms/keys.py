"""What makes the variants of a term one: its lemmas, without capitals, hyphens, spaces and articles."""

import functools
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Set

import numpy as np

from lemmaflow.terms.collection import Collection, Written
from lemmaflow.text.arrays import Array
from lemmaflow.text.records import nfc
from lemmaflow.text.spelling import APOSTROPHES, HYPHENS, INVISIBLE

_IGNORED = re.compile(rf"[{HYPHENS}{APOSTROPHES}{INVISIBLE}\s]")
# These features make another word of the same lemma: a higher school is no high school.
_DERIVING = re.compile(r"VerbForm=\w+|Voice=Pass|Degree=(?:Cmp|Sup)|Polarity=Neg|Tense=Past")
BEGINNING = 5  # words that share this many first letters are likely to be of one family
_BASE = 0x9E3779B97F4A7C15
_MODULUS = 2**64


def folded(text: str) -> str:
    """Normalizes case, ligatures, hyphens, apostrophes and spaces, so that spellings of one form compare equal."""
    return _IGNORED.sub("", nfc(text).casefold()).replace("œ", "oe").replace("æ", "ae")


@functools.lru_cache(maxsize=5000)
def derivation(feats: str) -> str:
    """Extracts the features that make a word more than an inflected form of its lemma."""
    return "".join(_DERIVING.findall(feats))


class Keys:
    """The keys of a collection's words. A run of words has the hash of its keys, joined."""

    def __init__(self, collection: Collection, acronyms: Set[str]) -> None:
        numbers: dict[str, int] = {}
        self._acronyms = acronyms
        spellings = [self._spelling(word) for word in collection.vocabulary]
        self._usual = _usual_keys(collection, spellings, acronyms)
        own = [numbers.setdefault(self._usual[spelling], len(numbers)) for spelling in spellings]
        self.texts = list(numbers)
        self.of_vocabulary: Array = np.array(own, np.int32)
        self.at: Array = self.of_vocabulary[collection.words]
        self.counts: Array = np.bincount(self.at, minlength=len(numbers))
        self._hashes = np.array([_hash(key) for key in self.texts], np.uint64)
        self._shifts = np.array([pow(_BASE, len(key), _MODULUS) for key in self.texts], np.uint64)

    def _spelling(self, word: Written) -> str:
        return word.form if word.form in self._acronyms else folded(word.form)

    def hash_of(self, words: Iterable[Written]) -> int:
        """Hashes words from outside the collection, such as a glossary's."""
        return _hash("".join(self._usual.get(self._spelling(word), _key(word, self._acronyms)) for word in words))

    def hashes(self, starts: Array, size: int) -> Array:
        """Hashes the runs of `size` words. How the letters are divided among the words makes no difference."""
        hashes = np.zeros(len(starts), np.uint64)
        for offset in range(size):
            keys = self.at[starts + offset]
            hashes = hashes * self._shifts[keys] + self._hashes[keys]
        return hashes


def _hash(key: str) -> int:
    total = 0
    for letter in key:
        total = (total * _BASE + ord(letter)) % _MODULUS
    return total


def _usual_keys(collection: Collection, spellings: list[str], acronyms: Set[str]) -> dict[str, str]:
    """Maps each spelling to its commonest key, so that a slip of the tagger splits no term."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for word, spelling, count in zip(collection.vocabulary, spellings, collection.counts.tolist(), strict=True):
        votes[spelling][_key(word, acronyms) if spelling else ""] += count
    return {spelling: max(keys, key=keys.__getitem__) for spelling, keys in votes.items()}


def _key(word: Written, acronyms: Set[str]) -> str:
    if word.tags.upos == "DET":
        return ""
    for spelling in (word.lemma, word.form):
        if spelling in acronyms:  # WHO is not who
            return spelling
    return folded(word.lemma) + derivation(word.tags.feats)
