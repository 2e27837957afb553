"""ICU's Unicode boundaries (UAX #29), with URLs and addresses kept whole. A model without a segmenter cuts by these."""

import bisect
import functools
import itertools
import re

from lemmaflow.text.words import CutSentence

Span = tuple[int, int]

_RUN = re.compile(r"\S+")
_ADDRESS = re.compile(
    r"(?:(?<![\w+.-])(?:[a-z][a-z0-9+.-]{0,20}://|[\w.-]{1,100}\.[a-z]{2,12}/)|\bwww\.)[^<>\"]*[\w/=]"
    r"|(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+",
    re.IGNORECASE,
)
_JOINING_HYPHEN = re.compile(r"(?<=\w)[-\u2010\u2011](?=\w)")
_PARAGRAPH = re.compile(r"\S(?:[^\n]|\n(?![^\S\n]*\n))*")


def _masked(text: str) -> str:
    """Text of the same length, in which ICU finds no boundary in an address, at a hyphen or at a line wrap."""

    def hide_addresses(run: re.Match[str]) -> str:
        return _ADDRESS.sub(lambda address: "X" * len(address[0]), run[0])

    if "@" in text or "/" in text or "www." in text.lower():
        text = _RUN.sub(hide_addresses, text)
    return re.sub(r"[\r\n]", " ", re.sub("[\0\ud800-\udfff]", "\ufffd", _JOINING_HYPHEN.sub("_", text)))


def addresses(run: str) -> list[Span]:
    return (
        [found.span() for found in _ADDRESS.finditer(run)] if "@" in run or "/" in run or "www." in run.lower() else []
    )


def word_ends(run: str) -> list[int]:
    from icu4py.breakers import WordBreaker

    return list(itertools.accumulate(map(len, WordBreaker(_masked(run), "und"))))


def _sentence_of(ends: list[int], word: Span) -> int:
    return bisect.bisect(ends, word[0])


def segment(text: str) -> list[CutSentence]:
    """A blank line always ends a sentence."""
    from icu4py.breakers import SentenceBreaker, WordBreaker

    sentences = []
    for paragraph in _PARAGRAPH.finditer(text):
        masked, offset = _masked(paragraph[0]), paragraph.start()
        # Lengths of the pieces, since the breakers' own offsets count UTF-16 units.
        ends = list(itertools.accumulate(map(len, SentenceBreaker(masked, "und"))))
        edges = itertools.accumulate(map(len, WordBreaker(masked, "und")), initial=0)
        words = [run.span() for start, end in itertools.pairwise(edges) for run in _RUN.finditer(masked, start, end)]
        for _, sentence in itertools.groupby(words, functools.partial(_sentence_of, ends)):
            spans = [(offset + start, offset + end) for start, end in sentence]
            forms = [text[start:end] for start, end in spans]
            sentences.append(CutSentence(text, forms, [start for start, _ in spans], [end for _, end in spans]))
    return sentences
