"""Where a run is cut into tokens: by default rules, which a classifier corrects where the corpus does otherwise."""

import bisect
import itertools
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import regex

from lemmaflow.segmenter import unicode_rules
from lemmaflow.segmenter.linear import Classifier
from lemmaflow.segmenter.vocabulary import Vocabulary, kind_of, plain, shape_of

_LETTERS = "Aax"
_FIRST_MODIFIER = "\u02b0"  # a text of earlier characters is in NFC, and each of them stands for itself
_LONGEST_WORD = 6  # the most characters that are looked up on either side of a position, in a script without spaces
# The default rules keep these whole.
_INITIALS = regex.compile(r"(?<![\w.])(?:(?:\p{L}\.-?){2,}|\p{Lu}\.(?!\.))")
_WITH_FULL_STOP = regex.compile(r"(?<![\w.])[\w.]*\w\.(?!\.)")
_KEPT_WHOLE = regex.compile(r"\.{2,}|-{2,}|[!?]{2,}|\d[\d.,]*[%°§]-\p{L}+|\p{L}+(?:\(\p{L}+\)\p{L}*)+|\(\p{L}+\)\p{L}+")
# Revision 2 also keeps these: a repeated mark, a date or fraction, a degree, and abbreviations such as Mr. and Kft.
_ALSO_KEPT_WHOLE = regex.compile(
    r"([*=<>$+#~^|])\1+|\d+(?:/\d+)+|°[CF](?!\w)|(?<![\w.])[B-DF-HJ-NP-TV-XZ][b-df-hj-np-tv-xz]{1,2}\.(?!\.)"
)
NEWEST_REVISION = 2
# No corpus cuts these: letters that an editor has supplied, and a character with its marks.
_BRACKETED = r"[\[⟨〈<{⟦][\p{L}\p{M}]+[\]⟩〉>}⟧]"
_NEVER_CUT = regex.compile(
    rf"(?:[\p{{L}}\p{{M}}]+{_BRACKETED}|{_BRACKETED}(?=\p{{L}}))(?:[\p{{L}}\p{{M}}]|{_BRACKETED})*|\X"
)
_ACRONYM = regex.compile(r"(?<![\w.])(?:\p{Lu}\.){3,}")  # whole, even where a corpus had U.S.A before a full stop
_WITH_HYPHEN = re.compile(r"(?<!\w)[^\W\d_]++(?:-[^\W\d_]+)+")
_WITH_APOSTROPHE = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)+")
_HYPHEN = re.compile(r"(?:-\w(?=-))?(?=(?P<clitic>-.{1,30})$)")
_INNER_HYPHEN = re.compile(r"(?<=\w)-(?=\w)")
_CLITIC_IN_LINES = re.compile(r"^-[^\W\d_]", re.MULTILINE)
_NO_LETTER = re.compile(r"[\W_]")
_BESIDE_NO_LETTER = re.compile(f"(?<=.)[^{_LETTERS}]|(?<=[^{_LETTERS}]).", re.DOTALL)  # reads a run's `kind_of`s
_ELISION = re.compile(r"[b-df-hj-np-tv-xz]'[aeiouyhàâéèêëíîïóòôúùûœ]")
_MARKS_AFTER_WORDS = ",;:!?)"
_LONGEST_WITH_OWN_STOP = 4  # characters, with the stop; a longer word keeps its stop only as a known abbreviation
_MOST_PARTS = 3  # a word of the corpus is kept whole if the default cuts would give it no more parts than this
_MOST_CLITICS = 2  # on one word, as in donne-le-moi


@dataclass
class TokenRules:
    classifier: Classifier = field(default_factory=Classifier)  # says where the corpus departs from the default rules
    marks: str = ""  # the characters other than letters that it has learnt about
    letter_pairs: list[str] = field(default_factory=list)  # between which the corpus has had a cut
    is_unspaced: bool = False  # as Chinese or Thai: a cut may come between any letters
    abbreviations: list[str] = field(default_factory=list)  # with their full stops; plain, or as they must be typed
    capital_words: str = ""  # single capitals that are words and no initials, such as English I
    clitics: list[str] = field(default_factory=list)  # from the config; plain, with the hyphen that joins them
    listed_words: str = ""  # the language's common words, one on each line, if it is written without spaces
    revision: int = 1  # of the default rules that the classifier has learnt to correct


