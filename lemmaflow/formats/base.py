"""What a format offers. Training, `lemmatize`, `review` and `check` all read through this.

A format reads a file into a `Document`, which is a stream of `Chunk`s. A chunk finds its `Sentence`s. For training it
turns each into a `Record` with the file's lemmas; for `lemmatize`, a `Writer` renders it with the model's.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any, ClassVar, Protocol

from lemmaflow.formats.input_file import InputFile, Malformed
from lemmaflow.formats.tables.table import Table
from lemmaflow.text.records import Record, Surface
from lemmaflow.text.words import CutSentence, Reading, ScoredLemma, Tags


class Segment(Protocol):
    def __call__(self, text: str, markup: bool = True) -> list[CutSentence]:
        """Cuts raw text into sentences. `markup` is false for text that a parser has taken out of its markup."""


@dataclass(slots=True)
class Sentence:
    """Words to lemmatize together. An expression comes as a sentence of one form."""

    forms: list[str]
    positions: Sequence[int]  # of each form in its chunk: the index of a line or a row, or an offset in raw text
    cut: CutSentence | None = None  # its words with their offsets, if a segmenter has made them

    @property
    def words(self) -> list[str]:
        """Lists the words. They are the `forms`, unless this is an expression that has been cut."""
        return self.cut.words if self.cut else self.forms

    @property
    def as_cut(self) -> CutSentence:
        return self.cut or CutSentence.of_words(self.forms)


@dataclass(slots=True)
class Lemmatized:
    sentence: Sentence
    lemmas: list[str]
    choices: list[list[ScoredLemma]] | None = None  # for each word, if confidences were asked for
    tags: list[Tags] | None = None
    readings: Sequence[list[Reading]] = ()  # for each word, if they were asked for
    kept: Collection[int] = ()  # with --only-empty, the words for which `lemmas` has the file's own
    passed: Sequence[int] | None = None  # the words that a filter has left, if it drops any
    language: str = ""  # of its model, where there are several

    @property
    def words(self) -> Sequence[int]:
        """Lists the indexes of the words to write."""
        return range(len(self.lemmas)) if self.passed is None else self.passed

    def written(self, values: list[str]) -> Iterable[str]:
        return values if self.passed is None else map(values.__getitem__, self.passed)

    def labels(self, chunk: "Chunk") -> dict[str, str]:
        """Lists the sentence's place and language, as far as they are known."""
        labels = {"place": chunk.where(self.sentence), "language": self.language}
        return {name: value for name, value in labels.items() if value}


class Chunk(ABC):
    """A part of a file that can be parsed on its own. It goes to a worker process, so it must pickle."""

    offset: int | None = None  # of its text in the file or the cell, where the offsets of its words mean something

    @abstractmethod
    def sentences(self, malformed: Malformed, segment: Segment) -> list[Sentence]: ...

    @abstractmethod
    def record(self, sentence: Sentence) -> Record | None:
        """Reads one of its sentences with the lemmas and tags that the file has. None leaves it out of training."""

    def line_of(self, sentence: Sentence, word: int) -> int | None:
        """Finds the word's line, if JSON output should name it."""
        return None

    def where(self, sentence: Sentence, word: int = 0) -> str:
        """Says where a word stands in a document without lines, as in `page 3`. Other formats give an empty string."""
        return ""

    def surface(self, sentence: Sentence) -> Surface:
        """Rebuilds the sentence as a reader sees it."""
        if sentence.cut:
            return Surface.of(sentence.cut)
        record = self.record(sentence)
        is_whole = record and len(record.words) == len(sentence.forms)
        return (record if record and is_whole else Record(tuple(sentence.forms))).shown

    def other_cells(self, index: int) -> list[Any]:
        """Reads a word's cells in the document's `other_columns`."""
        return []

    def has_other_cells(self) -> bool:
        """Says whether any word may have `other_cells`. A pipe can bring columns that its document does not name."""
        return False


class Shape(Enum):
    """What a document holds, which decides the outputs that it can be converted to."""

    SENTENCES = "sentences"
    ENTRIES = "expressions"
    TEXTS = "a text in each row"


@dataclass
class Document:
    file: InputFile
    chunks: Iterator[Chunk]
    shape: Shape = Shape.SENTENCES
    write_back: "MakeWriter | None" = None  # writes it in its own format; raw text has no such writer
    own_outputs: tuple[str, ...] = ()  # the outputs that `write_back` also writes; without it, the default output
    table: Table | None = None
    layout: str = ""  # of words on lines of their own, for `check` to show
    other_columns: Callable[[], list[str]] = list  # names the user's own columns beside the words
    has_places: bool = False  # its chunks say `where` each word stands
    format: str = ""  # the registry fills this in
    title: str = ""  # its name in a corpus of several files

    @property
    def holds_expressions(self) -> bool:
        return self.shape is Shape.ENTRIES


@dataclass(frozen=True)
class WriteOptions:
    to: str | None = None  # an output's name, or "same"; None leaves it to the output's extension
    n_best: int = 0  # above 0, each result has `choices`
    tags: bool = False  # each result has `tags`
    readings: bool = False  # each result has `readings`
    only_empty: bool = False  # the file's own lemmas stay
    drops_words: bool = False  # each result has `passed`
    language: bool = False  # each result has its `language`


@dataclass
class Output:
    """The stream that writers save to. Several documents may follow each other in one output."""

    file: Any  # a binary stream
    is_file: bool
    is_empty: bool = True
    gap: str = ""  # the line ends to write first if another document follows
    header: str = ""  # of the table that was written last
    sentences: int = 0

    def write(self, text: str) -> None:
        if text:
            # JSON and file names can hold half a surrogate pair, which UTF-8 cannot.
            self.file.write((self.gap + text).encode(errors="backslashreplace"))
            self.is_empty, self.gap = False, ""


class Writer(ABC):
    """Turns a document's results into one output format.

    `render` runs in worker processes, so a writer must pickle. `save` runs in the main one.
    """

    needs_confidence: ClassVar[bool] = False  # it gets `choices` even if the user asked for none
    shows_confidence: ClassVar[bool] = True  # or else --confidence and --n-best are refused
    blank_answer = ""  # the answer to a request on standard input that gave nothing to write

    @abstractmethod
    def render(self, chunk: Any, results: list[Lemmatized]) -> Any:
        """Formats a chunk of the writer's document for `save`, usually as text."""

    def save(self, output: Output, document: Document, parts: Iterable[Any]) -> None:
        for part in parts:
            output.write(part)


MakeWriter = Callable[[Document, WriteOptions], Writer]


@dataclass(frozen=True)
class Format:
    """A file format's entry in the registry: how its files are recognised and read."""

    name: str  # for --format and data.format
    read: Callable[[InputFile], Document]
    # Judges by `file.text.head`. It is asked only if no earlier format in the registry has said yes.
    recognises: Callable[[InputFile], bool] = lambda file: False
    extensions: tuple[str, ...] = ()  # a file with one of these has this format, whatever it holds
    is_binary: bool = False  # it reads bytes, and not `file.text`
    is_plain: bool = False  # it takes nearly any text
    default_output: str = "same"  # a terminal cannot show every format
