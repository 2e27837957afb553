"""The one way through a command's files: inputs, chunks, workers, sink.

Files are opened ahead while the workers are busy, so that they also share many small ones. Results keep their order.
"""

import functools
import itertools
import logging
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.base import Sentence, Shape
from lemmaflow.formats.input_file import Malformed, ReadOptions
from lemmaflow.runtime.loaded_model import LoadedModel
from lemmaflow.tasks.inputs import FoundFile, Skipped
from lemmaflow.tasks.jobs import Job, OpenFile, ParsedChunk, Result, Sink
from lemmaflow.tasks.language_counts import LanguageCounts
from lemmaflow.tasks.routing import Router, has_separate_texts
from lemmaflow.text.words import CutSentence
from lemmaflow.workers import Workers, attempt

log = logging.getLogger(__name__)

_FILE_FAULTS = (LemmaflowError, PermissionError)  # they stop one file, and the others go on
_BATCHES_AHEAD = 2  # for each worker
_BATCH_BYTES = 100_000  # small files go to a worker together, up to this size
_LEAST_BYTES = 200  # what a file counts as


@dataclass
class _Task:
    """What a worker gets. It fills in the chunk's sentences."""

    parsed: ParsedChunk
    is_first: bool
    language: str | None
    malformed: Malformed


@dataclass
class _Outcome:
    """What a worker sends back."""

    result: Any
    words: int
    skipped_lines: int
    languages: LanguageCounts


@dataclass(eq=False)
class _FileState:
    found: FoundFile
    opened: OpenFile | None = None
    has_failed: bool = False


@dataclass
class _Step:
    """One of a file's chunks. A step without a task is the file's last, and has the fault that ended it, if any."""

    file: _FileState
    task: _Task | None = None
    ends_request: bool = False
    outcome: _Outcome | Exception | None = None


@dataclass
class Driver:
    router: Router
    files: Sequence[FoundFile]
    options: ReadOptions
    processes: int
    on_progress: Callable[[int], object]  # called with each chunk's number of words
    _languages: LanguageCounts = field(default_factory=LanguageCounts, init=False)

    def __post_init__(self) -> None:
        self._skipped = Skipped(self.files)

    def run(self, job: Job[Result], sink: Sink[Result]) -> None:
        """Passes each file through the job into the sink. A faulty file is named and skipped; see `report`."""
        work = functools.partial(_work_on_batch, self.router, job)
        with closing(Workers(work, self.processes)) as workers:
            finished = self._finished(self._steps(job), workers)
            for file, steps in itertools.groupby(finished, lambda step: step.file):
                results = self._results(steps, sink)
                try:
                    if file.opened:
                        sink.take(file.opened, results)
                    else:
                        next(results)  # raises the fault that kept it from opening
                except _FILE_FAULTS as error:
                    file.has_failed = True
                    self._skipped.note(file.found, error)

    def report(self) -> None:
        """Sums up the languages, and fails if a file was skipped. Call it once the output is complete."""
        self._languages.report(self.router)
        self._skipped.report()

    def _steps(self, job: Job[Any]) -> Iterator[_Step]:
        for found in self.files:
            file = _FileState(found)
            try:
                file.opened = opened = self._open(found, job)
                document = opened.document
                for number, chunk in enumerate(document.chunks):
                    if file.has_failed:
                        break
                    parsed = ParsedChunk(chunk, document.file.name, document.shape, opened.prepared, [])
                    malformed = Malformed(document.file.name, self.options.skip_malformed)
                    task = _Task(parsed, number == 0, opened.language, malformed)
                    yield _Step(file, task, document.file.pipe.is_waiting)
            except _FILE_FAULTS as error:
                yield _Step(file, outcome=error)
            else:
                yield _Step(file)

    def _open(self, found: FoundFile, job: Job[Any]) -> OpenFile:
        document = job.open(found.path, self.options, self.router.first.model)
        document.title = found.name.as_posix()
        opened = OpenFile(found, document, self.router.language_of_file(document))
        opened.prepared = job.prepare(opened)
        return opened

    def _finished(self, steps: Iterator[_Step], workers: Workers) -> Iterator[_Step]:
        """Yields the steps in order, each with its outcome. It reads nothing more before a request is answered."""
        most_pending = _BATCHES_AHEAD * self.processes if self.processes > 1 else 0
        pending: deque[list[_Step]] = deque()

        def oldest() -> Iterator[_Step]:
            batch = pending.popleft()
            outcomes = iter(workers.take() if any(step.task for step in batch) else ())
            for step in batch:
                step.outcome = next(outcomes) if step.task else step.outcome
                yield step

        for batch in _batches(steps):
            if tasks := [step.task for step in batch if step.task]:
                workers.submit(tasks)
            pending.append(batch)
            while len(pending) > (0 if batch[-1].ends_request else most_pending):
                yield from oldest()
        while pending:
            yield from oldest()

    def _results(self, steps: Iterator[_Step], sink: Sink[Result]) -> Iterator[Result]:
        skipped_lines = 0
        for step in steps:
            if isinstance(step.outcome, Exception):
                raise step.outcome
            if step.outcome is None:
                assert step.file.opened is not None
                source = step.file.opened.document.file
                if count := skipped_lines + len(source.malformed.lines):
                    log.warning("%s: skipped %d malformed lines", source.name, count)
                return
            yield step.outcome.result
            if step.ends_request:
                sink.answer()
            skipped_lines += step.outcome.skipped_lines
            self._languages.update(step.outcome.languages)
            self.on_progress(step.outcome.words)


