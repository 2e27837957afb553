"""Writing a table of our own findings, such as the hits of `find`, in the format that the output's name asks for."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path

from lemmaflow.errors import LemmaflowError
from lemmaflow.files import atomic_write
from lemmaflow.formats.tables.delimited import format_rows
from lemmaflow.formats.tables.xlsx.writing import new_workbook

_FORMATS = ("csv", "tsv", "xlsx", "jsonl")

Cells = Sequence[object]  # None is an empty cell, and a list has ` | ` between its items except in JSON
Listing = tuple[Sequence[str], Sequence[Cells]]  # a header and its rows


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


def by_language(header: Sequence[str], rows: Mapping[str, Sequence[Cells]]) -> Listing:
    """Joins the rows of each language. If there are several, a last column names it."""
    if len(rows) == 1:
        return header, next(iter(rows.values()))
    return [*header, "language"], [(*row, language) for language, own in rows.items() for row in own]


def write_listing(target: Path | None, format: str, header: Sequence[str], rows: Iterable[Cells]) -> None:
    with open_listing(target, format, header) as write_rows:
        write_rows(rows)


@contextmanager
def open_listing(
    target: Path | None, format: str, header: Sequence[str]
) -> Iterator[Callable[[Iterable[Cells]], None]]:
    """Begins a table in the target, or else on standard output, and yields a function that adds rows to it."""
    with atomic_write(target) if target else nullcontext(sys.stdout.buffer) as file:
        if format == "xlsx":
            with new_workbook(file) as append_rows:
                append_rows([header])
                yield lambda rows: append_rows(map(_flat, rows))
            return
        if target and format == "csv":
            file.write("\ufeff".encode())  # without it, Excel garbles accents
        if format != "jsonl":
            file.write(_line(format, header, header))
        yield lambda rows: file.writelines(_line(format, header, row) for row in rows)


def _flat(row: Cells) -> Cells:
    return ["" if value is None else " | ".join(value) if isinstance(value, list) else value for value in row]


def _line(format: str, header: Sequence[str], row: Cells) -> bytes:
    if format == "jsonl":
        line = json.dumps(dict(zip(header, row, strict=True)), ensure_ascii=False) + "\n"
    else:
        line = format_rows([_flat(row)], "," if format == "csv" else "\t")
    return line.encode("utf-8", "backslashreplace")
