"""Finding a text's runs with NumPy, and the flags of those that are plainly one word."""

import itertools
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from lemmaflow.segmenter.runs import BREAK_IN_WORD, RUN
from lemmaflow.segmenter.token_flags import STARTS_OTHERWISE, STARTS_SMALL
from lemmaflow.segmenter.tokens import Tokenizer
from lemmaflow.segmenter.vocabulary import plain
from lemmaflow.text.arrays import Array, code_points

# The kinds of characters. A letter's kind is STARTS_SMALL or STARTS_OTHERWISE, the flag of a word that it begins.
_SPACE, _NO_LETTER = 0, 4
_LETTERS_END = 0x590
_TABLE_SIZE = 0x3002  # its last item stands for all later characters, none of which is a space
_SPACES = [code for code in range(_TABLE_SIZE) if chr(code).isspace()]
_LONGEST_WORD = 60
_FEWEST_CHARS_FOR_NUMPY = 500  # on a shorter text, its calls would take longer than they save


class Runs(NamedTuple):
    """The runs of a text. Each field has an item for each run."""

    texts: list[str]
    starts: list[int]
    ends: list[int]
    flags: bytearray


class RunFinder:
    """Finds a text's runs. It also splits off a word's trailing punctuation, where the tokenizer always would.

    A word of letters alone gets its flags from its first letter, without the tokenizer. Any other run is passed to
    `flags_of`, and so is a word with one of the `watched_endings`. An empty ending matches every word.
    """

    def __init__(self, tokenizer: Tokenizer, watched_endings: Iterable[str], flags_of: Callable[[str], int]) -> None:
        self._flags_of = flags_of
        self._kinds = np.full(_TABLE_SIZE, _NO_LETTER, np.uint8)
        self._kinds[_SPACES] = _SPACE
        self._bytes = np.zeros(_TABLE_SIZE, np.uint8)  # the last byte of each letter's plain form
        for letter in filter(tokenizer.is_one_token, map(chr, range(_LETTERS_END))):
            if (letter.islower() or letter.isupper()) and letter != "Σ":  # whose lower case depends on its place
                self._kinds[ord(letter)] = STARTS_SMALL if letter.islower() else STARTS_OTHERWISE
                self._bytes[ord(letter)] = _byte(plain(letter))

        self._is_watched = np.zeros((256, 256), bool)  # by a word's last two letters
        for ending in watched_endings:
            cells: tuple[Any, ...] = (..., *map(_byte, ending[-2:]))  # a shorter ending takes a column, or all
            self._is_watched[cells] = True

        # For each mark, the length of the shortest word that it is always cut off.
        self._shortest_word = np.full(_TABLE_SIZE, _LONGEST_WORD + 1, np.uint8)
        self._mark_flags = np.zeros(_TABLE_SIZE, np.uint8)
        for marks, length in tokenizer.shortest_words_before_marks().items():
            self._shortest_word[code_points(marks)] = min(length, _LONGEST_WORD + 1)
            self._mark_flags[code_points(marks)] = list(map(flags_of, marks))
        self._ends_abbreviation = np.zeros((256, 256), bool)  # by the two letters before a full stop
        for word in (plain(word) for word in tokenizer.rules.abbreviations if len(word) > 2):
            self._ends_abbreviation[_byte(word[-3]), _byte(word[-2])] = True

    def find(self, text: str) -> Runs:
        if len(text) < _FEWEST_CHARS_FOR_NUMPY or text.isspace():
            return self._find_by_pattern(text)
        codes = code_points(f"{text} ").copy()
        breaks = [found.span(1) for found in BREAK_IN_WORD.finditer(text)]
        for start, end in breaks:
            codes[start:end] = ord("_")  # so that no space parts the broken word
        kinds = self._kinds.take(codes, mode="clip")
        edges = np.flatnonzero(np.diff(kinds == _SPACE, prepend=True))
        starts, ends = edges[::2], edges[1::2]

        is_word, is_pair = self._words_and_pairs(codes, kinds, starts, ends)
        word_ends = ends - is_pair
        last_but_one, last = (self._bytes.take(codes[word_ends - back], mode="clip") for back in (2, 1))
        flags = kinds[starts] * ((is_word | is_pair) & ~self._is_watched[last_but_one, last])

        marks, after_pairs = word_ends[is_pair], np.flatnonzero(is_pair) + 1
        starts, ends = np.insert(starts, after_pairs, marks), np.insert(word_ends, after_pairs, marks + 1)
        flags = np.insert(flags, after_pairs, self._mark_flags[codes[marks]])
        texts = np.insert(codes, marks, ord(" ")).tobytes().decode("utf-32-le", "surrogatepass").split()
        for run in {int(ends.searchsorted(start)) for start, _ in breaks}:
            texts[run] = text[starts[run] : ends[run]]

        unflagged = np.flatnonzero(flags == 0)
        flags[unflagged] = [self._flags_of(texts[run]) for run in unflagged.tolist()]
        return Runs(texts, starts.tolist(), ends.tolist(), bytearray(flags))

    def _words_and_pairs(self, codes: Array, kinds: Array, starts: Array, ends: Array) -> tuple[Array, Array]:
        """Says of each run whether it is a plain word, and whether it is one with a mark that is always cut off."""
        lengths = ends - starts
        no_letters = np.add.reduceat(kinds == _NO_LETTER, starts, dtype=np.int32)
        is_short = lengths <= _LONGEST_WORD
        ends_in_mark_to_cut = lengths > self._shortest_word.take(codes[ends - 1], mode="clip")
        last_letters = tuple(self._bytes.take(codes.take(ends - back, mode="clip"), mode="clip") for back in (3, 2))
        ends_in_mark_to_cut &= ~(self._ends_abbreviation[last_letters] & (codes[ends - 1] == ord(".")))
        return is_short & (no_letters == 0), is_short & (no_letters == 1) & ends_in_mark_to_cut

    def _find_by_pattern(self, text: str) -> Runs:
        pieces = RUN.split(text)  # spaces and runs, by turns
        texts, edges = pieces[1::2], list(itertools.accumulate(map(len, pieces)))
        return Runs(texts, edges[:-1:2], edges[1::2], bytearray(map(self._flags_of, texts)))


def _byte(character: str) -> int:
    return ord(character) % 256
