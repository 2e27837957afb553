"""`lemmaflow review`."""

import itertools
import logging
from argparse import Namespace
from pathlib import Path

from lemmaflow.cli.inputs import find_files, read_options, refuse_to_overwrite, takes_expressions, user_dictionary
from lemmaflow.corpus import tables
from lemmaflow.corpus.formats import open_source
from lemmaflow.corpus.records import tidy
from lemmaflow.corpus.text import ReadOptions
from lemmaflow.errors import LemmaflowError
from lemmaflow.files import atomic_write
from lemmaflow.runtime.documents import rank
from lemmaflow.runtime.lemmatizer import Lemmatizer
from lemmaflow.runtime.pieces import cut, find_sentences
from lemmaflow.runtime.review import COLUMNS, N_BEST, Review

log = logging.getLogger(__name__)


def _corrected_rows(path: Path, encoding: str) -> tuple[list[str], list[list[object]]]:
    """The header and the corrected rows of an earlier sheet, with any columns that its reader added."""
    if not path.exists():
        return COLUMNS, []
    table = open_source(path, ReadOptions(encoding=encoding)).table()
    if (correction := table.column("correction")) is None:
        raise LemmaflowError(f"{path} exists and is no review sheet. Choose another output.")
    known = [table.column(name) for name in COLUMNS]
    added = [column for column in range(len(table.header)) if column not in known]
    rows = [cells for _, cells in table.rows if any(tables.cell(cells, column) for column in (correction, *added))]
    header = [*COLUMNS, *(table.header[column] for column in added)]
    return header, [[tables.cell(cells, column) for column in (*known, *added)] for cells in rows]


def _keep_copy(sheet: Path) -> None:
    """A person may have typed anywhere in it: over a proposal, in a comment, on another sheet."""
    names = (sheet.with_stem(f"{sheet.stem}.old{number}") for number in itertools.count(1))
    copy = next(name for name in names if not name.exists())
    with atomic_write(copy) as file:
        file.write(sheet.read_bytes())
    log.info("The earlier sheet is kept as %s.", copy)


def run(arguments: Namespace) -> None:
    output, encoding = arguments.output, arguments.dictionary_encoding
    files = [path for path, _ in find_files(arguments.inputs, output)]
    if output.suffix.lower() not in (".xlsx", ".csv"):
        raise LemmaflowError(f"{output}: a review sheet's name ends in .xlsx or .csv.")
    refuse_to_overwrite([output], [arguments.model, *files])
    _corrected_rows(output, encoding)  # a sheet that cannot be kept should stop us before the work
    dictionary = user_dictionary(arguments)
    lemmatizer, review = Lemmatizer.load(arguments.model, arguments.threads, dictionary), Review()
    for path in files:
        source = open_source(path, read_options(arguments))
        job, pieces = cut(source, "jsonl", False, 0, takes_expressions(arguments, source, lemmatizer))
        for piece in pieces:
            _, sentences = find_sentences(job, piece, source.malformed)
            for words, choices in zip(sentences, rank(lemmatizer, job, sentences, N_BEST), strict=True):
                review.add(words, choices)
    header, kept = _corrected_rows(output, encoding)
    if output.exists():
        _keep_copy(output)
    rows = review.rows(arguments.rows, {*dictionary, *(tidy(str(row[0])) for row in kept)})
    with atomic_write(output) as file:
        if output.suffix.lower() == ".xlsx":
            tables.write_workbook(file, [header, *rows, *kept])
        else:
            file.write(tables.format_rows([header, *rows, *kept]).encode("utf-8-sig"))
    log.info("%s: %d forms to review; %d rows that you filled in are kept below them.", output, len(rows), len(kept))
