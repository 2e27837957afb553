"""The candidates that come from word lists. As in sources.py, never change a released source."""

import numpy as np

from lemmaflow.heads.ranker.candidates.proposals import CERTAIN, Candidates, Forms, Origin
from lemmaflow.text.arrays import Array, ids_of, objects, rank_in_group

_SHORTEST_END, _SHORTEST_START = 4, 3
_MOST_CUTS = 12
_PARTS_TRIED = 2  # the longest ones


def listed_lemmas(forms: Forms, limit: int) -> Candidates:
    """Proposes the lemmas that the dictionaries list for this very form."""
    assert forms.word_lists is not None
    rows, places = np.nonzero(forms.readings.headwords)
    lemmas = forms.word_lists.headwords.spell(forms.readings.headwords[rows, places])
    return _candidates(forms, rows, lemmas, CERTAIN - 0.1 * places, Origin())


def listed_ends(forms: Forms, limit: int) -> Candidates:
    """Proposes lemmas for an unlisted form as a compound, which inflects like the listed word that it ends with."""
    rows, cuts = _cuts(forms, _SHORTEST_END)
    found, headwords = _listed_parts(forms, rows, [forms.strings[row][cut:] for row, cut in _pairs(rows, cuts)])
    rows, cuts = rows[found], cuts[found]
    lemmas = [forms.strings[row][:cut] + end for (row, cut), end in zip(_pairs(rows, cuts), headwords, strict=True)]
    origin = Origin(listed_end=forms.packed.lengths[rows] - cuts)
    return _candidates(forms, rows, lemmas, 9.0 - rank_in_group(rows), origin)


def listed_starts(forms: Forms, limit: int) -> Candidates:
    """Proposes the lemmas of listed words that an unlisted form starts with, since it may only add a suffix."""
    rows, cuts = _cuts(forms, _SHORTEST_START)
    found, headwords = _listed_parts(forms, rows, [forms.strings[row][:-cut] for row, cut in _pairs(rows, cuts)])
    rows, cuts = rows[found], cuts[found]
    return _candidates(forms, rows, headwords, 8.5 - rank_in_group(rows), Origin(after_listed_start=cuts))


def without_invented(candidates: Candidates, forms: Forms) -> Candidates:
    """Drops the guesses at a listed form's lemma that neither training nor the lists know."""
    assert forms.word_lists is not None
    is_listed = forms.readings.headwords[forms.typed_rows[candidates.rows], 0] > 0
    is_guess = candidates.priority < CERTAIN - 1
    is_doubtful = is_listed & is_guess & (candidates.ids == 0)
    kept = ~is_doubtful
    kept[is_doubtful] = forms.word_lists.are_words(candidates.lemmas[is_doubtful].tolist())
    return candidates.where(kept)


def _cuts(forms: Forms, shortest: int) -> tuple[Array, Array]:
    """Gives each unlisted form's row with each number of characters that it can lose."""
    cuts = np.arange(1, _MOST_CUTS + 1)
    is_unlisted = forms.readings.headwords[:, :1] == 0
    rows, places = np.nonzero(is_unlisted & (forms.packed.lengths[:, None] - cuts >= shortest))
    return rows, cuts[places]


def _pairs(rows: Array, cuts: Array) -> list[tuple[int, int]]:
    return list(zip(rows.tolist(), cuts.tolist(), strict=True))


def _listed_parts(forms: Forms, rows: Array, parts: list[str]) -> tuple[Array, list[str]]:
    """Gives the places of each form's first listed parts, and their headwords."""
    assert forms.word_lists is not None
    ids = forms.word_lists.forms.first(forms.word_lists.hashes(parts))
    found = np.flatnonzero(ids)
    found = found[rank_in_group(rows[found]) < _PARTS_TRIED]
    return found, forms.word_lists.headwords.spell(ids[found])


def _candidates(forms: Forms, rows: Array, lemmas: list[str], priority: Array, origin: Origin) -> Candidates:
    return Candidates(rows, objects(lemmas), ids_of(lemmas, forms.lexicon.ids), priority, origin)