class Tokenizer:
    def __init__(self, rules: TokenRules, vocabulary: Vocabulary, whole_token: str = "") -> None:
        self.rules, self._vocabulary = rules, vocabulary
        self._whole_token = regex.compile(whole_token) if whole_token else None
        self._letter_pairs, self._abbreviations = set(rules.letter_pairs), set(rules.abbreviations)
        self._known_kinds = {*_LETTERS, "0", *rules.marks}
        self._hyphenated, self._listed_words = set(rules.clitics), set(rules.listed_words.split())

    @cached_property
    def _elides(self) -> bool:
        """Says whether the corpus often has words such as l' and d'."""
        return sum(self._vocabulary.is_common(f"{letter}'") for letter in "cdjlmns") > 1

    @cached_property
    def _has_clitics(self) -> bool:
        """Says whether words may begin with a hyphen. If not, a hyphen that is cut off is a token of its own."""
        return bool(self._hyphenated or _CLITIC_IN_LINES.search(self._vocabulary.words))

    def is_abbreviation(self, word: str) -> bool:
        return word in self._abbreviations or plain(word) in self._abbreviations

    def is_one_token(self, run: str) -> bool:
        """Says whether the run is surely one token. It is a quick test, which most words of an alphabet pass."""
        if self._letter_pairs or not run.isalpha():
            return False
        if run.isascii() or max(run) < _FIRST_MODIFIER:
            return True
        return _is_one_word(run) and not self.rules.is_unspaced and unicodedata.is_normalized("NFC", run)

    def shortest_words_before_marks(self) -> dict[str, int]:
        """Lists marks that are always cut off a word that is no abbreviation, and how long that word must be."""
        return {} if self.rules.classifier.names else {_MARKS_AFTER_WORDS: 2, ".": _LONGEST_WITH_OWN_STOP}

    def cuts(self, run: str, following: str) -> list[int]:
        """Gives the positions where a run's tokens end. `following` is the kind of the next run's first character."""
        cuts = self.default_cuts(run)
        if self.rules.classifier.names:
            for position, features in self.open_positions(run, following, cuts):
                if self.rules.classifier.score(features) > 0:
                    cuts = cuts ^ {position}
            for found in _ACRONYM.finditer(run) if run.count(".") > 2 else ():
                cuts -= set(range(found.start() + 1, found.end()))
            if self.rules.revision > 1 and "-" in run and not self._has_clitics:
                cuts |= {found.end() for found in _INNER_HYPHEN.finditer(run) if found.start() in cuts}
        for found in self._whole_token.finditer(run) if self._whole_token else ():
            cuts -= set(range(*found.span()))
            cuts |= set(found.span()) - {0, len(run)} - _never_cut(run)
        return [*sorted(cuts), len(run)]

    def default_cuts(self, run: str) -> set[int]:
        """Cuts at Unicode's word boundaries, with exceptions for initials, abbreviations, elisions and clitics.

        The corpus's words show which elisions and clitics are cut off.
        """
        if _is_one_word(run):
            return set()
        if self._is_word_and_mark(run):
            return {len(run) - 1}  # as the rules below would have it, in a tenth of the time
        text, cuts = plain(run), set(unicode_rules.word_ends(run)[:-1])
        whole = [found.span() for found in _KEPT_WHOLE.finditer(run)]
        if "." in run:
            initials = (found for found in _INITIALS.finditer(run) if found[0][:-1] not in self.rules.capital_words)
            abbreviations = (found for found in _WITH_FULL_STOP.finditer(run) if self.is_abbreviation(found[0]))
            whole += [found.span() for found in (*initials, *abbreviations)]
        if self.rules.revision > 1:
            whole += [found.span() for found in _ALSO_KEPT_WHOLE.finditer(run)]
            whole += self._known_tokens(text, cuts)
        for start, end in whole:
            cuts -= set(range(start + 1, end))
        for found in _WITH_APOSTROPHE.finditer(text) if "'" in text else ():
            cuts |= {found.start() + position for position in self._elisions(found[0])}
        for found in _WITH_HYPHEN.finditer(text) if "-" in text else ():
            cuts |= {found.start() + position for position in self._clitics(found[0])}
        return cuts - _never_cut(run)

    def _is_word_and_mark(self, run: str) -> bool:
        if len(run) <= 2 or not _is_one_word(run[:-1]):
            return False
        if run[-1] == ".":
            return not self.is_abbreviation(run) and (len(run) > _LONGEST_WITH_OWN_STOP or not run[0].isupper())
        return run[-1] in _MARKS_AFTER_WORDS

    def _known_tokens(self, text: str, cuts: set[int]) -> Iterator[tuple[int, int]]:
        """Finds the common words that the default rules would cut, such as b/c, US$ and a lone l'."""
        edges = [0, *sorted(cuts), len(text)]
        for first, start in enumerate(edges):
            for end in edges[first + 2 : first + 1 + _MOST_PARTS]:
                word = text[start:end]
                if word[0].isalpha() and word[-1] not in ".,-" and self._vocabulary.is_common(word):
                    yield start, end

    def _clitics(self, word: str) -> Iterator[int]:
        """Cuts before -elle where the corpus or the config has that. A linking letter goes with it, as in -t-elle."""
        for _ in range(_MOST_CLITICS):
            positions = (hyphen.start() for hyphen in _HYPHEN.finditer(word) if self._begins_clitic(hyphen))
            if word in self._vocabulary or not (position := next(positions, 0)):
                return
            yield position
            word = word[:position]

    def _begins_clitic(self, hyphen: re.Match[str]) -> bool:
        clitic = hyphen["clitic"]
        return clitic in self._hyphenated or clitic in self._vocabulary or hyphen[0] + clitic in self._vocabulary

    def _elisions(self, word: str) -> Iterator[int]:
        """Cuts after l' and before n't, where the corpus has these as words."""
        if word in self._vocabulary:
            return
        first, last = word.index("'") + 1, word.rindex("'")
        if word[:first] in self._vocabulary or (self._elides and _ELISION.match(word)):
            yield first
        else:
            yield from itertools.islice((at for at in (last - 1, last) if at and word[at:] in self._vocabulary), 1)

    def open_positions(self, run: str, following: str, default: set[int]) -> Iterator[tuple[int, tuple[str, ...]]]:
        """Yields the positions about which the corpus may have taught something, with their features."""
        text, kinds = plain(run), "".join(map(kind_of, run))
        if self._letter_pairs or self.rules.is_unspaced:
            candidates: Iterable[int] = range(1, len(run))
        else:  # most positions lie between two letters, and need no look
            candidates = (found.start() for found in _BESIDE_NO_LETTER.finditer(kinds))
        positions = [position for position in candidates if self._is_open(text, kinds, position)]
        closed = _never_cut(run) if positions else set()
        edges = [0, *sorted(default), len(run)]
        for position in positions:
            if position not in closed:
                start, end = edges[bisect.bisect_left(edges, position) - 1], edges[bisect.bisect_right(edges, position)]
                features = self._features(text, kinds, start, position, end, following if end == len(run) else "")
                side = "|" if position in default else "_"
                yield position, tuple(map(side.__add__, features))

    def _is_open(self, text: str, kinds: str, position: int) -> bool:
        left, right = kinds[position - 1], kinds[position]
        if left in _LETTERS and right in _LETTERS:
            return text[position - 1 : position + 1] in self._letter_pairs or (
                self.rules.is_unspaced and "x" in (left, right)
            )
        return left in self._known_kinds and right in self._known_kinds and (left, right) != ("0", "0")

    def _features(self, text: str, kinds: str, start: int, position: int, end: int, following: str) -> list[str]:
        """Describes a position in a run, for the classifier. `start` and `end` are the default cuts on either side."""
        before, after = "^" + text[max(position - 5, 0) : position], text[position : position + 5] + "$"
        pair = kinds[position - 1 : position + 1]
        left, right = text[start:position], text[position:end]
        # The letters on either side, beyond the mark at this position.
        left_mark, right_mark = text[position - 1] * (pair[0] not in "Aax0"), text[position] * (pair[1] not in "Aax0")
        left_word = _NO_LETTER.split(text[max(position - 30, 0) : position].rstrip(left_mark))[-1]
        right_word = _NO_LETTER.split(text[position : position + 30].lstrip(right_mark), 1)[0]
        left_shape, right_shape = shape_of(kinds[start:position]), shape_of(kinds[position:end])
        left_class, right_class, whole_class = map(self._vocabulary.describe, (left, right, left + right))
        features = [
            "",
            f"p {pair}",
            f"k {kinds[max(position - 2, 0) : position]} {kinds[position : position + 2]}",
            f"K {kinds[max(position - 4, 0) : position]} {kinds[position : position + 3]}",
            f"s {left_shape} {right_shape}",
            f"l {left} {pair}",
            f"r {right} {pair}",
            f"w {left} {right}",
            f"L {left_word} {pair}",
            f"R {right_word} {pair}",
            f"c {pair} {left_class[0]} {right_class[0] != '?'}",
            f"C {pair} {whole_class[0] != '?'} {right_class[0]}",
            f"n {pair} {left_shape} {min(len(left), 5)}",
        ]
        lefts = pair[0], before[-1], before[-2:], before[-3:], before[-4:]
        rights = pair[1], after[0], after[:2], after[:3], after[:4]
        features += [f"g {lefts[a]} {rights[b]}" for a, b in _CONTEXTS]
        if right == ".":
            has_vowel = not set("aeiouy").isdisjoint(left)
            features += [f"f {following} {left_shape}", f"F {following} {left_class[0]}", f"v {following} {has_vowel}"]
            features += [f"W {left} {following}", f"N {following} {left_shape} {min(len(left), 5)}"]
        if self.rules.is_unspaced:
            features += _word_features(text, position, self._vocabulary.is_common)
            if self._listed_words:
                features += (
                    f"listed {name}" for name in _word_features(text, position, self._listed_words.__contains__)
                )
        return features


