"""`lemmaflow search-dictionary`."""

from argparse import Namespace

from lemmaflow.cli.inputs import load_model
from lemmaflow.cli.word_tables import corpus_files, output_path, reading_corpus
from lemmaflow.errors import LemmaflowError
from lemmaflow.tasks.word_tables.search_engines import write_keys
from lemmaflow.tasks.word_tables.search_keys import search_keys


def run(arguments: Namespace) -> None:
    output = output_path(arguments)
    if output and output.is_dir():
        raise LemmaflowError(f"{output} is a folder. Name the dictionary's file with -o.")
    files = corpus_files(arguments, arguments.dictionary)
    lemmatizer, dictionary = load_model(arguments, threads=1)
    with reading_corpus(arguments, files) as reading:
        keys = search_keys(lemmatizer, reading, dictionary)
    if not keys:
        raise LemmaflowError("There are no words to make a dictionary of. Check the inputs.")
    write_keys(output, arguments.engine, keys)
    reading.skipped.report()
