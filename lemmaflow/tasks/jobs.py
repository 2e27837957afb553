"""What a command gives the driver: a job, which turns each chunk into a result, and a sink, which takes the results."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

from lemmaflow.formats.base import Chunk, Document, Sentence, Shape
from lemmaflow.formats.documents.raw_text import TextChunk
from lemmaflow.formats.input_file import ColumnSpec, ReadOptions
from lemmaflow.formats.registry import open_document
from lemmaflow.runtime.loaded_model import LoadedModel
from lemmaflow.tasks.inputs import FoundFile
from lemmaflow.tasks.routing import Language
from lemmaflow.terms.term import Place

_ALL_TEXT = ColumnSpec(
    remedy="Name the column of texts with --text-column, or of single words with --form-column.", reads_all_text=True
)

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass
class OpenFile:
    found: FoundFile
    document: Document
    language: str | None  # None where each row, line or request has its own
    prepared: Any = None  # what `Job.prepare` has returned


@dataclass
class ParsedChunk:
    """A chunk with its sentences, as a job gets it."""

    chunk: Chunk
    file_name: str
    shape: Shape
    prepared: Any  # what `Job.prepare` has returned for its file
    by_language: list[tuple[Language, list[Sentence]]]

    def map(self, compute: Callable[[Language, list[Sentence]], Iterable[Item]]) -> list[Item]:
        """Computes an item for each sentence, language by language, and returns them in the order of the text."""
        if len(self.by_language) == 1:
            return list(compute(*self.by_language[0]))
        pairs = [pair for own in self.by_language for pair in zip(own[1], compute(*own), strict=True)]
        return [item for _, item in sorted(pairs, key=lambda pair: pair[0].positions[0])]

    def place(self, sentence: Sentence, word: int = 0) -> Place:
        """Locates a word. A file is one document, or has one in each row of its column of texts."""
        line = 0
        if isinstance(self.chunk, TextChunk):
            line = self.chunk.line_at(sentence.positions[word])
        elif record := self.chunk.record(sentence):
            line = record.word_lines[word] if record.word_lines else record.line
        text = line if self.shape is Shape.TEXTS else 0
        return Place(self.file_name, text, line or None, self.chunk.where(sentence, word) or None)


class Job(ABC, Generic[Result]):
    """`run` is called in worker processes, so a job and its results must pickle. The rest runs in the main one."""

    cuts_expressions: ClassVar[bool] = True  # each expression of a list then has a `cut`, as raw text does

    def open(self, path: Path, options: ReadOptions, model: LoadedModel) -> Document:
        return open_document(path, options, _ALL_TEXT, knows=model.knows)

    def prepare(self, file: OpenFile) -> Any:
        """May refuse a file before the work. What it returns goes with each chunk of the file."""
        return None

    def ranks(self, parsed: ParsedChunk) -> bool:
        """Says whether `run` will ask for probabilities, which the quick path does not give."""
        return False

    @abstractmethod
    def run(self, parsed: ParsedChunk) -> Result: ...


class Sink(ABC, Generic[Result]):
    @abstractmethod
    def take(self, file: OpenFile, results: Iterator[Result]) -> None:
        """Consumes one file's results. If the file turns out to be faulty, `results` raises the error."""

    def answer(self) -> None:
        """Is called after the last result of a request on standard input, whose writer waits for the answer."""


@dataclass
class EachResult(Sink[Result]):
    """Hands each result on as it comes."""

    add: Callable[[Result], object]

    def take(self, file: OpenFile, results: Iterator[Result]) -> None:
        for result in results:
            self.add(result)


@dataclass
class EachFile(Sink[Any]):
    """Sums a file's results by their method `update`, and hands the sum on. A file that fails halfway adds nothing."""

    add: Callable[[Any], object]

    def take(self, file: OpenFile, results: Iterator[Any]) -> None:
        total = next(results, None)
        if total is None:
            return
        for result in results:
            total.update(result)
        self.add(total)
