"""Verbs with a distant particle: in `Der Zug kommt um acht an`, the lemma of `kommt` is `ankommen`.

It works on a sentence's words and their lemmas, and needs no tags, so the quick path gives the same results.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from lemmaflow.segmenter.linear import Classifier
from lemmaflow.segmenter.vocabulary import Vocabulary

_REACH_BACK, _REACH_AHEAD = 40, 3  # words, from a particle to its verb
_CLAUSE_MARKS = frozenset(",;:")


class Link(NamedTuple):
    """The indexes of a verb and its particle, and the headword that they make."""

    verb: int
    particle: int
    lemma: str


@dataclass
class Particles:
    verbs: dict[str, str]  # for each particle, the verbs that a dictionary joins it to, with spaces between them
    vocabulary: Vocabulary  # it tells the classes of the words around them
    verb_classes: str  # those of its classes that are verbs and auxiliaries
    conjunction_class: str
    classifier: Classifier

    @cached_property
    def _verbs_of(self) -> dict[str, frozenset[str]]:
        return {particle: frozenset(verbs.split()) for particle, verbs in self.verbs.items()}

    def links(self, words: Sequence[str], lemmas: Sequence[str]) -> list[Link]:
        """Finds a sentence's verbs that have a distant particle. No word is in two links."""
        scored = [
            (self.classifier.score(self.features(words, lemmas, link)), link) for link in self.possible(words, lemmas)
        ]
        links: list[Link] = []
        for score, link in sorted(scored, reverse=True):
            if score > 0 and all(link.verb != other.verb and link.particle != other.particle for other in links):
                links.append(link)
        return links

    def base_verb(self, form: str, lemma: str) -> str:
        """Takes out of a lemma the particle that its form lacks."""
        starts = (lemma[:length] for length in range(len(lemma), 1, -1))
        joined = (start for start in starts if lemma[len(start) :] in self._verbs_of.get(start, ()))
        return lemma.removeprefix(next((start for start in joined if not form.lower().startswith(start)), ""))

    def possible(self, words: Sequence[str], lemmas: Sequence[str]) -> Iterator[Link]:
        """Yields each pair of a particle and a nearby lemma that a dictionary joins."""
        for index, word in enumerate(map(str.lower, words)):
            if verbs := self._verbs_of.get(word):
                nearby = range(max(index - _REACH_BACK, 0), min(index + _REACH_AHEAD + 1, len(words)))
                yield from (Link(n, index, word + lemmas[n]) for n in nearby if lemmas[n] in verbs and n != index)

    def features(self, words: Sequence[str], lemmas: Sequence[str], link: Link) -> tuple[str, ...]:
        verb, particle, _ = link
        between = words[min(verb, particle) + 1 : max(verb, particle)]
        classes = list(map(self._class_of, between))
        verbs_between = min(sum(word_class in self.verb_classes for word_class in classes), 2)
        marks_between = min(sum(word in _CLAUSE_MARKS for word in between), 3)
        before, after, later = (self._class_at(words, particle + step) for step in (-1, 1, 2))
        side = "<" if verb < particle else ">"
        ends_clause = after == "." or after == self.conjunction_class
        features = {
            "particle": words[particle].lower(),
            "next": after,
            "ends clause": ends_clause,
            "next two": after + later,
            "previous": before,
            "verbs between": verbs_between,
            "marks between": marks_between,
            "distance": len(between).bit_length(),
            "verb": self._class_at(words, verb),
            "before verb": self._class_at(words, verb - 1),
        }
        return tuple(f"{side} {name} {value}" for name, value in features.items())

    def _class_at(self, words: Sequence[str], index: int) -> str:
        return self._class_of(words[index]) if 0 <= index < len(words) else "."

    def _class_of(self, word: str) -> str:
        """Names a word's class by one character. Marks have one class, and so have rare words with a capital."""
        if not word[:1].isalnum():
            return "."
        word_class = self.vocabulary.describe(word.lower())[0]
        return "^" if word_class == "?" and word[0].isupper() else word_class
