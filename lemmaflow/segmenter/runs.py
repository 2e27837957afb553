"""A run is a stretch of text without spaces. Before it is cut, it is cleaned of what only typesetting put there."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

import regex

from lemmaflow.segmenter.vocabulary import Vocabulary, plain
from lemmaflow.text.records import nfc
from lemmaflow.text.spelling import HYPHENS, INVISIBLE

_LINE_BREAK = r"(?:\r\n|\r(?!\n)|[\n\f\v\x85\u2028])"
# It starts with a set of characters, which lets the search skip ahead.
PARAGRAPH_BREAK = re.compile(r"[\r\n\u2029](?:(?<=\u2029)|(?:(?<=\r)\n|(?<!\r)|(?!\n))[^\S\r\n]*+[\r\n])")
# A word that is broken at a line's end is one run.
BREAK_IN_WORD = re.compile(rf"[{HYPHENS}\u00ad](?<=[^\W\d_].)([ \t]*+{_LINE_BREAK}[ \t\f]*+)(?=[^\W\d_])")
RUN = re.compile(rf"(\S+(?:(?<=[^\W\d_][{HYPHENS}\u00ad])[ \t]*{_LINE_BREAK}[ \t\f]*(?=[^\W\d_])\S+)*)")
_PIECE = regex.compile(rf"(?P<line_end>[{HYPHENS}\u00ad]\s+)|(?P<invisible>[{INVISIBLE}]+)|.\p{{M}}*", regex.DOTALL)
_UNCLEAN = re.compile(rf"[\s{INVISIBLE}]")
_WORD_AT_END, _WORD_AT_START = re.compile(r"[\w\-]*$"), re.compile(r"[\w\-]*")


def clean(run: str, vocabulary: Vocabulary) -> tuple[str, Sequence[int]]:
    """Gives the run in NFC, without invisible marks and with a broken word made whole; and its offsets as typed."""
    if not _UNCLEAN.search(run) and unicodedata.is_normalized("NFC", run):
        return run, range(len(run) + 1)
    text, edges = "", []
    for piece, start in _visible_pieces(run, vocabulary):
        edges += [start if text else 0] * len(piece)
        text += piece
    return text, [*edges, len(run)]


def _visible_pieces(run: str, vocabulary: Vocabulary) -> Iterator[tuple[str, int]]:
    for found in _PIECE.finditer(run):
        if found["line_end"]:
            before, after = run[max(found.start() - 60, 0) : found.start()], run[found.end() : found.end() + 60]
            if found[0][0] != "\u00ad" and _keeps_hyphen(nfc(before), nfc(after), vocabulary):
                yield found[0][0], found.start()
        elif not found["invisible"]:
            yield nfc(found[0]), found.start()


def _keeps_hyphen(before: str, after: str, vocabulary: Vocabulary) -> bool:
    """Says whether the hyphen at a line's end belongs to the word, as in arc-en-ciel."""
    left, right = (found[0] if found else "" for found in (_WORD_AT_END.search(before), _WORD_AT_START.match(after)))
    begins_name = right[:1].isupper() and not left.isupper()
    left, right = plain(left), plain(right).rstrip("-")
    if left + right in vocabulary:
        return False
    if f"{left}-{right}" in vocabulary or f"-{right}" in vocabulary or begins_name:
        return True
    last, first = left.rpartition("-")[2], right.partition("-")[0]
    if last + first in vocabulary:
        return False
    are_words = min(len(last), len(first)) > 2 and last in vocabulary and first in vocabulary
    return are_words or "-" in left + right
