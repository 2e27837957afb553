"""Raw text into sentences, tokens and words, as one treebank would have cut it."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from lemmaflow.segmenter import runs
from lemmaflow.segmenter.contractions import SEPARATOR, ContractionRules, Expander, cased_like
from lemmaflow.segmenter.sentences import SentenceRules, SentenceSplitter, TokenFacts
from lemmaflow.segmenter.tokens import Tokenizer, TokenRules
from lemmaflow.segmenter.vocabulary import Vocabulary, kind_of, plain
from lemmaflow.text.words import Contraction, CutSentence

_RUNS_CACHED = 60_000
_LONGEST_CACHED_RUN = 60
_LONGEST_RUN = 2000  # a longer one is cut in stretches, which keeps the time linear


@dataclass(slots=True)
class _Token:
    start: int  # within its run
    end: int
    form: str  # as typed, but on one line
    clean: str
    facts: TokenFacts
    expansions: Sequence[str]


@dataclass
class Segmenter:
    vocabulary: Vocabulary
    tokens: TokenRules = field(default_factory=TokenRules)
    contractions: ContractionRules = field(default_factory=ContractionRules)
    sentences: SentenceRules = field(default_factory=SentenceRules)
    spaced_tokens: list[str] = field(default_factory=list)  # the `join_key`s of runs that are one token, as in 1 000
    learnt_from: int = 0  # words of raw text

    def __post_init__(self) -> None:
        self._cache: dict[str, tuple[_Token, ...]] = {}
        self._spaced_tokens = set(self.spaced_tokens)
        self._first_parts = {key.partition(" ")[0] for key in self.spaced_tokens}

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer(self.tokens, self.vocabulary)

    @cached_property
    def expander(self) -> Expander:
        return Expander(self.contractions, self.vocabulary)

    @cached_property
    def splitter(self) -> SentenceSplitter:
        return SentenceSplitter(self.sentences)

    def with_conventions(self, enclitics: Sequence[str], abbreviations: Sequence[str]) -> "Segmenter":
        """Adds what a config says of the language."""
        all_enclitics = {*self.contractions.enclitics, *(plain(word).lstrip("-") for word in enclitics)} - {""}
        all_abbreviations = {*self.tokens.abbreviations, *(plain(word).rstrip(".") + "." for word in abbreviations)}
        return replace(
            self,
            tokens=replace(self.tokens, abbreviations=sorted(all_abbreviations)),
            contractions=replace(self.contractions, enclitics=sorted(all_enclitics)),
        )

    def segment(self, text: str) -> list[CutSentence]:
        """A blank line always ends a sentence, and a single line break never does."""
        breaks = [found.start() for found in runs.PARAGRAPH_BREAK.finditer(text)]
        sentences: list[CutSentence] = []
        for start, end in itertools.pairwise([0, *breaks, len(text)]):
            sentences += self._sentences(text, start, end)
        return sentences

    def _sentences(self, text: str, start: int, end: int) -> Iterator[CutSentence]:
        found, offsets = runs.runs_of(text, start, end)
        by_run = [self._cache.get(run) or self._uncached(found, number) for number, run in enumerate(found)]
        tokens = list(itertools.chain.from_iterable(by_run))
        if not tokens:
            return
        starts = [offset + token.start for offset, own in zip(offsets, by_run, strict=True) for token in own]
        ends = [offset + token.end for offset, own in zip(offsets, by_run, strict=True) for token in own]
        if self._spaced_tokens:
            self._join_spaced(text, tokens, starts, ends)
        spaced = [True, *map(int.__lt__, ends, starts[1:])]
        forms, facts = [token.form for token in tokens], [token.facts for token in tokens]
        for first, last in itertools.pairwise([0, *self.splitter.ends(facts, spaced)]):
            sentence = CutSentence(text, forms[first:last], starts[first:last], ends[first:last])
            self._expand(sentence, tokens[first:last])
            yield sentence

    def _uncached(self, found: list[str], number: int) -> tuple[_Token, ...]:
        key = run = found[number]
        following = ""
        if "." in run:  # whether a full stop is cut off depends on what follows
            following = kind_of(found[number + 1][0]) if number + 1 < len(found) else "A"
            if tokens := self._cache.get(key := f"{run} {following}"):
                return tokens
        tokens = self._cut(run, following)
        if len(run) <= _LONGEST_CACHED_RUN:
            if len(self._cache) >= _RUNS_CACHED:
                self._cache.clear()
            self._cache[key] = tokens
        return tokens

    def _cut(self, run: str, following: str) -> tuple[_Token, ...]:
        if len(run) <= _LONGEST_RUN and self.tokenizer.is_one_token(run):
            return (self._token(0, len(run), run, run),)
        cleaned = runs.clean(run, self.vocabulary)
        text, cuts = cleaned.text, [0]
        for start in range(0, len(text), _LONGEST_RUN):
            cuts += [start + cut for cut in self.tokenizer.cuts(text[start : start + _LONGEST_RUN], following)]
        tokens = []
        for start, end in itertools.pairwise(cuts):
            first, last, clean = cleaned.typed_place(start), cleaned.typed_place(end), text[start:end]
            form = run[first:last]
            if cleaned.edges and len(form.split()) != 1 or form[-1:].isspace():  # it is broken over two lines
                form, last = clean, first + len(form.rstrip())
            tokens.append(self._token(first, last, form, clean))
        return tuple(tokens)

    def _token(self, start: int, end: int, form: str, clean: str) -> _Token:
        return _Token(start, end, form, clean, TokenFacts.of(clean, self.vocabulary), self.expander.expansions(clean))

    def _join_spaced(self, text: str, tokens: list[_Token], starts: list[int], ends: list[int]) -> None:
        may_start = (
            n
            for n, token in enumerate(tokens[:-1])
            if token.facts.shape == "0" or token.facts.plain in self._first_parts
        )
        places = [
            n for n in may_start if join_key(tokens[n].facts.plain, tokens[n + 1].facts.plain) in self._spaced_tokens
        ]
        for place in reversed(places):
            if text[ends[place] : starts[place + 1]] in (" ", "\u00a0", "\u202f", "\u2009"):
                form = text[starts[place] : ends[place + 1]]
                if "\n" not in form and "\r" not in form:
                    tokens[place : place + 2] = [_Token(0, 0, form, form, TokenFacts.of(form, self.vocabulary), [])]
                    del starts[place + 1], ends[place]

    def _expand(self, sentence: CutSentence, tokens: list[_Token]) -> None:
        added = 0
        for place, token in enumerate(tokens):
            if not token.expansions:
                continue
            expansion = token.expansions[0]
            if len(token.expansions) > 1:
                expansion = self.expander.choose(token.expansions, [other.clean for other in tokens], place)
            if SEPARATOR in expansion:
                words = cased_like(token.clean, expansion)
                sentence.expand(Contraction(place + added, len(words), token.form), words)
                added += len(words) - 1


def join_key(left: str, right: str) -> str:
    """Of two plain tokens. Numbers count by their number of digits."""
    return " ".join("0" * len(part) if part.isdecimal() else part for part in (left, right))


# For text that no model reads.
DEFAULT_SEGMENT = Segmenter(Vocabulary("", "", "")).segment
