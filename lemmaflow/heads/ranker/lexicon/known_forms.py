"""From lemmas to the forms that a model has for them. All strings are folded (see text/casing.py).

Word lists hold only the hashes of their forms. So forms are guessed from the endings that the corpus has, and those are
kept that the lists have under the lemma.
"""

import os.path
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from lemmaflow.heads.ranker.lexicon.endings import LONGEST_ENDING
from lemmaflow.heads.ranker.lexicon.evidence import Evidence
from lemmaflow.heads.ranker.lexicon.packed import split_pair_keys
from lemmaflow.heads.ranker.lexicon.tables import Lexicon, Position
from lemmaflow.heads.ranker.lexicon.word_lists import WordLists
from lemmaflow.text.arrays import lengths_of

_COMMON_ENDINGS = 150
_OTHER_STEMS = 8
_GUESSES_AT_ONCE = 100_000


def known_forms(
    lemmas: Sequence[str], lexicon: Lexicon, evidence: Evidence, word_lists: WordLists | None
) -> list[set[str]]:
    """Gives each lemma's forms in the corpus and in the dictionaries."""
    forms: dict[str, set[str]] = {lemma: set() for lemma in lemmas}
    pairs = list(_stored_pairs(lexicon, evidence))
    for form, lemma in pairs:
        if lemma in forms:
            forms[lemma].add(form)
    if word_lists:
        endings = _Endings(pairs)
        _add_listed(forms, word_lists, endings.in_place_of_own)
        _add_listed(forms, word_lists, lambda lemma: endings.on_other_stems(lemma, forms[lemma]))
    return [forms[lemma] for lemma in lemmas]


def _stored_pairs(lexicon: Lexicon, evidence: Evidence) -> Iterator[tuple[str, str]]:
    """Yields the (form, lemma) pairs of the lexicon and the evidence.

    Within an expression a word may have another lemma, so only words on their own count.
    """
    forms, lemmas = split_pair_keys(lexicon.pairs.keys[lexicon.pairs.counts[:, Position.ON_ITS_OWN] > 0])
    yield from zip(lexicon.string_array[forms], lexicon.string_array[lemmas], strict=True)
    forms, places = np.nonzero(evidence.lemmas)
    yield from zip(evidence.string_array[forms], evidence.string_array[evidence.lemmas[forms, places]], strict=True)


class _Endings:
    """The endings of the known forms, and two ways to guess further forms with them."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self._by_lemma_ending: dict[str, set[str]] = defaultdict(set)
        counts: Counter[str] = Counter()
        for form, lemma in pairs:
            if shared := len(os.path.commonprefix([form, lemma])):
                self._by_lemma_ending[lemma[shared:]].add(form[shared:])
                counts[form[shared:]] += 1
        self._common = {ending for ending, _ in counts.most_common(_COMMON_ENDINGS)}

    def in_place_of_own(self, lemma: str) -> set[str]:
        """Guesses regular forms: `parler` may have `parlez`, as `chanter` has `chantez`."""
        return {stem + ending for stem, own in _cuts(lemma) for ending in self._by_lemma_ending.get(own, ())}

    def on_other_stems(self, lemma: str, forms: Iterable[str]) -> set[str]:
        """Guesses the relatives of irregular forms: `ferons` shows the stem of `ferais`."""
        stem_counts = Counter(stem for form in sorted(forms) for stem, ending in _cuts(form) if ending in self._common)
        stems = [stem for stem, _ in stem_counts.most_common() if not lemma.startswith(stem)][:_OTHER_STEMS]
        return {stem + ending for stem in stems for ending in self._common}


def _cuts(word: str) -> Iterator[tuple[str, str]]:
    return ((word[:cut], word[cut:]) for cut in range(max(len(word) - LONGEST_ENDING, 1), len(word) + 1))


def _add_listed(forms: dict[str, set[str]], word_lists: WordLists, guess: Callable[[str], set[str]]) -> None:
    """Adds to each lemma's forms those of its guesses that the lists confirm."""
    lemmas = list(forms)
    headwords = word_lists.headwords.ids.first(word_lists.hashes(lemmas))
    is_incomplete = word_lists.headwords.form_count[headwords] > lengths_of(list(forms.values()))
    waiting = np.flatnonzero(is_incomplete).tolist()
    guesses: list[str] = []
    owners: list[int] = []
    for number in waiting:
        guesses += guess(lemmas[number])
        owners += [number] * (len(guesses) - len(owners))
        if len(guesses) >= _GUESSES_AT_ONCE or number == waiting[-1]:
            readings = word_lists.readings(word_lists.hashes(guesses)).headwords
            for place in np.flatnonzero((readings == headwords[owners][:, None]).any(axis=1)).tolist():
                forms[lemmas[owners[place]]].add(guesses[place])
            guesses, owners = [], []
