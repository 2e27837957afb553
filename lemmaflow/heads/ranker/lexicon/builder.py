"""From counted (form, lemma) pairs to a lexicon."""

import os.path
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lemmaflow.heads.ranker.lexicon.boundaries import BoundaryTable
from lemmaflow.heads.ranker.lexicon.endings import LONGEST_ENDING, EndingTable, Rules
from lemmaflow.heads.ranker.lexicon.neighbours import NeighbourTable
from lemmaflow.heads.ranker.lexicon.packed import AffixCounts, Packed, pair_keys, split_pair_keys
from lemmaflow.heads.ranker.lexicon.tables import (
    Capitals,
    ConventionCounts,
    KeyCounts,
    Lexicon,
    Position,
    StringCounts,
    TreeTable,
    ending_edit_keys,
    stable_hash,
)
from lemmaflow.knowledge.word_classes import CLASS_DTYPE, class_named
from lemmaflow.text import literals
from lemmaflow.text.arrays import Array, ids_of, lengths_of, rank_in_group
from lemmaflow.text.casing import Casing
from lemmaflow.text.edit_trees import NO_EDIT, Tree, TreeIndex, build_tree
from lemmaflow.text.records import nfc

# An edit seen once that adds more than this is irregular, and no rule for other words.
_MAX_LONE_GROWTH = 4
_PRODUCTIVE_TREES = 0.1
_MIN_TREE_SHARE = 0.01
_FORMS_SAMPLED = 2000
_STRIPPED_WHERE_STACKED = 1.0  # characters, for each distinct pair


class Observation(NamedTuple):
    """A labelled word, as the corpus spells it."""

    form: str
    lemma: str
    position: int
    word_class: str
    convention: int = 0


@dataclass(frozen=True, slots=True)
class _Pair:
    """A folded form and its lemma."""

    form: str
    lemma: str
    capitals: Capitals
    rule: tuple[str, str] | None  # the ending removed and the one added; any other edit has a tree
    tree: Tree | None
    is_literal: bool


