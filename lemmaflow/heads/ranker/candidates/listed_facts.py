"""What the word lists say of some candidates."""

import numpy as np

from lemmaflow.heads.ranker.candidates.proposals import Forms
from lemmaflow.heads.ranker.lexicon.word_lists import Readings
from lemmaflow.text.arrays import Array

_FITTING = 0.02
_LIKELY_RULE = 0.02


class ListedFacts:
    """What the word lists say of some candidates, with an item for each in every array.

    Frequencies are on the Zipf scale.
    """

    def __init__(self, forms: Forms, rows: Array, lemmas: list[str], edit_keys: Array, rule_shares: Array) -> None:
        assert forms.word_lists is not None
        self.lists = lists = forms.word_lists
        hashes = lists.hashes(lemmas)
        self.ids = lists.headwords.ids.first(hashes)
        self.form_as_headword = lists.headwords.ids.first(forms.hashes)[rows]
        self.of_form = Readings(forms.readings.headwords[rows], forms.readings.listed[rows])
        self.of_lemma = lists.readings(hashes)
        self.pair: Array = (self.of_form.listed * (self.of_form.headwords == self.ids[:, None])).max(axis=1)  # flags

        self.form_frequency, self.lemma_frequency = lists.frequency(forms.hashes)[rows], lists.frequency(hashes)
        all_forms = 10 ** lists.headwords.frequency[self.ids].astype(np.float32)
        is_counted_in = (self.pair > 0) | (self.ids == self.form_as_headword)
        others = all_forms - 10**self.form_frequency * is_counted_in
        self.other_forms_frequency = np.log10(np.where(others > 0.02 * all_forms, others, 1))  # less is rounding

        self.paradigms = lists.headwords.paradigm.take(self.ids, axis=0).astype(np.float32) / 127
        self.edit_counts, edit_vectors = lists.edits.of(edit_keys)
        self.edit_fit = (self.paradigms * edit_vectors).sum(axis=1)
        # A lookup table has one lemma for each form. It shows another by a headword that could have such a form.
        could_have_form = (self.edit_fit > _FITTING) & (rule_shares > _LIKELY_RULE)
        self.is_likely: Array = (self.pair > 0) | could_have_form
