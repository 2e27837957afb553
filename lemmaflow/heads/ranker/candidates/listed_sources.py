"""The sources and the filter that ask the word lists."""

import numpy as np

from lemmaflow.heads.ranker.candidates.proposals import CERTAIN, Candidates, Forms, candidate_filter, guess, lookup
from lemmaflow.heads.ranker.candidates.sources import readings_in
from lemmaflow.knowledge.store import Lookup
from lemmaflow.text.arrays import Array, rank_in_group

_SHORTEST_END, _SHORTEST_START = 4, 3
_MOST_DROPPED = 12  # characters
_PARTS_TRIED = 2  # the longest ones


@lookup
def listed_lemmas(forms: Forms, limit: int) -> Candidates:
    """Proposes the lemmas that the dictionaries list for this very form."""
    return readings_in(forms.in_lists, forms)


@guess
def listed_ends(forms: Forms, limit: int) -> Candidates:
    """Proposes lemmas for an unlisted form as a compound, which inflects like the listed word that it ends with."""
    rows, dropped = _shortenings(forms, _SHORTEST_END)
    found, headwords = _listed_parts(forms, rows, [forms.strings[row][n:] for row, n in _pairs(rows, dropped)])
    rows, dropped = rows[found], dropped[found]
    lemmas = [forms.strings[row][:n] + end for (row, n), end in zip(_pairs(rows, dropped), headwords, strict=True)]
    return Candidates.of(
        forms, rows, lemmas, 9.0 - rank_in_group(rows), listed_end=forms.packed.lengths[rows] - dropped
    )


@guess
def listed_starts(forms: Forms, limit: int) -> Candidates:
    """Proposes the lemmas of listed words that an unlisted form starts with, since it may only add a suffix."""
    rows, dropped = _shortenings(forms, _SHORTEST_START)
    found, headwords = _listed_parts(forms, rows, [forms.strings[row][:-n] for row, n in _pairs(rows, dropped)])
    rows, dropped = rows[found], dropped[found]
    return Candidates.of(forms, rows, headwords, 8.5 - rank_in_group(rows), after_listed_start=dropped)


@candidate_filter
def only_real_words(candidates: Candidates, forms: Forms) -> Candidates:
    """Drops the guesses at a listed form's lemma that neither training nor the lists know."""
    is_listed = forms.in_lists.is_form[forms.typed_rows[candidates.rows]]
    is_guess = candidates.priority < CERTAIN - 1
    is_doubtful = is_listed & is_guess & (candidates.ids == 0)
    kept = ~is_doubtful
    kept[is_doubtful] = Lookup(forms.in_lists.store, candidates.lemmas[is_doubtful].tolist()).is_word
    return candidates.where(kept)


def _shortenings(forms: Forms, shortest: int) -> tuple[Array, Array]:
    """Pairs each unlisted form's row with each number of characters that it can lose."""
    dropped = np.arange(1, _MOST_DROPPED + 1)
    is_long_enough = forms.packed.lengths[:, None] - dropped >= shortest
    rows, columns = np.nonzero(~forms.in_lists.is_form[:, None] & is_long_enough)
    return rows, dropped[columns]


def _pairs(rows: Array, dropped: Array) -> list[tuple[int, int]]:
    return list(zip(rows.tolist(), dropped.tolist(), strict=True))


def _listed_parts(forms: Forms, rows: Array, parts: list[str]) -> tuple[Array, list[str]]:
    """Finds each form's first listed parts, and returns their indexes with the first headword of each."""
    store = forms.in_lists.store
    readings = Lookup(store, parts).readings
    is_first = readings.ranks == 0
    found, headwords = readings.words[is_first], readings.headwords[is_first]
    is_tried = rank_in_group(rows[found]) < _PARTS_TRIED
    return found[is_tried], store.spell(headwords[is_tried])
