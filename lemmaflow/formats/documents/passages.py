"""What the readers of documents share. Each finds passages of plain text, and says where they stand."""

import bisect
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.base import Chunk, Document, Segment, Sentence
from lemmaflow.formats.documents.raw_text import CHUNK_CHARS, one_for_each_line
from lemmaflow.formats.input_file import InputFile, Malformed
from lemmaflow.formats.text_file import TextFile
from lemmaflow.limits import MAX_DOCUMENT_CHARS
from lemmaflow.text.records import Record, nfc

PARAGRAPH_BREAK = "\n\n"
_NOTE_MARK = re.compile(r"\s*\[?\d{1,3}(?:[,–-] ?\d{1,3})*\]?\s*")
_EXPONENT = re.compile(r"[-−]?[0-9]+")
_RAISED_DIGITS = str.maketrans("-−0123456789", "⁻⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_BEFORE_NOTE_MARK = re.compile(r"(?:[^\W\d_]{3}|[.,;:!?)\]»”’\"])\Z")


class Passage(NamedTuple):
    text: str
    place: str  # as in "page 3"
    before: str = PARAGRAPH_BREAK  # or a space or a line break, if a sentence may run on from the last passage


@dataclass
class PassageChunk(Chunk):
    """A run of a document's passages. A sentence's `positions` are its words' offsets in the text of all of them."""

    by_line: bool  # each line is a sentence
    texts: list[str] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    places: list[str] = field(default_factory=list)

    @property
    def size(self) -> int:
        return self.ends[-1] if self.ends else 0

    def add(self, passage: Passage) -> None:
        self.texts.append(passage.before + passage.text)
        self.ends.append(self.size + len(self.texts[-1]))
        self.places.append(passage.place)

    def sentences(self, malformed: Malformed, segment: Segment) -> list[Sentence]:
        text = "".join(self.texts)
        found = one_for_each_line(text, segment, markup=False) if self.by_line else segment(text, markup=False)
        return [Sentence(cut.words, cut.starts, cut) for cut in found]

    def record(self, sentence: Sentence) -> Record:
        return Record(tuple(map(nfc, sentence.forms)))

    def where(self, sentence: Sentence, word: int = 0) -> str:
        return self.places[bisect.bisect_right(self.ends, sentence.positions[word])]


def reader(find_passages: Callable[[InputFile], Iterable[Passage]]) -> Callable[[InputFile], Document]:
    """Makes a format's `read` from the function that finds its passages."""

    def read(file: InputFile) -> Document:
        if file.options.expressions:
            remedy = "Give a table, or a text file with one on each line."
            raise LemmaflowError(f"{file.name} is a document of running text, and no list of terms or words. {remedy}")
        chunks = list(_chunks(find_passages(file), file.options.lines))  # so that a fault shows before any output
        return Document(file, iter(chunks), own_outputs=("conllu",), has_places=True)

    return read


def _chunks(passages: Iterable[Passage], by_line: bool) -> Iterator[PassageChunk]:
    chunk = PassageChunk(by_line)
    for passage in passages:
        if chunk.size > (CHUNK_CHARS if passage.before == PARAGRAPH_BREAK else 2 * CHUNK_CHARS):
            yield chunk
            chunk = PassageChunk(by_line)
        chunk.add(passage)
    yield chunk


def numbered(paragraphs: Iterable[str]) -> Iterator[Passage]:
    """Numbers the paragraphs that hold text, from 1."""
    return (Passage(text, f"paragraph {number}") for number, text in enumerate(filter(str.strip, paragraphs), 1))


def as_raised(raised: str, before: str) -> str:
    """Converts superscript: a space for a footnote's number, and raised digits for an exponent."""
    if before[-1:].isdecimal() and _EXPONENT.fullmatch(raised):
        return raised.translate(_RAISED_DIGITS)
    return " " if is_note_mark(raised, before) else raised


def is_note_mark(raised: str, before: str) -> bool:
    """Says whether raised text is a footnote's number, and no part of its word as in `m²` or `1er`."""
    return bool(_NOTE_MARK.fullmatch(raised) and ("[" in raised or _BEFORE_NOTE_MARK.search(before[-3:])))


def too_large(name: str, limit: int, unit: str) -> LemmaflowError:
    return LemmaflowError(f"{name} unpacks to more than the limit of {limit:,} {unit}. Divide the document.")


def whole_text(text: TextFile) -> str:
    """Reads a file to its end, unless it passes the limit on a document's size."""
    pieces, size = [], 0
    for piece in text.pieces():
        pieces.append(piece)
        if (size := size + len(piece)) > MAX_DOCUMENT_CHARS:
            raise too_large(text.name, MAX_DOCUMENT_CHARS, "characters")
    return "".join(pieces)
