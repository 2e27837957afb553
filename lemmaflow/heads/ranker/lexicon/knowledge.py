"""The ranker's knowledge of words, with the answers that need more than the protocol of a store."""

import os.path
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np

from lemmaflow.heads.ranker.lexicon.endings import LONGEST_ENDING
from lemmaflow.heads.ranker.lexicon.evidence import Evidence
from lemmaflow.heads.ranker.lexicon.packed import pair_keys, split_pair_keys
from lemmaflow.heads.ranker.lexicon.tables import Capitals, Lexicon, Position
from lemmaflow.heads.ranker.lexicon.word_lists import Listed, WordLists
from lemmaflow.knowledge.model_knowledge import Knowledge
from lemmaflow.knowledge.store import Lookup, WordStore
from lemmaflow.text.arrays import lengths_of
from lemmaflow.text.casing import Casing
from lemmaflow.text.records import nfc

_COMMON_ENDINGS = 150
_OTHER_STEMS = 8
_GUESSES_AT_ONCE = 100_000


class RankerKnowledge(Knowledge):
    corpus: Lexicon
    word_lists: WordLists | None

    def __init__(self, casing: Casing, lexicon: Lexicon, evidence: Evidence, word_lists: WordLists | None) -> None:
        super().__init__(casing, lexicon, evidence, word_lists)
        self.evidence = evidence
        self.has_dictionary = bool(word_lists and len(word_lists.headwords.ends) > 1)

    def with_corpus(self, lexicon: Lexicon) -> "RankerKnowledge":
        return RankerKnowledge(self.casing, lexicon, self.evidence, self.word_lists)

    def _lemmas_in(self, store: WordStore, folded: str) -> list[str]:
        """Within an expression a word may have another lemma, so of the corpus only words on their own count."""
        if store is not self.corpus:
            return super()._lemmas_in(store, folded)
        found = Lookup(store, [folded])
        lemmas = found.readings.headwords
        counts = self.corpus.pairs.of(pair_keys(found.keys.repeat(len(lemmas)), lemmas))
        return self.corpus.spell(lemmas[counts[:, Position.ON_ITS_OWN] > 0])

    def was_learnt(self, word: str) -> bool:
        folded = self.casing.fold(word)
        return folded in self.corpus.ids or folded in self.evidence.ids

    def learnt_words(self) -> Sequence[str]:
        return self.corpus.strings

    def headwords(self) -> list[str]:
        found = self.corpus.spell(np.flatnonzero(self.corpus.counts.capitals[:, Capitals.NONE]))
        if lists := self.word_lists:
            found += lists.spell(np.flatnonzero(lists.headwords.listed & Listed.IN_LOWER_CASE.value))
        return list(map(nfc, found))

    def inflects(self, headword: str) -> bool:
        lists = self.word_lists
        return bool(
            lists and lists.headwords.form_count[Lookup(lists, [self.casing.fold(headword)]).headword_ids[0]] > 1
        )

    def unseen_share(self) -> float:
        """Takes the corpus's share of words that occur only once, which is the Good-Turing estimate."""
        return float(np.count_nonzero(self.corpus.word_counts == 1) / self.corpus.word_total)

    def known_forms(self, lemmas: Sequence[str]) -> list[list[str]]:
        """Word lists hold only hashes. So forms are guessed from the corpus's endings, and the lists confirm them."""
        folded = self.casing.fold_all(lemmas)
        forms = {lemma: set(self._learnt_forms.get(lemma, ())) for lemma in folded}
        if self.word_lists:
            _add_listed(forms, self.word_lists, self._endings.in_place_of_own)
            _add_listed(forms, self.word_lists, lambda lemma: self._endings.on_other_stems(lemma, forms[lemma]))
        return [sorted(map(nfc, forms[lemma])) for lemma in folded]

    @cached_property
    def _learnt_forms(self) -> dict[str, list[str]]:
        forms = defaultdict(list)
        for form, lemma in self._learnt_pairs():
            forms[lemma].append(form)
        return forms

    @cached_property
    def _endings(self) -> "_Endings":
        return _Endings(self._learnt_pairs())

    def _learnt_pairs(self) -> Iterator[tuple[str, str]]:
        """Yields the (form, lemma) pairs of the lexicon and the evidence.

        Within an expression a word may have another lemma, so only words on their own count.
        """
        lexicon, evidence = self.corpus, self.evidence
        forms, lemmas = split_pair_keys(lexicon.pairs.keys[lexicon.pairs.counts[:, Position.ON_ITS_OWN] > 0])
        yield from zip(lexicon.spell(forms), lexicon.spell(lemmas), strict=True)
        readings = evidence.all_readings()
        yield from zip(evidence.spell(readings.words), evidence.spell(readings.headwords), strict=True)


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
        return {
            stem + ending for stem, own in _stems_and_endings(lemma) for ending in self._by_lemma_ending.get(own, ())
        }

    def on_other_stems(self, lemma: str, forms: Iterable[str]) -> set[str]:
        """Guesses the relatives of irregular forms: `ferons` shows the stem of `ferais`."""
        stem_counts = Counter(
            stem for form in sorted(forms) for stem, ending in _stems_and_endings(form) if ending in self._common
        )
        stems = [stem for stem, _ in stem_counts.most_common() if not lemma.startswith(stem)][:_OTHER_STEMS]
        return {stem + ending for stem in stems for ending in self._common}


def _stems_and_endings(word: str) -> Iterator[tuple[str, str]]:
    return ((word[:length], word[length:]) for length in range(max(len(word) - LONGEST_ENDING, 1), len(word) + 1))


def _add_listed(forms: dict[str, set[str]], word_lists: WordLists, guess: Callable[[str], set[str]]) -> None:
    """Adds to each lemma's forms those of its guesses that the lists confirm."""
    lemmas = list(forms)
    headwords = Lookup(word_lists, lemmas).headword_ids
    is_incomplete = word_lists.headwords.form_count[headwords] > lengths_of(list(forms.values()))
    waiting = np.flatnonzero(is_incomplete).tolist()
    guesses: list[str] = []
    owners: list[int] = []
    for number in waiting:
        guesses += guess(lemmas[number])
        owners += [number] * (len(guesses) - len(owners))
        if len(guesses) >= _GUESSES_AT_ONCE or number == waiting[-1]:
            is_confirmed = Lookup(word_lists, guesses).readings.look_up(np.arange(len(guesses)), headwords[owners])
            for index in np.flatnonzero(is_confirmed).tolist():
                forms[lemmas[owners[index]]].add(guesses[index])
            guesses, owners = [], []
