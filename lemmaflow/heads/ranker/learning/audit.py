"""Finding a treebank's lemmas that nobody writes, in any language that has word frequencies."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from lemmaflow.heads.ranker.lexicon.word_lists import WordLists
from lemmaflow.heads.targets import Example
from lemmaflow.knowledge.store import Lookup
from lemmaflow.text.casing import Casing
from lemmaflow.text.loose_keys import without_accents

_COMMON = math.log10(3000)  # three in a million words, on the Zipf scale
_MUCH_RARER = math.log10(30)
_FEWEST_FORMS = 4  # a rare lemma with this many forms is a real one, such as the infinitive of an auxiliary

Pair = tuple[str, str]


def suspect_pairs(pairs: Collection[Pair], word_lists: WordLists) -> set[Pair]:
    """Finds the suspect ones among distinct, folded pairs of a form and its lemma.

    A pair is suspect if the form is common and the lemma far rarer, or if the lemma only adds accents to a headword.
    A dictionary that has the pair has the last word.
    """
    changed = [(form, lemma) for form, lemma in pairs if form != lemma]
    forms = Lookup(word_lists, [form for form, _ in changed])
    lemmas = Lookup(word_lists, [lemma for _, lemma in changed])
    indexes = np.arange(len(changed))
    is_listed = forms.readings.look_up(indexes, lemmas.headword_ids) | forms.readings.overlap(lemmas.readings, indexes)

    in_corpus = Counter(lemma for _, lemma in pairs)
    form_counts = word_lists.headwords.form_count[lemmas.headword_ids] + [in_corpus[lemma] for _, lemma in changed]
    shares_a_stem = np.array([form[0] == lemma[0] or lemma[:3] in form for form, lemma in changed], bool)
    has_no_dictionary = len(word_lists.headwords.ends) == 1  # the frequencies may then be of stems, as Korean's are
    inflects = shares_a_stem & ((form_counts >= _FEWEST_FORMS) | has_no_dictionary)
    is_unwritten = (forms.frequencies > _COMMON) & (lemmas.frequencies < forms.frequencies - _MUCH_RARER) & ~inflects
    only_adds_accents = forms.is_headword & np.array([form == without_accents(lemma) for form, lemma in changed], bool)
    return {changed[index] for index in np.flatnonzero((is_unwritten | only_adds_accents) & ~is_listed)}


def audited(examples: Sequence[Example], casing: Casing, word_lists: WordLists) -> list[Example]:
    """Leaves the words with a suspect lemma unlabelled. A person's corrections stay."""
    typed = {pair for example in examples for pair in zip(example.words, example.lemmas, strict=True)}
    folded = {(form, lemma): (casing.fold(form), casing.fold(lemma)) for form, lemma in typed if lemma}
    suspect = suspect_pairs(set(folded.values()), word_lists)
    unlearnt: set[tuple[str, str | None]] = {pair for pair in folded if folded[pair] in suspect}

    def without_suspects(example: Example) -> Example:
        pairs = zip(example.words, example.lemmas, strict=True)
        return replace(example, lemmas=tuple(None if pair in unlearnt else pair[1] for pair in pairs))

    return [example if example.record.corrected else without_suspects(example) for example in examples]
