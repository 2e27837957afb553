"""What `vocabulary` and `search-dictionary` do alike before and after they count."""

import gc
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from lemmaflow.cli.inputs import processes, read_options
from lemmaflow.cli.progress import word_counter
from lemmaflow.formats.text_file import STANDARD_INPUT
from lemmaflow.model.stored_models import model_path
from lemmaflow.tasks.inputs import FoundFile, Skipped, find_files
from lemmaflow.tasks.lemmatize_files import check_targets
from lemmaflow.tasks.word_tables.reading import Reading


def output_path(arguments: Namespace) -> Path | None:
    """Gives the path to write to, or None for standard output."""
    return None if arguments.output == STANDARD_INPUT else arguments.output


def corpus_files(arguments: Namespace, word_lists: Sequence[Path]) -> list[FoundFile]:
    """Finds the files to count. The user's `word_lists` are no part of a folder's texts, and no output either."""
    output, lists = output_path(arguments), {path.resolve() for path in word_lists}
    files = find_files(arguments.inputs or [STANDARD_INPUT], output)
    inputs = [model_path(arguments.model), *word_lists, *(file.path for file in files)]
    check_targets([output] if output else [], inputs)
    return [file for file in files if not (file.is_in_folder and file.path.resolve() in lists)]


@contextmanager
def reading_corpus(arguments: Namespace, files: Sequence[FoundFile]) -> Iterator[Reading]:
    """Gives the `Reading` of these files, with a progress bar. Call it once the model is loaded."""
    gc.freeze()  # or the collector would walk the model again and again
    gc.set_threshold(50_000)
    with word_counter() as count_words:
        yield Reading(files, read_options(arguments), processes(arguments), Skipped(files), count_words)
