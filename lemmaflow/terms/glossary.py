"""Finding a glossary's terms in sentences, in any inflected form. Two words match if they share a likely lemma."""

import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lemmaflow.model.preprocessor import Preprocessor
from lemmaflow.text.records import nfc
from lemmaflow.text.spelling import HYPHENS
from lemmaflow.text.words import CutSentence, TermMatch

# For each word of each sentence, its lemmas that have at least that probability, the best first.
LikelyLemmas = Callable[[Sequence[Sequence[str]], float], list[list[str]]]

_LIKELY_ALONE = 0.005
_LIKELY_IN_CONTEXT = 0.5
_FORMS_CACHED = 300_000
# A term may be typed with or without its hyphens and full stops, so the parts between them are what is compared.
_PART = re.compile(rf"[^{HYPHENS}\s.]+")


class _Part(NamedTuple):
    form: str
    first_word: int  # of the sentence; -1 unless the part begins that word
    last_word: int  # -1 unless the part ends it, or ends its stem


@dataclass(slots=True)
class _Node:
    """Of a trie over the glossary's distinct words."""

    following: dict[int, "_Node"]
    terms: tuple[str, ...] = ()


@dataclass(slots=True)
class _Found:
    terms: Sequence[str]
    first_word: int
    last_word: int
    parts: int


