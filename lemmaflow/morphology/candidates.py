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
_NOTES = {
    "share": np.float32,
    "tree_key": np.uint64,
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


def by_ending_rules(forms: Forms, lexicon: Lexicon) -> Candidates:
    """Every rule in the table of the form's ending."""
    tables = lexicon.tables
    rules, shares = tables["ending_rules"][forms.ending_rows], tables["ending_shares"][forms.ending_rows]
    cuts = forms.packed.lengths[:, None] - tables["rule_removed"][rules]
    rows, ranks = np.nonzero((shares > 0) & (cuts > 0))
    strings = objects(forms.strings)[rows].tolist()
    added = lexicon.rule_endings[rules[rows, ranks]].tolist()
    lemmas = [form[:cut] + ending for form, cut, ending in zip(strings, cuts[rows, ranks].tolist(), added, strict=True)]
    notes = {"share": shares[rows, ranks].astype(np.float32)}
    return Candidates(rows, objects(lemmas), ids_of(lemmas, lexicon.ids), 6 - 0.4 * ranks, notes)


def _by_trees(forms: Forms, lexicon: Lexicon) -> Candidates:
    fitting = [(row, tree) for row, form in enumerate(forms.strings) for tree in lexicon.tree_index.applicable(form)]
    lemmas = [apply_tree(lexicon.trees[tree], forms.strings[row]) or forms.strings[row] for row, tree in fitting]
    rows, trees = np.array(fitting, np.int64).reshape(-1, 2).T
    priority = 2 + np.minimum(np.log(lexicon.tables["tree_counts"][trees]), 3.5)
    notes = {"tree_key": lexicon.tables["tree_keys"][trees]}
    return Candidates(rows, objects(lemmas), ids_of(lemmas, lexicon.ids), priority, notes)


def _by_any_cut(forms: Forms, lexicon: Lexicon) -> Candidates:
    """The corpus's usual ending, wherever an unknown form might be cut: suffixes stack in ways never seen."""
    cuts = forms.packed.lengths[:, None] - np.arange(1, _ANY_CUTS + 1)
    rows, places = np.nonzero((cuts > 2) & (forms.ids == 0)[:, None])
    ending = lexicon.assets["usual_ending"]
    lemmas = [forms.strings[row][:cut] + ending for row, cut in zip(rows.tolist(), cuts[rows, places].tolist(), strict=True)]
    return Candidates(rows, objects(lemmas), ids_of(lemmas, lexicon.ids), 2.5 - 0.1 * places)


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
    return Candidates(np.array(rows, np.int64), objects(lemmas), ids_of(lemmas, lexicon.ids), np.full(len(rows), _CERTAIN))


def attested(forms: Forms, lexicon: Lexicon, evidence: Evidence) -> list[Candidates]:
    """The lemmas that the corpus or the dictionary gives for this very form."""
    return [
        _listed(lexicon.tables["own_lemmas"][forms.ids], lexicon.strings, lexicon),
        _listed(evidence.lemmas[forms.evidence_ids], evidence.strings, lexicon),
    ]


def guessed(forms: Forms, lexicon: Lexicon, evidence: Evidence) -> list[Candidates]:
    rules, trees, cuts = by_ending_rules(forms, lexicon), _by_trees(forms, lexicon), _by_any_cut(forms, lexicon)
    for guesses in (rules, trees, cuts):
        known = lexicon.is_lemma[guesses.ids]
        if not evidence.is_empty:
            known |= evidence.find(guesses.lemmas.tolist()) > 0
        guesses.priority += _KNOWN_BONUS * known
        if guesses is rules:
            likely = known | (rules.notes["share"] >= _MIN_SHARE)
    return [rules.where(likely), trees, cuts, _by_neighbours(forms, lexicon)]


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
    notes = {}
    for name, dtype in _NOTES.items():
        values = np.concatenate([part.notes.get(name, np.zeros(len(part.rows), dtype)) for part in proposals])[order]
        noted = np.concatenate([np.full(len(part.rows), name in part.notes) for part in proposals])[order]
        by_group = np.zeros(len(rows), dtype)
        by_group[groups[noted][::-1]] = values[noted][::-1]  # the proposal with the highest priority is written last
        notes[name] = by_group[groups[first]]
    return Candidates(rows[kept], lemmas[kept], ids[kept], priority[kept], notes)
