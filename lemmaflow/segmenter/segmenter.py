"""Raw text into sentences, tokens and words, as one treebank would have cut it."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress

from lemmaflow.segmenter import runs, unicode_rules
from lemmaflow.segmenter.contractions import SEPARATOR, ContractionRules, Expander, cased_like
from lemmaflow.segmenter.sentences import SentenceRules, SentenceSplitter, TokenFacts
from lemmaflow.segmenter.tidying.edits import KnownWords
from lemmaflow.segmenter.tidying.steps import cut_tidied
from lemmaflow.segmenter.tokens import Tokenizer, TokenRules
from lemmaflow.segmenter.vocabulary import Vocabulary, kind_of, plain
from lemmaflow.text.literals import literal_kind
from lemmaflow.text.loose_keys import LooseKeys
from lemmaflow.text.words import CutSentence

_RUNS_CACHED = 60_000
_TOKENS_DESCRIBED = 20_000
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
    titles: list[str] = field(default_factory=list)  # abbreviations that end no sentence, as typed but without the stop

    def __post_init__(self) -> None:
        self._cache: dict[str, tuple[_Token, ...]] = {}
        self._described: dict[str, _Token] = {}  # by clean form; the first that come include the commonest
        self._spaced_tokens = set(self.spaced_tokens)
        self._first_parts = {key.partition(" ")[0] for key in self.spaced_tokens}
        self._titles = set(self.titles)
        self._model_knows: Callable[[str], bool] = lambda word: False
        self._loose_keys = LooseKeys()
        self._known = KnownWords(self._is_word, self._is_abbreviation)

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer(self.tokens, self.vocabulary)

    @cached_property
    def expander(self) -> Expander:
        return Expander(self.contractions, self.vocabulary, self._loose_keys)

    @cached_property
    def splitter(self) -> SentenceSplitter:
        return SentenceSplitter(self.sentences)

    def within_model(self, knows: Callable[[str], bool], loose_keys: LooseKeys) -> "Segmenter":
        """Gives a copy that also uses the words and spellings that the rest of a model knows. These are not stored."""
        informed = replace(self)
        informed._model_knows, informed._loose_keys = knows, loose_keys
        return informed

    def with_language_data(self, enclitics: Sequence[str], abbreviations: Sequence[str]) -> "Segmenter":
        """Gives a copy with the enclitics and abbreviations that a config names."""
        hyphenated = {plain(word) for word in enclitics if word.startswith("-")}
        solid = {plain(word) for word in enclitics} - hyphenated - {""}
        titles = {spelling for word in abbreviations for spelling in self._spellings(word.rstrip("."))}
        kept_whole = {f"{title}." for title in titles if not self._corpus_cuts_stop_off(title)}
        return self._with_words(hyphenated, solid, kept_whole, titles)

    def with_language_data_of(self, older: "Segmenter") -> "Segmenter":
        """Gives a copy that also has the enclitics and abbreviations of another segmenter."""
        tokens = older.tokens
        return self._with_words(
            {*tokens.clitics}, {*older.contractions.enclitics}, {*tokens.abbreviations}, {*older.titles}
        )

    def _with_words(
        self, clitics: set[str], enclitics: set[str], kept_whole: set[str], titles: set[str]
    ) -> "Segmenter":
        tokens = replace(
            self.tokens,
            clitics=sorted(clitics.union(self.tokens.clitics)),
            abbreviations=sorted(kept_whole.union(self.tokens.abbreviations)),
        )
        contractions = replace(self.contractions, enclitics=sorted(enclitics.union(self.contractions.enclitics)))
        return replace(self, tokens=tokens, contractions=contractions, titles=sorted(titles.union(self.titles)))

    def _spellings(self, abbreviation: str) -> set[str]:
        """Gives it in each case, but `M.` not in lower case where `m` is a word."""
        spellings = {abbreviation, abbreviation.capitalize(), abbreviation.upper()}
        is_other_word = abbreviation.isupper() or self.vocabulary.describe(plain(abbreviation))[1] == "l"
        return spellings if is_other_word else spellings | {abbreviation.lower()}

    def _corpus_cuts_stop_off(self, abbreviation: str) -> bool:
        """Polish treebanks have `prof` and its full stop as two words, so the model knows no `prof.`."""
        word = plain(abbreviation)
        return bool(self.tokens.classifier.names) and word in self.vocabulary and f"{word}." not in self.vocabulary

    def _is_word(self, word: str) -> bool:
        return plain(word) in self.vocabulary or self._model_knows(word)

    def _is_abbreviation(self, word: str) -> bool:
        return word in self._titles or self.tokenizer.is_abbreviation(f"{word}.")

    def segment(self, text: str, markup: bool = True) -> list[CutSentence]:
        """Cuts raw text into sentences. `markup` is false for text that a parser has taken out of its markup."""
        return cut_tidied(text, self._segment_tidy, self._known, markup)

    def _segment_tidy(self, text: str) -> list[CutSentence]:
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
            tokens, starts, ends = self._with_spaced_joined(text, tokens, starts, ends)
        spaced = [True, *map(int.__lt__, ends, starts[1:])]
        forms, facts = [token.form for token in tokens], [token.facts for token in tokens]
        inner_ends = [end for end in self.splitter.ends(facts, spaced) if not self._follows_title(forms, end)]
        for first, last in itertools.pairwise([0, *inner_ends, len(tokens)]):
            sentence = CutSentence(text, forms[first:last], starts[first:last], ends[first:last])
            expansions = self._expansions(tokens[first:last])
            yield sentence.expanded(expansions) if expansions else sentence

    def _follows_title(self, forms: list[str], place: int) -> bool:
        last = forms[place - 1]
        if last == ".":
            return place > 1 and forms[place - 2] in self._titles
        return last[-1] == "." and last[:-1] in self._titles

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
            cuts += [start + cut for cut in self._token_ends(text[start : start + _LONGEST_RUN], following)]
        tokens = []
        for start, end in itertools.pairwise(cuts):
            first, last, clean = cleaned.typed_place(start), cleaned.typed_place(end), text[start:end]
            form = run[first:last]
            if cleaned.edges and len(form.split()) != 1 or form[-1:].isspace():  # it is broken over two lines
                form, last = clean, first + len(form.rstrip())
            tokens.append(self._token(first, last, form, clean))
        return tuple(tokens)

    def _token_ends(self, run: str, following: str) -> list[int]:
        """Handles and smileys are tokens in every language. The tokenizer cuts what stands around them."""
        if not (spans := unicode_rules.handles_and_smileys(run)):
            return self.tokenizer.cuts(run, following)
        ends, done = [], 0
        for start, end in [*spans, (len(run), len(run))]:
            if start > done > 0 and plain(run[done:start]) in self.vocabulary:  # as in @anna's
                ends.append(start)
            elif start > done:
                ends += [done + cut for cut in self.tokenizer.cuts(run[done:start], following)]
            if end > start:
                ends.append(done := end)
        return ends

    def _token(self, start: int, end: int, form: str, clean: str) -> _Token:
        if same := self._described.get(clean):
            return _Token(start, end, form, clean, same.facts, same.expansions)
        expansions = self.expander.expansions(clean)
        if expansions and literal_kind(clean):  # the m of Polish 5km is no verb
            expansions = ()
        token = _Token(start, end, form, clean, TokenFacts.of(clean, self.vocabulary), expansions)
        if len(self._described) < _TOKENS_DESCRIBED and len(clean) <= _LONGEST_CACHED_RUN:
            self._described[clean] = token
        return token

    def _with_spaced_joined(
        self, text: str, tokens: list[_Token], starts: list[int], ends: list[int]
    ) -> tuple[list[_Token], list[int], list[int]]:
        """Makes one token of those that the corpus writes with a space in them, such as 1 000."""
        may_start = (
            n
            for n, token in enumerate(tokens[:-1])
            if token.facts.shape == "0" or token.facts.plain in self._first_parts
        )
        places = [
            n for n in may_start if join_key(tokens[n].facts.plain, tokens[n + 1].facts.plain) in self._spaced_tokens
        ]
        if not places:
            return tokens, starts, ends
        stays = [True] * len(tokens)
        for place in reversed(places):
            is_short = ends[place + 1] - starts[place] <= _LONGEST_RUN
            if is_short and text[ends[place] : starts[place + 1]] in (" ", "\u00a0", "\u202f", "\u2009"):
                form = text[starts[place] : ends[place + 1]]
                if "\n" not in form and "\r" not in form:
                    tokens[place] = _Token(0, 0, form, form, TokenFacts.of(form, self.vocabulary), [])
                    ends[place], stays[place + 1] = ends[place + 1], False
        return [*compress(tokens, stays)], [*compress(starts, stays)], [*compress(ends, stays)]

    def _expansions(self, tokens: list[_Token]) -> dict[int, list[str]]:
        """Gives the words of each contraction in a sentence, by its place."""
        expansions, context = {}, list[str]()
        for place, token in enumerate(tokens):
            if not token.expansions:
                continue
            expansion = token.expansions[0]
            if len(token.expansions) > 1:
                context = context or [other.clean for other in tokens]
                expansion = self.expander.choose(token.expansions, context, place)
            if SEPARATOR in expansion:
                expansions[place] = cased_like(token.clean, expansion)
        return expansions


def join_key(left: str, right: str) -> str:
    """Of two plain tokens. Numbers count by their number of digits."""
    return " ".join("0" * len(part) if part.isdecimal() else part for part in (left, right))


# For text that no model reads.
DEFAULT_SEGMENT = Segmenter(Vocabulary("", "", "")).segment
