"""Where candidates come from. A recipe names the sources that a model uses.

Stored models were trained on exactly what these functions give. Never change a released one; add another.
"""

from collections.abc import Callable

import numpy as np

from lemmaflow.heads.ranker.candidates.listed_sources import listed_ends, listed_lemmas, listed_starts
from lemmaflow.heads.ranker.candidates.proposals import CERTAIN, Candidates, Forms, Origin
from lemmaflow.heads.ranker.lexicon.endings import RULES_FOR_ENDING
from lemmaflow.text.arrays import Array, ids_of, objects
from lemmaflow.text.edit_trees import apply_tree

_KNOWN_BONUS = 5.0
_MIN_SHARE = 0.002
_ANY_CUTS = 8
_SHORTEST_SUPPLETIVE_STEM = 4
_ENDING_PRIORITIES = np.append(6 - 0.4 * np.arange(RULES_FOR_ENDING), 2.5 - 0.1 * np.arange(_ANY_CUTS))


def own_lemmas(forms: Forms, limit: int) -> Candidates:
    """Proposes the lemmas that this very form had in training."""
    return _listed(forms, forms.lexicon.own_lemmas[forms.ids], forms.lexicon.string_array)


def dictionary(forms: Forms, limit: int) -> Candidates:
    """Proposes the lemmas that the user's dictionary lists for the form."""
    return _listed(forms, forms.evidence.lemmas[forms.evidence_ids], forms.evidence.string_array)


def _listed(forms: Forms, table: Array, strings: Array) -> Candidates:
    rows, places = np.nonzero(table)
    lemmas = strings[table[rows, places]]
    return Candidates(rows, lemmas, ids_of(lemmas.tolist(), forms.lexicon.ids), CERTAIN - 0.1 * places)


def fallback(forms: Forms, lemmas: list[str]) -> Candidates:
    """Proposes the one candidate that each form always has, which as a rule is the form itself."""
    count = len(lemmas)
    return Candidates(np.arange(count), objects(lemmas), ids_of(lemmas, forms.lexicon.ids), np.full(count, CERTAIN))


def endings(forms: Forms, limit: int) -> Candidates:
    """Proposes what the rules of the form's ending give, and the usual ending at any cut.

    The cuts help because suffixes stack in ways never seen. Only about `limit` are spelled out: those that may be known
    lemmas, and then the likeliest.
    """
    lexicon = forms.lexicon
    # These arrays are [forms, edits]: first the ending's rules, and then the cuts.
    any_cut = np.zeros((len(forms.ids), _ANY_CUTS), np.int64)
    rules = lexicon.endings.rules.take(forms.ending_rows, axis=0)
    shares = np.hstack([lexicon.endings.shares.take(forms.ending_rows, axis=0), any_cut], dtype=np.float32)
    removed = np.hstack([lexicon.rules.removed[rules], any_cut + np.arange(1, _ANY_CUTS + 1)])
    added = np.hstack([rules, any_cut + len(lexicon.added_endings) - 1])
    cuts = np.maximum(forms.packed.lengths[:, None] - removed, 0)
    fits, likely = (shares > 0) & (cuts > 0), shares >= _MIN_SHARE
    fits[:, -_ANY_CUTS:] = likely[:, -_ANY_CUTS:] = (cuts[:, -_ANY_CUTS:] > 2) & (forms.ids == 0)[:, None]

    outline = forms.packed.outline_after_edit(cuts, lexicon.packed_endings, added)
    known = lexicon.lemma_sketch.may_hold(outline)
    if not forms.evidence.is_empty:
        known |= forms.evidence.sketch.may_hold(outline)
    likely &= fits
    wanted = fits & known | likely & (np.cumsum(likely, axis=1) < limit)
    rows, places = np.nonzero(fits if forms.word_lists else wanted)  # a headword shows only once it is spelled

    parts = objects(forms.strings)[rows], cuts[rows, places], lexicon.added_endings[added[rows, places]]
    lemmas = [form[:cut] + ending for form, cut, ending in zip(*(part.tolist() for part in parts), strict=True)]
    found = _edited(forms, rows, lemmas, _ENDING_PRIORITIES[places], Origin(rule_share=shares[rows, places]))
    if forms.word_lists:
        return found.where(wanted[rows, places] | (found.priority > _ENDING_PRIORITIES[places]))
    return found


def edit_trees(forms: Forms, limit: int) -> Candidates:
    """Proposes the lemmas that edit trees give. These edit a word's beginning or middle."""
    lexicon = forms.lexicon
    rows, trees = lexicon.tree_index.applicable(forms.strings)
    fitting = zip(rows.tolist(), trees.tolist(), strict=True)
    lemmas = [apply_tree(lexicon.tree_list[tree], forms.strings[row]) or forms.strings[row] for row, tree in fitting]
    origin = Origin(tree_key=lexicon.trees.keys[trees], tree_share=lexicon.trees.shares[trees])
    return _edited(forms, rows, lemmas, 7 + np.log(origin.tree_share), origin)


def _edited(forms: Forms, rows: Array, lemmas: list[str], priority: Array, origin: Origin) -> Candidates:
    """Builds candidates from edited forms. It raises the priority of known lemmas, so that they get a place first."""
    ids = ids_of(lemmas, forms.lexicon.ids)
    known = forms.lexicon.is_lemma[ids] | (forms.evidence.find(lemmas) > 0)
    if forms.word_lists:
        known |= forms.word_lists.are_headwords(lemmas)
    priority += _KNOWN_BONUS * known
    return Candidates(rows, objects(lemmas), ids, priority, origin)


def neighbours(forms: Forms, limit: int) -> Candidates:
    """Proposes the lemmas of known words that begin like the form."""
    found = forms.lexicon.neighbours.find(forms.strings)
    priority = np.maximum(7 - 0.6 * found.form_rest - 0.3 * found.neighbour_rest + 0.1 * found.shared, 0)
    origin = Origin(
        neighbour_shared=found.shared,
        form_rest=found.form_rest,
        neighbour_rest=found.neighbour_rest,
        neighbour_tail=found.neighbour_tails,
    )
    return Candidates(found.rows, forms.lexicon.string_array[found.lemmas], found.lemmas, priority, origin)


def related_neighbours(forms: Forms, limit: int) -> Candidates:
    """Proposes those `neighbours` that begin like the form, or whose word shares a stem with it, as in tule-runt."""
    found = neighbours(forms, limit)
    pairs = zip(found.rows.tolist(), found.lemmas.tolist(), strict=True)
    begins_alike = np.array([forms.strings[row][0] == lemma[0] for row, lemma in pairs], bool)
    return found.where(begins_alike | (found.origin.neighbour_shared >= _SHORTEST_SUPPLETIVE_STEM))


# Each takes the forms, and about how many candidates a form can keep.
Source = Callable[[Forms, int], Candidates]
# These hold for the very form, so they are trusted even for numbers and addresses.
LOOKUPS: dict[str, Source] = {source.__name__: source for source in (own_lemmas, dictionary, listed_lemmas)}
GUESSES: dict[str, Source] = {
    source.__name__: source
    for source in (endings, edit_trees, neighbours, related_neighbours, listed_ends, listed_starts)
}
