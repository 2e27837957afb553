"""The sources and the filters that ask the word lists."""

import numpy as np

from lemmaflow.heads.ranker.candidates.proposals import CERTAIN, Candidates, Forms, candidate_filter, guess, lookup
from lemmaflow.heads.ranker.candidates.sources import readings_in
from lemmaflow.heads.ranker.lexicon.packed import Packed
from lemmaflow.heads.ranker.lexicon.tables import ending_edit_keys
from lemmaflow.knowledge.store import Lookup
from lemmaflow.limits import MAX_WORD_CHARS
from lemmaflow.text.arrays import Array, rank_in_group

_SHORTEST_END, _SHORTEST_START, _LONGEST_SUFFIX = 4, 3, 12
_PARTS_TRIED = 2  # the longest ones
_USUAL_EDIT, _COMMON_FORM = 10, 5  # counts in the corpus
_FAR_COMMONER = 2.2  # on the Zipf scale


@lookup
def listed_lemmas(forms: Forms, limit: int) -> Candidates:
    """Proposes the lemmas that the dictionaries list for this very form."""
    return readings_in(forms.in_lists, forms)


@guess
def last_parts(forms: Forms, limit: int) -> Candidates:
    """Proposes lemmas for an unlisted form as a compound, which inflects like the listed word that it ends with."""
    return as_compounds(forms, longest_start=MAX_WORD_CHARS)


def as_compounds(forms: Forms, longest_start: int) -> Candidates:
    rows, dropped = _shortenings(forms, _SHORTEST_END, longest_start)
    found, headwords = _listed_parts(forms, rows, [forms.strings[row][n:] for row, n in _pairs(rows, dropped)])
    rows, dropped = rows[found], dropped[found]
    lemmas = [forms.strings[row][:n] + end for (row, n), end in zip(_pairs(rows, dropped), headwords, strict=True)]
    lengths = forms.packed.lengths[rows] - dropped
    return Candidates.of(forms, rows, lemmas, 9.0 - rank_in_group(rows), listed_end=lengths)


@guess
def listed_starts(forms: Forms, limit: int) -> Candidates:
    """Proposes the lemmas of listed words that an unlisted form starts with, since it may only add a suffix."""
    rows, dropped = _shortenings(forms, _SHORTEST_START, _LONGEST_SUFFIX)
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


@candidate_filter
def own_accents(candidates: Candidates, forms: Forms) -> Candidates:
    """Drops the lemmas that give a rightly spelled word the accents of another, as `schön` does to `schonen`.

    The network decides for a word that training had often, and for one that is mostly a slip for its twin.
    """
    rows, lemmas = forms.typed_rows[candidates.rows], candidates.lemmas.tolist()
    packed = Packed(lemmas)
    shared = packed.shared_start(forms.packed, rows)
    adds_accent = np.array(
        ["\u0300" <= lemma[n : n + 1] <= "\u036f" for lemma, n in zip(lemmas, shared.tolist(), strict=True)], bool
    )
    is_usual_edit = forms.lexicon.edits.of(ending_edit_keys(forms.packed, rows, packed, shared)) >= _USUAL_EDIT
    is_common = forms.lexicon.counts.as_form[forms.ids[rows]].sum(axis=1) >= _COMMON_FORM
    frequencies = forms.in_lists.frequencies
    is_slip = frequencies[candidates.rows] > frequencies[rows] + _FAR_COMMONER
    is_own = (candidates.rows == rows) & (candidates.priority > CERTAIN - 1)
    return candidates.where(
        ~(adds_accent & forms.in_lists.is_form[rows]) | is_own | is_usual_edit | is_common | is_slip
    )


def _shortenings(forms: Forms, shortest: int, most_dropped: int) -> tuple[Array, Array]:
    """Pairs each unlisted form's row with each number of characters that it can lose."""
    dropped = np.arange(1, most_dropped + 1)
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
