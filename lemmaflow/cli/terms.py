"""`lemmaflow terms`."""

import gc
import logging
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from lemmaflow.cli.find import glossary_options
from lemmaflow.cli.inputs import load_model, processes, read_options
from lemmaflow.cli.progress import word_counter
from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.formats.listings import listing_format
from lemmaflow.formats.text_file import STANDARD_INPUT
from lemmaflow.model.stored_models import model_path
from lemmaflow.tasks.inputs import FoundFile, Skipped, find_files
from lemmaflow.tasks.lemmatize_files import check_targets
from lemmaflow.tasks.terms.discovery import read_collection, read_reference, write_table, write_termbase
from lemmaflow.tasks.terms.glossary_files import language_of, read_glossary
from lemmaflow.tasks.terms.reading import Sources
from lemmaflow.terms.discovery import Wishes, discover, require_tags

log = logging.getLogger(__name__)


def run(arguments: Namespace) -> None:
    if arguments.top and arguments.all:
        raise LemmaflowError("--top and --all each say where the list ends. Give only one of them.")
    output, glossary = None if arguments.output == STANDARD_INPUT else arguments.output, arguments.known
    format = listing_format(output, arguments.to, further=("tbx",))
    reference_files = find_files([arguments.reference], output) if arguments.reference else []
    others = [*([glossary] if glossary else []), *(file.path for file in reference_files)]
    files = _documents(arguments.inputs or [STANDARD_INPUT], output, others)
    inputs = [model_path(arguments.model), *arguments.dictionary, *others, *(file.path for file in files)]
    check_targets([output] if output else [], inputs)
    lemmatizer, _ = load_model(arguments, threads=1)
    require_tags(lemmatizer)
    known = read_glossary(glossary, glossary_options(arguments), lemmatizer).terms if glossary else []
    gc.freeze()  # or the collector would walk the model again and again
    gc.set_threshold(500_000)

    with word_counter() as count_words:
        sources = Sources(files, read_options(arguments), processes(arguments), Skipped(files), count_words)
        of_reference = replace(
            sources, files=reference_files, options=_reference_options(arguments), skipped=Skipped(reference_files)
        )
        reference = read_reference(lemmatizer, of_reference) if reference_files else None
        collection = read_collection(lemmatizer, sources)
    entries = discover(lemmatizer, collection, Wishes(arguments.top, arguments.all, known), reference)
    if format == "tbx":
        write_termbase(output, entries, arguments.language or language_of(lemmatizer), marks_new=bool(known))
    else:
        write_table(output, format, entries, marks_new=bool(known))
    if not entries:
        log.warning("No terms were found in these %d words. Give more text, or add --all.", len(collection))
    sources.skipped.report()
    if reference_files:
        of_reference.skipped.report()


def _documents(paths: Sequence[Path], output: Path | None, others: Sequence[Path]) -> list[FoundFile]:
    """Gives the files to read. The glossary and the reference corpus may lie in a folder among them."""
    passed_over = {path.resolve() for path in others}
    files = [
        file for file in find_files(paths, output) if not (file.is_in_folder and file.path.resolve() in passed_over)
    ]
    if not files:
        raise LemmaflowError("There is nothing to read but the glossary or the reference corpus. Name the documents.")
    return files


def _reference_options(arguments: Namespace) -> ReadOptions:
    return ReadOptions(
        encoding=arguments.encoding, skip_malformed=arguments.skip_malformed, text_column=arguments.reference_column
    )