class Glossary:
    """A term of several words is matched by their forms alone. One word is too little, so it is judged in context."""

    def __init__(self, terms: Iterable[str], preprocessor: Preprocessor, likely_lemmas: LikelyLemmas) -> None:
        self.terms = list(dict.fromkeys(terms))
        self._preprocessor, self._likely_lemmas = preprocessor, likely_lemmas
        self._root = _Node({})
        numbers: dict[str, int] = {}
        runs: dict[str, list[int]] = {}
        single: dict[str, str] = {}
        for term in self.terms:
            words: list[int] = []
            for run in term.split():
                if run not in runs:
                    runs[run] = [numbers.setdefault(form, len(numbers)) for form in self._forms_in(run)]
                words += runs[run]
            self._add(term, words)
            if len(words) == 1:
                single[term] = self._forms_in(term)[0]

        lemmas = dict(zip(numbers, self._lemmas_alone(list(numbers)), strict=True))
        self._words_with: dict[str, list[int]] = defaultdict(list)
        for form, number in numbers.items():
            for key in {self._key(form), *lemmas[form]}:
                self._words_with[key].append(number)
        # As a term, French `été` is the summer, and no form of `être`.
        self._single_keys = {
            term: {key := self._key(form), *([] if key in lemmas[form] else lemmas[form][:1])}
            for term, form in single.items()
        }
        self._matching: dict[str, frozenset[int]] = {}  # by form of the text: the glossary's words that it matches

    def _forms_in(self, text: str) -> list[str]:
        return [part.form for sentence in self._preprocessor.segment(text) for part in _parts(sentence, {})]

    def _add(self, term: str, words: list[int]) -> None:
        node = self._root
        for word in words:
            node = node.following.get(word) or node.following.setdefault(word, _Node({}))
        node.terms += (term,)

    def _key(self, form: str) -> str:
        return self._preprocessor.spelling.read(nfc(form)).casefold()

    def _lemmas_alone(self, forms: list[str]) -> list[list[str]]:
        found = self._likely_lemmas([[form] for form in forms], _LIKELY_ALONE)
        return [[lemma.casefold() for lemma in lemmas] for lemmas in found]

    def find(self, sentences: Sequence[CutSentence], overlapping: bool) -> list[list[TermMatch]]:
        """For each sentence, in the order of the text. Terms that cover the very same words are all given."""
        stems = self._stem_sizes(sentences)
        parts = [_parts(sentence, stems) for sentence in sentences]
        matching = self._matching_words({part.form for sentence in parts for part in sentence})
        found = [self._candidates(own, [matching[part.form] for part in own]) for own in parts]
        self._judge_single_words(sentences, found)
        return [
            [
                TermMatch(term, sentence.starts[one.first_word], sentence.ends[one.last_word])
                for one in (own if overlapping else _longest(own))
                for term in one.terms
            ]
            for sentence, own in zip(sentences, found, strict=True)
        ]

    def _stem_sizes(self, sentences: Sequence[CutSentence]) -> dict[str, int]:
        """For words whose lemma drops an ending after a hyphen, as in Hungarian `EU-ban`: how many parts it keeps."""
        distinct = set(itertools.chain.from_iterable(sentence.words for sentence in sentences))
        joined = [word for word in distinct if not word.isalpha() and len(_PART.findall(word)) > 1]
        sizes = {}
        for word, (lemma, *_) in zip(joined, self._lemmas_alone(joined), strict=True):
            kept = _PART.findall(lemma)
            if kept == _PART.findall(word.casefold())[: len(kept)]:
                sizes[word] = len(kept)
        return sizes

    def _matching_words(self, forms: set[str]) -> dict[str, frozenset[int]]:
        # A full cache is replaced and not cleared, since another thread may be reading it.
        matching = self._matching = self._matching if len(self._matching) < _FORMS_CACHED else {}
        new = [form for form in forms if form not in matching]
        for form, lemmas in zip(new, self._lemmas_alone(new), strict=True):
            words = (self._words_with.get(key, ()) for key in (self._key(form), *lemmas))
            matching[form] = frozenset(itertools.chain.from_iterable(words))
        return matching

    def _candidates(self, parts: list[_Part], matching: list[frozenset[int]]) -> list[_Found]:
        found = []
        for first in itertools.compress(range(len(parts)), matching):
            nodes, last = [self._root] * (parts[first].first_word >= 0), first
            while nodes and last < len(parts):
                nodes = [node.following[word] for node in nodes for word in matching[last] if word in node.following]
                if parts[last].last_word >= 0 and (terms := [term for node in nodes for term in node.terms]):
                    found.append(
                        _Found(sorted(terms), parts[first].first_word, parts[last].last_word, last - first + 1)
                    )
                last += 1
        return found

    def _judge_single_words(self, sentences: Sequence[CutSentence], found: list[list[_Found]]) -> None:
        doubtful = [number for number, own in enumerate(found) if any(one.parts == 1 for one in own)]
        lemmas = iter(self._likely_lemmas([sentences[number].words for number in doubtful], _LIKELY_IN_CONTEXT))
        for number in doubtful:
            words = sentences[number].typed_forms()
            likely = list(itertools.islice(lemmas, len(words)))
            for one in found[number]:
                if one.parts == 1:
                    one.terms = [
                        t for t in one.terms if self._is_use_of(t, words[one.first_word], likely[one.first_word])
                    ]
            found[number] = [one for one in found[number] if one.terms]

    def _is_use_of(self, term: str, form: str, lemmas: list[str]) -> bool:
        if term.isupper() and len(term) > 1 and not form[:2].isupper():  # US is not us
            return False
        keys = [self._key(form), *map(str.casefold, lemmas)]
        return not self._single_keys[term].isdisjoint(key.rstrip("." + HYPHENS) for key in keys)


def _parts(sentence: CutSentence, stem_sizes: dict[str, int]) -> list[_Part]:
    """A contraction whose words are no stretches of the text counts as typed, since its reading may vary."""
    words = list(sentence.words)
    for first, size, token in sentence.contractions:
        if sentence.starts[first] == sentence.starts[first + 1]:
            words[first : first + size] = [token] + [""] * (size - 1)
    parts = []
    for place, word in enumerate(words):
        if word.isalpha():
            parts.append(_Part(word, place, place))
            continue
        forms = _PART.findall(word)
        for number, form in enumerate(forms, 1):
            may_end = number in (len(forms), stem_sizes.get(word))
            parts.append(_Part(form, place if number == 1 else -1, place if may_end else -1))
    return parts


def _longest(found: list[_Found]) -> list[_Found]:
    """Of those that overlap, the longest stays, and among equals the first."""
    if len(found) < 2:
        return found
    kept, taken = [], set[int]()
    for one in sorted(found, key=lambda one: -one.parts):
        words = range(one.first_word, one.last_word + 1)
        if taken.isdisjoint(words):
            taken.update(words)
            kept.append(one)
    return sorted(kept, key=lambda one: one.first_word)
