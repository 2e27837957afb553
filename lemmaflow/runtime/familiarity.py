"""How well a model knows the words of a text, which shows whether the text is in the model's language."""

from collections.abc import Sequence

import numpy as np
import regex

from lemmaflow.knowledge.model_knowledge import Knowledge
from lemmaflow.knowledge.store import Lookup
from lemmaflow.text.arrays import Array
from lemmaflow.text.records import nfc

_ZIPF_OF_UNKNOWN, _ZIPF_OF_LISTED = 1.5, 2.5
_ZIPF_OF_FOREIGN_LETTER = -1
# A text looks foreign below this share of known words; without a dictionary, below this part of the usual share.
_LEAST_KNOWN, _LEAST_OF_USUAL = 0.7, 0.5
_FEWEST_UNKNOWN = 3
# Hardly any but one language is written in each of these, so a model that has its letters knows the language.
_OWN_SCRIPT = regex.compile(r"[\p{Hangul}\p{Hiragana}\p{Katakana}\p{Thai}\p{Tamil}\p{Telugu}\p{Malayalam}\p{Georgian}]")
_WORDS_CACHED = 200_000


class Familiarity:
    """Judges texts by the corpus and word lists of a model that keeps words. Each text is a list of words."""

    def __init__(self, knowledge: Knowledge, alphabet: str) -> None:
        self._knowledge = knowledge
        self._letters = set(knowledge.casing.fold(alphabet))
        self._least_known = (
            _LEAST_KNOWN if knowledge.has_dictionary else _LEAST_OF_USUAL * (1 - knowledge.unseen_share())
        )
        self._zipf: dict[str, float] = {}
        self._is_known: dict[str, bool] = {}

    def scores(self, texts: Sequence[Sequence[str]]) -> list[float]:
        """Sums each text's word frequencies on the Zipf scale. It is highest in the text's own language."""
        self._look_up(texts)
        return [sum(map(self._zipf.__getitem__, words)) for words in texts]

    def look_foreign(self, texts: Sequence[Sequence[str]]) -> list[bool]:
        """Says of each text whether far fewer of its words are known than is usual. Unknown names do not count."""
        self._look_up(texts)
        verdicts = []
        for words in texts:
            known = sum(map(self._is_known.__getitem__, words))
            unknown = sum(not self._is_known[word] and not word.istitle() for word in words)
            verdicts.append(unknown >= _FEWEST_UNKNOWN and known < self._least_known * (known + unknown))
        return verdicts

    def _look_up(self, texts: Sequence[Sequence[str]]) -> None:
        if len(self._zipf) > _WORDS_CACHED:
            self._zipf, self._is_known = {}, {}
        if new := [word for word in set().union(*texts) if word not in self._zipf]:
            zipf, is_known = self._described([self._knowledge.casing.fold(nfc(word)) for word in new])
            self._zipf.update(zip(new, zipf.tolist(), strict=True))
            self._is_known.update(zip(new, is_known.tolist(), strict=True))

    def _described(self, folded: list[str]) -> tuple[Array, Array]:
        assert self._knowledge.corpus is not None
        zipf = Lookup(self._knowledge.corpus, folded).frequencies
        is_known = zipf > 0
        if word_lists := self._knowledge.word_lists:
            in_lists = Lookup(word_lists, folded)
            is_known |= in_lists.is_form | in_lists.is_headword
            zipf = np.maximum.reduce([zipf, in_lists.frequencies, is_known * _ZIPF_OF_LISTED])
        foreign_letters = np.array([len(set(word) - self._letters) for word in folded])
        is_known |= np.array([bool(_OWN_SCRIPT.match(word)) and word[0] in self._letters for word in folded])
        return np.where(zipf > 0, zipf, _ZIPF_OF_UNKNOWN + _ZIPF_OF_FOREIGN_LETTER * foreign_letters), is_known
