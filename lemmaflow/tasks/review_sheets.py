"""Writing a review sheet, without losing what a person has typed into an earlier one."""

import itertools
import logging
from collections.abc import Callable, Collection
from pathlib import Path

from lemmaflow.corpus.reading import open_sheet
from lemmaflow.errors import LemmaflowError
from lemmaflow.files import atomic_write
from lemmaflow.formats.tables.delimited import format_rows
from lemmaflow.formats.tables.review_sheet import COLUMNS, is_ticked
from lemmaflow.formats.tables.table import cell
from lemmaflow.formats.tables.xlsx.writing import write_workbook
from lemmaflow.formats.text_file import extension
from lemmaflow.text.records import tidy

log = logging.getLogger(__name__)

SelectRows = Callable[[int, Collection[str]], list[list[object]]]  # as `Review.rows`


def _read_sheet(path: Path, encoding: str) -> list[list[str]] | None:
    """Reads the header and the rows that a person has typed into. Returns None if the file is no review sheet."""
    table = open_sheet(path, encoding)
    if table is None or (correction := table.column("correction")) is None:
        return None
    known = [table.column(name) for name in COLUMNS]
    added = [column for column in range(table.width) if column not in known]
    rows = [row.cells for row in table.rows]
    filled = [cells for cells in rows if any(cell(cells, column) for column in (correction, *added))]
    header = [*COLUMNS, *(cell(table.header, column) for column in added)]
    return [header, *([cell(cells, column) for column in (*known, *added)] for cells in filled)]


def filled_rows(path: Path, encoding: str) -> list[list[str]]:
    """Reads the header and filled rows of the sheet that `review` will replace. Refuses any other kind of file."""
    if path.suffix.lower() not in (".xlsx", ".csv"):
        raise LemmaflowError(f"{path}: a review sheet's name ends in .xlsx or .csv.")
    if not path.exists():
        return [COLUMNS]
    if (filled := _read_sheet(path, encoding)) is None:
        raise LemmaflowError(f"{path} exists and is no review sheet. Choose another output.")
    return filled


def refuse_to_replace_corrections(path: Path) -> None:
    if not path.is_file() or extension(path) not in (".csv", ".tsv", ".xlsx", ".xlsm"):
        return
    try:
        filled = _read_sheet(path, "latin-1")  # any bytes are text in it, and only the ASCII header matters here
    except LemmaflowError:
        return
    if filled and filled[1:]:
        raise LemmaflowError(
            f"{path} is a review sheet that holds corrections. Choose another output; to use them, add --dictionary."
        )


def _keep_copy(sheet: Path) -> None:
    """Copies the sheet to a free name such as review.old1.xlsx, since a person may have typed anywhere in it."""
    names = (sheet.with_stem(f"{sheet.stem}.old{number}") for number in itertools.count(1))
    copy = next(name for name in names if not name.exists())
    with atomic_write(copy) as file:
        file.write(sheet.read_bytes())
    log.info("The earlier sheet is kept as %s.", copy)


def write_sheet(path: Path, select: SelectRows, count: int, answered: Collection[str], encoding: str) -> None:
    """Writes the `count` forms most worth correcting, except the `answered` ones, then the rows filled in before."""
    header, *kept = filled_rows(path, encoding)
    if path.exists():
        _keep_copy(path)
    context, only_here = COLUMNS.index("context"), COLUMNS.index("only_here")
    typed_into = {tidy(row[context] if is_ticked(row[only_here]) else row[0]) for row in kept}
    rows = select(count, {key.rpartition("\t")[2] for key in answered} | typed_into)
    with atomic_write(path) as file:
        if path.suffix.lower() == ".xlsx":
            write_workbook(file, [header, *rows, *kept])
        else:
            file.write(format_rows([header, *rows, *kept]).encode("utf-8-sig"))
    log.info("%s: rows to review: %d. Rows that you filled in, kept below them: %d.", path, len(rows), len(kept))
