"""Files that are slow to make, and that runs share."""

from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from lemmaflow.files import atomic_write


def cached_file(path: Path, make: Callable[[], bytes]) -> Path:
    """Returns the path, after writing what `make` gives if no file is there. Other processes wait for the first."""
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            content = make()
            with atomic_write(path) as file:
                file.write(content)
    return path
