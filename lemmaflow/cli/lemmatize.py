"""`lemmaflow lemmatize`."""

import gc
import logging
import os
import sys
from argparse import Namespace
from pathlib import Path

from lemmaflow.cli.filters import word_filter
from lemmaflow.cli.inputs import each_model, load_model, processes, read_options
from lemmaflow.cli.progress import word_counter
from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.base import WriteOptions
from lemmaflow.formats.listings import listing_format, write_listing
from lemmaflow.formats.text_file import STANDARD_INPUT
from lemmaflow.model.stored_models import model_path
from lemmaflow.tasks.grouping import Group, group_variants
from lemmaflow.tasks.inputs import FoundFile, Skipped, find_files
from lemmaflow.tasks.languages import Model, Models
from lemmaflow.tasks.lemmatize_files import Request, check_targets, lemmatize_files, targets_in_folder

log = logging.getLogger(__name__)


def _drops_words(arguments: Namespace) -> bool:
    return bool(arguments.keep or arguments.stop_words)


def _load(language: str, arguments: Namespace) -> Model:
    lemmatizer, _ = load_model(arguments, threads=1)
    return Model(lemmatizer, language, word_filter(arguments, lemmatizer))


def _targets(arguments: Namespace, output: Path | None, files: list[FoundFile]) -> list[Path]:
    if output is None:
        return []
    many = len(files) > 1 or files[0].is_in_folder
    if many or output.is_dir() or arguments.output.endswith(("/", os.sep)):
        return targets_in_folder(output, files, arguments.to, _drops_words(arguments))
    return [output]


def _group(arguments: Namespace, output: Path | None, files: list[FoundFile]) -> None:
    if arguments.tags or arguments.confidence or arguments.n_best or arguments.only_empty:
        raise LemmaflowError(
            "--group makes a table of its own, without --tags, --confidence, --n-best or --only-empty."
        )
    if _drops_words(arguments) or arguments.lower or len(each_model(arguments)) > 1:
        raise LemmaflowError("--group takes one model, and no --keep, --lower or --stop-words.")
    format, skipped = listing_format(output, arguments.to), Skipped(files)
    lemmatizer, _ = load_model(arguments, arguments.threads)
    write_listing(output, format, Group._fields, group_variants(lemmatizer, files, read_options(arguments), skipped))
    skipped.report()


def run(arguments: Namespace) -> None:
    is_typed = not arguments.inputs and sys.stdin.isatty()
    if is_typed:
        log.info("Reading standard input; end it with %s.", "Ctrl-Z and Enter" if os.name == "nt" else "Ctrl-D")
    output = None if arguments.output in (None, "-") else Path(arguments.output).expanduser()
    files = find_files(arguments.inputs or [STANDARD_INPUT], output)
    targets = [output] if output and arguments.group else _targets(arguments, output, files)
    by_language = each_model(arguments)
    inputs = [*(model_path(own.model) for own in by_language.values()), *(file.path for file in files)]
    check_targets(targets, [*inputs, *arguments.dictionary, *arguments.stop_words])
    if arguments.group:
        _group(arguments, output, files)
        return
    models = Models([_load(language, own) for language, own in by_language.items()])
    gc.freeze()  # or the collector would walk the model again and again
    gc.set_threshold(50_000)
    with word_counter(shown=not is_typed and (bool(output) or not sys.stdout.isatty())) as count_words:
        n_best = max(arguments.n_best, int(arguments.confidence))
        writing = WriteOptions(
            arguments.to, n_best, arguments.tags, arguments.only_empty, _drops_words(arguments), models.are_several
        )
        request = Request(
            read_options(arguments), writing, min(map(processes, by_language.values())), on_progress=count_words
        )
        lemmatize_files(models, files, targets, request)