class LexiconBuilder:
    """Builds the lexicons of one corpus, analysing each (form, lemma) pair once for all of them."""

    def __init__(self, casing: Casing, conventions: int = 1) -> None:
        self._casing, self._conventions = casing, conventions
        self.counts_boundaries = False
        self._pairs: dict[tuple[str, str], _Pair] = {}

    def forget(self) -> None:
        self._pairs.clear()

    def _analyse(self, form: str, lemma: str) -> _Pair:
        folded_form, folded = self._casing.fold(form), self._casing.fold(lemma)
        capitals = Capitals.OTHER
        if lemma == nfc(folded):
            capitals = Capitals.NONE
        elif lemma == nfc(self._casing.title(folded)):
            capitals = Capitals.FIRST
        is_literal = bool(literals.literal_kind(form))
        tree = build_tree(folded_form, folded, min_ending_match=2)
        if _edits_only_the_ending(tree):
            shared = len(os.path.commonprefix([folded_form, folded]))
            pair = _Pair(folded_form, folded, capitals, (folded_form[shared:], folded[shared:]), None, is_literal)
        else:
            pair = _Pair(folded_form, folded, capitals, None, tree, is_literal)
        return self._pairs.setdefault((form, lemma), pair)

    def stacks_suffixes(self, observations: Mapping[Observation, int]) -> bool:
        """Says whether lemmas mostly come from taking long suffixes off, as in Hungarian but not Latin or English."""
        pairs = {self._pairs.get(word[:2]) or self._analyse(word.form, word.lemma) for word in observations}
        stripped = sum(len(pair.rule[0]) for pair in pairs if pair.rule and not pair.rule[1])
        return stripped > _STRIPPED_WHERE_STACKED * len(pairs)

    def build(self, observations: Mapping[Observation, int]) -> Lexicon:
        # Never empty, so that every table has a row.
        observations = observations or {Observation(".", ".", Position.ON_ITS_OWN, ""): 1}
        seen = [self._pairs.get(word[:2]) or self._analyse(word.form, word.lemma) for word in observations]
        strings = ["", *sorted({text for pair in seen for text in (pair.form, pair.lemma)})]
        ids = {text: number for number, text in enumerate(strings)}

        # By observation.
        forms, lemmas = ids_of([pair.form for pair in seen], ids), ids_of([pair.lemma for pair in seen], ids)
        counts = np.array(list(observations.values()))
        positions = np.array([word.position for word in observations])
        capitals = np.array([pair.capitals for pair in seen])
        word_classes = np.array([stable_hash(word.word_class) for word in observations], np.uint32)

        # By distinct folded pair.
        keys, first, which = np.unique(pair_keys(forms, lemmas), return_index=True, return_inverse=True)
        pairs = [seen[index] for index in first.tolist()]
        pair_forms, pair_lemmas = forms[first], lemmas[first]
        pair_counts = _tally((len(keys), len(Position)), (which, positions), counts)
        totals = pair_counts.sum(axis=1)
        edits = _Edits(pairs)
        inflected = pair_forms != pair_lemmas
        is_word = np.array([not pair.is_literal for pair in pairs])
        is_word[0] = True

        size = len(strings)
        class_sets = np.zeros(size, CLASS_DTYPE)
        np.bitwise_or.at(
            class_sets, lemmas, np.array([class_named(word.word_class) for word in observations], CLASS_DTYPE)
        )
        headwords = np.unique(pair_lemmas[is_word])
        packed_headwords = Packed([strings[number] for number in headwords.tolist()])
        words, their_lemmas = split_pair_keys(np.union1d(keys[is_word], pair_keys(headwords, headwords)))
        literal_pairs = (word[:2] for pair, word in zip(seen, observations, strict=True) if pair.is_literal)
        rules, endings = edits.rules()
        by_convention = None
        if (columns := self._conventions) > 1:
            corpora = np.array([word.convention for word in observations])
            by_convention = ConventionCounts(
                pairs=KeyCounts(keys, _tally((len(keys), columns), (which, corpora), counts)),
                as_form=_tally((size, columns), (forms, corpora), counts),
                as_lemma=_tally((size, columns), (lemmas, corpora), counts),
            )
        return Lexicon(
            strings=strings,
            counts=StringCounts(
                as_form=_tally((size, len(Position)), (forms, positions), counts),
                as_lemma=_tally((size, len(Position)), (lemmas, positions), counts),
                capitals=_tally((size, len(Capitals)), (lemmas, capitals), counts),
                distinct_forms=_tally((size,), (pair_lemmas,), 1),
                own_lemma=_tally((size,), (forms,), counts * (forms == lemmas)),
            ),
            usual_edit=_commonest(pair_lemmas[inflected], edits.keys[inflected], totals[inflected], size),
            word_class=_commonest(lemmas, word_classes, counts, size),
            class_sets=class_sets,
            spellings=_unusual_spellings(seen, observations),
            rewritings=literals.learn_rewritings(dict.fromkeys(literal_pairs)),
            pairs=KeyCounts(keys, pair_counts),
            edits=edits.counts,
            rules=rules,
            endings=endings,
            trees=edits.trees(),
            lemma_endings=AffixCounts.build(packed_headwords.tails),
            lemma_beginnings=AffixCounts.build(packed_headwords.heads),
            neighbours=NeighbourTable.build([strings[number] for number in words.tolist()], their_lemmas),
            by_convention=by_convention,
            boundaries=_boundaries(pairs) if self.counts_boundaries else None,
        )


def _edits_only_the_ending(tree: Tree) -> bool:
    if len(tree) == 2:
        return False
    _, removed, left, right = tree
    return left == NO_EDIT and len(right) == 2 and removed <= LONGEST_ENDING


def _boundaries(pairs: Sequence[_Pair]) -> BoundaryTable:
    ruled = [(pair.form, pair.rule[0]) for pair in pairs if pair.rule and not pair.is_literal]
    return BoundaryTable.build([form for form, _ in ruled], lengths_of([ending for _, ending in ruled]))


def _tally(shape: tuple[int, ...], cells: tuple[Array, ...], counts: Array | int) -> Array:
    table = np.zeros(shape, np.int32)
    np.add.at(table, cells, counts)
    return table


