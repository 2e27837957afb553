"""Passing the sentences of files through the workers, for `find` and `terms`."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Generic, TypeVar

from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.base import Chunk, Sentence, Shape
from lemmaflow.formats.input_file import ColumnSpec, Malformed, ReadOptions
from lemmaflow.formats.registry import open_document
from lemmaflow.runtime.lemmatizer import Lemmatizer
from lemmaflow.tasks.inputs import FoundFile, Skipped
from lemmaflow.tasks.workers import Workers
from lemmaflow.text.words import CutSentence

log = logging.getLogger(__name__)

_SEARCHED = ColumnSpec(
    remedy="Name the column of texts to search with --text-column, or of single words with --form-column.",
    reads_all_text=True,
)
Result = TypeVar("Result")


@dataclass(frozen=True)
class Sources:
    """The files to read, and how."""

    files: Sequence[FoundFile]
    options: ReadOptions
    processes: int
    skipped: Skipped
    on_progress: Callable[[int], object]  # called with each chunk's number of words


@dataclass(frozen=True)
class CutChunk:
    """A chunk's sentences, each with its offsets."""

    file: str
    shape: Shape
    chunk: Chunk
    sentences: list[Sentence]
    cuts: list[CutSentence]


@dataclass(frozen=True)
class _Job:
    name: str
    skip_malformed: bool
    shape: Shape


@dataclass(frozen=True)
class _Cutting(Generic[Result]):
    work: Callable[[Lemmatizer, CutChunk], Result]

    def __call__(self, lemmatizer: Lemmatizer, job: _Job, chunk: Chunk) -> tuple[Result, int, int]:
        """Gives the work's result, the number of words, and how many malformed lines were skipped."""
        malformed, segment = Malformed(job.name, job.skip_malformed), lemmatizer.segment
        sentences = chunk.sentences(malformed, segment)
        if job.shape is Shape.ENTRIES:
            cuts = [CutSentence.joined(text, 0, segment(text)) for (text,) in (s.forms for s in sentences)]
        else:
            cuts = [sentence.cut or CutSentence.of_words(sentence.forms) for sentence in sentences]
        filled = [number for number, cut in enumerate(cuts) if cut.words]
        cut_chunk = CutChunk(job.name, job.shape, chunk, [sentences[n] for n in filled], [cuts[n] for n in filled])
        return self.work(lemmatizer, cut_chunk), sum(len(cut.words) for cut in cuts), len(malformed.lines)


def results(
    lemmatizer: Lemmatizer, sources: Sources, work: Callable[[Lemmatizer, CutChunk], Result]
) -> Iterator[Result]:
    """Gives the result of `work`, which must pickle, for each chunk of each file."""
    with closing(Workers(lemmatizer, sources.processes, _Cutting(work))) as workers:
        for file in sources.files:
            try:
                document = open_document(file.path, sources.options, _SEARCHED, knows=lemmatizer.knows)
                job = _Job(document.file.name, sources.options.skip_malformed, document.shape)
                malformed = 0
                for result, words, lines in workers.map(job, document):
                    yield result
                    sources.on_progress(words)
                    malformed += lines
                if malformed := malformed + len(document.file.malformed.lines):
                    log.warning("%s: skipped %d malformed lines", job.name, malformed)
            except (LemmaflowError, PermissionError) as error:
                sources.skipped.note(file, error)
