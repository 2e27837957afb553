"""`lemmaflow vocabulary`."""

from argparse import Namespace

from lemmaflow.cli.filters import word_filter
from lemmaflow.cli.inputs import load_model
from lemmaflow.cli.word_tables import corpus_files, output_path, reading_corpus
from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.listings import listing_format, write_listing
from lemmaflow.tasks.word_tables.vocabulary import Row, vocabulary


def run(arguments: Namespace) -> None:
    output = output_path(arguments)
    format = listing_format(output, arguments.to)
    files = corpus_files(arguments, [*arguments.dictionary, *arguments.stop_words])
    lemmatizer, _ = load_model(arguments, threads=1)
    chosen = word_filter(arguments, lemmatizer)
    with reading_corpus(arguments, files) as reading:
        rows = vocabulary(lemmatizer, reading, chosen)
    if not rows:
        remedy = "Check the inputs, --keep and --stop-words." if chosen.drops_words else "Check the inputs."
        raise LemmaflowError(f"There are no words to list. {remedy}")
    if format != "jsonl":
        rows = [row._replace(forms=" | ".join(row.forms)) for row in rows]
    write_listing(output, format, Row._fields, rows)
    reading.skipped.report()
