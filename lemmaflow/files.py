"""Writing files so that a crash leaves the old one whole, and opening archives within limits."""

import errno
import json
import os
import shutil
import uuid
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from lemmaflow.errors import LemmaflowError
from lemmaflow.limits import MAX_UNPACKED_BYTES

FULL_DISK = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def atomic_write(path: Path) -> Iterator[IO[bytes]]:
    """Opens a binary file that takes the place of `path` only once it is complete."""
    if path.exists() and not path.is_file():  # a device or a pipe cannot be replaced
        with path.open("wb") as file:
            yield file
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex[:12]}.partial")
    try:
        with partial.open("xb") as file:
            yield file
            file.flush()
            if path.exists():  # only an old file can be lost
                os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, partial)
        partial.replace(path)
    except OSError as error:
        if error.errno in FULL_DISK and not error.filename:
            error.filename = str(path)
        raise
    finally:
        partial.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with atomic_write(path) as file:
        file.write(text.encode())


def write_json(path: Path, value: Any) -> None:
    write_text(path, json.dumps(value, indent=2, ensure_ascii=False) + "\n")


def require_file(path: Path) -> Path:
    if not path.exists() or path.is_dir():
        cause = "this is a folder, and a file is needed" if path.is_dir() else "no such file"
        raise LemmaflowError(f"{path}: {cause}. Check the path.")
    return path


def check_unpacked_size(archive: zipfile.ZipFile, name: object) -> None:
    size = sum(member.file_size for member in archive.infolist())
    if size > MAX_UNPACKED_BYTES:
        raise LemmaflowError(f"{name} unpacks to {size:,} bytes; the limit is {MAX_UNPACKED_BYTES:,}.")


def cache_root() -> Path:
    import platformdirs

    return Path(os.environ.get("LEMMAFLOW_CACHE") or platformdirs.user_cache_dir("lemmaflow")).expanduser()


def cache_folder(name: str) -> Path:
    folder = cache_root() / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder
