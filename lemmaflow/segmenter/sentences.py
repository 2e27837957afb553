"""Where a sentence ends: by a default rule, which a classifier corrects where the corpus has taught it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import regex

from lemmaflow.segmenter.linear import Classifier
from lemmaflow.segmenter.token_flags import (
    ENDS_IN_MARK,
    IS_FINAL_OR_CLOSING,
    IS_MOSTLY_INSIDE,
    STARTS_OTHERWISE,
    STARTS_SMALL,
    indexes_with,
)
from lemmaflow.segmenter.vocabulary import Vocabulary, kind_of, plain, shape_of

_FINAL = regex.compile(r"[\p{Sentence_Terminal}…\u037e]+")
_CLOSING = regex.compile(r"[\p{Pe}\p{Pf}\p{Pi}\"']+")
_WITHIN_SENTENCE = regex.compile(r"[,;:\p{Sentence_Terminal}\p{Pe}»]")
_MOST_CLOSING_MARKS = 10  # after a final mark; the limit keeps the time linear
_LENGTHS = (1, 2, 3, 4, 6, 6, 9, 9, 9, 14, 14, 14, 14, 14, 20)  # a sentence's length so far, rounded up to a step


@dataclass
class SentenceRules:
    classifier: Classifier = field(default_factory=Classifier)
    final_marks: list[str] = field(default_factory=list)  # those that the classifier decides; others go by the default
    has_unmarked_ends: bool = False  # whether sentences may end without a mark, as headings do


@dataclass(slots=True)
class TokenFacts:
    """What the sentence splitter needs to know of a token. It is worked out once for each distinct token."""

    plain: str
    shape: str
    word_class: str
    capitals: str
    is_final: bool
    is_closing: bool
    ends_in_mark: bool
    starts_small: bool

    @classmethod
    def of(cls, token: str, vocabulary: Vocabulary) -> "TokenFacts":
        text = plain(token)
        if token.isalpha() and token.islower():
            return cls(text, "a", *vocabulary.describe(text), False, False, False, True)
        if len(token) > 1 and token.isascii() and token.isalpha() and token.istitle():
            return cls(text, "Aa", *vocabulary.describe(text), False, False, False, False)
        marks = bool(_FINAL.fullmatch(token)), bool(_CLOSING.fullmatch(token)), kind_of(token[-1]) not in "Aax0"
        return cls(text, shape_of(token), *vocabulary.describe(text), *marks, token[0].islower())

    def flags(self) -> int:
        """Gives those of the token's flags that show where a sentence may end."""
        case = STARTS_SMALL if self.starts_small else STARTS_OTHERWISE
        if not self.ends_in_mark:
            return case
        is_inside = self.plain in ",(" or self.plain[-1] == "'" and not self.is_closing
        is_final_or_closing = self.is_final or self.is_closing
        return case | ENDS_IN_MARK | IS_FINAL_OR_CLOSING * is_final_or_closing | IS_MOSTLY_INSIDE * is_inside


_EDGE = TokenFacts("", "", "", "", False, False, False, False)


class SentenceSplitter:
    """Finds where sentences end. Index n lies before token n. `spaced[n]` says whether a space stands there."""

    def __init__(self, rules: SentenceRules) -> None:
        self.rules = rules
        self._final_marks = set(rules.final_marks)

    def ends(self, tokens: Sequence[TokenFacts], flags: bytes | bytearray, spaced: Sequence[bool]) -> list[int]:
        """Finds the indexes within a paragraph where a sentence ends."""
        if not self.rules.classifier.names:
            indexes = _open_after(IS_FINAL_OR_CLOSING, flags, spaced)
            return [index for index in indexes if default_end(tokens, spaced, index)]
        ends, start = [], 0
        for index in self.open_positions(flags, spaced):
            is_end = default_end(tokens, spaced, index)
            left = tokens[index - 1]
            if not left.is_final or left.plain[-1] in self._final_marks:
                is_end = self.rules.classifier.score(features(tokens, spaced, start, index, is_end)) > 0
            if is_end:
                ends.append(start := index)
        return ends

    def open_positions(self, flags: bytes | bytearray, spaced: Sequence[bool]) -> list[int]:
        """Gives the indexes about which the classifier is asked."""
        indexes = _open_after(ENDS_IN_MARK, flags, spaced)
        if not self.rules.has_unmarked_ends:
            return indexes
        others = indexes_with(flags, STARTS_OTHERWISE)
        return sorted(indexes + [n for n in others if n and spaced[n] and not flags[n - 1] & ENDS_IN_MARK])


