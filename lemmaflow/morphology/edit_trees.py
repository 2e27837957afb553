"""Edit trees (Chrupała 2008, Müller et al. 2015), as nested tuples.

`(old, new)` replaces one string by another. `(before, after, left, right)` keeps the middle of a string, and
hands its first `before` characters to the tree `left` and its last `after` characters to `right`.
"""

from collections.abc import Sequence
from typing import Any

Tree = tuple[Any, ...]
Pattern = list[str | None]  # the character that a tree needs at each place; None takes any

NO_EDIT: Tree = ("", "")
IDENTITY: Tree = (0, 0, NO_EDIT, NO_EDIT)


def _longest_common_substring(form: str, lemma: str) -> tuple[int, int, int]:
    """Its start in each string, and its length. The leftmost wins a tie."""
    best = length = 0
    for start in range(len(form)):
        while start + length < len(form) and form[start : start + length + 1] in lemma:
            best, length = start, length + 1
    return best, lemma.find(form[best : best + length]), length


def build_tree(form: str, lemma: str, min_ending_match: int = 1) -> Tree:
    """Within an ending, a shared run shorter than `min_ending_match` counts as chance, and is spelled out."""

    def build(form: str, lemma: str, shortest: int) -> Tree:
        start, lemma_start, length = _longest_common_substring(form, lemma)
        if length < shortest:
            return form, lemma
        left = build(form[:start], lemma[:lemma_start], 1)
        right = build(form[start + length :], lemma[lemma_start + length :], min_ending_match)
        return start, len(form) - start - length, left, right

    return build(form, lemma, 1)


def apply_tree(tree: Tree, form: str) -> str | None:
    """None where the tree does not fit the form."""
    if len(tree) == 2:
        return tree[1] if form == tree[0] else None
    before, after, left, right = tree
    end = len(form) - after
    if end <= before or (head := apply_tree(left, form[:before])) is None:
        return None
    tail = apply_tree(right, form[end:])
    return None if tail is None else head + form[before:end] + tail


def tree_from_lists(value: Sequence[Any]) -> Tree:
    """A tree that went through JSON."""
    if len(value) == 2:
        return str(value[0]), str(value[1])
    before, after, left, right = value
    return int(before), int(after), tree_from_lists(left), tree_from_lists(right)


def _pattern(tree: Tree, length: int) -> Pattern:
    if len(tree) == 2:
        return list(tree[0])
    before, after, left, right = tree
    return [*_pattern(left, before), *[None] * (length - before - after), *_pattern(right, after)]


class _Node:
    __slots__ = ("children", "endings", "trees", "wildcard")

    def __init__(self) -> None:
        self.children: dict[str, _Node] = {}
        self.wildcard: _Node | None = None
        self.endings: _Node | None = None
        self.trees: list[tuple[int, int]] = []  # each with the length that a form must exceed

    def add(self, pattern: Pattern) -> "_Node":
        node = self
        while pattern and pattern[-1] is None:
            pattern = pattern[:-1]
        for character in pattern:
            if character is None:
                node.wildcard = node.wildcard or _Node()
                node = node.wildcard
            else:
                node = node.children.get(character) or node.children.setdefault(character, _Node())
        return node

    def matches(self, text: str) -> list["_Node"]:
        found, active = [self], [self]
        for character in text:
            following = []
            for node in active:
                if child := node.children.get(character):
                    following.append(child)
                if node.wildcard:
                    following.append(node.wildcard)
            if not following:
                break
            found += following
            active = following
        return found


class TreeIndex:
    """Finds the trees that fit a form: a trie of what they need at its start, each node with a trie of endings."""

    def __init__(self, trees: Sequence[Tree]) -> None:
        self._whole: dict[str, list[int]] = {}
        self._starts = _Node()
        for number, tree in enumerate(trees):
            if len(tree) == 2:
                self._whole.setdefault(tree[0], []).append(number)
                continue
            before, after, left, right = tree
            start = self._starts.add(_pattern(left, before))
            start.endings = start.endings or _Node()
            start.endings.add(_pattern(right, after)[::-1]).trees.append((number, before + after))

    def applicable(self, form: str) -> list[int]:
        backwards, length = form[::-1], len(form)
        return self._whole.get(form, []) + [
            number
            for start in self._starts.matches(form)
            if start.endings
            for node in start.endings.matches(backwards)
            for number, needed in node.trees
            if length > needed
        ]
