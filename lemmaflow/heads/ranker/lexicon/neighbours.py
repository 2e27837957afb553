"""Known words that begin like a form. Their lemmas are candidates that no rule has to reach."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import regex

from lemmaflow.heads.ranker.lexicon.packed import Packed, byte_rows, sort_keys
from lemmaflow.text.arrays import Array

_WINDOW = np.arange(-5, 5)
# Accents move, and lemmas gain joiners (el+mond, basis_niveau); neither should part two relatives.
_IGNORED = regex.compile(r"[\u0300-\u036f\p{P}\p{S}]")


@dataclass
class Neighbours:
    rows: Array  # of the form
    lemmas: Array
    shared: Array  # how many first characters the two share
    form_rest: Array  # how many follow those in the form
    neighbour_rest: Array  # and in the neighbour
    neighbour_tails: Array


def _skeletons(words: Sequence[str]) -> list[str]:
    return [word if word.isascii() and word.isalpha() else _IGNORED.sub("", word).casefold() or word for word in words]


@dataclass
class NeighbourTable:
    """Known words in alphabetical order, each with its lemma."""

    codes: Array
    lengths: Array
    tails: Array
    lemmas: Array

    @classmethod
    def build(cls, words: Sequence[str], lemmas: Array) -> "NeighbourTable":
        skeletons = _skeletons(words)
        codes, lengths = byte_rows(skeletons)
        order = np.argsort(sort_keys(codes), kind="stable")
        tails = Packed(skeletons).tails
        return cls(codes[order], lengths[order].astype(np.int16), tails[order], lemmas[order].astype(np.int32))

    def find(self, forms: Sequence[str]) -> Neighbours:
        """Finds the words around each form's place in the alphabet that share enough of its beginning."""
        codes, lengths = byte_rows(_skeletons(forms))
        at = np.searchsorted(sort_keys(self.codes), sort_keys(codes))
        at = np.clip(at[:, None] + _WINDOW, 0, len(self.codes) - 1)
        differs = self.codes.take(at, axis=0) != codes[:, None]
        differs[:, :, -1] = True
        shared = np.minimum(differs.argmax(axis=2), lengths[:, None])
        close = (shared >= np.minimum(lengths[:, None] - 1, 3).clip(1)) & (3 * shared >= lengths[:, None])
        # Of a run of one lemma's forms, the nearest is enough.
        lemmas, half = self.lemmas[at], len(_WINDOW) // 2
        close[:, : half - 1] &= lemmas[:, : half - 1] != lemmas[:, 1:half]
        close[:, half + 1 :] &= lemmas[:, half + 1 :] != lemmas[:, half:-1]
        rows, indexes = np.nonzero(close)
        at, shared = at[rows, indexes], shared[rows, indexes]
        return Neighbours(
            rows, self.lemmas[at], shared, lengths[rows] - shared, self.lengths[at] - shared, self.tails[at]
        )
