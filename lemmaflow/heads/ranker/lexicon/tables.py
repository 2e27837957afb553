"""What the training data says about words, as arrays that load at once. All strings are folded (see text/casing.py)."""

import zlib
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from lemmaflow.heads.ranker.lexicon.boundaries import BoundaryTable
from lemmaflow.heads.ranker.lexicon.endings import EndingTable, Rules
from lemmaflow.heads.ranker.lexicon.neighbours import NeighbourTable
from lemmaflow.heads.ranker.lexicon.packed import AffixCounts, Packed, Sketch, mix
from lemmaflow.text import literals
from lemmaflow.text.arrays import Array, find, objects
from lemmaflow.text.edit_trees import Tree, TreeIndex, tree_from_lists


class Position(IntEnum):
    """Where a word stands.

    A form is counted apart in each position: `bleues` is `bleu` on its own, and often `bleue` after a noun.
    """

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
        """Gives each key's counts, or 0 for a key that is not there."""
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
    """The ranker's tables of what training has seen: forms, lemmas, edits and their counts.

    A string's id is its place in `strings`. Id 0 stands for any unknown string.
    """

    strings: list[str]
    counts: StringCounts
    own_lemmas: Array  # [strings, 4]: a form's commonest lemmas
    usual_edit: Array  # by lemma: the key of the edit of its commonest other form, which tells its inflection class
    word_class: Array  # by lemma: a hash of its commonest part of speech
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
        self.lemma_sketch = Sketch(self.string_array[self.is_lemma].tolist())
        # The last one is for cutting a form anywhere.
        self.added_endings = objects([*self.rules.added, self.rules.usual_ending])
        self.packed_endings = Packed(self.added_endings.tolist())
        self.tree_list = [tree_from_lists(tree) for tree in self.trees.trees]
        self.tree_index = TreeIndex(self.tree_list)

    def lemmas_of(self, form: str) -> list[str]:
        """Gives the lemmas that a folded form had in training, the commonest first."""
        own = self.own_lemmas[self.ids.get(form, 0)]
        return self.string_array[own[np.nonzero(own)]].tolist()
