"""Writing lemmas into an edition's tree. Elements and attributes are added; no character of text moves or changes."""

import bisect
import itertools
from typing import Any

from lemmaflow.formats.tei.chunks import Mark, is_mark
from lemmaflow.formats.tei.elements import MAY_HOLD, WITHOUT_WORDS
from lemmaflow.formats.tei.parsing import local_name
from lemmaflow.formats.tei.passages import Piece, TeiPassage


def mark_up(passage: TeiPassage, marks: list[Mark]) -> None:
    starts = [piece.start for piece in passage.pieces]

    def new_in(mark: Mark) -> range:
        """Finds the indexes of a word's pieces, if the word is to be wrapped in a new element."""
        if mark.start in passage.elements or not passage.may_wrap:
            return range(0)
        return range(bisect.bisect(starts, mark.start) - 1, bisect.bisect_left(starts, mark.end))

    # From the end, so that the text before each word is still where it was found.
    for numbers, group in itertools.groupby(reversed(marks), new_in):
        pieces, run = passage.pieces[numbers.start : numbers.stop], list(group)[::-1]
        if not pieces:
            found = [passage.elements.get(mark.start, []) for mark in run]
        elif len(pieces) == 1 and local_name(pieces[0].parent) not in WITHOUT_WORDS:
            found = [[word] for word in _wrap_within(passage, pieces[0], run)]
        else:
            found = [_wrap_across(passage, pieces, mark) for mark in run]
        for mark, elements in zip(run, found, strict=True):
            for element in elements:
                _set_attributes(element, mark)


def _set_attributes(element: Any, mark: Mark) -> None:
    for key, value in mark.attributes.items():
        is_kept = mark.keeps_own and element.get(key)
        if not is_kept and not (key == "lemma" and local_name(element) == "pc"):
            element.set(key, value)


def _name_for(passage: TeiPassage, mark: Mark) -> str:
    return "pc" if is_mark(passage.content.text[mark.start : mark.end]) else "w"


def _new_word(passage: TeiPassage, mark: Mark) -> Any:
    return passage.pieces[0].node.makeelement(passage.namespace + _name_for(passage, mark))


def _wrap_within(passage: TeiPassage, piece: Piece, marks: list[Mark]) -> list[Any]:
    """Wraps the words of one piece in new elements, and returns those.

    It takes one pass, since cutting a long paragraph anew for each word would take quadratic time.
    """
    first, words = max(marks[0].start, piece.start), [_new_word(passage, mark) for mark in marks]
    text = _take_from(piece, first)
    last = piece.start + len(piece.text)
    edges = [min(max(place, first), last) - first for mark in marks for place in (mark.start, mark.end)]
    stretches = (text[start:end] or None for start, end in itertools.pairwise([*edges, len(text)]))
    _insert(words[0], piece.parent, piece.node if piece.is_tail else None)
    for previous, word in itertools.pairwise(words):
        previous.addnext(word)
    for word in words:
        word.text, word.tail = next(stretches), next(stretches)
    return words


def _wrap_across(passage: TeiPassage, pieces: list[Piece], mark: Mark) -> list[Any]:
    """Wraps a word that markup runs through, and returns the new elements.

    That is one around the word; or, if TEI does not allow that, one for each part; or else none.
    """
    if ends := _ends_of(passage, pieces[0], pieces[-1], mark):
        return [_wrap_between(pieces[0], pieces[-1], *ends, mark, _new_word(passage, mark))]
    visible = [p for p in pieces if p.text[max(mark.start - p.start, 0) : mark.end - p.start].strip()]
    # A piece in an element that may hold no <w> makes a part together with that element.
    around = [_ends_of(passage, p, p, mark) if local_name(p.parent) in WITHOUT_WORDS else () for p in visible]
    if None in around:
        return []
    parts: list[Any] = []
    for piece, ends in zip(reversed(visible), reversed(around), strict=True):
        if not ends:
            parts.insert(0, _wrap_within(passage, piece, [mark])[0])
        elif ends[0].getparent() not in parts:
            parts.insert(0, _wrap_between(piece, piece, ends[0], ends[1], mark, _new_word(passage, mark)))
    for number, element in enumerate(parts if len(parts) > 1 else ()):
        element.set("part", "I" if number == 0 else "F" if number == len(parts) - 1 else "M")
    return parts


def _ends_of(passage: TeiPassage, first: Piece, last: Piece, mark: Mark) -> tuple[Any, Any] | None:
    """Finds the elements with which a word opens and closes, each None if text does.

    Returns None in place of the pair if nothing may enclose the word.
    """
    above_last = [last.parent, *last.parent.iterancestors()]
    common = (element for element in [first.parent, *first.parent.iterancestors()] if element in above_last)
    parent = next(element for element in common if local_name(element) not in WITHOUT_WORDS)
    opening, closing = _child_with(parent, first), _child_with(parent, last)
    spans = (passage.spans.get(child, (-1, -1)) for child in (opening, closing) if child is not None)
    if not all(mark.start <= start and end <= mark.end for start, end in spans):
        return None
    child = opening if opening is not None else first.node.getnext() if first.is_tail else parent[0]
    while not local_name(child) or local_name(child) in MAY_HOLD[_name_for(passage, mark)]:
        if child is (last.node if closing is None else closing):
            return opening, closing
        child = child.getnext()
    return None


def _child_with(parent: Any, piece: Piece) -> Any:
    """Finds the child of `parent` that holds the piece, or None if `parent` holds it directly."""
    if piece.parent is parent:
        return None
    return next(element for element in [piece.parent, *piece.parent.iterancestors()] if element.getparent() is parent)


def _take_from(piece: Piece, place: int) -> str:
    """Cuts the piece's text or tail at this offset in the passage, and returns the part that is cut off."""
    offset = piece.offset + min(max(place - piece.start, 0), len(piece.text))
    text = (piece.node.tail if piece.is_tail else piece.node.text) or ""
    setattr(piece.node, "tail" if piece.is_tail else "text", text[:offset] or None)
    return text[offset:]


def _insert(word: Any, parent: Any, previous: Any) -> None:
    """Inserts a word after `previous` and the text that follows it; without one, after the parent's first text."""
    if previous is None:
        parent.insert(0, word)
    else:
        tail, previous.tail = previous.tail, None  # lxml versions differ in where they would leave it
        previous.addnext(word)
        previous.tail = tail


def _wrap_between(first: Piece, last: Piece, opening: Any, closing: Any, mark: Mark, word: Any) -> Any:
    """Moves a word's text and markup into the new element `word`, and returns that.

    The word starts in the text `first`, or with the whole element `opening`. It ends likewise, by `last` or `closing`.
    """
    if closing is None:
        following, final = _take_from(last, mark.end), last.node
    else:
        following, closing.tail, final = closing.tail, None, closing
    if opening is None:
        word.text = _take_from(first, mark.start)
        _insert(word, first.parent, first.node if first.is_tail else None)
    else:
        _insert(word, opening.getparent(), opening.getprevious())
    while final.getparent() is not word:
        word.append(word.getnext())
    word.tail = following or None
    return word
