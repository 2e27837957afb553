"""Telling our earlier outputs in an input folder from its sources. A hidden file beside them has their checksums."""

import functools
import hashlib
from collections.abc import Set
from pathlib import Path

_CHECKSUMS = ".lemmaflow-outputs"


def own_outputs(files: Set[Path]) -> set[Path]:
    """Selects the files that we have written, and that nobody has changed since."""
    recorded = functools.cache(_recorded)
    return {file for file in files if recorded(file.parent) and _checksum_line(file) in recorded(file.parent)}


def record_outputs(files: Set[Path]) -> None:
    for file in files - own_outputs(files):
        with file.with_name(_CHECKSUMS).open("ab") as checksums:
            checksums.write(_checksum_line(file) + b"\n")


def _recorded(folder: Path) -> set[bytes]:
    return set((folder / _CHECKSUMS).read_bytes().splitlines()) if (folder / _CHECKSUMS).is_file() else set()


def _checksum_line(file: Path) -> bytes:
    with file.open("rb") as content:
        return f"{hashlib.file_digest(content, 'sha256').hexdigest()}  {file.name!a}".encode()
