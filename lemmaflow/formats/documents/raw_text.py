"""Running text, which a segmenter cuts into sentences and words."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from lemmaflow.formats.base import Chunk, Document, Segment, Sentence
from lemmaflow.formats.input_file import InputFile, Malformed
from lemmaflow.formats.text_file import STANDARD_INPUT, split_lines
from lemmaflow.formats.wordlists import pairs
from lemmaflow.text.records import Record, nfc
from lemmaflow.text.words import CutSentence

CHUNK_CHARS = 100_000
# Where a chunk may end, best first: at a blank line, after a sentence's last mark, or at any space.
_LINE_END = re.compile(r"\r\n|[\r\n]")
_BLANK_LINE = re.compile(r"(?:\r\n|\r(?!\n)|\n)[^\S\r\n]*(?:\r\n|[\r\n])")
_LIKELY_SENTENCE_END = re.compile(r"(?<=[^\W\d]{5})[.!?]\s+(?=\w)|[。！？।](?=\w)")
_SPACE = re.compile(r"(?<!-)\s+")


@dataclass
class TextChunk(Chunk):
    """A stretch of raw text. A sentence's `places` are its words' offsets in `text`."""

    text: str
    first_line: int
    by_line: bool  # each line is a sentence
    offset: int = 0
    request_start: int | None = None  # on standard input, the offset at which the input last paused
    _counted: tuple[int, int] = (0, 0)  # an offset in `text`, and the line ends before it

    def sentences(self, malformed: Malformed, segment: Segment) -> list[Sentence]:
        found = one_for_each_line(self.text, segment) if self.by_line else segment(self.text)
        return [Sentence(cut.words, cut.starts, cut) for cut in found]

    def record(self, sentence: Sentence) -> Record:
        start = sentence.places[0]
        counted, before = self._counted if self._counted[0] <= start else (0, 0)
        self._counted = start, before + line_ends(self.text[counted:start])
        return Record(tuple(map(nfc, sentence.forms)), line=self.first_line + self._counted[1])

    def own_texts(self) -> list[str]:
        return split_lines(self.text) if self.by_line else []

    def with_texts(self, wanted: Sequence[bool]) -> "TextChunk":
        lines = zip(self.own_texts(), wanted, strict=True)
        return replace(self, text="".join(line if stays else "\n".rjust(len(line)) for line, stays in lines))

    def requests(self) -> list[int]:
        if self.request_start is None or not self.text:
            return []
        if self.by_line:
            return list(itertools.accumulate(map(len, split_lines(self.text)[:-1]), initial=0))
        return [self.request_start - self.offset]


def line_ends(text: str) -> int:
    return text.count("\n") + text.count("\r") - text.count("\r\n")


def one_for_each_line(text: str, segment: Segment, markup: bool = True) -> list[CutSentence]:
    """Cuts each line into one sentence."""
    sentences, offset = [], 0
    for line in split_lines(text):
        if parts := segment(line, markup):
            sentences.append(CutSentence.joined(text, offset, parts))
        offset += len(line)
    return sentences


def read(file: InputFile) -> Document:
    if file.options.expressions:
        return pairs.read(file)
    return Document(file, _chunks(file), own_outputs=("conllu",))


def _chunks(file: InputFile) -> Iterator[Chunk]:
    offset, line, request_start = 0, 1, 0 if file.path == STANDARD_INPUT else None
    for text in _passages(file):
        yield TextChunk(text, line, file.options.lines, offset, request_start)
        offset += len(text)
        line += line_ends(text)
        if file.is_waiting:
            request_start = offset


def _passages(file: InputFile) -> Iterator[str]:
    """Cuts the file's text into a stretch for each chunk.

    Where they end depends on the text alone, not on how it arrives.
    """
    best_end = _LINE_END if file.options.lines else _BLANK_LINE
    held = ""
    for piece in file.text.pieces():
        held += piece
        waits, file.text.is_waiting = file.text.is_waiting, False
        while len(held) > 2 * CHUNK_CHARS:
            ends = (end.search(held, CHUNK_CHARS, 2 * CHUNK_CHARS) for end in (best_end, _LIKELY_SENTENCE_END, _SPACE))
            size = next((found.end() for found in ends if found), 2 * CHUNK_CHARS)
            yield held[:size]
            held = held[size:]
        if waits:
            file.text.is_waiting = True
            yield held
            held = ""
    if held:
        yield held
