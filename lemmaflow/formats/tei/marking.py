"""Writing lemmas into an edition's tree. Elements and attributes are added; no character of text moves or changes."""

import bisect
from typing import Any

from lemmaflow.formats.tei.chunks import Mark, is_mark
from lemmaflow.formats.tei.parsing import local_name
from lemmaflow.formats.tei.passages import Passage, Piece


def mark_up(passage: Passage, marks: list[Mark]) -> None:
    starts = [piece.start for piece in passage.pieces]
    for mark in reversed(marks):  # so that the text before each word is still where it was found
        elements = passage.elements.get(mark.start, [])
        if not elements and passage.may_wrap:
            pieces = passage.pieces[bisect.bisect(starts, mark.start) - 1 : bisect.bisect_left(starts, mark.end)]
            name = "pc" if is_mark(passage.content.text[mark.start : mark.end]) else "w"
            elements = _wrap(passage, pieces, mark, name)
        for element in elements:
            for key, value in mark.attributes.items():
                is_kept = mark.keeps_own and element.get(key)
                if not is_kept and not (key == "lemma" and local_name(element) == "pc"):
                    element.set(key, value)


def _wrap(passage: Passage, pieces: list[Piece], mark: Mark, name: str) -> list[Any]:
    """One element around the word. Where markup begins or ends inside it and goes on outside, one for each part."""
    first, last = pieces[0], pieces[-1]
    if first is last:
        return [_wrap_between(first, first, None, None, mark, name)]
    above_last = [last.parent, *last.parent.iterancestors()]
    parent = next(element for element in [first.parent, *first.parent.iterancestors()] if element in above_last)
    opening, closing = _child_with(parent, first), _child_with(parent, last)
    spans = [passage.spans.get(child, (-1, -1)) for child in (opening, closing) if child is not None]
    if all(mark.start <= start and end <= mark.end for start, end in spans):
        return [_wrap_between(first, last, opening, closing, mark, name)]
    visible = [
        piece for piece in pieces if piece.text[max(mark.start - piece.start, 0) : mark.end - piece.start].strip()
    ]
    parts = [_wrap_between(piece, piece, None, None, mark, name) for piece in reversed(visible)][::-1]
    for number, element in enumerate(parts):
        element.set("part", "I" if number == 0 else "F" if number == len(parts) - 1 else "M")
    return parts


def _child_with(parent: Any, piece: Piece) -> Any:
    """The child of `parent` that holds the piece; None if `parent` holds it directly."""
    if piece.parent is parent:
        return None
    return next(element for element in [piece.parent, *piece.parent.iterancestors()] if element.getparent() is parent)


def _take_from(piece: Piece, place: int) -> str:
    """Removes what stands from that place of the passage on in the piece's text or tail, and gives it."""
    offset = piece.offset + min(max(place - piece.start, 0), len(piece.text))
    text = (piece.node.tail if piece.is_tail else piece.node.text) or ""
    setattr(piece.node, "tail" if piece.is_tail else "text", text[:offset] or None)
    return text[offset:]


def _wrap_between(first: Piece, last: Piece, opening: Any, closing: Any, mark: Mark, name: str) -> Any:
    """The word starts in the text `first`, or with the whole element `opening`; and likewise it ends."""
    parent = first.parent if opening is None else opening.getparent()
    word = parent.makeelement(parent.tag.removesuffix(local_name(parent)) + name)
    if closing is None:
        following = _take_from(last, mark.end)
        final = None if first is last else last.node
    else:
        following, closing.tail, final = closing.tail, None, closing

    if opening is not None:
        previous = opening.getprevious()
    else:
        word.text = _take_from(first, mark.start)
        previous = first.node if first.is_tail else None
    if previous is None:
        parent.insert(0, word)
    else:
        tail, previous.tail = previous.tail, None  # lxml versions differ in where they would leave it
        previous.addnext(word)
        previous.tail = tail
    while final is not None and final.getparent() is not word:
        word.append(word.getnext())
    word.tail = following or None
    return word
