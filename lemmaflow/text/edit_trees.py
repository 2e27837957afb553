"""Edit trees (Chrupała 2008, Müller et al. 2015), as nested tuples.

`(old, new)` replaces one string by another. `(before, after, left, right)` keeps the middle of a string, and
hands its first `before` characters to the tree `left` and its last `after` characters to `right`.
"""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np

from lemmaflow.text.arrays import Array, code_points, find, lengths_of

Tree = tuple[Any, ...]
Pattern = list[str | None]  # the character that a tree needs at each offset; None takes any

NO_EDIT: Tree = ("", "")
IDENTITY: Tree = (0, 0, NO_EDIT, NO_EDIT)
_CHARACTER_BITS = 21
_FORMS_AT_ONCE = 512


def _longest_common_substring(form: str, lemma: str) -> tuple[int, int, int]:
    """Gives the longest common substring's start in each string, and its length. The leftmost wins a tie."""
    best = length = 0
    for start in range(len(form)):
        while start + length < len(form) and form[start : start + length + 1] in lemma:
            best, length = start, length + 1
    return best, lemma.find(form[best : best + length]), length


def build_tree(form: str, lemma: str, min_ending_match: int = 1) -> Tree:
    """Builds the edit tree that turns the form into the lemma.

    Within an ending, a shared stretch shorter than `min_ending_match` counts as chance, and is spelled out.
    """

    def build(form: str, lemma: str, shortest: int) -> Tree:
        start, lemma_start, length = _longest_common_substring(form, lemma)
        if length < shortest:
            return form, lemma
        left = build(form[:start], lemma[:lemma_start], 1)
        right = build(form[start + length :], lemma[lemma_start + length :], min_ending_match)
        return start, len(form) - start - length, left, right

    return build(form, lemma, 1)


def apply_tree(tree: Tree, form: str) -> str | None:
    """Gives the lemma that the tree makes of the form, or None where the tree does not fit."""
    if len(tree) == 2:
        return tree[1] if form == tree[0] else None
    before, after, left, right = tree
    end = len(form) - after
    if end <= before or (head := apply_tree(left, form[:before])) is None:
        return None
    tail = apply_tree(right, form[end:])
    return None if tail is None else head + form[before:end] + tail


def tree_from_lists(value: Sequence[Any]) -> Tree:
    """Rebuilds a tree from the nested lists that JSON made of it."""
    if len(value) == 2:
        return str(value[0]), str(value[1])
    before, after, left, right = value
    return int(before), int(after), tree_from_lists(left), tree_from_lists(right)


def _pattern(tree: Tree, length: int) -> Pattern:
    if len(tree) == 2:
        return list(tree[0])
    before, after, left, right = tree
    return [*_pattern(left, before), *[None] * (length - before - after), *_pattern(right, after)]


def _needs(tree: Tree) -> list[tuple[int, str | None]]:
    """Lists the character that a tree needs in each slot: 2n is n from the form's start, and 2n + 1 from its end."""
    start, end = (list(tree[0]), []) if len(tree) == 2 else (_pattern(tree[2], tree[0]), _pattern(tree[3], tree[1]))
    return [*zip(itertools.count(0, 2), start), *zip(itertools.count(1, 2), reversed(end))]


class TreeIndex:
    """A bitmap index that finds the trees that fit a form.

    A form's trees are those that allow its length, and each of its characters where it stands.
    """

    def __init__(self, trees: Sequence[Tree]) -> None:
        self._count = len(trees)
        needed = [(slot, ord(c), number) for number, tree in enumerate(trees) for slot, c in _needs(tree) if c]
        slots, characters, numbers = np.array(needed, np.int64).reshape(-1, 3).T
        self._keys, rows = np.unique(np.append(slots << _CHARACTER_BITS | characters, -1), return_inverse=True)
        # For each slot, the trees that take any character there; the last row stands for all later slots.
        free = np.ones((slots.max(initial=0) + 2, len(trees)), bool)
        free[slots, numbers] = False
        self._free = self._packed(free)
        self._allowing = self._free[self._keys >> _CHARACTER_BITS]
        np.bitwise_or.at(self._allowing.view(np.uint8), (rows[:-1], numbers >> 3), (128 >> (numbers & 7)).astype("u1"))
        is_whole = np.array([len(tree) == 2 for tree in trees], bool)
        edited = np.array([len(tree[0]) if len(tree) == 2 else tree[0] + tree[1] for tree in trees], np.int64)
        lengths = np.arange(edited.max(initial=0) + 2)[:, None]
        self._by_length = self._packed(np.where(is_whole, lengths == edited, lengths > edited))

    def _packed(self, flags: Array) -> Array:
        return np.packbits(np.pad(flags, [(0, 0), (0, 64 - self._count % 64)]), axis=1).view(np.uint64)

    def _allowed(self, slots: Array, characters: Array) -> Array:
        at, is_needed = find(self._keys, slots << _CHARACTER_BITS | characters)
        return np.where(is_needed[:, None], self._allowing[at], self._free[np.minimum(slots, len(self._free) - 1)])

    def bits(self, forms: Sequence[str]) -> Array:
        """Gives a row for each form, with a bit for each tree that fits it; see `unpack`."""
        lengths = lengths_of(forms)
        bits = self._by_length[np.minimum(lengths, len(self._by_length) - 1)]
        filled = np.flatnonzero(lengths)
        for start in range(0, len(filled), _FORMS_AT_ONCE):
            rows = filled[start : start + _FORMS_AT_ONCE]
            characters, sizes = code_points("".join([forms[row] for row in rows.tolist()])), lengths[rows]
            firsts = np.cumsum(sizes) - sizes
            offsets = np.arange(len(characters)) - np.repeat(firsts, sizes)
            allowed = self._allowed(2 * offsets, characters)
            allowed &= self._allowed(2 * (np.repeat(sizes, sizes) - offsets) - 1, characters)
            bits[rows] &= np.bitwise_and.reduceat(allowed, firsts)
        return bits.view(np.uint8)

    def unpack(self, bits: Array) -> Array:
        """Unpacks the rows of `bits` into [forms, trees], with 1 where the tree fits."""
        return np.unpackbits(bits, axis=1, count=self._count)

    def applicable(self, forms: Sequence[str]) -> tuple[Array, Array]:
        """Gives the form's and the tree's number, for each pair that fits."""
        bits = self.bits(forms)
        rows, columns = np.nonzero(bits)
        found, offsets = np.nonzero(np.unpackbits(bits[rows, columns][:, None], axis=1))
        return rows[found], 8 * columns[found] + offsets
