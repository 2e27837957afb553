"""What the training data says about words, as arrays that load at once. All strings are folded (see casing.py)."""

import os.path
import zlib
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from lemmaflow.corpus.records import nfc
from lemmaflow.morphology import endings, literals
from lemmaflow.morphology.arrays import Array, Arrays, Packed, Sketch, ids_of, lengths_of, mix, objects, rank_in_group
from lemmaflow.morphology.casing import Casing
from lemmaflow.morphology.edit_trees import NO_EDIT, Tree, TreeIndex, build_tree, tree_from_lists
from lemmaflow.morphology.neighbours import tabulate_neighbours

# A form is counted apart in each setting: `bleues` is `bleu` on its own, and often `bleue` after a noun.
ON_ITS_OWN, FIRST_IN_EXPRESSION, LATER_IN_EXPRESSION = SETTINGS = range(3)
Observation = tuple[str, str, int, str]  # form, lemma, setting, word class
OWN_LEMMAS = 4
# An edit seen once that adds more than this is taken for noise.
_MAX_LONE_GROWTH = 4
_PRODUCTIVE_TREES = 0.1
_MIN_TREE_SHARE = 0.01
_FORMS_SAMPLED = 2000


def stable_hash(text: str) -> int:
    return zlib.crc32(text.encode("utf-8", "surrogatepass")) if text else 0


def ending_edit_keys(forms: Packed, rows: Array, lemmas: Packed, shared: Array) -> Array:
    """Names an edit by what follows the shared start in the form and in the lemma."""
    return mix(forms.ending(forms.lengths[rows] - shared, rows), lemmas.ending(lemmas.lengths - shared))


@dataclass(frozen=True, slots=True)
class _Pair:
    form: str
    lemma: str
    spelling: int  # lower case, capitalised, or otherwise
    rule: tuple[str, str] | None  # for an edit of the ending alone; else there is a tree
    tree: Tree | None
    is_literal: bool


class Lexicon:
    """Row 0 of each table by string stands for an unknown string."""

    def __init__(self, assets: dict[str, Any]) -> None:
        self.assets = assets
        self.tables: Arrays = assets["tables"]
        self.strings = objects(assets["strings"])
        self.ids = dict(zip(assets["strings"][1:], range(1, len(self.strings)), strict=True))
        self.spellings: dict[str, str] = dict(assets["spellings"])
        self.rewritings: dict[str, literals.Rewriting] = assets["rewritings"]
        self.rule_endings = objects([*assets["rule_endings"], assets["usual_ending"]])
        self.packed_endings = Packed(self.rule_endings.tolist())
        self.trees = [tree_from_lists(tree) for tree in assets["trees"]]
        self.tree_index = TreeIndex(self.trees)
        counts = self.tables["string_counts"].astype(np.float32)
        self.form_counts, lemma_counts, spelled, self.form_variety = np.split(counts, [3, 6, 9], axis=1)
        self.is_lemma: Array = lemma_counts.sum(axis=1) > 0
        self.lemma_sketch = Sketch(self.strings[self.is_lemma].tolist())
        self.has_spelling = spelled[:, 2] > 0
        self.form_features = np.log1p(self.form_counts) / 2
        as_form = self.form_counts.sum(axis=1, keepdims=True)
        self.string_features = np.hstack(
            [
                self.is_lemma[:, None],
                np.log1p(lemma_counts) / 2,
                np.log1p(self.form_variety[:, :1]),
                np.log1p(as_form) / 2,
                self.form_variety[:, 1:] / np.maximum(as_form, 1),
                spelled / (spelled.sum(axis=1, keepdims=True) + 0.5),
            ],
            dtype=np.float32,
        )


