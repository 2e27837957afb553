"""Running text, which a segmenter cuts into sentences and words."""

import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from lemmaflow.formats.base import Chunk, Document, Segment, Sentence
from lemmaflow.formats.input_file import InputFile, Malformed
from lemmaflow.formats.text_file import split_lines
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
    """A part of a raw text. A sentence's `positions` are its words' offsets in `text`."""

    text: str
    first_line: int
    by_line: bool  # each line is a sentence
    offset: int = 0
    request_start: int | None = None  # on standard input, the offset at which its request begins
    _counted: tuple[int, int] = (0, 0)  # an offset in `text`, and the line ends before it

    def sentences(self, malformed: Malformed, segment: Segment) -> list[Sentence]:
        found = one_for_each_line(self.text, segment) if self.by_line else segment(self.text)
        return [Sentence(cut.words, cut.starts, cut) for cut in found]

    def record(self, sentence: Sentence) -> Record:
        return Record(tuple(map(nfc, sentence.forms)), line=self.line_at(sentence.positions[0]))

    def line_at(self, offset: int) -> int:
        """Finds the line of the word at this offset. It counts from the last call's, which is usually near."""
        counted, before = self._counted
        self._counted = offset, before + line_ends(self.text[counted:offset]) - line_ends(self.text[offset:counted])
        return self.first_line + self._counted[1]

    def requests(self) -> list[int]:
        """Lists the offsets at which the requests begin, if the text comes from standard input."""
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
    offset, line, pipe = 0, 1, file.text.pipe
    for request in pipe.requests(file.text.pieces()):
        request_start = offset if pipe.is_standard_input else None
        for text in _chunk_texts(request, _LINE_END if file.options.lines else _BLANK_LINE):
            yield TextChunk(text, line, file.options.lines, offset, request_start)
            offset += len(text)
            line += line_ends(text)


def _chunk_texts(pieces: Iterable[str], best_end: re.Pattern[str]) -> Iterator[str]:
    """Regroups pieces of text into those of the chunks. Where they end does not depend on how the text arrives."""
    buffer = ""
    for piece in pieces:
        buffer += piece
        while len(buffer) > 2 * CHUNK_CHARS:
            ends = (
                end.search(buffer, CHUNK_CHARS, 2 * CHUNK_CHARS) for end in (best_end, _LIKELY_SENTENCE_END, _SPACE)
            )
            size = next((found.end() for found in ends if found), 2 * CHUNK_CHARS)
            yield buffer[:size]
            buffer = buffer[size:]
    if buffer:
        yield buffer
