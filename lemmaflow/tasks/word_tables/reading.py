"""Counting the words of many files in worker processes. Only counts are held, so a corpus of any size streams."""

import functools
import itertools
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, Self, TypeVar

from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.base import Chunk, Document, Segment, Sentence, Shape
from lemmaflow.formats.input_file import ColumnSpec, InputFile, Malformed, ReadOptions
from lemmaflow.formats.registry import open_document
from lemmaflow.runtime.lemmatizer import Lemmatizer
from lemmaflow.tasks.inputs import FoundFile, Skipped
from lemmaflow.tasks.workers import Workers
from lemmaflow.text.records import Record, Surface

log = logging.getLogger(__name__)

_TEXTS = ColumnSpec(
    remedy="Name the column of texts with --text-column, or of single words with --form-column.", reads_all_text=True
)


@dataclass
class Reading:
    """Which files are read, and how."""

    files: Sequence[FoundFile]
    options: ReadOptions
    processes: int
    skipped: Skipped
    on_progress: Callable[[int], object]  # called with each chunk's number of words


@dataclass
class Passage(Chunk):
    """A chunk that knows its file, so that the workers can share the chunks of many small files."""

    chunk: Chunk
    file_number: int
    file_name: str
    shape: Shape

    def sentences(self, malformed: Malformed, segment: Segment) -> list[Sentence]:
        """Gives the chunk's sentences. An expression is cut into words, like any text."""
        sentences = self.chunk.sentences(malformed, segment)
        if self.shape is not Shape.ENTRIES:
            return sentences
        return [Sentence(cut.words, entry.places, cut) for entry in sentences for cut in segment(entry.forms[0])]

    def record(self, sentence: Sentence) -> Record | None:
        return self.chunk.record(sentence)

    def surface(self, sentence: Sentence) -> Surface:
        """Gives the sentence as a reader sees it."""
        if sentence.cut:
            return Surface.of(sentence.cut)
        record = self.record(sentence)
        is_whole = record and len(record.words) == len(sentence.forms)
        return (record if record and is_whole else Record(tuple(sentence.forms))).shown


class Counts(Protocol):
    def update(self, other: Self, /) -> None:
        """Adds the counts of a later passage."""


SomeCounts = TypeVar("SomeCounts", bound=Counts)
# Counts the words of one passage. It goes to worker processes, so it must pickle.
Count = Callable[[Lemmatizer, Passage, list[Sentence]], SomeCounts]


@dataclass
class _Counted:
    file_number: int
    counts: Any  # or the LemmaflowError that the passage raised
    words: int = 0
    skipped_lines: int = 0


def count_files(lemmatizer: Lemmatizer, reading: Reading, count: Count[SomeCounts]) -> Iterator[SomeCounts]:
    """Gives the counts of each file. One that fails, even halfway, gives none."""
    failed: set[int] = set()

    def fail(number: int, error: LemmaflowError | PermissionError) -> None:
        if number not in failed:
            failed.add(number)
            reading.skipped.note(reading.files[number], error)

    corpus = Document(InputFile(Path(), reading.options), _passages(lemmatizer, reading, fail))
    with closing(Workers(lemmatizer, reading.processes, functools.partial(_count_passage, count))) as workers:
        answers = workers.map(reading.options.skip_malformed, corpus)
        for number, of_file in itertools.groupby(answers, lambda answer: answer.file_number):
            total, skipped_lines = None, 0
            for answer in of_file:
                if isinstance(answer.counts, LemmaflowError):
                    fail(number, answer.counts)
                elif total is None:
                    total = answer.counts
                else:
                    total.update(answer.counts)
                skipped_lines += answer.skipped_lines
                reading.on_progress(answer.words)
            _warn_of_skipped_lines(reading.files[number].path, skipped_lines)
            if total is not None and number not in failed:
                yield total


def _passages(
    lemmatizer: Lemmatizer, reading: Reading, fail: Callable[[int, LemmaflowError | PermissionError], None]
) -> Iterator[Passage]:
    for number, file in enumerate(reading.files):
        try:
            document = open_document(file.path, reading.options, _TEXTS, knows=lemmatizer.knows)
            for chunk in document.chunks:
                yield Passage(chunk, number, document.file.name, document.shape)
            _warn_of_skipped_lines(document.file.name, len(document.file.malformed.lines))
        except (LemmaflowError, PermissionError) as error:
            fail(number, error)


def _count_passage(count: Count[Any], lemmatizer: Lemmatizer, skip_malformed: bool, passage: Any) -> _Counted:
    malformed = Malformed(passage.file_name, skip_malformed)
    try:
        sentences = passage.sentences(malformed, lemmatizer.segment)
    except LemmaflowError as error:
        return _Counted(passage.file_number, error)
    words = sum(len(sentence.forms) for sentence in sentences)
    return _Counted(passage.file_number, count(lemmatizer, passage, sentences), words, len(malformed.lines))


def _warn_of_skipped_lines(name: object, lines: int) -> None:
    if lines:
        log.warning("%s: skipped %d malformed lines", name, lines)
