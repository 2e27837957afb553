"""`lemmaflow find`."""

from argparse import Namespace
from collections import Counter

from lemmaflow.cli.inputs import driving, input_files, output_path
from lemmaflow.cli.models import side_options
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.formats.listings import listing_format, open_listing, write_listing
from lemmaflow.tasks.jobs import EachResult
from lemmaflow.tasks.terms.glossary_files import read_glossaries
from lemmaflow.tasks.terms.search import HitTable, SearchJob


def glossary_options(arguments: Namespace) -> ReadOptions:
    return side_options(
        arguments,
        arguments.glossary_encoding,
        form_column=arguments.term_column,
        header_row=arguments.glossary_header_row,
        sheet=arguments.glossary_sheet,
        language=arguments.glossary_language,
    )


def run(arguments: Namespace) -> None:
    output, side_files = output_path(arguments), [arguments.glossary]
    format = listing_format(output, arguments.to)
    with driving(arguments, input_files(arguments, side_files), [output], side_files) as driver:
        glossaries = read_glossaries(arguments.glossary, glossary_options(arguments), driver.router)
        job = SearchJob({name: own.terms for name, own in glossaries.items()}, arguments.overlapping)
        for language in driver.router.languages.values():
            job.index(language)  # before the workers start, so that forked ones share it
        table = HitTable(glossaries)
        if arguments.count:
            counts: Counter[tuple[str, str]] = Counter()
            driver.run(job, EachResult(lambda hits: counts.update((hit.language, hit.term) for hit in hits)))
            write_listing(output, format, *table.counts(counts))
        else:
            with open_listing(output, format, table.header) as write_rows:
                driver.run(job, EachResult(lambda hits: write_rows(map(table.row, hits))))