def _open_after(flag: int, flags: bytes | bytearray, spaced: Sequence[bool]) -> list[int]:
    """Gives the indexes where a sentence may end, of those after a token with that flag."""
    return [
        left + 1
        for left in indexes_with(flags[:-1], flag)
        if (spaced[left + 1] or flags[left] & IS_FINAL_OR_CLOSING)
        and not (flags[left] & IS_MOSTLY_INSIDE and flags[left + 1] & STARTS_SMALL)
    ]


def default_end(tokens: Sequence[TokenFacts], spaced: Sequence[bool], index: int) -> bool:
    """Says whether the default rule ends a sentence at this index.

    It does after a final mark and the quotes that it carries, unless what follows cannot begin a sentence.
    """
    right, mark = tokens[index], index - 1
    first = max(mark - _MOST_CLOSING_MARKS, 0)
    while mark > first and tokens[mark].is_closing and (not spaced[mark] or tokens[mark].plain == "»"):
        mark -= 1
    if not tokens[mark].is_final or _WITHIN_SENTENCE.match(right.plain) or (right.is_closing and not spaced[index]):
        return False
    if not spaced[index] and tokens[mark].plain.isascii():
        return False
    if not right.starts_small:
        return True
    # Some editions begin sentences with a small letter. A short, unknown word before the stop is an abbreviation.
    word = tokens[mark - 1]
    return tokens[index - 1].plain == "." and word.shape != "0" and (len(word.plain) > 4 or word.capitals == "l")


def features(
    tokens: Sequence[TokenFacts], spaced: Sequence[bool], start: int, index: int, default: bool
) -> tuple[str, ...]:
    """Describes an index where a sentence may end, for the classifier. `start` is where the sentence began."""
    left, right = tokens[index - 1], tokens[index]
    far_left = tokens[index - 2] if index > 1 else _EDGE
    far_right = tokens[index + 1] if index + 1 < len(tokens) else _EDGE
    mark = left.plain[-3:] if left.shape[0] not in "Aax0" else left.shape[-1] * left.ends_in_mark
    opening = f"{right.shape} {right.capitals}"
    length = _LENGTHS[min(index - start, len(_LENGTHS)) - 1]
    gaps = f"{spaced[index - 1]:d}{spaced[index]:d}{index + 1 == len(tokens) or spaced[index + 1]:d}"
    return (
        f"d {default}",
        f"D {default} {opening}",
        f"l {left.plain}",
        f"r {right.plain} {right.shape}",
        f"L {far_left.plain} {mark}",
        f"R {far_right.plain} {opening}",
        f"o {mark} {opening}",
        f"m {mark} {right.plain} {right.shape}",
        f"s {far_left.shape} {left.shape} {right.shape}",
        f"S {left.shape} {right.shape} {far_right.shape}",
        f"c {left.word_class} {opening}",
        f"C {left.word_class} {right.word_class} {right.shape}",
        f"k {far_left.word_class} {left.word_class} {left.shape}",
        f"K {opening} {right.word_class} {far_right.word_class} {far_right.shape}",
        f"g {gaps} {mark} {right.shape}",
        f"n {length} {mark} {opening}",
        f"N {length} {tokens[start].shape} {left.shape}",
        f"f {tokens[start].plain} {mark}",
        f"e {left.plain[-2:]} {left.shape}",
        f"b {right.plain[-2:]} {opening}",
    )
