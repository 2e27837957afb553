"""Telling our earlier outputs in an input folder from its sources. A hidden file beside them has their checksums."""

import hashlib
from collections.abc import Set
from pathlib import Path

_CHECKSUMS = ".lemmaflow-outputs"


def own_outputs(files: Set[Path]) -> set[Path]:
    """Selects the files that we have written, and that nobody has changed since."""
    lists = filter(Path.is_file, {file.with_name(_CHECKSUMS) for file in files})
    recorded = {path.parent: set(path.read_bytes().splitlines()) for path in lists}
    return {file for file in files if file.parent in recorded and _checksum_line(file) in recorded[file.parent]}


def record_outputs(files: Set[Path]) -> None:
    for file in files - own_outputs(files):
        with file.with_name(_CHECKSUMS).open("ab") as checksums:
            checksums.write(_checksum_line(file) + b"\n")


def _checksum_line(file: Path) -> bytes:
    with file.open("rb") as content:
        return f"{hashlib.file_digest(content, 'sha256').hexdigest()}  {file.name!a}".encode()
