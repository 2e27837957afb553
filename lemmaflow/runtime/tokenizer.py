"""Raw text into sentences and words, at ICU's Unicode boundaries (UAX #29). URLs and addresses stay whole."""

import bisect
import functools
import itertools
import re
from collections.abc import Iterable, Iterator

Span = tuple[int, int]

_RUN = re.compile(r"\S+")
_ADDRESS = re.compile(
    r"(?:(?<![\w+.-])(?:[a-z][a-z0-9+.-]{0,20}://|[\w.-]{1,100}\.[a-z]{2,12}/)|\bwww\.)[^<>\"]*[\w/=]"
    r"|(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+",
    re.IGNORECASE,
)
_JOINING_HYPHEN = re.compile(r"(?<=\w)[-\u2010\u2011](?=\w)")
_PARAGRAPH = re.compile(r"\S(?:[^\n]|\n(?![^\S\n]*\n))*")
_PARAGRAPH_CHARS = 200_000


def _masked(text: str) -> str:
    """Text of the same length, in which ICU finds no boundary in an address, at a hyphen or at a line wrap."""

    def hide_addresses(run: re.Match[str]) -> str:
        return _ADDRESS.sub(lambda address: "X" * len(address[0]), run[0])

    if "@" in text or "/" in text or "www." in text.lower():
        text = _RUN.sub(hide_addresses, text)
    return re.sub(r"[\r\n]", " ", re.sub("[\0\ud800-\udfff]", "\ufffd", _JOINING_HYPHEN.sub("_", text)))


def _sentence_of(ends: list[int], word: Span) -> int:
    return bisect.bisect(ends, word[0])


def tokenize(text: str) -> list[list[Span]]:
    """Each sentence's words, as offsets into `text`. A blank line always ends a sentence."""
    from icu4py.breakers import SentenceBreaker, WordBreaker

    sentences: list[list[Span]] = []
    for paragraph in _PARAGRAPH.finditer(text):
        masked, offset = _masked(paragraph[0]), paragraph.start()
        # Lengths of the pieces, since the breakers' own offsets count UTF-16 units.
        ends = list(itertools.accumulate(map(len, SentenceBreaker(masked, "und"))))
        edges = itertools.accumulate(map(len, WordBreaker(masked, "und")), initial=0)
        words = [run.span() for start, end in itertools.pairwise(edges) for run in _RUN.finditer(masked, start, end)]
        for _, sentence in itertools.groupby(words, functools.partial(_sentence_of, ends)):
            sentences.append([(offset + start, offset + end) for start, end in sentence])
    return sentences


def passages(lines: Iterable[str], size: int = 100_000) -> Iterator[str]:
    """Stretches of about `size` characters that end at a blank line, or failing that at a line's end."""
    held: list[str] = []
    length = 0
    for line in lines:
        held.append(line)
        length += len(line)
        ends_sentence = length > _PARAGRAPH_CHARS and not line.rstrip()[-1:].isalnum()
        if (length >= size and line.isspace()) or ends_sentence or length > 2 * _PARAGRAPH_CHARS:
            yield "".join(held)
            held, length = [], 0
    if held:
        yield "".join(held)
