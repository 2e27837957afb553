"""The features that come from word lists. As in features.py, never change or rename a released one."""

import numpy as np

from lemmaflow.heads.ranker.candidates.features import Columns, Facts, HashedId, feature_group, hashed_id
from lemmaflow.heads.ranker.lexicon.packed import last
from lemmaflow.heads.ranker.lexicon.word_lists import PARADIGM_SIZE, Listed
from lemmaflow.text.arrays import Array


def _has(flags: Array, *wanted: Listed) -> list[Array]:
    return [flags & flag.value > 0 for flag in wanted]


_FLAGS = [str(flag.name).lower() for flag in Listed]


@feature_group(*_FLAGS, "is_own_headword", "has_other_headword", "is_counted", "frequency")
def listed_form(facts: Facts) -> Columns:
    """Says whether and how the dictionaries list the form, and how common it is in the language."""
    readings = facts.listed.of_forms
    is_own = readings.headwords == facts.forms.in_lists.headword_ids[readings.words]
    return [
        *_has(facts.listed.form_flags, *Listed),
        readings.union(is_own)[facts.rows],
        readings.union(~is_own)[facts.rows],
        facts.listed.form_frequency > 0,
        facts.listed.form_frequency / 3,
    ]


@feature_group(*_FLAGS, "is_inflected", "is_irregular", "shares_a_headword")
def listed_pair(facts: Facts) -> Columns:
    """Says whether the dictionaries list the candidate as the form's lemma, or both as forms of one headword."""
    listed = facts.listed
    return [
        *_has(listed.pair, *Listed),
        (listed.pair > 0) & (facts.removed + facts.added > 0),
        (listed.pair > 0) & (facts.edit_counts <= 1),
        listed.of_forms.overlap(listed.of_lemmas, facts.rows),
    ]


@feature_group(*_FLAGS, "form_count", "is_form_of_another")
def listed_headword(facts: Facts) -> Columns:
    """Says whether the candidate is a headword, how it is written, and how many forms it has."""
    listed = facts.listed
    headwords, readings = listed.lists.headwords, listed.of_lemmas
    return [
        *_has(headwords.listed[listed.ids], *Listed),
        np.log1p(headwords.form_count[listed.ids].astype(np.float32)) / 2,
        readings.union(readings.headwords != listed.ids[readings.words]),
    ]


@feature_group("is_counted", "own", "own_over_form", "has_other_forms", "other_forms", "other_forms_over_form", "lead")
def lemma_frequency(facts: Facts) -> Columns:
    """How common the candidate and its other forms are. So a dictionary's `loave` loses, as nobody writes it."""
    listed = facts.listed
    own, others, form = listed.lemma_frequency, listed.other_forms_frequency, listed.form_frequency
    highest = np.zeros(len(facts.forms.strings), np.float32)
    np.maximum.at(highest, facts.rows, others * listed.is_likely)
    return [
        own > 0,
        own / 3,
        (own - form).clip(-2, 2) * (own > 0) * (form > 0),
        others > 0,
        others / 3,
        (others - form).clip(-2, 2) * (others > 0) * (form > 0),
        (others - highest[facts.rows]).clip(-3, 0) * listed.is_likely,
    ]


@feature_group(*(f"direction_{n}" for n in range(PARADIGM_SIZE)), "edit_count", "edit_fits", "is_likely", "has_rival")
def paradigm(facts: Facts) -> Columns:
    """Says how the headword inflects, which tells its word class, and whether such headwords have a form like this."""
    listed = facts.listed
    readings = np.bincount(facts.rows, listed.is_likely)[facts.rows]
    return [
        *listed.paradigms.T * 2,
        np.log1p(listed.edit_counts) / 5,
        np.sqrt(listed.edit_fit.clip(0)) * 2,
        listed.is_likely,
        readings > listed.is_likely,
    ]


@feature_group("by_end", "end_length", "by_start", "start_rest")
def listed_part(facts: Facts) -> Columns:
    """Says whether the candidate comes from a listed word that the form ends or starts with, and how long that is."""
    end, rest = facts.origin.listed_end, facts.origin.after_listed_start
    return [end > 0, np.minimum(end, 12) / 6, rest > 0, np.minimum(rest, 8) / 4]


@feature_group("is_listed", "frequency", "over_respelling")
def listed_as_typed(facts: Facts) -> Columns:
    """Says of a candidate from a respelling whether the form is a common word just as it was typed."""
    forms = facts.forms
    typed, is_respelled = forms.typed_rows[facts.rows], forms.is_respelled[facts.rows]
    frequency = forms.in_lists.frequencies[typed] * is_respelled
    return [
        forms.in_lists.is_form[typed] & is_respelled,
        frequency / 3,
        (frequency - facts.listed.form_frequency).clip(-2, 2) * is_respelled,
    ]


@hashed_id
def after_listed_start(facts: Facts) -> HashedId:
    rest = facts.origin.after_listed_start
    return last(facts.forms.packed.tails[facts.rows], rest), rest > 0


@hashed_id
def listed_class(facts: Facts) -> HashedId:
    classes = facts.listed.lists.headwords.word_class[facts.listed.ids]
    return classes, classes > 0
