"""`lemmaflow vocabulary`."""

from argparse import Namespace

from lemmaflow.cli.inputs import driving, input_files, output_path
from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.listings import listing_format, write_listing
from lemmaflow.tasks.word_tables.vocabulary import vocabulary


def run(arguments: Namespace) -> None:
    output = output_path(arguments)
    format = listing_format(output, arguments.to)
    with driving(arguments, input_files(arguments), [output]) as driver:
        header, rows = vocabulary(driver)
        if not rows:
            is_filtered = driver.router.first.word_filter.drops_words
            remedy = "Check the inputs, --keep and --stop-words." if is_filtered else "Check the inputs."
            raise LemmaflowError(f"There are no words to list. {remedy}")
        write_listing(output, format, header, rows)
