"""`lemmaflow review`."""

from argparse import Namespace

from lemmaflow.cli.inputs import load_model, read_options
from lemmaflow.cli.progress import word_counter
from lemmaflow.errors import LemmaflowError
from lemmaflow.tasks.inputs import Skipped, find_files, refuse_to_overwrite
from lemmaflow.tasks.review import Review
from lemmaflow.tasks.review_sheets import filled_rows, write_sheet


def run(arguments: Namespace) -> None:
    sheet, encoding = arguments.output, arguments.dictionary_encoding
    files = find_files(arguments.inputs, sheet)
    refuse_to_overwrite([sheet], [arguments.model, *(file.path for file in files)])
    filled_rows(sheet, encoding)  # a sheet that cannot be kept should stop us before the work
    lemmatizer, dictionary = load_model(arguments, arguments.threads)
    review = Review(lemmatizer)
    skipped = Skipped(files)
    with word_counter() as count_words:
        for file in files:
            try:
                review.read(file.path, read_options(arguments), count_words)
            except (LemmaflowError, PermissionError) as error:
                skipped.note(file, error)
    write_sheet(sheet, review, arguments.rows, dictionary, encoding)
    skipped.report()
