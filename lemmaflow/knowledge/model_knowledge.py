"""All of a model's word stores together, for the code outside its head."""

from collections.abc import Sequence

import numpy as np

from lemmaflow.knowledge.store import Lookup, WordStore
from lemmaflow.knowledge.word_classes import WordClass
from lemmaflow.text.arrays import Array
from lemmaflow.text.casing import Casing
from lemmaflow.text.records import nfc

_COMMON = 3.0  # once in a million words, on the Zipf scale; rarer strings are often no words


class Knowledge:
    """Answers questions about words in any casing. Without stores, as for the published models, it knows no word."""

    def __init__(
        self,
        casing: Casing,
        corpus: WordStore | None = None,
        evidence: WordStore | None = None,
        word_lists: WordStore | None = None,
    ) -> None:
        self.casing, self.corpus, self.word_lists = casing, corpus, word_lists
        self._stores = [store for store in (corpus, evidence, word_lists) if store]
        self.has_dictionary = False  # word lists may have frequencies alone

    def readings(self, form: str) -> list[str]:
        """Lists the form's lemmas in all stores, in lower case. Those of the corpus come first."""
        lemmas = (lemma for store in self._stores for lemma in self._lemmas_in(store, self.casing.fold(form)))
        return list(dict.fromkeys(map(nfc, lemmas)))

    def _lemmas_in(self, store: WordStore, folded: str) -> list[str]:
        return store.spell(Lookup(store, [folded]).readings.headwords)

    def classes(self, headword: str) -> WordClass:
        """Collects the parts of speech that any store gives the headword."""
        classes = WordClass(0)
        for store in self._stores:
            classes |= int(store.classes(Lookup(store, [self.casing.fold(headword)]).headword_ids)[0])
        return classes

    def listed_classes(self, headwords: Sequence[str]) -> Array:
        """Looks up the parts of speech that the word lists give each headword, as bits of `WordClass`."""
        if not self.word_lists:
            return np.zeros(len(headwords), np.int64)
        return self.word_lists.classes(Lookup(self.word_lists, self.casing.fold_all(headwords)).headword_ids)

    def are_headwords(self, words: Sequence[str]) -> Array:
        found, folded = np.zeros(len(words), bool), self.casing.fold_all(words)
        for store in self._stores:
            found |= Lookup(store, folded).is_headword
        return found

    def knows(self, word: str) -> bool:
        return self.was_learnt(word) or self.is_listed(word) or self.frequency(word) >= _COMMON

    def are_known(self, words: Sequence[str]) -> Array:
        """Says for each word whether any store has it as a form."""
        found, folded = np.zeros(len(words), bool), self.casing.fold_all(words)
        for store in self._stores if words else ():
            found |= Lookup(store, folded).is_form
        return found

    def is_listed(self, word: str) -> bool:
        """Says whether the word lists have the word as a form."""
        return bool(self.word_lists and Lookup(self.word_lists, [self.casing.fold(word)]).is_form[0])

    def frequency(self, word: str) -> float:
        return self.frequencies([word])[0]

    def frequencies(self, words: Sequence[str]) -> list[float]:
        """Looks up how common each word is in the language, on the Zipf scale. It is 0 if the word lists do not say."""
        folded = self.casing.fold_all(words)
        return Lookup(self.word_lists, folded).frequencies.tolist() if self.word_lists and words else [0.0] * len(words)

    # The protocol cannot list a store's words, since word lists hold only hashes. A head that can overrides these.

    def was_learnt(self, word: str) -> bool:
        """Says whether the corpus or the user's evidence had the word, as a form or as a lemma."""
        return False

    def learnt_words(self) -> Sequence[str]:
        """Lists the corpus's forms and lemmas, folded."""
        return ()

    def headwords(self) -> list[str]:
        """Lists the headwords of all stores that are written in lower case."""
        return []

    def inflects(self, headword: str) -> bool:
        """Says whether the word lists have several forms of the headword."""
        return False

    def unseen_share(self) -> float:
        """Estimates the share of a new text's words that the corpus lacks."""
        return 1.0

    def known_forms(self, lemmas: Sequence[str]) -> list[list[str]]:
        """Lists, in lower case, the forms that the stores have for each lemma."""
        return [[] for _ in lemmas]
