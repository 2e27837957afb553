"""From the words of a PDF's pages to lines and paragraphs. A PDF marks neither, so they are told by their positions.

Words are taken in the order in which the file draws them, which is nearly always the order of reading.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import regex

from lemmaflow.formats.documents.passages import PARAGRAPH_BREAK, Passage, is_note_mark

# Distances are in font sizes.
_SAME_LINE, _RAISED, _ALIGNED, _BETWEEN_CELLS, _SET_APART = 0.6, 0.15, 0.2, 1.5, 1.8
_OTHER_SIZE = 1.08
_PARAGRAPH_SPACING = 1.2  # times the usual distance between lines
_FULL_LINE = 0.85  # of the widest line nearby
_LINES_NEARBY = 3
_FEW_PAGES = 6  # with no more pages than this, a line that recurs on two is a running head
_PAGE_NUMBER = regex.compile(r"\W*\d{1,4}(?: ?/ ?\d{1,4})?\W*|[ivx]{1,5}")
_LIST_MARK = regex.compile(r"\s*(?:\W|\(?\w{1,3}[.)]|[\d.]+[.)])")
_NOTE_NUMBER = regex.compile(r"^\d{1,3}(?=\p{Lu}(?:\p{Ll}|\W))")  # where no space follows it
_BROKEN_NUMBER = regex.compile(r"\d-\w|\w-\d")
# A page's number within a running head: `Page 3`, `3 of 9`, or a number that a dash or a bar sets off at either end.
_NUMBER_IN_HEAD = regex.compile(
    r"(?i)\b(?:p|pp|s|pag\w{0,3}|pág\w{0,3}|seite|str\w{0,5}|стр\w{0,5})\.? ?\d+|\d+ ?(?:/|of|sur|von|de) ?\d+"
    r"|^\d+ [-–—|·•]|[-–—|·•] \d+$"
)


@dataclass(slots=True)
class Line:
    """A line of text, or the part of it that stands in one cell of a table."""

    text: str
    left: float
    right: float
    baseline: float  # it gets smaller down the page
    size: float
    is_cell: bool = False
    before: str = PARAGRAPH_BREAK  # what parts it from the line before

    @property
    def width(self) -> float:
        return self.right - self.left


def lines_of(words: Iterable[Line]) -> list[Line]:
    """Joins a page's words into lines, without the numbers of footnotes. A word brings its own leading space."""
    rows = _rows(words)
    margins = [row[0].right for row in rows if len(row) == 1]
    lines: list[Line] = []
    for first, *others in rows:
        # Justified text has wide gaps too, but ends where other lines do.
        if others and sum(abs(others[-1].right - margin) < _ALIGNED * first.size for margin in margins) > 1:
            while others:
                _extend(first, others.pop(0))
        lines += (replace(line, text=line.text.strip(), is_cell=bool(others)) for line in (first, *others))
    return lines


def _rows(words: Iterable[Line]) -> list[list[Line]]:
    """Gives the stretches of text on each baseline, as wide gaps part them."""
    rows: list[list[Line]] = []
    for word in words:
        line = rows[-1][-1] if rows else None
        if line is None or abs(word.baseline - line.baseline) > _SAME_LINE * max(line.size, word.size):
            rows.append([word])
        elif _is_far_from(word, line):
            rows[-1].append(word)
        elif _is_raised(line, word) and line.text.strip().isdecimal():  # the number before a footnote
            rows[-1][-1] = word
        else:
            _extend(line, word)
    return rows


def _is_far_from(word: Line, line: Line) -> bool:
    gap = max(word.left - line.right, line.left - word.right)
    return gap > _BETWEEN_CELLS * line.size and not _LIST_MARK.fullmatch(line.text)


def _is_raised(word: Line, other: Line) -> bool:
    return word.baseline - other.baseline > _RAISED * other.size and word.size < other.size


def _extend(line: Line, word: Line) -> None:
    if not (_is_raised(word, line) and is_note_mark(word.text, line.text)):
        if len(word.text) > len(line.text):  # a line may begin with a bullet or a large initial
            line.baseline, line.size = word.baseline, word.size
        line.text += word.text
    line.left, line.right = min(line.left, word.left), max(line.right, word.right)


