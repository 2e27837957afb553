"""What the commands that read files have in common."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path

from lemmaflow.corpus.reading import read_dictionary
from lemmaflow.corpus.text import STANDARD_INPUT, ReadOptions
from lemmaflow.errors import LemmaflowError
from lemmaflow.files import require_file


def read_options(arguments: Namespace) -> ReadOptions:
    return ReadOptions(
        **{f.name: getattr(arguments, f.name) for f in fields(ReadOptions) if hasattr(arguments, f.name)}
    )


def user_dictionary(arguments: Namespace) -> dict[str, str]:
    options = ReadOptions(encoding=arguments.encoding, skip_malformed=arguments.skip_malformed)
    return {form: lemma for path in arguments.dictionary for form, lemma in read_dictionary(path, options).items()}


def find_files(paths: Sequence[Path]) -> list[tuple[Path, Path]]:
    """Each input file, and its name below the folder that it was found in."""
    found = []
    for path in paths:
        if not path.is_dir():
            found.append((path if path == STANDARD_INPUT else require_file(path), Path(path.name)))
            continue
        names = sorted(file.relative_to(path) for file in path.rglob("*") if file.is_file())
        names = [name for name in names if not any(part.startswith((".", "~$")) for part in name.parts)]
        if not names:
            raise LemmaflowError(f"{path} holds no files.")
        found += [(path / name, name) for name in names]
    return found


def refuse_to_overwrite(outputs: Sequence[Path], inputs: Sequence[Path]) -> None:
    def identity(path: Path) -> tuple[int, int]:
        return (status := path.stat()).st_dev, status.st_ino

    read = {identity(path) for path in inputs if path.is_file()}
    for output in outputs:
        if output.is_file() and identity(output) in read:
            raise LemmaflowError(f"{output} is also an input. Choose another output, so that it stays whole.")
