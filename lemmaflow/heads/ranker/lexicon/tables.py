"""What the training data says about words, as arrays that load at once. All strings are folded (see text/casing.py)."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from lemmaflow.heads.ranker.lexicon.boundaries import BoundaryTable
from lemmaflow.heads.ranker.lexicon.endings import EndingTable, Rules
from lemmaflow.heads.ranker.lexicon.neighbours import NeighbourTable
from lemmaflow.heads.ranker.lexicon.packed import AffixCounts, BloomFilter, Packed, mix, split_pair_keys
from lemmaflow.knowledge.store import ZIPF_OF_CERTAINTY, Readings, ReadingTable
from lemmaflow.text import literals
from lemmaflow.text.arrays import Array, find, ids_of, objects
from lemmaflow.text.edit_trees import Tree, TreeIndex, tree_from_lists

_DISCOUNT = 0.75  # absolute discounting: a word that a small corpus has once is far rarer than that suggests
_LEAST_COUNT = 0.1  # of a lemma that never stood in the text


class Position(IntEnum):
    """Where a word stands. `bleues` is `bleu` alone and often `bleue` after a noun, so each is counted apart."""

    ON_ITS_OWN = 0
    FIRST_IN_EXPRESSION = 1
    LATER_IN_EXPRESSION = 2


class Capitals(IntEnum):
    """How the corpus wrote a lemma."""

    NONE = 0
    FIRST = 1
    OTHER = 2


def stable_hash(text: str) -> int:
    return zlib.crc32(text.encode("utf-8", "surrogatepass")) if text else 0


def ending_edit_keys(forms: Packed, rows: Array, lemmas: Packed, shared: Array) -> Array:
    """Names an edit by what follows the shared start in the form and in the lemma."""
    return mix(forms.ending(forms.lengths[rows] - shared, rows), lemmas.ending(lemmas.lengths - shared))


@dataclass
class StringCounts:
    """How often the corpus had each string. Each array has a row for each string's id."""

    as_form: Array  # [strings, Position]
    as_lemma: Array  # [strings, Position]
    capitals: Array  # [strings, Capitals], as a lemma
    distinct_forms: Array  # that have it as their lemma
    own_lemma: Array  # how often it was its own lemma


@dataclass
class KeyCounts:
    keys: Array  # sorted
    counts: Array

    def of(self, wanted: Array) -> Array:
        """Looks up each key's counts, or 0 for a key that is not there."""
        at, is_there = find(self.keys, wanted)
        return (self.counts.take(at, axis=0).T * is_there).T


@dataclass
class ConventionCounts:
    """The counts by convention. Each table has a column for each corpus."""

    pairs: KeyCounts
    as_form: Array
    as_lemma: Array


@dataclass
class TreeTable:
    """The edit trees of the pairs that no ending rule explains."""

    trees: list[Tree]
    keys: Array
    shares: Array  # of the forms that a tree fits, those for which it is right


@dataclass
class Lexicon:
    """The ranker's tables of what training has seen: forms, lemmas, edits and their counts. It is a `WordStore`.

    A string's id is its index in `strings`. Id 0 stands for any unknown string.
    """

    strings: list[str]
    counts: StringCounts
    usual_edit: Array  # by lemma: the key of the edit of its commonest other form, which tells its inflection class
    word_class: Array  # by lemma: a hash of its commonest part of speech
    class_sets: Array  # by lemma: all of its parts of speech, as bits of `WordClass`
    spellings: list[tuple[str, str]]  # the lemmas with unusual capitals, such as iPhone
    rewritings: dict[str, literals.Rewriting]
    pairs: KeyCounts  # of (form, lemma), by Position
    edits: KeyCounts  # how many distinct pairs have each edit
    rules: Rules
    endings: EndingTable
    trees: TreeTable
    lemma_endings: AffixCounts
    lemma_beginnings: AffixCounts
    neighbours: NeighbourTable
    by_convention: ConventionCounts | None = None
    boundaries: BoundaryTable | None = None

    def __post_init__(self) -> None:
        self.string_array = objects(self.strings)
        self.ids = dict(zip(self.strings[1:], range(1, len(self.strings)), strict=True))
        self.spelling_of = dict(self.spellings)
        self.has_spelling: Array = self.counts.capitals[:, Capitals.OTHER] > 0
        self.is_lemma: Array = self.counts.as_lemma.sum(axis=1) > 0
        self.lemma_filter = BloomFilter(self.string_array[self.is_lemma].tolist())
        # The last one is for cutting a form anywhere.
        self.added_endings = objects([*self.rules.added, self.rules.usual_ending])
        self.packed_endings = Packed(self.added_endings.tolist())
        self.tree_list = [tree_from_lists(tree) for tree in self.trees.trees]
        self.tree_index = TreeIndex(self.tree_list)

    @cached_property
    def _reading_table(self) -> ReadingTable:
        commonest_first = np.argsort(-self.pairs.counts.sum(axis=1), kind="stable")
        return ReadingTable.build(*split_pair_keys(self.pairs.keys[commonest_first]), len(self.strings))

    @cached_property
    def word_counts(self) -> Array:
        """Counts each string's occurrences as a form. Numbers and marks count as 0."""
        return self.counts.as_form.sum(axis=1) * np.array([text[:1].isalpha() for text in self.strings])

    @cached_property
    def word_total(self) -> int:
        return max(int(self.word_counts.sum()), 1)

    def keys(self, words: Sequence[str]) -> Array:
        return ids_of(words, self.ids)

    def readings(self, keys: Array) -> Readings:
        """Looks up the lemmas that each form had in training, the commonest first."""
        return self._reading_table.of(keys)

    def headword_ids(self, keys: Array) -> Array:
        return keys * self.is_lemma[keys]

    def frequencies(self, keys: Array) -> Array:
        discounted = np.maximum(self.word_counts[keys] - _DISCOUNT, _LEAST_COUNT)
        return np.where(keys > 0, ZIPF_OF_CERTAINTY + np.log10(discounted / self.word_total), 0)

    def classes(self, headword_ids: Array) -> Array:
        return self.class_sets[headword_ids]

    def spell(self, headword_ids: Array) -> list[str]:
        return self.string_array[headword_ids].tolist()