def _commonest(groups: Array, values: Array, weights: Array, size: int) -> Array:
    """Picks for each of `size` groups the value of its heaviest item, or 0 if it has none."""
    order = np.lexsort((-weights, groups))
    heaviest = order[rank_in_group(groups[order]) == 0]
    table = np.zeros(size, values.dtype)
    table[groups[heaviest]] = values[heaviest]
    return table


def _unusual_spellings(seen: Sequence[_Pair], observations: Mapping[Observation, int]) -> list[tuple[str, str]]:
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for pair, (word, count) in zip(seen, observations.items(), strict=True):
        if pair.capitals == Capitals.OTHER:
            spellings[pair.lemma][word.lemma] += count
    return [(lemma, found.most_common(1)[0][0]) for lemma, found in spellings.items()]


class _Edits:
    """Each pair's edit, and the rules and trees among those that may apply to other words."""

    def __init__(self, pairs: list[_Pair]) -> None:
        self._pairs = pairs
        self._forms = forms = Packed([pair.form for pair in pairs])
        lemmas, rows = Packed([pair.lemma for pair in pairs]), np.arange(len(pairs))
        self._tree_keys = {tree: stable_hash(repr(tree)) for tree in {pair.tree for pair in pairs if pair.tree}}
        self.keys = ending_edit_keys(forms, rows, lemmas, lemmas.shared_start(forms, rows))
        self.keys[[bool(pair.tree) for pair in pairs]] = [self._tree_keys[pair.tree] for pair in pairs if pair.tree]
        keys, which, counts = np.unique(self.keys, return_inverse=True, return_counts=True)
        self.counts = KeyCounts(keys, counts.astype(np.int32))
        shared = lemmas.shared_start(forms, rows)
        adds_much = lemmas.lengths - forms.lengths > _MAX_LONE_GROWTH
        is_rule = np.array([bool(pair.rule) for pair in pairs])
        replaces_most = is_rule & (2 * shared < lemmas.lengths) & (2 * shared <= forms.lengths)
        is_irregular = (counts[which] == 1) & (adds_much | replaces_most)
        self._usable = [index for index in np.flatnonzero(~is_irregular).tolist() if not pairs[index].is_literal]

    def rules(self) -> tuple[Rules, EndingTable]:
        ruled = {index: rule for index in self._usable if (rule := self._pairs[index].rule)}
        numbers = {("", ""): 0}
        rule_of_pair = np.array([0, *(numbers.setdefault(rule, len(numbers)) for rule in ruled.values())])
        tails = np.concatenate([Packed(["."]).tails, self._forms.tails[list(ruled)]])
        removed = lengths_of([old for old, _ in numbers])
        commonest = Counter(new for old, new in ruled.values() if old).most_common(1)
        rules = Rules(removed, [new for _, new in numbers], commonest[0][0] if commonest else "")
        return rules, EndingTable.build(tails, rule_of_pair, removed[rule_of_pair])

    def trees(self) -> TreeTable:
        """Selects the edit trees that are right for a fair share of the forms that they fit."""
        all_trees = (self._pairs[index].tree for index in self._usable)
        counts = Counter(tree for tree in all_trees if tree and len(tree) > 2)
        # Where such edits are rare, one that was seen once is an irregular word and no pattern.
        fewest = 1 if counts.total() > _PRODUCTIVE_TREES * len(self._pairs) else 2
        trees = [tree for tree, count in counts.items() if count >= fewest]
        step = len(self._pairs) // _FORMS_SAMPLED + 1
        fitted = Counter(TreeIndex(trees).applicable([pair.form for pair in self._pairs[::step]])[1].tolist())
        shares = {tree: counts[tree] / (max(fitted[n] * step, counts[tree]) + 2) for n, tree in enumerate(trees)}
        shares = {tree: share for tree, share in shares.items() if share >= _MIN_TREE_SHARE}
        keys = np.array([self._tree_keys[tree] for tree in shares], np.uint64)
        return TreeTable(list(shares), keys, np.array(list(shares.values()), np.float32))
