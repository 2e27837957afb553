"""The sources of candidates that every ranker has. A recipe names those that a model uses."""

import itertools

import numpy as np

from lemmaflow.heads.ranker.candidates.proposals import CERTAIN, Candidates, Forms, Origin, guess, lookup
from lemmaflow.heads.ranker.lexicon.endings import RULES_FOR_ENDING
from lemmaflow.knowledge.store import Lookup
from lemmaflow.text.arrays import Array, objects
from lemmaflow.text.edit_trees import apply_tree

_MOST_OWN_LEMMAS = 4  # a form's rarer ones are mostly slips of annotation
_KNOWN_BONUS = 5.0
_MIN_SHARE = 0.002
_FURTHER_STEMS = 8
_SHORTEST_SUPPLETIVE_STEM = 4
_ENDING_PRIORITIES = np.append(6 - 0.4 * np.arange(RULES_FOR_ENDING), 2.5 - 0.1 * np.arange(_FURTHER_STEMS))


@lookup
def own_lemmas(forms: Forms, limit: int) -> Candidates:
    """Proposes the commonest lemmas that this very form had in training."""
    return readings_in(forms.in_corpus, forms).where(forms.in_corpus.readings.ranks < _MOST_OWN_LEMMAS)


@lookup
def dictionary(forms: Forms, limit: int) -> Candidates:
    """Proposes the lemmas that the user's simple words have for the form."""
    return readings_in(forms.in_evidence, forms)


def readings_in(found: Lookup, forms: Forms) -> Candidates:
    """Proposes all readings that one store has for the forms."""
    readings = found.readings
    return Candidates.of(forms, readings.words, found.store.spell(readings.headwords), CERTAIN - 0.1 * readings.ranks)


def fallback(forms: Forms, lemmas: list[str]) -> Candidates:
    """Proposes the one candidate that each form always has, which as a rule is the form itself."""
    return Candidates.of(forms, np.arange(len(lemmas)), lemmas, np.full(len(lemmas), CERTAIN))


@guess
def endings(forms: Forms, limit: int) -> Candidates:
    """Proposes what the rules of the form's ending give, and the usual ending on a stem of any length.

    The latter helps because suffixes stack in ways never seen. Only about `limit` strings are built: those that may be
    known lemmas, and then the likeliest.
    """
    lexicon = forms.lexicon
    # These arrays are [forms, edits]: first the ending's rules, and then the further stems.
    further = np.zeros((len(forms.ids), _FURTHER_STEMS), np.int64)
    rules = lexicon.endings.rules.take(forms.ending_rows, axis=0)
    shares = np.hstack([lexicon.endings.shares.take(forms.ending_rows, axis=0), further], dtype=np.float32)
    removed = np.hstack([lexicon.rules.removed[rules], further + np.arange(1, _FURTHER_STEMS + 1)])
    added = np.hstack([rules, further + len(lexicon.added_endings) - 1])
    stem_lengths = np.maximum(forms.packed.lengths[:, None] - removed, 0)
    fits, likely = (shares > 0) & (stem_lengths > 0), shares >= _MIN_SHARE
    is_unseen = (forms.ids == 0)[:, None]
    fits[:, -_FURTHER_STEMS:] = likely[:, -_FURTHER_STEMS:] = (stem_lengths[:, -_FURTHER_STEMS:] > 2) & is_unseen

    fingerprints = forms.packed.fingerprints_after_edit(stem_lengths, lexicon.packed_endings, added)
    known = lexicon.lemma_filter.may_hold(fingerprints)
    if not forms.evidence.is_empty:
        known |= forms.evidence.string_filter.may_hold(fingerprints)
    likely &= fits
    wanted = fits & known | likely & (np.cumsum(likely, axis=1) < limit)
    rows, edits = np.nonzero(fits if forms.word_lists else wanted)  # word lists have no Bloom filter

    parts = objects(forms.strings)[rows], stem_lengths[rows, edits], lexicon.added_endings[added[rows, edits]]
    lemmas = [form[:length] + ending for form, length, ending in zip(*(part.tolist() for part in parts), strict=True)]
    if forms.word_lists:
        kept = wanted[rows, edits] | Lookup(forms.word_lists, lemmas).is_headword
        rows, edits, lemmas = rows[kept], edits[kept], list(itertools.compress(lemmas, kept.tolist()))
    return _edited(forms, rows, lemmas, _ENDING_PRIORITIES[edits], rule_share=shares[rows, edits])


@guess
def edit_trees(forms: Forms, limit: int) -> Candidates:
    """Proposes the lemmas that edit trees give. These edit a word's beginning or middle."""
    lexicon = forms.lexicon
    rows, trees = lexicon.tree_index.applicable(forms.strings)
    fitting = zip(rows.tolist(), trees.tolist(), strict=True)
    lemmas = [apply_tree(lexicon.tree_list[tree], forms.strings[row]) or forms.strings[row] for row, tree in fitting]
    shares = lexicon.trees.shares[trees]
    return _edited(forms, rows, lemmas, 7 + np.log(shares), tree_key=lexicon.trees.keys[trees], tree_share=shares)


def _edited(forms: Forms, rows: Array, lemmas: list[str], priority: Array, **origin: Array) -> Candidates:
    """Builds candidates from edited forms. Known lemmas get a higher priority, so that they are kept first."""
    found = Candidates.of(forms, rows, lemmas, priority, **origin)
    known = forms.lexicon.is_lemma[found.ids] | (forms.evidence.keys(lemmas) > 0)
    if forms.word_lists:
        known |= Lookup(forms.word_lists, lemmas).is_headword
    found.priority += _KNOWN_BONUS * known
    return found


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


@guess
def related_neighbours(forms: Forms, limit: int) -> Candidates:
    """Proposes those `neighbours` that begin like the form, or whose word shares a stem with it, as in tule-runt."""
    found = neighbours(forms, limit)
    pairs = zip(found.rows.tolist(), found.lemmas.tolist(), strict=True)
    begins_alike = np.array([forms.strings[row][0] == lemma[0] for row, lemma in pairs], bool)
    return found.where(begins_alike | (found.origin.neighbour_shared >= _SHORTEST_SUPPLETIVE_STEM))
