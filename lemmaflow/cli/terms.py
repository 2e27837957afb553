"""`lemmaflow terms`."""

import gc
from argparse import Namespace
from dataclasses import replace

from lemmaflow.cli.find import glossary_options
from lemmaflow.cli.inputs import driving, input_files, output_path
from lemmaflow.cli.models import side_options
from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.listings import listing_format
from lemmaflow.tasks.inputs import find_files
from lemmaflow.tasks.terms.discovery import discover_in_files, read_reference, write_table, write_termbase
from lemmaflow.tasks.terms.glossary_files import language_code, read_glossaries
from lemmaflow.terms.discovery import TermOptions, require_tags


def run(arguments: Namespace) -> None:
    if arguments.top and arguments.all:
        raise LemmaflowError("--top and --all each say where the list ends. Give only one of them.")
    output, glossary = output_path(arguments), arguments.known
    format = listing_format(output, arguments.to, further=("tbx",))
    reference_files = find_files([arguments.reference], output) if arguments.reference else []
    side_files = [*([glossary] if glossary else []), *(file.path for file in reference_files)]

    with driving(arguments, input_files(arguments, side_files), [output], side_files) as driver:
        gc.set_threshold(500_000)  # a collection is millions of small objects, and none is garbage
        languages = driver.router.languages
        for language in languages.values():
            require_tags(language.model)
        known = read_glossaries(glossary, glossary_options(arguments), driver.router) if glossary else {}
        asked = TermOptions(arguments.top, arguments.all, min_count=arguments.min_count)
        options = {name: replace(asked, known=known[name].terms if known else ()) for name in languages}

        reference_options = side_options(arguments, arguments.encoding, text_column=arguments.reference_column)
        reference_driver = replace(driver, files=reference_files, options=reference_options)
        reference = read_reference(reference_driver) if reference_files else {}
        entries = discover_in_files(driver, options, reference)
        if format == "tbx":
            codes = {name: arguments.language or language_code(language.model) for name, language in languages.items()}
            write_termbase(output, entries, codes, marks_new=bool(known))
        else:
            write_table(output, format, entries, marks_new=bool(known))
    if reference_files:
        reference_driver.report()