def _batches(steps: Iterator[_Step]) -> Iterator[list[_Step]]:
    """Groups the steps of small files. Each chunk of a large file or a pipe ends a batch."""
    batch, size = [], 0
    for step in steps:
        batch.append(step)
        if step.task:
            path = step.file.found.path
            size += max(path.stat().st_size, _LEAST_BYTES) if path.is_file() and path.suffix != ".gz" else _BATCH_BYTES
        if size >= _BATCH_BYTES or step.ends_request:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _work_on_batch(router: Router, job: Job[Any], tasks: list[_Task]) -> list[Any]:
    """Answers each task with its outcome or its error. A call of a model is costly, so new forms share one."""
    errors = [attempt(_parse, router, job, task) for task in tasks]
    for language in router.languages.values() if len(tasks) > 1 else ():
        own = (sentences for task in tasks for of, sentences in task.parsed.by_language if of is language)
        forms = dict.fromkeys(word for sentences in own for sentence in sentences for word in sentence.words)
        model, words = language.model, ([form] for form in forms)
        results = model.best(words, tags=False) if job.ranks(tasks[0].parsed) else model.lemmas(words)
        attempt(list, results)  # a fault recurs in the task that has it
    return [error or attempt(_work, job, task) for task, error in zip(tasks, errors, strict=True)]


def _parse(router: Router, job: Job[Any], task: _Task) -> None:
    parsed = task.parsed
    for name, sentences in router.sentences(parsed.chunk, task.language, task.malformed).items():
        language, is_cut = router.languages[name], parsed.shape is Shape.ENTRIES and job.cuts_expressions
        parsed.by_language.append((language, _with_cuts(language.model, sentences) if is_cut else sentences))


def _work(job: Job[Any], task: _Task) -> _Outcome:
    parsed = task.parsed
    is_one_text = task.language is not None and parsed.shape is not Shape.TEXTS
    languages = LanguageCounts()
    if task.is_first or not is_one_text:
        languages = LanguageCounts.of(parsed, by_row=not is_one_text and has_separate_texts(parsed.chunk))
    words = sum(len(sentence.words) for _, sentences in parsed.by_language for sentence in sentences)
    return _Outcome(job.run(parsed), words, len(task.malformed.lines), languages)


def _with_cuts(model: LoadedModel, entries: list[Sentence]) -> list[Sentence]:
    """Cuts each expression into words, and drops those that have none."""
    for entry in entries:
        (text,) = entry.forms
        entry.cut = CutSentence.joined(text, 0, model.segment(text))
    return [entry for entry in entries if entry.words]
