"""The sink of `lemmatize`: it saves each file's results to a file, a folder or standard output."""

import gzip
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from lemmaflow.errors import LemmaflowError
from lemmaflow.files import atomic_write
from lemmaflow.formats.base import Output
from lemmaflow.formats.outputs import output_of_extension
from lemmaflow.formats.registry import DOCUMENT_EXTENSIONS
from lemmaflow.formats.text_file import extension
from lemmaflow.tasks.driver import Driver
from lemmaflow.tasks.inputs import FoundFile
from lemmaflow.tasks.jobs import OpenFile, Sink
from lemmaflow.tasks.lemmatizing import Rendered
from lemmaflow.tasks.routing import Router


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
    """Chooses the extension of a file's output, or an empty string for a file that keeps its name."""
    if to not in (None, "same"):
        return f".{to}"
    if extension(name) in DOCUMENT_EXTENSIONS:
        return ".tsv" if drops_words else ".conllu"
    return ""


@contextmanager
def saving(driver: Driver, targets: Mapping[FoundFile, Path]) -> Iterator[Sink[Rendered]]:
    """Opens the sink. Without `targets`, all goes to standard output. Files with one target are joined there."""
    router, paths = driver.router, set(targets.values())
    if len(paths) in (0, len(driver.files)):
        yield _Saver(router, targets, Output(sys.stdout.buffer, is_file=False))
    else:
        with _file_output(paths.pop()) as joined:
            yield _Saver(router, {}, joined)


class _Saver(Sink[Rendered]):
    def __init__(self, router: Router, targets: Mapping[FoundFile, Path], shared: Output) -> None:
        self._router, self._targets, self._shared = router, targets, shared
        self._output = shared  # of the current file
        self._blank_answer = ""  # if the latest chunk wrote nothing

    def take(self, file: OpenFile, results: Iterator[Rendered]) -> None:
        target = self._targets.get(file.found)
        with _file_output(target) if target else nullcontext(self._shared) as self._output:
            file.prepared.save(self._output, file.document, self._contents(file, results))

    def _contents(self, file: OpenFile, results: Iterator[Rendered]) -> Iterator[Any]:
        model = self._router.languages.get(file.language or "", self._router.first).model
        for rendered in results:
            model.warn_of_expressions(rendered.expressions)
            self._blank_answer = "" if rendered.content else file.prepared.blank_answer
            yield rendered.content

    def answer(self) -> None:
        self._output.write(self._blank_answer)
        self._output.file.flush()


@contextmanager
def _file_output(target: Path) -> Iterator[Output]:
    with ExitStack() as stack:
        file: Any = stack.enter_context(atomic_write(target))
        if target.suffix.lower() == ".gz":
            file = stack.enter_context(gzip.GzipFile(target.name, "wb", 6, file, mtime=0))
        yield Output(file, is_file=True)
