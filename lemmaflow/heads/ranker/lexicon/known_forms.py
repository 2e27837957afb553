"""From lemmas to the forms that a model has for them. All strings are folded (see text/casing.py)."""

import os.path
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from lemmaflow.heads.ranker.lexicon.endings import LONGEST_ENDING
from lemmaflow.heads.ranker.lexicon.evidence import Evidence
from lemmaflow.heads.ranker.lexicon.packed import split_pair_keys
from lemmaflow.heads.ranker.lexicon.tables import Lexicon, Position
from lemmaflow.heads.ranker.lexicon.word_lists import WordLists

_GUESSES_AT_ONCE = 100_000


def known_forms(
    lemmas: Sequence[str], lexicon: Lexicon, evidence: Evidence, word_lists: WordLists | None
) -> list[set[str]]:
    """Gives each lemma's forms in the corpus and in the dictionaries."""
    forms: dict[str, set[str]] = {lemma: set() for lemma in lemmas}
    pairs = list(_stored_pairs(lexicon, evidence))
    if word_lists:
        pairs += _listed_pairs(list(forms), _ending_swaps(pairs), word_lists)
    for form, lemma in pairs:
        if lemma in forms:
            forms[lemma].add(form)
    return [forms[lemma] for lemma in lemmas]


def _stored_pairs(lexicon: Lexicon, evidence: Evidence) -> Iterator[tuple[str, str]]:
    """Within an expression a word may have another lemma, so only words on their own count."""
    forms, lemmas = split_pair_keys(lexicon.pairs.keys[lexicon.pairs.counts[:, Position.ON_ITS_OWN] > 0])
    yield from zip(lexicon.string_array[forms], lexicon.string_array[lemmas], strict=True)
    forms, places = np.nonzero(evidence.lemmas)
    yield from zip(evidence.string_array[forms], evidence.string_array[evidence.lemmas[forms, places]], strict=True)


def _ending_swaps(pairs: Iterable[tuple[str, str]]) -> dict[str, set[str]]:
    """Gives, for each ending of a lemma, the endings that forms have in its place."""
    swaps = defaultdict(set)
    for form, lemma in pairs:
        if shared := len(os.path.commonprefix([form, lemma])):
            swaps[lemma[shared:]].add(form[shared:])
    return swaps


def _listed_pairs(lemmas: list[str], swaps: dict[str, set[str]], word_lists: WordLists) -> Iterator[tuple[str, str]]:
    """Word lists hold only the hashes of forms. So forms are guessed, and those listed under the lemma are kept."""
    headwords = word_lists.headwords.ids.first(word_lists.hashes(lemmas))
    listed = np.flatnonzero(headwords).tolist()
    guesses: list[str] = []
    owners: list[int] = []
    for number in listed:
        lemma = lemmas[number]
        cuts = range(max(len(lemma) - LONGEST_ENDING, 1), len(lemma) + 1)
        guesses += {lemma[:cut] + ending for cut in cuts for ending in swaps.get(lemma[cut:], ())}
        owners += [number] * (len(guesses) - len(owners))
        if len(guesses) >= _GUESSES_AT_ONCE or number == listed[-1]:
            readings = word_lists.readings(word_lists.hashes(guesses)).headwords
            is_right = (readings == headwords[owners][:, None]).any(axis=1)
            yield from ((guesses[guess], lemmas[owners[guess]]) for guess in np.flatnonzero(is_right).tolist())
            guesses, owners = [], []
