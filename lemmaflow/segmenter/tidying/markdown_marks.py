"""Markdown's marks within text. Only those that are surely marks are removed, since most text is no Markdown."""

import re
from collections import defaultdict
from collections.abc import Iterator

from lemmaflow.segmenter.runs import PARAGRAPH_BREAK
from lemmaflow.segmenter.tidying.edits import PARAGRAPH_END, Edit, KnownWords, without_mark

# The target must look like an address, since an edition may have `[a](b)`.
_LINK = re.compile(
    r"!?\[(?P<label>[^\[\]]{0,500}+)\]"
    r"""\((?=[^\s()\[]*?[/.#:])(?>(?:[^\s()\[]|\([^\s()\[]*+\))+)(?: "[^"\n\[]*+")?\)"""
)
_LINE_WITH_MARKS = re.compile(
    r"[\r\n](?= {0,3}[>#`~])"
    r"(?P<quote> {0,3}(?:> ?)*>(?! ?[\d=])(?=[\s\w*]))?"
    r"(?:(?P<fence> {0,3}(?:`{3,}+|~{3}(?!~))[\w+#-]*+[ \t]*+(?![^\r\n]))"
    r"|(?P<heading> {0,3}(?:#{2,6}|#(?! \d)) )[^\r\n]++)?"
)
# Each alternative begins with a plain character, which lets the search skip ahead.
_CODE_OR_EMPHASIS = re.compile(
    r"`(?<![\w`]`)(?P<ticks>`?)(?P<code>[^`\s](?:[^`\r\n]*[^`\s])?)`(?P=ticks)(?!`)|\*\**|__*|~~*"
)
_LEADS_TO_WORD = re.compile(r"(?:[^\w\s]|_){0,6}[^\W_]")
_LONGEST_MARK = 3


def link_edits(text: str, known: KnownWords) -> Iterator[Edit]:
    """Removes the marks and the target of each link or image, and leaves its label."""
    if "](" not in text:
        return
    for link in _LINK.finditer(text):
        yield without_mark(text, link.start(), link.start("label"), known)
        yield without_mark(text, link.end("label"), link.end(), known)


def line_edits(text: str, known: KnownWords) -> Iterator[Edit]:
    """Removes the marks of quotations, code fences and headings. A heading is a paragraph of its own."""
    if not any(mark in text for mark in "#>`~"):
        return
    for line in _LINE_WITH_MARKS.finditer("\n" + text):  # so all offsets are one too high
        if line["quote"]:
            yield Edit(line.start("quote") - 1, line.end("quote") - 1, "")
        if line["fence"]:
            yield Edit(line.start("fence") - 1, line.end("fence") - 1, "")
        if line["heading"]:
            yield Edit(line.start("heading") - 1, line.end("heading") - 1, PARAGRAPH_END)
            yield Edit(line.end() - 1, line.end() - 1, PARAGRAPH_END)


def emphasis_edits(text: str, known: KnownWords) -> list[Edit]:
    """Removes the marks of emphasis and code, where they form a pair within a paragraph."""
    if not any(mark in text for mark in "*_`~"):
        return []
    return [without_mark(text, start, end, known) for start, end in _merged(sorted(_paired_marks(text)))]


def _paired_marks(text: str) -> Iterator[tuple[int, int]]:
    opened: dict[str, list[int]] = defaultdict(list)  # the offsets of each character that waits for its partner
    previous_end = 0
    for found in _CODE_OR_EMPHASIS.finditer(text):
        (start, end), mark = found.span(), found[0]
        if PARAGRAPH_BREAK.search(text, previous_end, start):
            opened.clear()
        previous_end = end
        if found["code"]:
            yield from ((start, found.start("code")), (found.end("code"), end))
        elif len(mark) > _LONGEST_MARK or (mark[0] == "~" and len(mark) != 2):
            continue
        elif (waiting := opened[mark[0]]) and _may_close(mark, text[start - 1], text[end : end + 1]):
            for offset in range(start, min(end, start + len(waiting))):
                partner = waiting.pop()
                yield from ((partner, partner + 1), (offset, offset + 1))
        elif _may_open(mark, text[start - 1] if start else " ") and _LEADS_TO_WORD.match(text, end):
            waiting += range(start, end)


def _may_open(mark: str, before: str) -> bool:
    if mark[0] == "_":
        return not before.isalnum() and before not in "@#\\/.=-"
    return not _is_of_spaced_word(before) and before != "\\"


def _may_close(mark: str, before: str, after: str) -> bool:
    if before.isspace() or before == "\\":
        return False
    return not after.isalnum() if mark[0] == "_" else len(mark) > 1 or not _is_of_spaced_word(after)


def _is_of_spaced_word(character: str) -> bool:
    # Scripts without capitals may lack spaces too, so that a mark has to stand between their letters.
    return character.isdigit() or character.islower() or character.isupper()


def _merged(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, end in spans:
        if merged and merged[-1][1] == start:
            start = merged.pop()[0]
        merged.append((start, end))
    return merged
