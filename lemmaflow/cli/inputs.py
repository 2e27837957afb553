"""What the commands that read files have in common."""

import logging
import re
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING

from lemmaflow.corpus.formats import UNSUPPORTED_EXTENSIONS, Source
from lemmaflow.corpus.reading import read_dictionary
from lemmaflow.corpus.text import STANDARD_INPUT, ReadOptions, extension
from lemmaflow.errors import LemmaflowError
from lemmaflow.files import require_file

if TYPE_CHECKING:
    from lemmaflow.runtime.lemmatizer import Lemmatizer

log = logging.getLogger(__name__)

_SYSTEM_FILE = re.compile(r"\.|~\$|(thumbs\.db|desktop\.ini|__macosx)$", re.IGNORECASE)


def read_options(arguments: Namespace) -> ReadOptions:
    return ReadOptions(
        **{f.name: getattr(arguments, f.name) for f in fields(ReadOptions) if hasattr(arguments, f.name)}
    )


def user_dictionary(arguments: Namespace) -> dict[str, str]:
    options = ReadOptions(encoding=arguments.dictionary_encoding, skip_malformed=arguments.skip_malformed)
    return {form: lemma for path in arguments.dictionary for form, lemma in read_dictionary(path, options).items()}


def takes_expressions(arguments: Namespace, source: Source, lemmatizer: "Lemmatizer") -> bool:
    """To a model that learned from expressions alone, each line of a plain file is one."""
    is_plain = source.format in ("words", "text") and not source.options.format
    return arguments.expressions or (is_plain and not lemmatizer.knows_sentences)


def find_files(paths: Sequence[Path], output: Path | None = None) -> list[tuple[Path, Path]]:
    """Each input file, and its name below the folder that it was found in. An `output` within one is passed over."""
    found = []
    for path in paths:
        if not path.is_dir():
            found.append((path if path == STANDARD_INPUT else require_file(path), Path(path.name)))
            continue
        names = sorted(file.relative_to(path) for file in path.rglob("*") if file.is_file())
        names = [name for name in names if not any(map(_SYSTEM_FILE.match, name.parts))]
        if output and path.resolve() in output.resolve().parents:
            names = [name for name in names if not (path / name).resolve().is_relative_to(output.resolve())]
        readable = []
        for name in names:
            if (suffix := extension(name)) in UNSUPPORTED_EXTENSIONS:
                log.warning("%s is left out: lemmaflow does not read %s files.", path / name, suffix)
            else:
                readable.append((path / name, name))
        if not readable:
            raise LemmaflowError(f"{path} holds no files to read.")
        found += readable
    return found


def refuse_to_overwrite(outputs: Sequence[Path], inputs: Sequence[Path]) -> None:
    def identity(path: Path) -> tuple[int, int]:
        return (status := path.stat()).st_dev, status.st_ino

    read = {identity(path) for path in inputs if path.is_file()}
    for output in outputs:
        if output.is_file() and identity(output) in read:
            raise LemmaflowError(f"{output} is also an input. Choose another output, so that it stays whole.")
