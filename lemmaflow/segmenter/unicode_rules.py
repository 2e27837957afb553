"""ICU's boundaries (UAX #29) for a model without a segmenter. Addresses, handles and smileys stay whole."""

import bisect
import itertools
import operator
import re

import regex

from lemmaflow.text.literals import HANDLE, SMILEY
from lemmaflow.text.words import CutSentence

Span = tuple[int, int]

_RUN, _SHORT_RUN = re.compile(r"\S+"), re.compile(r"\S{2,2000}")
_ADDRESS = re.compile(
    r"(?:(?<![\w+.-])(?:[a-z][a-z0-9+.-]{0,20}://|[\w.-]{1,100}\.[a-z]{2,12}/)|\bwww\.)[^<>\"]*[\w/=]"
    r"|(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+",
    re.IGNORECASE,
)
_HANDLE_OR_SMILEY = regex.compile(f"{HANDLE}|{SMILEY}")
_MAY_BE_HANDLE_OR_SMILEY = re.compile(r"[@#:;=^_]\S|[\u2190-\u2bff\u20e3\ufe0f\U0001f000-\U0001faff]")  # a quick test
_JOINING_HYPHEN = re.compile(r"(?<=\w)[-\u2010\u2011](?=\w)")
_PARAGRAPH = re.compile(r"\S(?:[^\n]|\n(?![^\S\n]*\n))*")


def _masked(text: str) -> str:
    """Gives text of the same length, in which ICU finds no boundary in an address, at a hyphen or at a line wrap."""

    def hide_addresses(run: re.Match[str]) -> str:
        return _ADDRESS.sub(lambda address: "X" * len(address[0]), run[0])

    if "@" in text or "/" in text or "www." in text.lower():
        text = _RUN.sub(hide_addresses, text)
    return re.sub(r"[\r\n]", " ", re.sub("[\0\ud800-\udfff]", "\ufffd", _JOINING_HYPHEN.sub("_", text)))


def addresses(run: str) -> list[Span]:
    may_have_one = "@" in run or "/" in run or "www." in run.lower()
    return [found.span() for found in _ADDRESS.finditer(run)] if may_have_one else []


def handles_and_smileys(run: str) -> list[Span]:
    """Finds the handles, hashtags, emoji and emoticons that are no part of an address."""
    if not _MAY_BE_HANDLE_OR_SMILEY.search(run):
        return []
    for start, end in addresses(run):
        run = run[:start] + "x" * (end - start) + run[end:]
    return [found.span() for found in _HANDLE_OR_SMILEY.finditer(run)]


def word_ends(run: str) -> list[int]:
    from icu4py.breakers import WordBreaker

    return list(itertools.accumulate(map(len, WordBreaker(_masked(run), "und"))))


def _word_edges(paragraph: str, masked: str) -> list[int]:
    from icu4py.breakers import WordBreaker

    edges = set(itertools.accumulate(map(len, WordBreaker(masked, "und")), initial=0))
    for run in _SHORT_RUN.finditer(paragraph):
        for start, end in handles_and_smileys(run[0]):
            edges.difference_update(range(run.start() + start, run.start() + end))
            edges.update((run.start() + start, run.start() + end))
    return sorted(edges)


def segment(text: str) -> list[CutSentence]:
    """Cuts raw text into sentences and words at Unicode's boundaries. A blank line always ends a sentence."""
    from icu4py.breakers import SentenceBreaker

    sentences = []
    for paragraph in _PARAGRAPH.finditer(text):
        masked, offset = _masked(paragraph[0]), paragraph.start()
        # Lengths of the pieces, since the breakers' own offsets count UTF-16 units.
        ends = list(itertools.accumulate(map(len, SentenceBreaker(masked, "und"))))
        edges = _word_edges(paragraph[0], masked)
        words = [run.span() for start, end in itertools.pairwise(edges) for run in _RUN.finditer(masked, start, end)]
        numbered = [(bisect.bisect(ends, start), offset + start, offset + end) for start, end in words]
        for _, sentence in itertools.groupby(numbered, operator.itemgetter(0)):
            spans = [(start, end) for _, start, end in sentence]
            forms = [text[start:end] for start, end in spans]
            sentences.append(CutSentence(text, forms, [start for start, _ in spans], [end for _, end in spans]))
    return sentences
