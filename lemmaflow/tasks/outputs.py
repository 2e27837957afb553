"""The checks on a command's outputs, which come before any work."""

import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.text_file import STANDARD_INPUT
from lemmaflow.tasks.review_sheets import refuse_to_replace_corrections


def check_outputs(outputs: Sequence[Path], inputs: Sequence[Path], keeps_corrections: bool = False) -> None:
    """Refuses an output that is an input, or a filled review sheet unless the command `keeps_corrections`."""
    read = {_identity(path.stat()) for path in inputs if path.is_file()}
    if STANDARD_INPUT in inputs:
        try:
            read.add(_identity(os.fstat(sys.stdin.fileno())))
        except io.UnsupportedOperation:  # a stream in memory is no file
            pass
    for output in outputs:
        if output.is_file() and _identity(output.stat()) in read:
            raise LemmaflowError(f"{output} is also an input. Choose another output, so that it stays whole.")
        if not keeps_corrections:
            refuse_to_replace_corrections(output)


def _identity(status: os.stat_result) -> tuple[int, int]:
    return status.st_dev, status.st_ino
