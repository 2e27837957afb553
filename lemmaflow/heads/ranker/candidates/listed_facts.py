"""What the word lists say of some candidates."""

import numpy as np

from lemmaflow.heads.ranker.candidates.proposals import Forms
from lemmaflow.knowledge.store import Lookup
from lemmaflow.text.arrays import Array

_FITTING = 0.02
_LIKELY_RULE = 0.02


class ListedFacts:
    """What the word lists say of some candidates, with an item for each in every array. Frequencies are in Zipf."""

    def __init__(self, forms: Forms, rows: Array, lemmas: list[str], edit_keys: Array, rule_shares: Array) -> None:
        assert forms.word_lists is not None
        self.lists = lists = forms.word_lists
        in_lists = Lookup(lists, lemmas)
        self.ids = in_lists.headword_ids
        self.form_as_headword = forms.in_lists.headword_ids[rows]
        self.of_forms, self.of_lemmas = forms.in_lists.readings, in_lists.readings  # these two are not by candidate
        entry_flags = lists.listed[self.of_forms.entries]
        self.form_flags = self.of_forms.union(entry_flags)[rows]
        self.pair = self.of_forms.look_up(rows, self.ids, entry_flags)  # flags of the form with this lemma

        self.form_frequency, self.lemma_frequency = forms.in_lists.frequencies[rows], in_lists.frequencies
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
