"""Putting a word into another case, number or gender, by what the treebank's own words show."""

import functools
import os.path
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from lemmaflow.text.words import Tags

# The features of Universal Dependencies in which a modifier can follow its noun. The first three are the noun's own.
LEXICAL = ("Gender", "Animacy", "NounClass")
_AGREEMENT = (*LEXICAL, "Case", "Number", "Definite")
_ENDING_CONTEXT = 3  # how many characters before a rewritten ending may decide on the rule
NOUNS = ("NOUN", "PROPN")

Features = tuple[tuple[str, str], ...]
EndingRule = tuple[str, str]  # what it removes, and what it adds


@functools.lru_cache(maxsize=50_000)
def _split_features(feats: str) -> tuple[Features, Features]:
    pairs = [(name, value) for name, _, value in (part.partition("=") for part in feats.split("|")) if value]
    agreement = tuple((name, "Plur" if value == "Ptan" else value) for name, value in pairs if name in _AGREEMENT)
    return agreement, tuple(pair for pair in pairs if pair[0] not in _AGREEMENT)


@dataclass(frozen=True, slots=True)
class TaggedWord:
    form: str
    lemma: str
    tags: Tags

    @property
    def is_noun(self) -> bool:
        return self.tags.upos in NOUNS

    @property
    def is_verbal_noun(self) -> bool:
        """Says whether it is a noun with a verb's features. In a term it stays a noun, whatever its lemma."""
        return self.is_noun and "VerbForm=" in self.tags.feats

    @property
    def agreement(self) -> Features:
        return _split_features(self.tags.feats)[0]

    @property
    def paradigm(self) -> tuple[str, Features]:
        """Gives the lemma and the features other than agreement, which all words of one paradigm share.

        A comparative or a participle has a paradigm of its own.
        """
        return self.lemma, _split_features(self.tags.feats)[1]


@functools.lru_cache(maxsize=50_000)
def fits(features: Features, wanted: Features) -> bool:
    """Says whether no feature contradicts the wanted ones."""
    values = dict(wanted)
    return all(
        name not in values or values[name] in value.split(",") or values[name] == value for name, value in features
    )


class Inflector:
    """Inflects words that inflect alike. It looks a form up in its paradigm, or else rewrites its ending by analogy."""

    def __init__(self, words: Iterable[TaggedWord]) -> None:
        self._paradigms: dict[tuple[str, Features], Counter[tuple[Features, str]]] = defaultdict(Counter)
        for word in words:
            if word.agreement:
                self._paradigms[word.paradigm][word.agreement, word.form.lower()] += 1
        self._rules: dict[Features, dict[str, Counter[EndingRule]]] = {}

    def inflect(self, word: TaggedWord, wanted: Features) -> str | None:
        """Gives the word's form with the wanted features, in lower case, or None if the treebank shows no way."""
        form = word.form.lower()
        if fits(word.agreement, wanted):
            return form
        if known := self._known_form(word.paradigm, wanted):
            return known
        if wanted not in self._rules:
            self._rules[wanted] = self._learn_rules(wanted)
        by_ending = (self._rules[wanted].get(form[start:]) for start in range(1, len(form)))
        best = [votes.most_common(1)[0] for votes in by_ending if votes]  # those of the longest ending first
        if not best:
            return None
        removed, added = next((rule for rule, count in best if count > 1), best[0][0])
        return form.removesuffix(removed) + added

    def _known_form(self, paradigm: tuple[str, Features], wanted: Features) -> str | None:
        cells = self._paradigms.get(paradigm, Counter()).most_common()
        return next((form for (features, form), _ in cells if fits(features, wanted)), None)

    def _learn_rules(self, wanted: Features) -> dict[str, Counter[EndingRule]]:
        """Counts, for each ending, the rules that take a form with it to the wanted features."""
        rules: dict[str, Counter[EndingRule]] = defaultdict(Counter)
        for paradigm, cells in self._paradigms.items():
            goal = self._known_form(paradigm, wanted)
            if goal is None:
                continue
            for form in dict.fromkeys(form for _, form in cells):
                stem = len(os.path.commonprefix([form, goal]))
                for start in range(max(stem - _ENDING_CONTEXT, 1), min(stem + 1, len(form))):
                    rules[form[start:]][form[stem:], goal[stem:]] += 1
        return rules


class CitationForms:
    """The features that a noun has in the form of its lemma: in most treebanks, the nominative singular."""

    def __init__(self, nouns: Iterable[TaggedWord]) -> None:
        values: dict[str, Counter[str]] = defaultdict(Counter)
        self._as_lemma: dict[str, Counter[Features]] = defaultdict(Counter)
        self._numbers: dict[str, Counter[str]] = defaultdict(Counter)
        for noun in nouns:
            self._numbers[noun.lemma][dict(noun.agreement).get("Number", "")] += 1
            if noun.form.lower() == noun.lemma.lower():
                self._as_lemma[noun.lemma][noun.agreement] += 1
                for name, value in noun.agreement:
                    values[name][value] += 1
        self._usual = {name: found.most_common(1)[0][0] for name, found in values.items() if name not in LEXICAL}

    def features(self, noun: TaggedWord) -> Features:
        cited = dict(noun.agreement) | self._usual
        if as_lemma := self._as_lemma.get(noun.lemma):  # a feminine noun may have a masculine lemma
            cited |= {name: value for name, value in as_lemma.most_common(1)[0][0] if name in LEXICAL}
        if "Number=Ptan" in noun.tags.feats or (as_lemma and set(self._numbers[noun.lemma]) == {"Plur"}):
            cited["Number"] = "Plur"
        return tuple(sorted(cited.items()))
