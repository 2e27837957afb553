"""`lemmaflow review`."""

import logging
from argparse import Namespace
from pathlib import Path

from lemmaflow.cli.inputs import find_files, read_options, refuse_to_overwrite, user_dictionary
from lemmaflow.corpus import tables
from lemmaflow.corpus.formats import open_source
from lemmaflow.corpus.records import tidy
from lemmaflow.corpus.text import ReadOptions
from lemmaflow.errors import LemmaflowError
from lemmaflow.files import atomic_write
from lemmaflow.runtime import documents
from lemmaflow.runtime.lemmatizer import Lemmatizer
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


def run(arguments: Namespace) -> None:
    output, files = arguments.output, [path for path, _ in find_files(arguments.inputs)]
    if output.suffix.lower() not in (".xlsx", ".csv"):
        raise LemmaflowError(f"{output}: a review sheet's name ends in .xlsx or .csv.")
    refuse_to_overwrite([output], [arguments.model, *files])
    _corrected_rows(output, arguments.encoding)  # a sheet that cannot be kept should stop us before the work
    dictionary = user_dictionary(arguments)
    lemmatizer, review = Lemmatizer.load(arguments.model, arguments.threads, dictionary), Review()
    for path in files:
        source = open_source(path, read_options(arguments))
        job, pieces = documents.cut(source, "same", False, 0, arguments.expressions)
        for piece in (piece for piece in pieces if not piece.is_title):
            if job.kind == "table":
                forms = list(filter(None, (tables.cell(cells, job.form) for _, cells in piece.content)))
                sentences = [[form] for form in forms]
                ranked = [[choices] for choices in lemmatizer.rank_expressions(forms, N_BEST)]
            else:
                sentences = documents.find_sentences(job, piece, source.malformed)[1]
                ranked = lemmatizer.rank(sentences, N_BEST)
            for words, choices in zip(sentences, ranked, strict=True):
                review.add(words, choices)
    header, kept = _corrected_rows(output, arguments.encoding)
    rows = review.rows(arguments.rows, {*dictionary, *(tidy(str(row[0])) for row in kept)})
    with atomic_write(output) as file:
        if output.suffix.lower() == ".xlsx":
            tables.write_workbook(file, [header, *rows, *kept])
        else:
            file.write(tables.format_rows([header, *rows, *kept]).encode("utf-8-sig"))
    log.info("%s: %d forms to review; %d rows that you filled in are kept below them.", output, len(rows), len(kept))
