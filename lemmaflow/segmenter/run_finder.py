"""Finding a text's runs with NumPy, and the flags of those that are plainly one word."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from lemmaflow.segmenter.runs import BREAK_IN_WORD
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


class Runs(NamedTuple):
    """The runs of a text. Each field has an item for each run."""

    texts: list[str]
    starts: Array
    ends: Array
    flags: Array  # 0 for a run that needs a closer look


class RunFinder:
    """Finds a text's runs. It takes a word and its last mark for two, where the tokenizer would always cut them.

    A word with one of the `watched_endings` gets no flags. Those are plain, and an empty one stands for all words.
    """

    def __init__(self, tokenizer: Tokenizer, watched_endings: Iterable[str]) -> None:
        self._kinds = np.full(_TABLE_SIZE, _NO_LETTER, np.uint8)
        self._kinds[_SPACES] = _SPACE
        self._bytes = np.zeros(_TABLE_SIZE, np.uint8)  # the last byte of each letter's plain form
        for letter in filter(tokenizer.is_one_token, map(chr, range(_LETTERS_END))):
            if letter != "Σ":  # its lower case depends on its place
                self._kinds[ord(letter)] = STARTS_SMALL if letter.islower() else STARTS_OTHERWISE
                self._bytes[ord(letter)] = _byte(plain(letter))

        self._is_watched = np.zeros((256, 256), bool)  # by a word's last two letters
        for ending in watched_endings:
            last_two = tuple(map(_byte, ending[-2:]))
            self._is_watched[(..., *last_two)] = True

        # For each mark, the length of the shortest word that it is always cut off.
        self._shortest_word = np.full(_TABLE_SIZE, _LONGEST_WORD + 1, np.uint8)
        for marks, length in tokenizer.shortest_words_before_marks().items():
            self._shortest_word[code_points(marks)] = min(length, _LONGEST_WORD + 1)

    def find(self, text: str) -> Runs:
        codes = code_points(f" {text} ").copy()  # so all places are one too high
        breaks = [found.span(1) for found in BREAK_IN_WORD.finditer(text)]
        for start, end in breaks:
            codes[start + 1 : end + 1] = ord("_")
        kinds = self._kinds.take(codes, mode="clip")
        is_space = kinds == _SPACE
        edges = np.flatnonzero(is_space[1:] != is_space[:-1]) + 1
        starts, ends = edges[::2], edges[1::2]
        if not len(starts):
            return Runs([], starts, ends, kinds[:0])
        no_letters = np.add.reduceat(kinds == _NO_LETTER, starts, dtype=np.int32)

        before_last = ends - starts - 1
        is_long_enough = before_last >= self._shortest_word.take(codes[ends - 1], mode="clip")
        is_pair = (no_letters == 1) & is_long_enough & (before_last <= _LONGEST_WORD)
        is_word = is_pair | (no_letters == 0) & (before_last < _LONGEST_WORD)
        word_ends = ends - is_pair
        last_but_one, last = (self._bytes.take(codes[word_ends - back], mode="clip") for back in (2, 1))
        flags = kinds[starts] * (is_word & ~self._is_watched[last_but_one, last])

        if len(marks := word_ends[is_pair]):
            codes = np.insert(codes, marks, ord(" "))
            behind = np.flatnonzero(is_pair) + 1
            starts, ends = np.insert(starts, behind, marks), np.insert(word_ends, behind, marks + 1)
            flags = np.insert(flags, behind, 0)
        texts = codes.tobytes().decode("utf-32-le", "surrogatepass").split()
        starts, ends = starts - 1, ends - 1
        for run in set(ends.searchsorted([start for start, _ in breaks]).tolist()) if breaks else ():
            texts[run] = text[starts[run] : ends[run]]
        return Runs(texts, starts, ends, flags)


def _byte(character: str) -> int:
    return ord(character) % 256
