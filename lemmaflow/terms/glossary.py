"""Finding a glossary's terms in sentences, in any inflected form. Two words match if they share a likely lemma."""

import functools
import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lemmaflow.terms.spellings import acronyms_among, plain_capitals, singular, spellings
from lemmaflow.terms.term import TermModel
from lemmaflow.text.records import nfc
from lemmaflow.text.spelling import HYPHENS
from lemmaflow.text.words import CutSentence, TermMatch

_LIKELY_ALONE = 0.005
_POSSIBLE_IN_CONTEXT = 0.02
_LONGEST_GUESSED_ENDING = 3
_FORMS_CACHED = 300_000
# A term may be typed with or without its hyphens and full stops, so the parts between them are what is compared.
# The full stop of 3.5 is not one of those.
_PART = re.compile(rf"(?:[^{HYPHENS}\s.]|(?<=\d)\.(?=\d))+")


class _Part(NamedTuple):
    form: str  # of a contraction: the token and then its words, with spaces between them
    first_word: int  # of the sentence; -1 unless the part begins that word
    last_word: int  # -1 unless the part ends it, or ends its stem


@dataclass(slots=True)
class _Node:
    """A node of a trie over the glossary's distinct words."""

    following: dict[int, "_Node"]
    terms: tuple[str, ...] = ()


@dataclass(slots=True)
class _Found:
    terms: Sequence[str]
    first_word: int
    last_word: int
    parts: int


class Glossary:
    """A glossary's terms, ready to be found in sentences.

    A term of several words is matched by their forms alone. A single word is ambiguous, so it is judged in context.
    """

    def __init__(self, terms: Iterable[str], model: TermModel) -> None:
        self.terms = list(dict.fromkeys(terms))
        self._entries: dict[str, list[str]] = defaultdict(list)  # by the spellings that are searched for
        for entry in self.terms:
            for term in spellings(entry):
                self._entries[term].append(entry)
        self._acronyms = acronyms_among(list(self._entries), model.frequencies)
        self._preprocessor, self._likely_lemmas = model.preprocessor, model.likely_lemmas
        self._root = _Node({})
        numbers: dict[str, int] = {}
        segment = self._preprocessor.segment
        forms_in = functools.cache(lambda run: [part.form for cut in segment(run) for part in _parts(cut, {})])
        single: dict[str, str] = {}
        for term in self._entries:
            forms = [form for run in term.split() for form in forms_in(run)]
            words = [numbers.setdefault(form, len(numbers)) for form in forms]
            self._add(term, words)
            if len(words) == 1:
                single[term] = forms[0]

        lemmas = dict(zip(numbers, self._lemmas_alone(list(numbers)), strict=True))
        self._words_with: dict[str, list[int]] = defaultdict(list)
        for form, number in numbers.items():
            for key in {form, self._key(form), *self._plausible(form, lemmas[form])}:
                self._words_with[key].append(number)
        if particles := model.preprocessor.particles:
            for form in single.values():
                self._words_with[particles.base_verb("", form)].append(numbers[form])  # `ruft` may be `anrufen`
        # As a term, French `été` is the summer, and no form of `être`.
        self._single_keys = {
            term: {form, (key := self._key(form)), *([] if key in lemmas[form] else lemmas[form][:1])}
            for term, form in single.items()
        }
        self._is_headword = functools.cache(lambda term: set(model.known_forms([term])[0]) - {term})
        self._matching: dict[str, frozenset[int]] = {}  # by form of the text: the glossary's words that it matches

    def _add(self, term: str, words: list[int]) -> None:
        node = self._root
        for word in words:
            node = node.following.get(word) or node.following.setdefault(word, _Node({}))
        node.terms += (term,)

    def _key(self, form: str) -> str:
        return _folded(self._preprocessor.spelling.read(nfc(singular(form.partition(" ")[0]))))

    def _text_keys(self, form: str, lemmas: Iterable[str]) -> list[str]:
        keys = [self._key(form), *lemmas]
        return [*keys, *(plain_capitals(key) for key in keys if len(key) > 1)]  # vitamine A is not vitamine à

    def _lemmas_alone(self, forms: list[str]) -> list[list[str]]:
        """Predicts each form's likely lemmas without a sentence, folded.

        A contraction also has the lemmas of its words as one, which French `du` shares with `des`.
        """
        pieces = [form.split(" ") for form in forms]
        found = iter(self._likely_lemmas([[piece] for own in pieces for piece in own], _LIKELY_ALONE))
        lemmas = []
        for _, *words in pieces:
            own = next(found)
            of_words = ["+".join(lemma for _ in words for lemma in next(found)[:1])] if words else []
            lemmas.append([_folded(lemma) for lemma in (*own, *of_words)])
        return lemmas

    def _plausible(self, form: str, lemmas: list[str]) -> list[str]:
        """Leaves out the guesses that cut much from a glossary's word, such as `for` from `forest`."""
        key = self._key(form)
        stem = key[: len(key) - _LONGEST_GUESSED_ENDING + (lemmas[:1] == [key])]
        return [*lemmas[:1], *(lemma for lemma in lemmas[1:] if "+" in lemma or not _is_cut_short(lemma, key, stem))]

    def find(self, sentences: Sequence[CutSentence], overlapping: bool) -> list[list[TermMatch]]:
        """Finds each sentence's matches, in the order of the text."""
        stems = self._stem_sizes(sentences)
        parts = [_parts(sentence, stems) for sentence in sentences]
        matching = self._matching_words({part.form for sentence in parts for part in sentence})
        found = [self._candidates(own, [matching[part.form] for part in own]) for own in parts]
        self._judge_single_words(sentences, found)
        return [
            [
                TermMatch(entry, sentence.starts[one.first_word], sentence.ends[one.last_word])
                for one in (own if overlapping else _longest(own))
                for entry in dict.fromkeys(entry for term in one.terms for entry in self._entries[term])
            ]
            for sentence, own in zip(sentences, found, strict=True)
        ]

    def _stem_sizes(self, sentences: Sequence[CutSentence]) -> dict[str, int]:
        """Counts how many parts a word keeps if its lemma drops an ending after a hyphen, as in Hungarian `EU-ban`."""
        distinct = set(itertools.chain.from_iterable(sentence.words for sentence in sentences))
        joined = [word for word in distinct if not word.isalpha() and len(_PART.findall(word)) > 1]
        sizes = {}
        for word, (lemma, *_) in zip(joined, self._lemmas_alone(joined), strict=True):
            kept = _PART.findall(lemma)
            if kept == _PART.findall(_folded(word))[: len(kept)]:
                sizes[word] = len(kept)
        return sizes

    def _matching_words(self, forms: set[str]) -> dict[str, frozenset[int]]:
        # A full cache is replaced and not cleared, since another thread may be reading it.
        matching = self._matching = self._matching if len(self._matching) < _FORMS_CACHED else {}
        new = [form for form in forms if form not in matching]
        for form, lemmas in zip(new, self._lemmas_alone(new), strict=True):
            words = (self._words_with.get(key, ()) for key in self._text_keys(form, lemmas))
            matching[form] = frozenset(itertools.chain.from_iterable(words))
        return matching

    def _candidates(self, parts: list[_Part], matching: list[frozenset[int]]) -> list[_Found]:
        found = []
        for first in itertools.compress(range(len(parts)), matching):
            nodes, last = [self._root] * (parts[first].first_word >= 0), first
            while nodes and last < len(parts):
                nodes = [node.following[word] for node in nodes for word in matching[last] if word in node.following]
                if parts[last].last_word >= 0 and (terms := [term for node in nodes for term in node.terms]):
                    size = last - first + 1
                    found.append(_Found(sorted(terms), parts[first].first_word, parts[last].last_word, size))
                last += 1
        return found

    def _judge_single_words(self, sentences: Sequence[CutSentence], found: list[list[_Found]]) -> None:
        """Drops the matches of one word whose sentence shows it to be another word."""
        doubtful = [number for number, own in enumerate(found) if any(one.parts == 1 for one in own)]
        in_context = iter(self._likely_lemmas([sentences[number].words for number in doubtful], _POSSIBLE_IN_CONTEXT))
        for number in doubtful:
            words = sentences[number].typed_forms()
            lemmas = list(itertools.islice(in_context, len(sentences[number].words)))
            for one in (one for one in found[number] if one.parts == 1):
                form, possible = words[one.first_word], list(map(_folded, lemmas[one.first_word]))
                one.terms = [term for term in one.terms if self._is_use_of(term, form, possible)]
            found[number] = [one for one in found[number] if one.terms]

    def _is_use_of(self, term: str, form: str, possible: list[str]) -> bool:
        if term in self._acronyms and not form[:2].isupper():  # US is not us
            return False
        own = self._single_keys[term]
        if own.isdisjoint(key.rstrip("." + HYPHENS) for key in self._text_keys(form, possible[:1])):
            return False
        # The noun `compte` is not in `il compte`. That takes a term which is a lemma, and a model that is sure.
        return not (term.isalpha() and term.islower() and own.isdisjoint(possible) and self._is_headword(term))


