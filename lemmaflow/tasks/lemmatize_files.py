"""Lemmatizing files and folders into a file, a folder or standard output."""

import gzip
import logging
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lemmaflow.errors import LemmaflowError
from lemmaflow.files import atomic_write
from lemmaflow.formats.base import Document, Output, WriteOptions
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.formats.outputs import choose_writer, output_of_extension
from lemmaflow.formats.text_file import STANDARD_INPUT
from lemmaflow.runtime.lemmatizer import Lemmatizer
from lemmaflow.tasks.documents import Job, open_for
from lemmaflow.tasks.inputs import FoundFile, Skipped, refuse_to_overwrite
from lemmaflow.tasks.review_sheets import refuse_to_replace_corrections
from lemmaflow.tasks.workers import Workers

log = logging.getLogger(__name__)


@dataclass
class Request:
    reading: ReadOptions
    writing: WriteOptions
    processes: int
    on_progress: Callable[[int], object]  # called with each chunk's number of words


def targets_in_folder(folder: Path, files: Sequence[FoundFile], to: str | None) -> list[Path]:
    if not folder.is_dir() and output_of_extension(folder) == "vrt":
        return [folder] * len(files)  # one corpus, with a <doc> for each
    if folder.is_file() or (not folder.is_dir() and output_of_extension(folder)):
        raise LemmaflowError(f"{folder} names a file, and several inputs need a folder. To join them, leave -o out.")
    targets = [folder / (file.name if to in (None, "same") else file.name.with_suffix(f".{to}")) for file in files]
    if len(set(targets)) < len(targets):
        raise LemmaflowError(f"Two inputs would get the same name in {folder}. Lemmatize them into separate folders.")
    return targets


def check_targets(targets: Sequence[Path], inputs: Sequence[Path]) -> None:
    refuse_to_overwrite(targets, inputs)
    for target in targets:
        refuse_to_replace_corrections(target)


def lemmatize_files(
    lemmatizer: Lemmatizer, files: Sequence[FoundFile], targets: Sequence[Path], request: Request
) -> None:
    """Without `targets`, all go to standard output. With the same target for each, they are joined there."""
    if request.writing.tags and not lemmatizer.has_tags:
        raise LemmaflowError(
            "This model has learnt no tags. Leave --tags out, or train model=ranker with this lemmaflow on a corpus "
            "that has UPOS or FEATS."
        )
    skipped = Skipped(files)
    with closing(Workers(lemmatizer, request.processes)) as workers, ExitStack() as stack:
        joined = Output(sys.stdout.buffer, is_file=False)
        if len(set(targets)) < len(targets):
            joined = stack.enter_context(_file_output(targets[0]))
        for number, file in enumerate(files):
            target = targets[number] if targets else None
            try:
                document = open_for(lemmatizer, file.path, request.reading)
                document.title = file.name.as_posix()
                job = _job(lemmatizer, document, target, request)
                with _file_output(target) if target and not joined.is_file else nullcontext(joined) as output:
                    job.writer.save(output, document, _contents(workers, job, document, output, request))
            except (LemmaflowError, PermissionError) as error:
                skipped.note(file, error)
    skipped.report()


def _job(lemmatizer: Lemmatizer, document: Document, target: Path | None, request: Request) -> Job:
    if request.writing.tags and document.holds_expressions:
        raise LemmaflowError(
            f"{document.file.name} holds expressions, and only words in sentences get tags. Leave --tags out."
        )
    writer, file = choose_writer(document, target, request.writing), document.file
    if file.path != STANDARD_INPUT and file.path.is_file():
        writer.check_ahead(lambda: open_for(lemmatizer, file.path, request.reading), lemmatizer.segment)
    return Job(file.name, writer, request.writing, document.holds_expressions, request.reading.skip_malformed)


def _contents(workers: Workers, job: Job, document: Document, output: Output, request: Request) -> Iterator[Any]:
    skipped = 0
    for rendered in workers.map(job, document):
        yield rendered.content
        if document.file.is_waiting:
            output.file.flush()
        skipped += rendered.skipped_lines
        request.on_progress(rendered.words)
    if skipped := skipped + len(document.file.malformed.lines):
        log.warning("%s: skipped %d malformed lines", document.file.name, skipped)


@contextmanager
def _file_output(target: Path) -> Iterator[Output]:
    with ExitStack() as stack:
        file: Any = stack.enter_context(atomic_write(target))
        if target.suffix.lower() == ".gz":
            file = stack.enter_context(gzip.GzipFile(target.name, "wb", 6, file, mtime=0))
        yield Output(file, is_file=True)
