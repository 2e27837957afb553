"""Lemmatizing files and folders into a file, a folder or standard output."""

import gzip
import itertools
import logging
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lemmaflow.errors import LemmaflowError
from lemmaflow.files import atomic_write
from lemmaflow.formats.base import Document, Output, Shape, WriteOptions
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.formats.outputs import choose_writer, output_of_extension
from lemmaflow.formats.registry import DOCUMENT_EXTENSIONS
from lemmaflow.formats.text_file import STANDARD_INPUT, extension
from lemmaflow.tasks.documents import Job, open_for, process, running_text
from lemmaflow.tasks.inputs import FoundFile, Skipped, refuse_to_overwrite
from lemmaflow.tasks.languages import LanguageCounts, Models
from lemmaflow.tasks.review_sheets import refuse_to_replace_corrections
from lemmaflow.tasks.workers import Workers

log = logging.getLogger(__name__)


@dataclass
class Request:
    reading: ReadOptions
    writing: WriteOptions
    processes: int
    on_progress: Callable[[int], object]  # called with each chunk's number of words


def targets_in_folder(folder: Path, files: Sequence[FoundFile], to: str | None, drops_words: bool) -> list[Path]:
    if not folder.is_dir() and output_of_extension(folder) == "vrt":
        return [folder] * len(files)  # one corpus, with a <doc> for each
    if folder.is_file() or (not folder.is_dir() and output_of_extension(folder)):
        raise LemmaflowError(f"{folder} names a file, and several inputs need a folder. To join them, leave -o out.")
    suffixes = [_new_suffix(file.name, to, drops_words) for file in files]
    names = [
        file.name.with_suffix(suffix) if suffix else file.name for file, suffix in zip(files, suffixes, strict=True)
    ]
    counts = Counter(names)  # report.docx and report.pdf keep their extensions before the new one
    targets = [
        folder / (name if counts[name] == 1 else f"{file.name}{suffix}")
        for file, name, suffix in zip(files, names, suffixes, strict=True)
    ]
    if len(set(targets)) < len(targets):
        raise LemmaflowError(f"Two inputs would get the same name in {folder}. Lemmatize them into separate folders.")
    return targets


def _new_suffix(name: Path, to: str | None, drops_words: bool) -> str:
    """Gives the extension of a file's output, or an empty string for a file that keeps its name."""
    if to not in (None, "same"):
        return f".{to}"
    if extension(name) in DOCUMENT_EXTENSIONS:
        return ".tsv" if drops_words else ".conllu"
    return ""


def check_targets(targets: Sequence[Path], inputs: Sequence[Path]) -> None:
    refuse_to_overwrite(targets, inputs)
    for target in targets:
        refuse_to_replace_corrections(target)


def lemmatize_files(models: Models, files: Sequence[FoundFile], targets: Sequence[Path], request: Request) -> None:
    """Lemmatizes each file into its target.

    Without `targets`, all go to standard output. With the same target for each, they are joined there.
    """
    if request.writing.tags and not all(model.lemmatizer.has_tags for model in models.members):
        raise LemmaflowError(
            "This model has learnt no tags. Leave --tags out, or train model=ranker with this lemmaflow on a corpus "
            "that has UPOS or FEATS."
        )
    skipped, languages = Skipped(files), LanguageCounts()
    with closing(Workers(models, request.processes, process)) as workers, ExitStack() as stack:
        joined = Output(sys.stdout.buffer, is_file=False)
        if len(set(targets)) < len(targets):
            joined = stack.enter_context(_file_output(targets[0]))
        for number, file in enumerate(files):
            target = targets[number] if targets else None
            try:
                document = open_for(models.members[0].lemmatizer, file.path, request.reading)
                document.title = file.name.as_posix()
                job = _job(models, document, target, request)
                with _file_output(target) if target and not joined.is_file else nullcontext(joined) as output:
                    job.writer.save(output, document, _contents(workers, job, document, output, request, languages))
            except (LemmaflowError, PermissionError) as error:
                skipped.note(file, error)
    languages.report(models)
    skipped.report()


def _job(models: Models, document: Document, target: Path | None, request: Request) -> Job:
    if request.writing.tags and document.holds_expressions:
        raise LemmaflowError(
            f"{document.file.name} holds expressions, and only words in sentences get tags. Leave --tags out."
        )
    writer, file = choose_writer(document, target, request.writing), document.file
    lemmatizer = models.members[0].lemmatizer
    if file.path != STANDARD_INPUT and file.path.is_file() and not request.writing.drops_words:
        writer.check_ahead(lambda: open_for(lemmatizer, file.path, request.reading), lemmatizer.segment)
    model = _model_of_file(models, document)
    if models.are_several and model is not None and not writer.shows_confidence:  # the output cannot show the language
        log.info("%s is read as %s.", file.name, models.members[model].language)
    return Job(file.name, writer, request.writing, document.shape, request.reading.skip_malformed, model)


def _model_of_file(models: Models, document: Document) -> int | None:
    """Chooses a file's model by its first chunk. Gives None where each row, line or request has its own language."""
    if not models.are_several:
        return 0
    if document.shape is Shape.TEXTS or (first := next(document.chunks, None)) is None:
        return None
    document.chunks = itertools.chain([first], document.chunks)
    if first.own_texts() or first.requests():
        return None
    return models.choose([running_text(first, models.members[0].lemmatizer)])[0]


def _contents(
    workers: Workers, job: Job, document: Document, output: Output, request: Request, languages: LanguageCounts
) -> Iterator[Any]:
    skipped, is_one_text = 0, job.model is not None and job.shape is not Shape.TEXTS
    for number, rendered in enumerate(workers.map(job, document)):
        yield rendered.content
        if document.file.is_waiting:
            if job.writer.blank_answer and not rendered.content:
                output.write(job.writer.blank_answer)
            output.file.flush()
        if number == 0 or not is_one_text:
            languages.add(rendered.languages)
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
