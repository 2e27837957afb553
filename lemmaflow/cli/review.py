"""`lemmaflow review`."""

import glob
from argparse import Namespace

from lemmaflow.cli.inputs import driving, input_files
from lemmaflow.tasks.jobs import EachResult
from lemmaflow.tasks.review import Review, ReviewJob
from lemmaflow.tasks.review_sheets import filled_rows, write_sheet


def run(arguments: Namespace) -> None:
    sheet, encoding = arguments.output, arguments.dictionary_encoding
    sheets = [sheet, *sheet.parent.glob(f"{glob.escape(sheet.stem)}.old[0-9]*{sheet.suffix}")]  # and their copies
    with driving(arguments, input_files(arguments, sheets), [sheet], keeps_corrections=True) as driver:
        filled_rows(sheet, encoding)  # a sheet that cannot be kept should stop us before the work
        review = Review()
        driver.run(ReviewJob(), EachResult(review.add_sentences))
        write_sheet(sheet, review.rows, arguments.rows, driver.router.first.dictionary, encoding)