class LexiconBuilder:
    """Builds the lexicons of one corpus, analysing each (form, lemma) pair once for all of them."""

    def __init__(self, casing: Casing) -> None:
        self._casing = casing
        self._pairs: dict[tuple[str, str], _Pair] = {}

    def _analyse(self, form: str, lemma: str) -> _Pair:
        folded_form, folded = self._casing.fold(form), self._casing.fold(lemma)
        tree = build_tree(folded_form, folded, min_ending_match=2)
        shared = len(os.path.commonprefix([folded_form, folded]))
        is_rule = tree[2:3] == (NO_EDIT,) and len(tree[3]) == 2 and tree[1] <= endings.LONGEST_ENDING
        spelling = 0 if lemma == nfc(folded) else 1 if lemma == nfc(self._casing.title(folded)) else 2
        rule = (folded_form[shared:], folded[shared:]) if is_rule else None
        pair = _Pair(folded_form, folded, spelling, rule, None if is_rule else tree, bool(literals.literal_kind(form)))
        return self._pairs.setdefault((form, lemma), pair)

    def build(self, observations: Mapping[Observation, int]) -> Lexicon:
        # Never empty, so that every table has a row.
        observations = observations or {(".", ".", ON_ITS_OWN, ""): 1}
        seen = [self._pairs.get(key[:2]) or self._analyse(*key[:2]) for key in observations]
        strings = ["", *sorted({text for pair in seen for text in (pair.form, pair.lemma)})]
        ids = {text: number for number, text in enumerate(strings)}
        forms, lemmas = ids_of([pair.form for pair in seen], ids), ids_of([pair.lemma for pair in seen], ids)
        counts = np.array(list(observations.values()))
        settings = np.array([key[2] for key in observations])

        keys, first, which = np.unique(forms << 32 | lemmas, return_index=True, return_inverse=True)
        pair_counts = np.zeros((len(keys), len(SETTINGS)), np.int32)
        np.add.at(pair_counts, (which, settings), counts)
        pairs = [seen[place] for place in first.tolist()]
        pair_forms, pair_lemmas, totals = forms[first], lemmas[first], pair_counts.sum(axis=1)

        # As a form and as a lemma by setting; the lemma's spellings; its distinct forms; how often it is its own lemma.
        string_counts = np.zeros((len(strings), 11), np.int32)
        np.add.at(string_counts, (forms, settings), counts)
        np.add.at(string_counts, (lemmas, 3 + settings), counts)
        np.add.at(string_counts, (lemmas, 6 + np.array([pair.spelling for pair in seen])), counts)
        np.add.at(string_counts[:, 9], pair_lemmas, 1)
        np.add.at(string_counts[:, 10], forms, counts * (forms == lemmas))

        edit_assets, edit_tables, edit_keys = _tabulate_edits(pairs)
        inflected = pair_forms != pair_lemmas
        word_classes = np.array([stable_hash(key[3]) for key in observations], np.uint32)
        words = np.array([not pair.is_literal for pair in pairs]) | (np.arange(len(pairs)) == 0)
        headwords = np.unique(pair_lemmas[words])
        relatives = np.unique(np.concatenate([keys[words], headwords << 32 | headwords]))
        packed = Packed([strings[n] for n in headwords.tolist()])
        tables = {
            "string_counts": string_counts,
            "pair_keys": keys,
            "pair_counts": pair_counts,
            "own_lemmas": _commonest(pair_forms, pair_lemmas.astype(np.int32), totals, len(strings), OWN_LEMMAS),
            "usual_edit": _commonest(pair_lemmas[inflected], edit_keys[inflected], totals[inflected], len(strings))[
                :, 0
            ],
            "word_class": _commonest(lemmas, word_classes, counts, len(strings))[:, 0],
            **edit_tables,
            **endings.tabulate_shared("lemma_tails", packed.tails),
            **endings.tabulate_shared("lemma_heads", packed.heads),
            **tabulate_neighbours([strings[n] for n in (relatives >> 32).tolist()], relatives & 0xFFFFFFFF),
        }
        spellings: dict[str, Counter[str]] = defaultdict(Counter)
        for pair, (key, count) in zip(seen, observations.items(), strict=True):
            if pair.spelling == 2:
                spellings[pair.lemma][key[1]] += count
        literal_pairs = (key[:2] for pair, key in zip(seen, observations, strict=True) if pair.is_literal)
        return Lexicon(
            {
                "strings": strings,
                "spellings": [(lemma, found.most_common(1)[0][0]) for lemma, found in spellings.items()],
                "rewritings": literals.learn_rewritings(dict.fromkeys(literal_pairs)),
                "tables": tables,
                **edit_assets,
            }
        )


