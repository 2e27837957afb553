"""`lemmaflow find`."""

import gc
from argparse import Namespace

from lemmaflow.cli.inputs import load_model, processes, read_options
from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.formats.listings import listing_format, write_listing
from lemmaflow.formats.text_file import STANDARD_INPUT
from lemmaflow.model.stored_models import model_path
from lemmaflow.tasks.inputs import Skipped, find_files
from lemmaflow.tasks.lemmatize_files import check_targets
from lemmaflow.tasks.term_search import Hit, TermSearch, counts, read_terms


def run(arguments: Namespace) -> None:
    output, glossary = None if arguments.output == STANDARD_INPUT else arguments.output, arguments.glossary
    format = listing_format(output, arguments.to)
    files = find_files(arguments.inputs or [STANDARD_INPUT], output)
    files = [file for file in files if not (file.is_in_folder and file.path.resolve() == glossary.resolve())]
    if not files:
        raise LemmaflowError("There is nothing to search but the glossary itself. Name the documents.")
    inputs = [model_path(arguments.model), glossary, *arguments.dictionary, *(file.path for file in files)]
    check_targets([output] if output else [], inputs)
    of_glossary = ReadOptions(
        encoding=arguments.glossary_encoding,
        skip_malformed=arguments.skip_malformed,
        form_column=arguments.term_column,
        header_row=arguments.glossary_header_row,
        sheet=arguments.glossary_sheet,
    )
    gc.set_threshold(50_000)  # or the collector would walk the glossary again and again
    search, skipped = TermSearch(read_terms(glossary, of_glossary), arguments.overlapping), Skipped(files)
    lemmatizer, _ = load_model(arguments, threads=1)
    gc.freeze()
    hits = search.hits(lemmatizer, files, read_options(arguments), processes(arguments), skipped)
    if arguments.count:
        write_listing(output, format, ("term", "count"), counts(search.terms, hits))
    else:
        write_listing(output, format, Hit._fields, hits)
    skipped.report()
