"""What a format offers. Training, `lemmatize`, `review` and `check` all read through this.

A format reads a file into a `Document`, which is a stream of `Chunk`s. A chunk finds its `Sentence`s. For training it
turns each into a `Record` with the file's lemmas; for `lemmatize`, a `Writer` renders it with the model's.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Protocol

from lemmaflow.formats.input_file import InputFile, Malformed
from lemmaflow.text.records import Record
from lemmaflow.text.words import CutSentence, ScoredLemma, Tags

# Cuts raw text into sentences.
Segment = Callable[[str], list[CutSentence]]


@dataclass(slots=True)
class Sentence:
    """Words to lemmatize together. An expression comes as a sentence of one form."""

    forms: list[str]
    places: Sequence[int]  # for each form, where its chunk has it: the index of a line or of a row
    cut: CutSentence | None = None  # its offsets, if it was cut from raw text


@dataclass(slots=True)
class Lemmatized:
    sentence: Sentence
    lemmas: list[str]
    choices: list[list[ScoredLemma]] | None = None  # for each word, if confidences were asked for
    tags: list[Tags] | None = None
    kept: Collection[int] = ()  # with --only-empty, the words for which `lemmas` has the file's own


class Chunk(ABC):
    """A stretch of a file that stands alone. It goes to a worker process, so it must pickle."""

    @abstractmethod
    def sentences(self, malformed: Malformed, segment: Segment) -> list[Sentence]: ...

    @abstractmethod
    def record(self, sentence: Sentence) -> Record | None:
        """One of its sentences, with the lemmas and tags that the file gives it. None leaves it out of training."""

    def line_of(self, sentence: Sentence, word: int) -> int | None:
        """The word's line, if JSON output should name it."""
        return None


@dataclass
class Document:
    file: InputFile
    chunks: Iterator[Chunk]
    holds_expressions: bool = False
    format: str = ""  # the registry fills this in
    layout: str = ""  # of words on lines of their own, for `check` to show
    title: str = ""  # its name in a corpus of several files
    # A model's lemmas for single words. They help a writer to tell a column of forms from one of lemmas.
    lemmas_of: Callable[[list[str]], list[str]] | None = None


@dataclass(frozen=True)
class WriteOptions:
    to: str = "same"  # or one of a format's `OUTPUTS`
    n_best: int = 0  # above 0, each result has `choices`
    tags: bool = False  # each result has `tags`
    only_empty: bool = False  # the file's own lemmas stay


@dataclass
class Output:
    """Where writers save. Several documents may follow each other in one output."""

    file: Any  # a binary stream
    is_file: bool
    is_empty: bool = True
    gap: str = ""  # the line ends that the last document still owes
    header: list[str] = field(default_factory=list)  # of the table that was written last
    sentences: int = 0

    def write(self, text: str) -> None:
        if text:
            # JSON and file names can hold half a surrogate pair, which UTF-8 cannot.
            self.file.write((self.gap + text).encode(errors="backslashreplace"))
            self.is_empty, self.gap = False, ""


class Writer(ABC):
    """`render` runs in worker processes, so a writer must pickle. `save` runs in the main one."""

    needs_confidence: ClassVar[bool] = False  # it gets `choices` even if the user asked for none
    shows_confidence: ClassVar[bool] = False  # or else --confidence and --n-best are refused
    shows_tags: ClassVar[bool] = False  # or else --tags is

    @abstractmethod
    def render(self, chunk: Any, results: list[Lemmatized]) -> Any:
        """A chunk of the writer's document, as it is to be saved: usually text."""

    def save(self, output: Output, document: Document, parts: Iterable[Any]) -> None:
        for part in parts:
            output.write(part)


class Format(Protocol):
    """A module of this package. List it in `registry.FORMATS`. One that reads bytes also sets `IS_BINARY = True`."""

    NAME: str  # for --format and data.format
    EXTENSIONS: tuple[str, ...]  # a file with one of these has this format, whatever it holds
    OUTPUTS: tuple[str, ...]  # the names for --to, and the extensions, by which any input is converted to it

    def recognises(self, file: InputFile) -> bool:
        """By `file.text.head`. It is asked only if no earlier format in the registry has said yes."""

    def read(self, file: InputFile) -> Document: ...

    def writer(self, document: Document, options: WriteOptions) -> Writer:
        """For a document that it has read, or for any other if it has `OUTPUTS`."""
