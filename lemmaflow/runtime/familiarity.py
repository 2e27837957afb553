"""How well a model knows the words of a text, which shows whether the text is in the model's language."""

from collections.abc import Sequence

import numpy as np

from lemmaflow.heads.codec import Codec
from lemmaflow.heads.ranker.codec import RankerCodec
from lemmaflow.text.arrays import Array
from lemmaflow.text.records import nfc

_ZIPF_OF_CERTAINTY = 9  # the scale is the logarithm of a word's count in a billion words
_ZIPF_OF_UNKNOWN, _ZIPF_OF_LISTED = 1.5, 2.5
_ZIPF_OF_FOREIGN_LETTER = -1
# A text looks foreign below this share of known words; without word lists, below this part of the usual share.
_LEAST_KNOWN, _LEAST_OF_USUAL = 0.7, 0.5
_FEWEST_UNKNOWN = 3
_WORDS_CACHED = 200_000


class Familiarity:
    """Judges texts by a ranker's corpus and word lists. Each text is a list of words."""

    def __init__(self, codec: RankerCodec) -> None:
        self._codec, self._lists = codec, codec.data.word_lists
        self._letters = set(codec.casing.fold(codec.data.alphabet))
        counts = codec.lexicon.counts.as_form.sum(axis=1)
        self._counts = counts * np.array([text[:1].isalpha() for text in codec.lexicon.strings])
        self._total = max(int(self._counts.sum()), 1)
        # Good-Turing: a new text's share of unknown words is about the corpus's share of words that occur only once.
        known_in_corpus = 1 - np.count_nonzero(self._counts == 1) / self._total
        self._least_known = _LEAST_KNOWN if self._lists else _LEAST_OF_USUAL * float(known_in_corpus)
        self._zipf: dict[str, float] = {}
        self._is_known: dict[str, bool] = {}

    @classmethod
    def of(cls, codec: Codec) -> "Familiarity | None":
        """Builds one from a ranker's codec. Gives None for any other head, which keeps no words."""
        return cls(codec) if isinstance(codec, RankerCodec) else None

    def scores(self, texts: Sequence[Sequence[str]]) -> list[float]:
        """Gives the sum of each text's word frequencies on the Zipf scale. It is highest in the text's own language."""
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
            zipf, is_known = self._described([self._codec.casing.fold(nfc(word)) for word in new])
            self._zipf.update(zip(new, zipf.tolist(), strict=True))
            self._is_known.update(zip(new, is_known.tolist(), strict=True))

    def _described(self, folded: list[str]) -> tuple[Array, Array]:
        ids = np.array([self._codec.lexicon.ids.get(word, 0) for word in folded])
        counts, is_known = self._counts[ids] * (ids > 0), ids > 0
        in_corpus = _ZIPF_OF_CERTAINTY + np.log10(np.maximum(counts - 0.75, 0.1) / self._total)
        zipf = np.where(is_known, in_corpus, 0)
        if self._lists:
            hashes = self._lists.hashes(folded)
            is_known |= (self._lists.forms.first(hashes) + self._lists.headwords.ids.first(hashes)) > 0
            zipf = np.maximum.reduce([zipf, self._lists.frequency(hashes), is_known * _ZIPF_OF_LISTED])
        foreign_letters = np.array([len(set(word) - self._letters) for word in folded])
        return np.where(zipf > 0, zipf, _ZIPF_OF_UNKNOWN + _ZIPF_OF_FOREIGN_LETTER * foreign_letters), is_known
