"""From a command's arguments to the driver that reads its files."""

import gc
import logging
import os
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path

from lemmaflow.cli.models import is_checkpoint, load_languages, named_models
from lemmaflow.cli.progress import word_counter
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.formats.text_file import STANDARD_INPUT
from lemmaflow.languages.code_pages import usual_code_page
from lemmaflow.model.model_file import read_info
from lemmaflow.model.stored_models import model_path
from lemmaflow.tasks.driver import Driver
from lemmaflow.tasks.inputs import FoundFile, among_files_below, find_files
from lemmaflow.tasks.outputs import check_outputs
from lemmaflow.tasks.own_outputs import record_outputs
from lemmaflow.tasks.routing import Router
from lemmaflow.workers import available_cores

log = logging.getLogger(__name__)

_ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000


def read_options(arguments: Namespace) -> ReadOptions:
    given = [field.name for field in fields(ReadOptions) if hasattr(arguments, field.name)]
    return ReadOptions(**{name: getattr(arguments, name) for name in given})


def output_path(arguments: Namespace) -> Path | None:
    """Returns the path of -o, or None for standard output."""
    return None if str(arguments.output or "-") == "-" else Path(arguments.output).expanduser()


def input_files(arguments: Namespace, side_files: Sequence[Path] = ()) -> list[FoundFile]:
    """Finds the texts. The `side_files`, such as a glossary, are none of a folder's texts."""
    paths = arguments.inputs or [STANDARD_INPUT]
    return find_files(
        paths, output_path(arguments), passed_over=[*side_files, *arguments.dictionary, *arguments.stop_words]
    )


@contextmanager
def driving(
    arguments: Namespace,
    files: Sequence[FoundFile],
    outputs: Sequence[Path | None],
    side_files: Sequence[Path] = (),
    keeps_corrections: bool = False,
) -> Iterator[Driver]:
    """Checks the outputs, loads the models and yields the driver. The command writes its outputs within the block.

    An output of None is standard output. A command that `keeps_corrections` may write the sheet that it reads.
    """
    models = named_models(arguments.model)
    inputs = [*map(model_path, models.values()), *(file.path for file in files), *side_files]
    if not keeps_corrections:
        inputs += [*arguments.dictionary, *arguments.stop_words]
    targets = list(filter(None, outputs))
    check_outputs(targets, inputs, keeps_corrections)

    code_pages = {usual_code_page(read_info(path)) for path in models.values() if not is_checkpoint(path)}
    arguments.code_page = code_pages.pop() if len(code_pages) == 1 else None
    router = Router(load_languages(models, arguments))
    gc.freeze()  # or the garbage collector would walk the models again and again
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    has_checkpoint = any(map(is_checkpoint, models.values()))  # it runs in one process, on torch's threads
    processes = 1 if has_checkpoint else arguments.threads or available_cores()

    is_typed = not arguments.inputs and sys.stdin.isatty()
    if is_typed:
        log.info("Reading standard input; end it with %s.", "Ctrl-Z and Enter" if os.name == "nt" else "Ctrl-D")
    writes_to_terminal = not targets and sys.stdout.isatty()
    with word_counter(shown=not is_typed and not writes_to_terminal) as count_words:
        driver = Driver(router, files, read_options(arguments), processes, count_words)
        try:
            yield driver
        finally:
            folders = [*arguments.inputs, getattr(arguments, "reference", None)]
            record_outputs(among_files_below(list(filter(None, folders)), targets))
    driver.report()
