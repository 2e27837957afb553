"""Other spellings of a form whose accents are left out, or that follows another convention than the corpus."""

from collections.abc import Callable, Sequence
from functools import cached_property

from lemmaflow.heads.ranker.lexicon.packed import SortedStrings
from lemmaflow.heads.ranker.lexicon.tables import Lexicon
from lemmaflow.text.loose_keys import LooseKeys

_MOST_TWINS = 2
_SHORTEST_BEGINNING = 4
_SHORTEST_ENDING = 3


def _each(change: Callable[[str], str], words: Sequence[str]) -> list[str]:
    """Applies `change` to all words in one call, which is several times as fast. None may have a line break."""
    return change("\n".join(words)).split("\n") if words else []


def _reversed(words: Sequence[str]) -> list[str]:
    return _each(lambda text: text[::-1], words)[::-1]


class Respeller:
    """Finds how the corpus may have spelled a form. All strings are folded."""

    def __init__(self, lexicon: Lexicon, loose: LooseKeys) -> None:
        self._loose, self._ids = loose, lexicon.ids
        counts = lexicon.counts.as_form.sum(axis=1)
        self._is_form = (counts > 0).tolist()
        words = lexicon.string_array[(-counts).argsort(kind="stable")].tolist()  # the commonest first
        self._words = [word for word in words if word and "\n" not in word]
        self._keys = _each(loose.key, self._words)
        self._has_variants = self._keys != self._words
        keyed = list(zip(self._keys, self._words, strict=True)) if self._has_variants else []
        self._commonest = dict(reversed(keyed))  # by key
        self._rarer: dict[str, list[str]] = {}  # few keys have several words
        for key, word in keyed:
            if self._commonest[key] is not word:
                self._rarer.setdefault(key, []).append(word)

    def respellings(self, forms: Sequence[str]) -> list[tuple[int, str]]:
        """Lists each respelling with its form's index. A form itself is never among them.

        They are the known words with the form's loose key, or else a guess by analogy.
        """
        if not self._has_variants:
            return []
        keys, with_accents = _each(self._loose.key, forms), _each(self._loose.same_convention, forms)
        found, unknown = [], []
        for index, (form, key) in enumerate(zip(forms, keys, strict=True)):
            commonest, has_accents = self._commonest.get(key), key != with_accents[index]
            if commonest is None and not has_accents:
                unknown.append(index)
            elif commonest and (commonest != form or key in self._rarer):
                twins = [commonest, *self._rarer.get(key, ())]
                found += [(index, twin) for twin in self._likely_twins(form, twins, has_accents)]
        guesses = self._by_analogy([forms[index] for index in unknown], [keys[index] for index in unknown])
        return found + [(unknown[number], guess) for number, guess in guesses]

    def _likely_twins(self, form: str, twins: Sequence[str], has_accents: bool) -> list[str]:
        if has_accents and self._is_form[self._ids.get(form, 0)]:
            return []
        others = [twin for twin in twins if twin != form and not (has_accents and self._drops_accent(form, twin))]
        return others[:_MOST_TWINS]

    def _drops_accent(self, form: str, twin: str) -> bool:
        """Says whether the twin lacks or changes an accent of the form. An accent that people do type is meant."""
        pairs = zip(self._loose.units(form), self._loose.units(twin), strict=False)
        return any(own != other and self._loose.key(own) != self._loose.same_convention(own) for own, other in pairs)

    @cached_property
    def _analogues(self) -> tuple[SortedStrings, SortedStrings, list[str]]:
        """Sorts the known words' keys by their beginnings and by their endings, and condenses the words."""
        condensed = _each(self._loose.condensed, self._words)
        return SortedStrings(self._keys), SortedStrings(_reversed(self._keys)), condensed

    def _by_analogy(self, forms: list[str], keys: list[str]) -> list[tuple[int, str]]:
        """Guesses respellings, and gives each with its form's index.

        A form's end is spelled as in the known word that ends most like it, and likewise its beginning.
        """
        if not forms:
            return []
        by_beginning, by_ending, known = self._analogues
        nearest = zip(*by_beginning.nearest(keys), *by_ending.nearest(_reversed(keys)), strict=True)
        guesses = []
        for number, typed in enumerate(_each(self._loose.condensed, forms)):
            guess, (first, beginning, last, ending) = typed, next(nearest)
            if ending >= _SHORTEST_ENDING:
                guess = guess[:-ending] + known[last][-ending:]
            if beginning >= _SHORTEST_BEGINNING:
                guess = known[first][:beginning] + guess[beginning:]
            if guess != typed and self._loose.key(guess := self._loose.expanded(guess)) == keys[number]:
                guesses.append((number, guess))
        return guesses
