"""Changes to a text, and the way back from the changed text's offsets to those of the text as it was given."""

import bisect
import html
import itertools
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from lemmaflow.text.words import CutSentence

PARAGRAPH_END = "\n\n"
_LONGEST_WORD = 40
_WORD_AT_END, _WORD_AT_START = re.compile(r"(?<![^\W_])[^\W_]*+\Z"), re.compile(r"[^\W_]*")


class Edit(NamedTuple):
    """One change to a text: `text[start:end]` is to be read as `replacement`."""

    start: int
    end: int
    replacement: str


class KnownWords(NamedTuple):
    """What a model can say of a word in any case. An abbreviation is asked for without its full stop."""

    is_word: Callable[[str], bool]
    is_abbreviation: Callable[[str], bool] = lambda word: False


class EditedText:
    """A text with its edits applied. They must be in order, and must not overlap."""

    def __init__(self, source: str, edits: Sequence[Edit]) -> None:
        self._source, self._edits = source, edits
        pieces, offset = list[str](), 0
        for start, end, replacement in edits:
            pieces += source[offset:start], replacement
            offset = end
        self.text = "".join(pieces) + source[offset:]
        edges = list(itertools.accumulate(map(len, pieces)))
        self._starts, self._ends = edges[::2], edges[1::2]  # of each replacement, in `text`
        # How far the source is ahead, after that many edits.
        self._shifts = [0, *(edit.end - end for edit, end in zip(edits, self._ends, strict=True))]
        self._removals = {edit.start for edit in edits if edit.end > edit.start}

    def restore(self, sentence: CutSentence) -> None:
        """Makes a sentence that was cut from the edited text point into the source."""
        edits_before = bisect.bisect_right(self._ends, sentence.starts[0])
        if edits_before == bisect.bisect_right(self._starts, sentence.ends[-1]):  # no edit touches it
            if shift := self._shifts[edits_before]:
                sentence.starts = [start + shift for start in sentence.starts]
                sentence.ends = [end + shift for end in sentence.ends]
        else:
            ends = list(map(self._source_end, sentence.ends))
            for word, end in enumerate(ends):
                if end in self._removals:
                    following = sentence.text[sentence.ends[word] : sentence.ends[word] + 1]
                    sentence.spacing.setdefault(word, not following or following.isspace())
            sentence.starts, sentence.ends = list(map(self._source_start, sentence.starts)), ends
        sentence.text = self._source

    def _source_start(self, offset: int) -> int:
        before = bisect.bisect_right(self._ends, offset)
        is_replaced = before < len(self._edits) and self._starts[before] <= offset
        return self._edits[before].start if is_replaced else offset + self._shifts[before]

    def _source_end(self, offset: int) -> int:
        begun = bisect.bisect_left(self._starts, offset)
        is_replaced = begun > 0 and offset <= self._ends[begun - 1]
        return self._edits[begun - 1].end if is_replaced else offset + self._shifts[begun]


def text_around(text: str, start: int, end: int) -> tuple[str, str]:
    """Gives a word's length of what stands before and after that stretch, with its entities decoded."""
    return html.unescape(text[max(start - _LONGEST_WORD, 0) : start]), html.unescape(text[end : end + _LONGEST_WORD])


def touching_words(before: str, after: str) -> tuple[str, str]:
    """Gives the letters and digits with which one text ends and the other begins."""
    left, right = _WORD_AT_END.search(before), _WORD_AT_START.match(after)
    return left[0] if left else "", right[0] if right else ""


def without_mark(text: str, start: int, end: int, known: KnownWords) -> Edit:
    """Removes a mark of style. It leaves a space between two words, but none within a word, as in `<b>W</b>ord`."""
    before, after = text_around(text, start, end)
    if not after[:1].isalnum() or not (before[-1:].isalnum() or before.endswith(tuple(".,;:!?)"))):
        return Edit(start, end, "")
    parts = touching_words(before, after)
    whole = "".join(parts)
    are_two_words = all(len(part) > 1 and known.is_word(part) for part in parts)
    is_one_word = bool(parts[0]) and not whole.isdigit() and known.is_word(whole) and not are_two_words
    return Edit(start, end, "" if is_one_word else " ")
