"""What the formats with a word on each line have in common."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from lemmaflow.formats.base import Chunk, Document, Lemmatized, Output, Writer
from lemmaflow.formats.input_file import InputFile
from lemmaflow.formats.text_file import blocks_of_sentences

_LINES_IN_CHUNK = 10_000


@dataclass
class LineChunk(Chunk):
    """A run of a file's lines. A sentence's `positions` are indexes into `lines`, which keep their line ends."""

    first_line: int
    lines: list[str]

    def cells(self, index: int) -> list[str]:
        return self.lines[index].rstrip("\r\n").split("\t")

    def line_numbers(self, indexes: Iterable[int]) -> list[int]:
        return [self.first_line + index for index in indexes]


def blocks_of_lines(
    file: InputFile, ends_sentence: Callable[[str], bool] = str.isspace
) -> Iterator[tuple[int, list[str]]]:
    """Yields the `first_line` and the `lines` of each chunk."""
    return blocks_of_sentences(file.text.pipe, file.text, _LINES_IN_CHUNK, ends_sentence)


class LineWriter(Writer):
    """Writes a file back with only its word lines changed."""

    keeps_mark_on_standard_output = False
    missing_line_end = "\n"  # what a last line without one gets

    @abstractmethod
    def fill(self, cells: list[str], line: int, result: Lemmatized, word: int) -> list[str]:
        """Puts a word's result into its tab-separated cells, and returns them."""

    def render(self, chunk: LineChunk, results: list[Lemmatized]) -> str:
        lines = chunk.lines
        for result in results:
            for word, index in enumerate(result.sentence.positions):
                text = lines[index].rstrip("\r\n")
                line_end = lines[index][len(text) :] or self.missing_line_end
                lines[index] = "\t".join(self.fill(text.split("\t"), chunk.first_line + index, result, word)) + line_end
        return "".join(lines)

    def save(self, output: Output, document: Document, parts: Iterable[str]) -> None:
        is_marked = document.file.byte_order_mark == "utf-8"
        if is_marked and output.is_empty and (output.is_file or self.keeps_mark_on_standard_output):
            output.write("\ufeff")
        ending = ""
        for part in parts:
            output.write(part)
            ending = (ending + part[-4:])[-4:]
        if ending:  # a blank line must part it from the next document
            output.gap = "\n" * max(2 - ending[len(ending.rstrip()) :].count("\n"), 0)
