"""Enclitics that a corpus has as words, without showing that texts join them to the word before, as Latin `que`."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from lemmaflow.segmenter.vocabulary import Vocabulary
from lemmaflow.text.loose_keys import LooseKeys, without_accents

_INFLECTED_SHARE = 0.3
_MOST_FALSE_CUTS = 1


class Enclitics:
    """Finds enclitics in words that the corpus lacks. The corpus's own words show where that would go wrong."""

    def __init__(self, enclitics: Sequence[str], vocabulary: Vocabulary, loose_keys: LooseKeys) -> None:
        self._vocabulary, self._loose_keys = vocabulary, loose_keys
        self._enclitics = [self._key(enclitic) for enclitic in enclitics if enclitic in vocabulary]
        self.endings = tuple({spelling for enclitic in self._enclitics for spelling in self._spellings(enclitic)})

    def _key(self, word: str) -> str:
        return self._loose_keys.same_convention(without_accents(word))

    def _spellings(self, key: str) -> set[str]:
        """Gives `que` and `qve` where u and v are one letter."""
        variants = ((first, other) for first, *others in self._loose_keys.same_letters for other in others)
        return {key, *(key.replace(first, other) for first, other in variants if len(other) == 1)}

    @cached_property
    def _words(self) -> set[str]:
        return set(self._key(self._vocabulary.words).split("\n"))

    @cached_property
    def _stems(self) -> dict[str, list[str]]:
        """Gives for each enclitic what would be left of the corpus's words that merely end like it."""
        return {
            enclitic: [word.removesuffix(enclitic) for word in self._words - {enclitic} if word.endswith(enclitic)]
            for enclitic in self._enclitics
        }

    @cached_property
    def _distinctive(self) -> set[str]:
        """Gives the enclitics that are not also the endings of inflected words.

        An inflected word has siblings: beside `locum` stands `loco`, but nothing stands beside `atque`.
        """
        return {enclitic for enclitic in self._enclitics if len(enclitic) > 2 and not self._is_inflection(enclitic)}

    def _is_inflection(self, enclitic: str) -> bool:
        others = {word[:-size] for word in self._words if not word.endswith(enclitic) for size in (1, 2)}
        stems = self._stems[enclitic]
        inflected = sum(stem + enclitic[0] in others for stem in stems)
        return (inflected + 1) / (len(stems) + 2) > _INFLECTED_SHARE  # with few stems, it counts as an inflection

    @cached_property
    def _misleading(self) -> set[str]:
        """Gives endings such as -one, where a known stem proves nothing: `ratione` is not `ratio` with -ne."""
        false_cuts = Counter(
            stem[-1] + enclitic
            for enclitic, stems in self._stems.items()
            for stem in stems
            if len(stem) > 1 and stem in self._words
        )
        return {ending for ending, count in false_cuts.items() if count > _MOST_FALSE_CUTS}

    def size_in(self, word: str) -> int:
        """Gives the length of the enclitic at the end of a plain word, or 0."""
        if not word.endswith(self.endings) or (key := self._key(word)) in self._words:
            return 0
        for enclitic in sorted(self._enclitics, key=len, reverse=True):
            stem = key.removesuffix(enclitic)
            if stem == key or len(stem) < 2 or stem[-1] in "-'":
                continue
            if enclitic in self._distinctive or (stem in self._words and stem[-1] + enclitic not in self._misleading):
                return len(enclitic)
        return 0