def passages(pages: Sequence[list[Line]]) -> Iterator[Passage]:
    """Gives the lines of all pages. A paragraph may run on over a page's end, and that page's footnotes follow it."""
    sizes = Counter[float]()
    for line in (line for page in pages for line in page):
        sizes[round(line.size, 1)] += len(line.text)
    usual_size = max(sizes, key=sizes.__getitem__, default=0)
    last_lines: list[Line] = []
    notes: list[Passage] = []
    for number, page in enumerate(_without_running_heads(pages, usual_size), 1):
        body, footnotes = _split_off_footnotes(page, usual_size)
        _mark_paragraphs(last_lines, body)
        _mark_paragraphs([], footnotes)
        for line in body:
            if line.before == PARAGRAPH_BREAK:
                yield from notes
                notes = []
            yield Passage(line.text, f"page {number}", line.before)
        notes += (Passage(line.text, f"page {number}", line.before) for line in footnotes)
        last_lines = body[-_LINES_NEARBY:]
    yield from notes


def _without_running_heads(pages: Sequence[list[Line]], usual_size: float) -> list[list[Line]]:
    """Leaves out page numbers, and what recurs at the same height above or below the text of several pages."""

    def key(line: Line) -> tuple[str, int]:
        return _NUMBER_IN_HEAD.sub("", line.text), round(line.baseline)

    outer = [[line for line in _outer_lines(page) if line.size < _OTHER_SIZE * usual_size] for page in pages]
    counts = Counter(found for lines in outer for found in set(map(key, lines)))
    kept, fewest = [], 2 if len(pages) <= _FEW_PAGES else 3
    for page, lines in zip(pages, outer, strict=True):
        if sum(line.is_cell for line in page) > len(lines):  # they may be a row of the page's table
            lines = [line for line in lines if not line.is_cell]
        heads = [line for line in lines if counts[key(line)] >= fewest or _PAGE_NUMBER.fullmatch(line.text)]
        kept.append([line for line in page if not any(line is head for head in heads)])
    return kept


def _outer_lines(page: list[Line]) -> list[Line]:
    """Gives the highest and the lowest line, where a gap sets them apart from the others."""
    outer: list[Line] = []
    for outermost in (max, min) if page else ():
        edge = outermost(page, key=lambda line: line.baseline)
        near = [line for line in page if abs(line.baseline - edge.baseline) < _SET_APART * edge.size]
        if len(near) < len(page) and all(abs(line.baseline - edge.baseline) < _SAME_LINE * edge.size for line in near):
            outer += near
    return outer


def _split_off_footnotes(page: list[Line], usual_size: float) -> tuple[list[Line], list[Line]]:
    end = len(page)
    while end and page[end - 1].size * _OTHER_SIZE < usual_size:
        end -= 1
    notes = [replace(line, text=_NOTE_NUMBER.sub("", line.text)) for line in page[end:]]
    return (page[:end], notes) if end else (page, [])


def _mark_paragraphs(earlier: list[Line], own: list[Line]) -> None:
    """Sets what stands `before` each of a page's `own` lines. The `earlier` ones ended the page before it."""
    lines = earlier + own
    drops = Counter(round(above.baseline - below.baseline) for above, below in zip(own, own[1:], strict=False))
    usual_drop = min((drop for drop, count in drops.items() if drop > 0 and count > 1), default=0)
    for at, line in enumerate(own, len(earlier)):
        nearby = lines[max(at - 1 - _LINES_NEARBY, 0) : at + _LINES_NEARBY]
        if at and not _ends_paragraph(lines[at - 1], line, nearby, usual_drop):
            # Between letters, the segmenter joins a broken word, since it knows which hyphens belong to words.
            line.before = "" if _BROKEN_NUMBER.fullmatch(lines[at - 1].text[-2:] + line.text[:1]) else "\n"


def _ends_paragraph(line: Line, following: Line, nearby: list[Line], usual_drop: int) -> bool:
    is_lower_case = following.text[:1].islower()
    if line.text.endswith(("-", "\u00ad")) and line.text[-2:-1].isalpha() and is_lower_case:
        return False
    is_other_size = max(line.size, following.size) > _OTHER_SIZE * min(line.size, following.size)
    if is_other_size or line.is_cell or following.is_cell:
        return True
    if is_lower_case:
        return False
    widest = max(other.width for other in nearby if other.left <= line.right and line.left <= other.right)
    first_word = following.width * len(following.text.partition(" ")[0]) / max(len(following.text), 1)
    had_room = line.width + first_word < _FULL_LINE * widest
    spacing = max(usual_drop, line.size) if usual_drop else _BETWEEN_CELLS * line.size
    return had_room or line.baseline - following.baseline > _PARAGRAPH_SPACING * spacing
