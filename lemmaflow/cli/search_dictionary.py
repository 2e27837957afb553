"""`lemmaflow search-dictionary`."""

from argparse import Namespace

from lemmaflow.cli.inputs import driving, input_files, output_path
from lemmaflow.errors import LemmaflowError
from lemmaflow.tasks.word_tables.search_engines import write_keys
from lemmaflow.tasks.word_tables.search_keys import search_keys


def run(arguments: Namespace) -> None:
    output = output_path(arguments)
    if output and output.is_dir():
        raise LemmaflowError(f"{output} is a folder. Name the dictionary's file with -o.")
    with driving(arguments, input_files(arguments), [output]) as driver:
        keys = search_keys(driver)
        if not keys:
            raise LemmaflowError("There are no words to make a dictionary of. Check the inputs.")
        write_keys(output, arguments.engine, keys)
