"""What all tables have, whether they are CSV, workbooks, JSON Lines or Parquet: rows, and a header that names them."""

import datetime
import decimal
import itertools
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from lemmaflow.errors import LemmaflowError
from lemmaflow.text.records import nfc


@dataclass(slots=True)
class Row:
    line: int  # where it starts
    cells: list[str]  # as text, to read forms and lemmas from
    values: Sequence[Any]  # as the file has them, to pass on
    typed: str = ""  # in a text file, the row itself, with its line end
    is_malformed: bool = False  # the user has asked to skip such rows

    @property
    def is_filled(self) -> bool:
        return any(map(str.strip, self.cells))

    @classmethod
    def of(cls, line: int, cells: list[str], typed: str = "") -> "Row":
        return cls(line, cells, cells, typed)


@dataclass
class Table:
    """A table's rows, and its columns of forms and lemmas.

    Rows are read once: `above` (titles, then the header, if there is one), and then `rows`.
    """

    above: list[Row]
    form: int  # the column to read, counted from 0
    lemma: int | None
    width: int
    rows: Iterator[Row] = field(default_factory=lambda: iter(()))
    look_ahead: Callable[[], Iterable[Row]] = list  # the rows once more, of a table without a header
    delimiter: str = ""
    quoted: bool = True
    other_sheets: Sequence[str] = ()  # of its workbook, unless the user has named one

    @property
    def header(self) -> list[str]:
        return self.above[-1].cells if self.above else []

    @property
    def names(self) -> list[str]:
        """Names each column, also where the header has none, or has one twice."""
        names: list[str] = []
        for column in range(self.width):
            name = self.header[column] if cell(self.header, column) else f"column_{column + 1}"
            names.append(free_name(name, [*names, *self.header]) if name in names else name)
        return names

    def column(self, *names: str) -> int | None:
        return find_column(self.header, names)

    @property
    def correction(self) -> int | None:
        """Finds the column of corrections, if there is one.

        Beside lemmas, and where the forms are not headed `form` as in a review sheet, such a column holds mere notes.
        """
        return self.column("correction") if self.lemma is None or self.column("form") == self.form else None


def cell(row: Sequence[str], column: int | None) -> str:
    return row[column].strip() if column is not None and column < len(row) else ""


def find_column(header: Sequence[str], names: Sequence[str]) -> int | None:
    """Finds the column with the first of these names, in any case and spacing. A number counts the columns from 1."""

    def plain(name: str) -> str:
        return nfc(" ".join(name.replace("_", " ").split()).casefold())

    if names[0].isdecimal():
        if int(names[0]) < 1:
            raise LemmaflowError("Columns are counted from 1.")
        return int(names[0]) - 1
    if names[0] in header:
        return header.index(names[0])
    found = [plain(name) for name in header]
    return next((found.index(plain(name)) for name in names if plain(name) in found), None)


def single_quotes_hint(cells: Sequence[str]) -> str:
    is_quoted = any(text.startswith("'") for text in cells) and any(text.endswith("'") for text in cells)
    return "its cells are quoted with ', so save it again with \" as the quote" if is_quoted else ""


def no_such_column(file: object, name: str, header: Sequence[str], remedy: str = "") -> LemmaflowError:
    found = ", ".join(repr(text.strip()[:40]) for text in header[:30] if text.strip()) or "none"
    remedy = f"{hint.capitalize()}." if (hint := single_quotes_hint(header)) else remedy
    return LemmaflowError(f"{file}: no column is named {name!r}; the columns found are {found}. {remedy}".strip())


def free_name(name: str, taken: Iterable[str]) -> str:
    """Picks the name itself, or else the first of `name_2`, `name_3` and so on that is not taken in any case."""
    folded = {other.strip().casefold() for other in taken}
    names = itertools.chain([name], (f"{name}_{number}" for number in itertools.count(2)))
    return next(other for other in names if other.casefold() not in folded)


def as_json(value: object, allow_nan: bool = False) -> str:
    """Encodes a value as JSON, with dates and exact decimals as strings. Raises ValueError if JSON cannot hold it."""

    def as_string(other: object) -> str:
        if isinstance(other, bytes):
            raise ValueError("binary data")
        return str(other)

    return json.dumps(value, ensure_ascii=False, allow_nan=allow_nan, default=as_string)


def as_text(value: object) -> str:
    """Formats a value as a spreadsheet's cell shows it. Lists and objects become JSON."""
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta | decimal.Decimal):
        return str(value)
    return as_json(value, allow_nan=True)
