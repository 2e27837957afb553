"""`lemmaflow find`."""

import gc
import sys
from argparse import Namespace

from lemmaflow.cli.inputs import load_model, processes, read_options
from lemmaflow.cli.progress import word_counter
from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.formats.listings import listing_format, write_listing
from lemmaflow.formats.text_file import STANDARD_INPUT
from lemmaflow.model.stored_models import model_path
from lemmaflow.tasks.inputs import Skipped, find_files
from lemmaflow.tasks.lemmatize_files import check_targets
from lemmaflow.tasks.terms.glossary_files import read_glossary
from lemmaflow.tasks.terms.reading import Sources
from lemmaflow.tasks.terms.search import TermSearch, counts, table_of_hits


def glossary_options(arguments: Namespace) -> ReadOptions:
    return ReadOptions(
        encoding=arguments.glossary_encoding,
        skip_malformed=arguments.skip_malformed,
        form_column=arguments.term_column,
        header_row=arguments.glossary_header_row,
        sheet=arguments.glossary_sheet,
        language=arguments.glossary_language,
    )


def run(arguments: Namespace) -> None:
    output, glossary = None if arguments.output == STANDARD_INPUT else arguments.output, arguments.glossary
    format = listing_format(output, arguments.to)
    files = find_files(arguments.inputs or [STANDARD_INPUT], output)
    files = [file for file in files if not (file.is_in_folder and file.path.resolve() == glossary.resolve())]
    if not files:
        raise LemmaflowError("There is nothing to search but the glossary itself. Name the documents.")
    inputs = [model_path(arguments.model), glossary, *arguments.dictionary, *(file.path for file in files)]
    check_targets([output] if output else [], inputs)
    gc.set_threshold(50_000)  # or the collector would walk the glossary again and again
    lemmatizer, _ = load_model(arguments, threads=1)
    entries = read_glossary(glossary, glossary_options(arguments), lemmatizer)
    gc.freeze()
    with word_counter(shown=bool(output) or not sys.stdout.isatty()) as count_words:
        sources = Sources(files, read_options(arguments), processes(arguments), Skipped(files), count_words)
        hits = TermSearch(entries.terms, arguments.overlapping).hits(lemmatizer, sources)
        if arguments.count:
            write_listing(output, format, ("term", "count"), counts(entries.terms, hits))
        else:
            write_listing(output, format, *table_of_hits(entries, hits))
    sources.skipped.report()
