"""A few candidate lemmas for each form, from its own lemmas, ending rules, edit trees, neighbours and a dictionary."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from lemmaflow.morphology import endings
from lemmaflow.morphology.arrays import Array, Arrays, Packed, ids_of, mix, objects, rank_in_group
from lemmaflow.morphology.edit_trees import apply_tree
from lemmaflow.morphology.evidence import Evidence
from lemmaflow.morphology.lexicon import Lexicon
from lemmaflow.morphology.neighbours import find_neighbours

# Priorities only decide which candidates get a place; the network does the ranking.
_CERTAIN = 15.0
_KNOWN_BONUS = 5.0
_MIN_SHARE = 0.002
_ANY_CUTS = 8
_ENDING_PRIORITIES = np.append(6 - 0.4 * np.arange(endings.RULES_FOR_ENDING), 2.5 - 0.1 * np.arange(_ANY_CUTS))
_NOTES = {
    "share": np.float32,
    "tree_key": np.uint64,
    "tree_share": np.float32,
    "neighbour_shared": np.int64,
    "form_rest": np.int64,
    "neighbour_rest": np.int64,
    "neighbour_tail": np.uint64,
}


@dataclass
class Forms:
    """Folded forms, and what the lexicon and the evidence know of them."""

    strings: list[str]
    packed: Packed
    ids: Array
    evidence_ids: Array
    ending_rows: Array
    ending_depths: Array

    @classmethod
    def look_up(cls, strings: list[str], lexicon: Lexicon, evidence: Evidence) -> "Forms":
        packed = Packed(strings)
        ending = endings.longest_known_ending(lexicon.tables, packed.tails)
        return cls(strings, packed, ids_of(strings, lexicon.ids), evidence.find(strings), *ending)


@dataclass
class Candidates:
    """A flat list: `rows` says whose candidate each one is. `notes` holds what its proposers knew, or 0."""

    rows: Array
    lemmas: Array
    ids: Array
    priority: Array
    notes: Arrays = field(default_factory=dict)

    def where(self, kept: Array) -> "Candidates":
        notes = {name: values[kept] for name, values in self.notes.items()}
        return Candidates(self.rows[kept], self.lemmas[kept], self.ids[kept], self.priority[kept], notes)


def by_endings(forms: Forms, lexicon: Lexicon, evidence: Evidence, limit: int) -> Candidates:
    """The rules of the form's ending and, since suffixes stack in ways never seen, the usual ending at any cut.

    Only about `limit` are spelled out: those that may be known lemmas, and then the likeliest.
    """
    tables, added, any_cut = lexicon.tables, lexicon.packed_endings, np.zeros((len(forms.ids), _ANY_CUTS), np.int64)
    rules = tables["ending_rules"].take(forms.ending_rows, axis=0)
    shares = np.hstack([tables["ending_shares"].take(forms.ending_rows, axis=0), any_cut], dtype=np.float32)
    removed = np.hstack([tables["rule_removed"][rules], any_cut + np.arange(1, _ANY_CUTS + 1)])
    rules = np.hstack([rules, any_cut + len(added.lengths) - 1])
    cuts = np.maximum(forms.packed.lengths[:, None] - removed, 0)
    fits, likely = (shares > 0) & (cuts > 0), shares >= _MIN_SHARE
    fits[:, -_ANY_CUTS:] = likely[:, -_ANY_CUTS:] = (cuts[:, -_ANY_CUTS:] > 2) & (forms.ids == 0)[:, None]

    tails = forms.packed.tails_of_stems(cuts) >> (8 * added.lengths).astype(np.uint64)[rules]
    outline = tails | added.ending(added.lengths)[rules], forms.packed.heads[:, None], cuts + added.lengths[rules]
    known = lexicon.lemma_sketch.may_hold(*outline)
    if not evidence.is_empty:
        known |= evidence.sketch.may_hold(*outline)
    likely &= fits
    rows, places = np.nonzero(fits & known | likely & (np.cumsum(likely, axis=1) < limit))
    parts = objects(forms.strings)[rows], cuts[rows, places], lexicon.rule_endings[rules[rows, places]]
    lemmas = [form[:cut] + ending for form, cut, ending in zip(*(part.tolist() for part in parts), strict=True)]
    return Candidates(
        rows, objects(lemmas), ids_of(lemmas, lexicon.ids), _ENDING_PRIORITIES[places], {"share": shares[rows, places]}
    )


def _by_trees(forms: Forms, lexicon: Lexicon) -> Candidates:
    rows, trees = lexicon.tree_index.applicable(forms.strings)
    fitting = zip(rows.tolist(), trees.tolist(), strict=True)
    lemmas = [apply_tree(lexicon.trees[tree], forms.strings[row]) or forms.strings[row] for row, tree in fitting]
    notes = {"tree_key": lexicon.tables["tree_keys"][trees], "tree_share": lexicon.tables["tree_shares"][trees]}
    return Candidates(rows, objects(lemmas), ids_of(lemmas, lexicon.ids), 7 + np.log(notes["tree_share"]), notes)


def _by_neighbours(forms: Forms, lexicon: Lexicon) -> Candidates:
    found = find_neighbours(lexicon.tables, forms.strings)
    priority = np.maximum(7 - 0.6 * found.form_rest - 0.3 * found.neighbour_rest + 0.1 * found.shared, 0)
    notes = {
        "neighbour_shared": found.shared,
        "form_rest": found.form_rest,
        "neighbour_rest": found.neighbour_rest,
        "neighbour_tail": found.neighbour_tails,
    }
    return Candidates(found.rows, lexicon.strings[found.lemmas], found.lemmas, priority, notes)


def _listed(table: Array, strings: Array, lexicon: Lexicon) -> Candidates:
    rows, places = np.nonzero(table)
    lemmas = strings[table[rows, places]]
    return Candidates(rows, lemmas, ids_of(lemmas.tolist(), lexicon.ids), _CERTAIN - 0.1 * places)


def given(rows: Sequence[int] | Array, lemmas: list[str], lexicon: Lexicon) -> Candidates:
    return Candidates(
        np.array(rows, np.int64), objects(lemmas), ids_of(lemmas, lexicon.ids), np.full(len(rows), _CERTAIN)
    )


def attested(forms: Forms, lexicon: Lexicon, evidence: Evidence) -> list[Candidates]:
    """The lemmas that the corpus or the dictionary gives for this very form."""
    return [
        _listed(lexicon.tables["own_lemmas"][forms.ids], lexicon.strings, lexicon),
        _listed(evidence.lemmas[forms.evidence_ids], evidence.strings, lexicon),
    ]


def guessed(forms: Forms, lexicon: Lexicon, evidence: Evidence, limit: int) -> list[Candidates]:
    edited = [by_endings(forms, lexicon, evidence, limit), _by_trees(forms, lexicon)]
    for guesses in edited:
        known = lexicon.is_lemma[guesses.ids]
        if not evidence.is_empty:
            known |= evidence.find(guesses.lemmas.tolist()) > 0
        guesses.priority += _KNOWN_BONUS * known
    return [*edited, _by_neighbours(forms, lexicon)]


def merge(proposals: Sequence[Candidates], limit: int) -> Candidates:
    """At most `limit` distinct lemmas for each form, in order of form and then of priority."""
    rows, lemmas, ids, priority = (
        np.concatenate([getattr(part, name) for part in proposals]) for name in ("rows", "lemmas", "ids", "priority")
    )
    # Whole numbers, so that the order does not depend on a form's place in the batch.
    order = np.argsort(rows * 4096 - np.rint(priority * 100).astype(np.int64), kind="stable")
    # hash() differs between processes, but only its equality is used.
    keys = mix(np.fromiter(map(hash, lemmas.tolist()), np.int64, len(rows)), rows)
    _, first, groups = np.unique(keys[order], return_index=True, return_inverse=True)
    first.sort()
    first = first[rank_in_group(rows[order[first]]) < limit]
    kept = order[first]
    # Each proposal's place among the kept ones; the place after the last takes the notes of all that were dropped.
    place_of_group, places = np.full(len(rows), len(kept)), np.empty(len(rows), np.int64)
    place_of_group[groups[first]] = np.arange(len(kept))
    places[order] = place_of_group[groups]
    notes = {name: np.zeros(len(kept) + 1, dtype) for name, dtype in _NOTES.items()}
    start = 0
    for part in proposals:
        if part.notes:
            rising = np.argsort((part.priority * 100).astype(np.int16), kind="stable")  # the highest is written last
            for name, values in part.notes.items():
                notes[name][places[start + rising]] = values[rising]
        start += len(part.rows)
    notes = {name: values[:-1] for name, values in notes.items()}
    return Candidates(rows[kept], lemmas[kept], ids[kept], priority[kept], notes)
