"""Lists: each item begins a sentence, and its number is no sentence of its own."""

import re
from collections.abc import Iterator

from lemmaflow.segmenter.runs import PARAGRAPH_BREAK
from lemmaflow.segmenter.tidying.edits import PARAGRAPH_END, Edit, KnownWords
from lemmaflow.text.words import CutSentence

_NUMBER = r"\(?(?P<number>\d{1,3}|[a-z])[.)]"
_ITEM = re.compile(
    rf"\n[ \t]*+(?P<marker>[-–*+•◦▪‣·](?=[ \t]++[^\s*+-]|[ \t]++\*+\w)|{_NUMBER}(?=[ \t]++\S|[^\W\d_]{{2}}))"
)
_NUMBER_IN_LINE = re.compile(rf"{_NUMBER}[ \t]*")
_LONGEST_ITEM = 600  # characters
_MARKDOWN_BULLETS = ("*", "+")


def item_edits(text: str, known: KnownWords) -> Iterator[Edit]:
    """Ends the paragraph before each item, and removes the bullets that only Markdown has."""
    for item in _items("\n" + text.replace("\r", " " if "\n" in text else "\n")):  # so all places are one too high
        start, end = item.start("marker") - 1, item.end("marker") - 1
        yield Edit(start, end if item["marker"] in _MARKDOWN_BULLETS else start, PARAGRAPH_END)


def _items(text: str) -> list[re.Match[str]]:
    # A wrapped line may begin with a dash or a number too, so an item needs a neighbour, or a colon before it.
    items: dict[int, re.Match[str]] = {}
    expected: dict[str, re.Match[str]] = {}  # for each marker that would go on with a list, that list's last item
    previous_end = 0
    for line in _ITEM.finditer(text):
        if line.start() - previous_end > _LONGEST_ITEM or PARAGRAPH_BREAK.search(text, previous_end, line.start() + 1):
            expected.clear()
        previous_end = line.end()
        marker = line["number"] or line["marker"]
        if neighbour := expected.pop(marker, None):
            items |= {neighbour.start(): neighbour, line.start(): line}
        elif text[max(line.start() - 3, 0) : line.start()].rstrip().endswith(":"):
            items[line.start()] = line
        expected[_next_marker(marker)] = line
    return [items[start] for start in sorted(items)]


def _next_marker(marker: str) -> str:
    if marker.isdecimal():
        return str(int(marker) + 1)
    return chr(ord(marker) + 1) if marker.isalpha() else marker


def with_numbers_joined(sentences: list[CutSentence]) -> list[CutSentence]:
    """Joins the number at the start of a line to the sentence that follows it in that line."""
    joined: list[CutSentence] = []
    for sentence in sentences:
        if joined and len(joined[-1].words) <= 3 and _is_number_of(joined[-1], sentence):
            sentence = CutSentence.joined(sentence.text, 0, [joined.pop(), sentence])
        joined.append(sentence)
    return joined


def _is_number_of(number: CutSentence, item: CutSentence) -> bool:
    text, start = number.text, number.starts[0]
    before = text[max(start - 20, 0) : start].rstrip(" \t")
    return before[-1:] in "\r\n" and bool(_NUMBER_IN_LINE.fullmatch(text, start, item.starts[0]))
