"""From a text to its tokens. Most runs are plainly one word; the tokens of the others are cached."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from lemmaflow.segmenter import runs, token_flags
from lemmaflow.segmenter.caching import cached
from lemmaflow.segmenter.contractions import Expander
from lemmaflow.segmenter.run_cutting import LONGEST_RUN, cut_run
from lemmaflow.segmenter.run_finder import RunFinder
from lemmaflow.segmenter.sentences import TokenFacts
from lemmaflow.segmenter.token_flags import MAY_BE_JOINED, MAY_EXPAND, MUST_BE_CUT, indexes_with
from lemmaflow.segmenter.tokens import Tokenizer
from lemmaflow.segmenter.vocabulary import Vocabulary, kind_of, plain

_FLAGS_CACHED = 50_000
_CUTS_CACHED = 20_000
_FACTS_CACHED = 10_000
_CAPITAL = kind_of("A")  # what is taken to follow a run, where nothing does or it does not matter
_LINE_END = re.compile(r"[\r\n]")
_DIGIT_GROUPS = re.compile(r"\d{1,3}[\u00a0\u202f\u2009]\d{3}(?:[.,]\d+)?")  # one number, whatever the corpus does
_JOINING_SPACES = (" ", "\u00a0", "\u202f", "\u2009")


@dataclass(slots=True)
class Tokens:
    """The tokens of a text. Each field has an item for each token."""

    forms: list[str]  # as typed, but on one line
    cleans: list[str]  # see `runs.clean`
    starts: list[int]
    ends: list[int]
    flags: bytearray


class _Token(NamedTuple):
    form: str
    clean: str
    start: int
    end: int
    flags: int


class LazyFacts(Sequence[TokenFacts]):
    """The facts of some tokens, computed lazily, since few are ever needed."""

    def __init__(self, cleans: list[str], facts: Callable[[str], TokenFacts]) -> None:
        self._cleans, self._facts = cleans, facts

    def __len__(self) -> int:
        return len(self._cleans)

    def __getitem__(self, index: Any) -> Any:
        return self._facts(self._cleans[index])


class TextCutter:
    """Cuts a text into tokens, and gives each its flags.

    `spaced_tokens` has the `join_key` of each pair of tokens that the corpus writes as one.
    """

    def __init__(
        self, tokenizer: Tokenizer, expander: Expander, vocabulary: Vocabulary, spaced_tokens: Collection[str]
    ) -> None:
        self._tokenizer, self._expander, self._vocabulary = tokenizer, expander, vocabulary
        self._spaced_tokens = set(spaced_tokens)
        self._first_parts = {key.partition(" ")[0] for key in spaced_tokens}
        # A classifier may cut a full stop off or not, depending on what follows it.
        self._looks_ahead = bool(tokenizer.rules.classifier.names)
        self._flags = cached(self._flags_of_run, _FLAGS_CACHED)
        # A key is the kind of the next run's first character, and then the run.
        self._cuts = cached(lambda key: self._cut(key[1:], following=key[0]), _CUTS_CACHED)
        self.facts = cached(lambda clean: TokenFacts.of(clean, vocabulary), _FACTS_CACHED)
        self._finder = RunFinder(tokenizer, [*expander.endings(), *self._first_parts], self._flags)

    def tokens(self, text: str) -> Tokens:
        found = self._finder.find(text)
        tokens = Tokens(found.texts, found.texts, found.starts, found.ends, found.flags)  # most runs are clean tokens
        if indexes := indexes_with(tokens.flags, MUST_BE_CUT):
            tokens = self._with_runs_cut(text, tokens, indexes)
        if indexes := indexes_with(tokens.flags[:-1], MAY_BE_JOINED):
            tokens = self._with_spaced_joined(text, tokens, indexes)
        return tokens

    def _flags_of_run(self, run: str) -> int:
        if len(run) <= LONGEST_RUN and self._tokenizer.is_one_token(run):
            case = token_flags.STARTS_SMALL if run.islower() or run[0].islower() else token_flags.STARTS_OTHERWISE
            return case | self._flags_of_words(plain(run))
        if self._looks_ahead and "." in run:
            return MUST_BE_CUT
        tokens = self._cuts(_CAPITAL + run)
        return tokens[0].flags if len(tokens) == 1 and tokens[0].clean == run else MUST_BE_CUT

    def _flags_of_words(self, word: str) -> int:
        """Computes the flags that say whether a plain token may be several words, or part of one."""
        may_be_joined = word in self._first_parts or word.isdecimal()
        return MAY_EXPAND * self._expander.may_expand(word) | MAY_BE_JOINED * may_be_joined

    def _cut(self, run: str, following: str) -> tuple[_Token, ...]:
        found = cut_run(run, following, self._tokenizer, self._vocabulary)
        return tuple(_Token(form, clean, start, end, self._flags_of_token(clean)) for form, clean, start, end in found)

    def _flags_of_token(self, clean: str) -> int:
        if self._tokenizer.is_one_token(clean):
            return self._flags(clean)
        facts = self.facts(clean)
        return facts.flags() | self._flags_of_words(facts.plain)

    def _with_runs_cut(self, text: str, whole: Tokens, indexes: list[int]) -> Tokens:
        tokens, done = Tokens([], [], [], [], bytearray()), 0
        for index in indexes:
            _copy(whole, done, index, tokens)
            run, offset, done = whole.forms[index], whole.starts[index], index + 1
            following = _following(text, whole, index) if self._looks_ahead and "." in run else _CAPITAL
            for form, clean, start, end, flags in self._cuts(following + run):
                _append(tokens, form, clean, offset + start, offset + end, flags)
        _copy(whole, done, len(whole.forms), tokens)
        return tokens

    def _with_spaced_joined(self, text: str, apart: Tokens, indexes: list[int]) -> Tokens:
        """Makes one token of those that the corpus writes with a space in them, such as 1 000."""
        cleans, starts, ends = apart.cleans, apart.starts, apart.ends
        last_part: dict[int, int] = {}  # of each joined token, by the index of its first part
        for index in reversed(indexes):
            is_number = _DIGIT_GROUPS.fullmatch(text, starts[index], ends[index + 1])
            if is_number or join_key(plain(cleans[index]), plain(cleans[index + 1])) in self._spaced_tokens:
                last = last_part.get(index + 1, index + 1)
                is_short = ends[last] - starts[index] <= LONGEST_RUN
                is_spaced = text[ends[index] : starts[index + 1]] in _JOINING_SPACES
                if is_short and is_spaced and not _LINE_END.search(text, starts[index], ends[last]):
                    last_part[index] = last_part.pop(index + 1, last)
        if not last_part:
            return apart
        tokens, done = Tokens([], [], [], [], bytearray()), 0
        for first, last in reversed(last_part.items()):
            _copy(apart, done, first, tokens)
            form, done = text[starts[first] : ends[last]], last + 1
            _append(tokens, form, form, starts[first], ends[last], self.facts(form).flags())
        _copy(apart, done, len(cleans), tokens)
        return tokens


def join_key(left: str, right: str) -> str:
    """Names a pair of plain tokens. Numbers count by their number of digits."""
    return " ".join("0" * len(part) if part.isdecimal() else part for part in (left, right))


def _following(text: str, whole: Tokens, index: int) -> str:
    """Finds the kind of the next run's first character. A paragraph's end counts as a capital."""
    if index + 1 == len(whole.forms) or runs.PARAGRAPH_BREAK.search(text, whole.ends[index], whole.starts[index + 1]):
        return _CAPITAL
    return kind_of(whole.forms[index + 1][0])


def _copy(source: Tokens, first: int, last: int, target: Tokens) -> None:
    target.forms += source.forms[first:last]
    target.cleans += source.cleans[first:last]
    target.starts += source.starts[first:last]
    target.ends += source.ends[first:last]
    target.flags += source.flags[first:last]


def _append(tokens: Tokens, form: str, clean: str, start: int, end: int, flags: int) -> None:
    tokens.forms.append(form)
    tokens.cleans.append(clean)
    tokens.starts.append(start)
    tokens.ends.append(end)
    tokens.flags.append(flags)