def _word_features(text: str, position: int, is_word: Callable[[str], bool]) -> list[str]:
    """Describes a position by the lengths of the longest common words that end there, begin there, and cross it."""
    lengths = range(1, _LONGEST_WORD + 1)
    ending = max((n for n in lengths if n <= position and is_word(text[position - n : position])), default=0)
    beginning = max(
        (n for n in lengths if position + n <= len(text) and is_word(text[position : position + n])), default=0
    )
    spans = [(a, b) for a in lengths for b in lengths if a <= position <= len(text) - b and a + b <= _LONGEST_WORD]
    crossing = max((a + b for a, b in spans if is_word(text[position - a : position + b])), default=0)
    return [f"e {ending}", f"b {beginning}", f"x {crossing}", f"X {ending} {beginning} {crossing}"]


# How many characters before and after a position make one feature. With 0, only the character's kind counts.
_CONTEXTS = ((1, 1), (2, 1), (1, 2), (2, 2), (1, 0), (0, 1), (2, 0), (0, 2), (3, 0), (0, 3), (4, 1), (1, 4))


def _is_one_word(run: str) -> bool:
    """Says whether the run has only letters between which Unicode sees no word boundary.

    That holds for the alphabets before Hebrew in Unicode's order. The one exception is an apostrophe.
    """
    return run.isalpha() and (run.isascii() or max(run) < "\u0590" and "\u02bc" not in run)


def _never_cut(run: str) -> set[int]:
    spans = unicode_rules.addresses(run)
    if max(run) >= _FIRST_MODIFIER or not set(run).isdisjoint("[<{"):
        spans = [*spans, *(found.span() for found in _NEVER_CUT.finditer(run))]
    return {position for start, end in spans for position in range(start + 1, end)}
