"""The checks on a command's outputs, which come before any work."""

import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.text_file import STANDARD_INPUT
from lemmaflow.tasks.review_sheets import refuse_to_replace_corrections


def check_outputs(outputs: Sequence[Path], inputs: Sequence[Path], keeps_corrections: bool = False) -> None:
    """Refuses an output that is an input or is write-protected, and a filled review sheet unless it is kept."""
    read = {_identity(path.stat()) for path in inputs if path.is_file()}
    if STANDARD_INPUT in inputs:
        with suppress(io.UnsupportedOperation):  # a stream in memory is no file
            read.add(_identity(os.fstat(sys.stdin.fileno())))
    for output in outputs:
        if output.is_file() and _identity(output.stat()) in read:
            raise LemmaflowError(f"{output} is also an input. Choose another output, so that it stays whole.")
        if output.exists():
            _require_writable(output, output)
        if output.is_file() or not output.exists():  # a device is written in place
            _require_writable(next(filter(Path.exists, output.resolve().parents)), output)
        if not keeps_corrections:
            refuse_to_replace_corrections(output)


def _require_writable(path: Path, output: Path) -> None:
    if not os.access(path, os.W_OK) or not path.stat().st_mode & 0o222:  # root has access whatever the mode says
        raise LemmaflowError(f"Cannot write {output}: {path} is write-protected. Choose another output.")


def _identity(status: os.stat_result) -> tuple[int, int]:
    return status.st_dev, status.st_ino