def _commonest(groups: Array, values: Array, weights: Array, size: int, places: int = 1) -> Array:
    """For each group, the values of its heaviest items; 0 fills the rest."""
    order = np.lexsort((-weights, groups))
    rank = rank_in_group(groups[order])
    kept = order[rank < places]
    table = np.zeros((size, places), values.dtype)
    table[groups[kept], rank[rank < places]] = values[kept]
    return table


def _tabulate_edits(pairs: list[_Pair]) -> tuple[dict[str, Any], Arrays, Array]:
    """The rules and trees that may apply to other words, their tables, and each pair's edit key."""
    forms, lemmas, rows = Packed([p.form for p in pairs]), Packed([p.lemma for p in pairs]), np.arange(len(pairs))
    edit_keys = ending_edit_keys(forms, rows, lemmas, lemmas.shared_start(forms, rows))
    tree_keys = {tree: stable_hash(repr(tree)) for tree in {pair.tree for pair in pairs if pair.tree}}
    edit_keys[[bool(pair.tree) for pair in pairs]] = [tree_keys[pair.tree] for pair in pairs if pair.tree]
    keys, which, counts = np.unique(edit_keys, return_inverse=True, return_counts=True)
    is_noise = (counts[which] == 1) & (lemmas.lengths - forms.lengths > _MAX_LONE_GROWTH)
    usable = [not (noise or pair.is_literal) for pair, noise in zip(pairs, is_noise.tolist(), strict=True)]

    rules = {("", ""): 0}
    ruled = [(place, pair.rule) for place, pair in enumerate(pairs) if pair.rule and usable[place]]
    rule_ids = np.array([0, *(rules.setdefault(rule, len(rules)) for _, rule in ruled)])
    tails = np.concatenate([Packed(["."]).tails, forms.tails[[place for place, _ in ruled]]])
    removed = lengths_of([rule[0] for rule in rules])
    trees = Counter(
        pair.tree for pair, use in zip(pairs, usable, strict=True) if use and pair.tree and len(pair.tree) > 2
    )
    precision = _useful_trees(trees, [pair.form for pair in pairs])
    tables = {
        "edit_keys": keys,
        "edit_counts": counts.astype(np.int32),
        "rule_removed": removed,
        "tree_keys": np.array([tree_keys[tree] for tree in precision], np.uint64),
        "tree_shares": np.array(list(precision.values()), np.float32),
        **endings.tabulate_rules(tails, rule_ids, removed[rule_ids]),
    }
    added = Counter(rule[1] for _, rule in ruled if rule[0]).most_common(1)
    assets = {
        "rule_endings": [rule[1] for rule in rules],
        "usual_ending": added[0][0] if added else "",
        "trees": list(precision),
    }
    return assets, tables, edit_keys


def _useful_trees(counts: Counter[Tree], forms: list[str]) -> dict[Tree, float]:
    """The trees that are right for a fair share of the forms that they fit, with that share."""
    # Where such edits are rare, one that was seen once is an irregular word and no pattern.
    fewest = 1 if counts.total() > _PRODUCTIVE_TREES * len(forms) else 2
    trees = [tree for tree, count in counts.items() if count >= fewest]
    step = len(forms) // _FORMS_SAMPLED + 1
    fitted = Counter(TreeIndex(trees).applicable(forms[::step])[1].tolist())
    shares = {tree: counts[tree] / (max(fitted[n] * step, counts[tree]) + 2) for n, tree in enumerate(trees)}
    return {tree: share for tree, share in shares.items() if share >= _MIN_TREE_SHARE}
