"""Other ways to read a form whose accents are left out, or that follows another convention than the corpus."""

import bisect
from collections.abc import Sequence
from dataclasses import dataclass

from lemmaflow.heads.ranker.lexicon import Lexicon
from lemmaflow.text.loose_keys import LooseKeys

_MOST_TWINS = 2
_SHORTEST_BEGINNING = 4
_SHORTEST_ENDING = 3


@dataclass
class _SortedWords:
    """By loose key, so that the word that begins most like a form is beside the form's place."""

    keys: list[str]
    words: list[str]

    @classmethod
    def of(cls, keys: Sequence[str], words: Sequence[str]) -> "_SortedWords":
        order = sorted(range(len(keys)), key=keys.__getitem__)
        return cls([keys[place] for place in order], [words[place] for place in order])

    def nearest(self, key: str) -> tuple[str, int]:
        """That word, and how many characters of its key it shares."""
        after = min(bisect.bisect(self.keys, key), len(self.keys) - 1)
        with_before = _shared_start(key, self.keys[after - 1])
        with_after = _shared_start(key, self.keys[after])
        return (self.words[after], with_after) if with_after > with_before else (self.words[after - 1], with_before)


def _shared_start(first: str, second: str) -> int:
    shared = 0
    for one, other in zip(first, second, strict=False):
        if one != other:
            break
        shared += 1
    return shared


class Respeller:
    """All strings are folded."""

    def __init__(self, lexicon: Lexicon, loose: LooseKeys) -> None:
        self._loose, self._ids = loose, lexicon.ids
        counts = lexicon.counts.as_form.sum(axis=1)
        self._is_form = (counts > 0).tolist()
        words = lexicon.string_array[(-counts).argsort(kind="stable")].tolist()  # the commonest first
        words = [word for word in words if word and "\n" not in word]
        keys = loose.key("\n".join(words)).split("\n")
        self._has_variants = keys != words
        self._twins: dict[str, list[str]] = {}
        if self._has_variants:
            for key, word in zip(keys, words, strict=True):
                self._twins.setdefault(key, []).append(word)
            self._by_beginning = _SortedWords.of(keys, words)
            self._by_ending = _SortedWords.of([key[::-1] for key in keys], words)

    def readings(self, form: str) -> list[str]:
        """Known words with the form's loose key, or else a guess by analogy. The form itself is not among them."""
        if not self._has_variants:
            return []
        key = self._loose.key(form)
        has_accents = key != self._loose.same_convention(form)
        is_known = self._is_form[self._ids.get(form, 0)]
        if has_accents and is_known:
            return []
        if twins := self._twins.get(key):
            twins = [twin for twin in twins if twin != form and not (has_accents and self._drops_accent(form, twin))]
            return twins[:_MOST_TWINS]
        guess = form if has_accents else self._by_analogy(form, key)
        return [] if guess == form else [guess]

    def _drops_accent(self, form: str, twin: str) -> bool:
        """People leave accents out, but an accent that they do type is meant."""
        pairs = zip(self._loose.units(form), self._loose.units(twin), strict=False)
        return any(own != other and self._loose.key(own) != self._loose.same_convention(own) for own, other in pairs)

    def _by_analogy(self, form: str, key: str) -> str:
        """Its end is spelled as in the known word that ends most like it, and likewise its beginning."""
        last, ending = self._by_ending.nearest(key[::-1])
        first, beginning = self._by_beginning.nearest(key)
        units = self._loose.units(form)
        if ending >= _SHORTEST_ENDING:
            units[-ending:] = self._loose.units(last)[-ending:]
        if beginning >= _SHORTEST_BEGINNING:
            units[:beginning] = self._loose.units(first)[:beginning]
        return "".join(units)