def _folded(word: str) -> str:
    return word.casefold().replace("œ", "oe").replace("æ", "ae")


def _is_cut_short(lemma: str, form: str, stem: str) -> bool:
    """Says whether the lemma is shorter than the form, and leaves it before the end of that stem."""
    return len(lemma) <= len(form) - _LONGEST_GUESSED_ENDING and lemma[:2] == form[:2] and not lemma.startswith(stem)


def _parts(sentence: CutSentence, stem_sizes: dict[str, int]) -> list[_Part]:
    """Cuts a sentence's words into the parts between their hyphens and full stops.

    A contraction whose words are no stretches of the text counts as one word, since its reading may vary.
    """
    words, contracted = list(sentence.words), dict[int, bool]()
    for first, size, token in sentence.contractions:
        if sentence.starts[first] == sentence.starts[first + 1]:
            form = " ".join([token, *words[first : first + size]]) if token.isalpha() else token
            words[first : first + size] = [form] + [""] * (size - 1)
            contracted[first] = token.isalpha()
    parts = []
    for index, word in enumerate(words):
        if word.isalpha() or contracted.get(index):
            parts.append(_Part(word, index, index))
            continue
        forms = _PART.findall(word)
        for number, form in enumerate(forms, 1):
            may_end = number in (len(forms), stem_sizes.get(word))
            parts.append(_Part(form, index if number == 1 else -1, index if may_end else -1))
    return parts


def _longest(found: list[_Found]) -> list[_Found]:
    """Resolves overlaps. Of the matches that overlap, the longest stays, and among equals the first."""
    kept, taken = [], set[int]()
    for one in sorted(found, key=lambda one: -one.parts):
        words = range(one.first_word, one.last_word + 1)
        if taken.isdisjoint(words):
            taken.update(words)
            kept.append(one)
    return sorted(kept, key=lambda one: one.first_word)
