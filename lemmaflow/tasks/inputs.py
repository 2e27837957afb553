"""Which files a command reads, and which of them it had to skip."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from lemmaflow.errors import LemmaflowError, NotText, WorkerKilled
from lemmaflow.files import require_file
from lemmaflow.formats.registry import unsupported
from lemmaflow.formats.text_file import STANDARD_INPUT
from lemmaflow.tasks.own_outputs import own_outputs

log = logging.getLogger(__name__)

_SYSTEM_FILE = re.compile(r"\.|~\$|(thumbs\.db|desktop\.ini|__macosx)$", re.IGNORECASE)


@dataclass(frozen=True)
class FoundFile:
    path: Path
    name: Path  # below the folder that it was found in
    is_in_folder: bool = False


def find_files(paths: Sequence[Path], output: Path | None = None, passed_over: Sequence[Path] = ()) -> list[FoundFile]:
    """Lists the named files, and those below the named folders except our earlier `output` and the `passed_over`."""
    others = {path.resolve() for path in passed_over}
    found: list[FoundFile] = []
    for path in paths:
        if path.is_dir():
            found += (file for file in _files_below(path, output) if not others or file.path.resolve() not in others)
        else:
            found.append(FoundFile(path if path == STANDARD_INPUT else require_file(path), Path(path.name)))
    if not found:
        raise LemmaflowError(f"There is nothing to read but {passed_over[0]}, which is no text. Name the documents.")
    return found


def _walk(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Yields all that is below a folder, but no hidden or system files. It follows links, unless they loop."""
    above = (*above, folder.resolve())
    for path in folder.iterdir():
        if _SYSTEM_FILE.match(path.name):
            continue
        if not path.is_dir():
            yield path
        elif not any(outer.is_relative_to(path.resolve()) for outer in above):
            yield from _walk(path, above)


def among_files_below(inputs: Sequence[Path], outputs: Sequence[Path]) -> set[Path]:
    found = {path.resolve() for folder in filter(Path.is_dir, inputs) for path in _walk(folder) if path.is_file()}
    return found & {path.resolve() for path in outputs}


def _is_readable(path: Path) -> bool:
    cause = unsupported(path) if path.is_file() else "it is no file, or a link that leads to none."
    if cause:
        log.warning("%s is left out: %s", path, cause)
    return not cause


def _files_below(folder: Path, output: Path | None) -> list[FoundFile]:
    paths = {path: path.resolve() for path in sorted(_walk(folder)) if _is_readable(path)}
    within = output.resolve() if output else None
    earlier = own_outputs({real for real in paths.values() if within and real.is_relative_to(within)})
    readable = [FoundFile(path, path.relative_to(folder), True) for path, real in paths.items() if real not in earlier]
    if not readable:
        raise LemmaflowError(f"{folder} holds no files to read.")
    return readable


class Skipped:
    """Keeps count of the files that failed, so that one bad file among several does not stop the others.

    Each is named at once, and `report` fails at the end.
    """

    def __init__(self, files: Sequence[FoundFile]) -> None:
        self._count = len(files)
        self._texts: list[Path] = []
        self._others = 0

    def note(self, file: FoundFile, error: LemmaflowError | PermissionError) -> None:
        if self._count == 1 or isinstance(error, WorkerKilled):
            raise error
        log.warning("Skipped: %s", error)
        if isinstance(error, NotText) and file.is_in_folder:
            self._others += 1
        else:
            self._texts.append(file.path)
        if self._others + len(self._texts) == self._count:  # failing now leaves an earlier output as it is
            self.report()

    def report(self) -> None:
        if self._texts:
            names = ", ".join(map(str, self._texts[:5])) + (" and more" if len(self._texts) > 5 else "")
            raise LemmaflowError(f"Skipped {len(self._texts)} of {self._count} files, for the reasons above: {names}.")
        if self._others == self._count:
            raise LemmaflowError("None of these files holds text.")
