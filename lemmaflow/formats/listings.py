"""Writing a table of our own findings, such as the hits of `find`, in the format that the output's name asks for."""

import itertools
import json
import sys
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from pathlib import Path

from lemmaflow.errors import LemmaflowError
from lemmaflow.files import atomic_write
from lemmaflow.formats.tables.delimited import format_rows
from lemmaflow.formats.tables.xlsx.writing import write_workbook

_FORMATS = ("csv", "tsv", "xlsx", "jsonl")
_ROWS_AT_ONCE = 1000


def listing_format(target: Path | None, asked: str | None, further: Sequence[str] = ()) -> str:
    """Chooses a listing's format, by `--to` or by the output's name.

    Standard output gets CSV unless another format is asked for. The caller writes the `further` ones itself.
    """
    formats = (*_FORMATS, *further)
    by_name = target.suffix.lower().removeprefix(".") if target else None
    chosen = asked or ("csv" if by_name is None else by_name)
    if chosen not in formats or by_name not in (None, chosen) or (target and target.is_dir()):
        choices = ", ".join(formats)
        remedy = "Name a file that ends in one of" if target else "--to takes one of"
        raise LemmaflowError(f"Cannot write this table as {target or chosen}. {remedy}: {choices}.")
    if chosen == "xlsx" and target is None:
        raise LemmaflowError("A workbook needs a file. Add -o FILE.xlsx.")
    return chosen


def write_listing(target: Path | None, format: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Writes the header and the rows to the target, or else to standard output. None stands for an empty cell."""
    with atomic_write(target) if target else nullcontext(sys.stdout.buffer) as file:
        if format == "jsonl":
            for row in rows:
                line = json.dumps(dict(zip(header, row, strict=True)), ensure_ascii=False)
                file.write(line.encode("utf-8", "backslashreplace") + b"\n")
            return
        cells = itertools.chain([header], (["" if value is None else value for value in row] for row in rows))
        if format == "xlsx":
            write_workbook(file, cells)
            return
        if target and format == "csv":
            file.write("\ufeff".encode())  # without it, Excel garbles accents
        while some := list(itertools.islice(cells, _ROWS_AT_ONCE)):
            file.write(format_rows(some, "," if format == "csv" else "\t").encode("utf-8", "backslashreplace"))
