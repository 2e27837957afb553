"""Parquet, with a text in each row. It streams, and the other columns keep their values and types."""

import json
import pickle
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from lemmaflow.errors import LemmaflowError, import_extra
from lemmaflow.formats.base import Document, Lemmatized, Output, Shape, WriteOptions, Writer
from lemmaflow.formats.input_file import InputFile
from lemmaflow.formats.tables.filling import TextFilling, with_ours
from lemmaflow.formats.tables.table import Row
from lemmaflow.formats.tables.texts import CHUNK_CHARS, CHUNK_ROWS, TextsChunk, table_of_names
from lemmaflow.formats.text_file import open_binary

_ROW_GROUP_BYTES = 16_000_000
_TEXT_TYPES = ("string", "large_string", "string_view", "null")
_SPARK_SCHEMA = b"org.apache.spark.sql.parquet.row.metadata"


def _arrow() -> Any:
    import_extra("pyarrow.parquet", "parquet")
    return import_extra("pyarrow", "parquet")


@dataclass
class _ArrowRows:
    name: str
    batch: Any
    first: int

    def __iter__(self) -> Iterator[Row]:
        columns = []
        for name, column in zip(self.batch.schema.names, self.batch.columns, strict=True):
            has_nanoseconds = str(column.type).startswith(("timestamp[ns", "time64[ns"))  # Python's times have none
            try:
                columns.append((column.cast("string") if has_nanoseconds else column).to_pylist())
            except (ValueError, OverflowError) as error:
                location = f"{self.name}, rows {self.first} to {self.first + len(column) - 1}, column {name!r}"
                raise LemmaflowError(f"{location}: a value cannot be converted ({error}). Write Parquet.") from None
        return (Row(line, [], values) for line, values in enumerate(zip(*columns, strict=True), self.first))


@contextmanager
def _reading(file: InputFile) -> Iterator[None]:
    try:
        yield
    except (_arrow().ArrowException, OSError) as error:
        cause = str(error).partition("\n")[0][:150]
        raise LemmaflowError(f"{file.name} is not a readable Parquet file ({cause}). Copy or write it again.") from None


def _open(file: InputFile, unit: str) -> Any:
    options = {"buffer_size": 1 << 20, "pre_buffer": False, "coerce_int96_timestamp_unit": unit}
    return _arrow().parquet.ParquetFile(open_binary(file.path), **options)


def _int96_unit(file: InputFile) -> str:
    """Chooses the unit, `ns` or `us`, in which the file's INT96 timestamps are read without loss.

    These old timestamps of Spark hold any year to the nanosecond. Today's hold nanoseconds only from 1677 to 2262.
    """

    def ticks(unit: str, path: str) -> Iterator[Any]:
        for batch in _open(file, unit).iter_batches(columns=[path], use_threads=False):
            times = batch.column(0)
            while times.type.num_fields:
                times = times.field(times.type.num_fields - 1) if hasattr(times, "field") else times.values
            yield times.drop_null().cast("int64").to_numpy()

    fine = far = ""
    for path in (column.path for column in _open(file, "us").schema if column.physical_type == "INT96"):
        for micro, nano in zip(ticks("us", path), ticks("ns", path), strict=True):
            fine = path if (micro * 1000 != nano).any() else fine  # both sides overflow alike for far years
            far = path if (abs(micro) > 2**63 // 1000).any() else far
    if fine and far:
        cause = f"column {fine!r} has nanoseconds, and {far!r} a year beyond 1677 to 2262, which cannot both be kept."
        raise LemmaflowError(f"{file.name}: {cause} Write its timestamps as INT64.")
    return "ns" if fine else "us"


def read(file: InputFile) -> Document:
    with _reading(file):
        source = _open(file, _int96_unit(file))
    table = table_of_names(file, source.schema_arrow.names, "Parquet")
    kind = source.schema_arrow.field(table.form).type
    if str(kind.value_type if _arrow().types.is_dictionary(kind) else kind) not in _TEXT_TYPES:
        cause = f"the column {table.header[table.form]!r} holds {kind}, not text."
        raise LemmaflowError(f"{file.name}: {cause} Name another with --text-column.")
    return Document(file, _chunks(file, source, table.form), Shape.TEXTS, _CopyingWriter, ("parquet",), table)


def _chunks(file: InputFile, source: Any, column: int) -> Iterator[TextsChunk]:
    first, metadata = 1, source.metadata
    stored_bytes = sum(metadata.row_group(number).total_byte_size for number in range(metadata.num_row_groups))
    size = min(CHUNK_CHARS * max(metadata.num_rows, 1) // max(stored_bytes, 1) + 1, CHUNK_ROWS // 2)
    with _reading(file):
        batches = source.iter_batches(size, use_threads=False)  # a thread would not survive the workers' fork
        empty = [_arrow().RecordBatch.from_pylist([], source.schema_arrow)]  # so that the output has the columns
        for batch in batches if metadata.num_rows else empty:
            lines = range(first, first + len(batch))
            yield TextsChunk(_ArrowRows(file.name, batch, first), batch.column(column).to_pylist(), lines)
            first += len(batch)


class _CopyingWriter(Writer):
    def __init__(self, document: Document, options: WriteOptions) -> None:
        self._filling = TextFilling(document, options)

    def _item_type(self, column: int) -> str:
        """Names the type of the items in one of our columns. Arrow and Spark have the same names for these."""
        is_ours_alone = column != self._filling.columns[0]
        return "double" if is_ours_alone and self._filling.names[column].startswith("confidences") else "string"

    def _type(self, column: int) -> Any:
        item = _arrow().type_for_alias(self._item_type(column))
        return item if column == self._filling.language_column else _arrow().list_(item)

    def render(self, chunk: TextsChunk, results: list[Lemmatized]) -> Any:
        arrow, batch = _arrow(), chunk.rows.batch
        for column, cells in self._filling.lists(chunk, results).items():
            field = arrow.field(self._filling.names[column], self._type(column))
            if column == batch.num_columns:
                batch = batch.append_column(field, arrow.array(cells, field.type))
            else:
                own = [self._filling.kept([None] * column + [value]) for value in batch.column(column).to_pylist()]
                cells = [old or new for old, new in zip(own, cells, strict=True)]
                batch = batch.set_column(column, field, arrow.array(cells, field.type))
        return batch.replace_schema_metadata(self._metadata(dict(chunk.rows.batch.schema.metadata or {})))

    def _metadata(self, metadata: dict[bytes, Any]) -> dict[bytes, Any]:
        """Fits the file's metadata to our columns. Spark and pandas keep their own schemas there, and trust those."""
        ours = {self._filling.names[column]: column for column in self._filling.columns}
        if _SPARK_SCHEMA in metadata:
            schema = json.loads(metadata[_SPARK_SCHEMA])
            fields = {field["name"]: field for field in schema["fields"]}
            for name, column in ours.items():
                array = {"type": "array", "elementType": self._item_type(column), "containsNull": True}
                kind = "string" if column == self._filling.language_column else array
                fields[name] = {"name": name, "type": kind, "nullable": True, "metadata": {}}
            metadata[_SPARK_SCHEMA] = json.dumps(schema | {"fields": list(fields.values())})
        if b"pandas" in metadata:
            schema = json.loads(metadata[b"pandas"])
            if len(kept := [old for old in schema["columns"] if old["name"] not in ours]) < len(schema["columns"]):
                metadata[b"pandas"] = json.dumps(schema | {"columns": kept})
        return metadata

    def save(self, output: Output, document: Document, parts: Iterable[Any]) -> None:
        arrow, batches = _arrow(), iter(parts)
        held = [next(batches)]
        with arrow.parquet.ParquetWriter(output.file, held[0].schema) as file:
            for batch in batches:
                if sum(earlier.nbytes for earlier in held) > _ROW_GROUP_BYTES:
                    file.write_table(arrow.Table.from_batches(held))
                    held = []
                held.append(batch)
            file.write_table(arrow.Table.from_batches(held))


def _is_same(value: Any, stored: Any) -> bool:
    """Says whether Arrow has kept a value. An object gains the keys of the others in its column, as nulls."""
    if isinstance(value, dict) and isinstance(stored, dict):
        return all(_is_same(value.get(key), stored.get(key)) for key in value.keys() | stored.keys())
    if isinstance(value, list) and isinstance(stored, list):
        return all(map(_is_same, value, stored))
    return isinstance(value, bool) == isinstance(stored, bool) and (value == stored or value != value)


def _wider_type(kind: Any, values: list[Any]) -> Any:
    arrow = _arrow()
    schemas = [arrow.schema([("value", one)]) for one in (kind, arrow.array(values).type)]
    return arrow.unify_schemas(schemas, promote_options="permissive").field(0).type


def _as_array(kind: Any, values: list[Any]) -> Any:
    if "struct<>" in str(kind) and "{}" in repr(values):
        raise ValueError("an object without keys")
    array = _arrow().array(values, kind)
    if not all(map(_is_same, values, array.to_pylist())):
        raise ValueError(f"other rows make the column {kind}")
    return array


class NewParquetWriter(_CopyingWriter):
    """Writes Parquet from a table of another format.

    A column's type must fit all of its rows, so they wait in a temporary file until the last has been seen.
    """

    def render(self, chunk: TextsChunk, results: list[Lemmatized]) -> list[Row]:
        padding = [None] * len(self._filling.names)
        rows = (filled for filled in self._filling.rows(chunk, results) if not filled.row.is_malformed)
        return [replace(row, values=with_ours(row.values, ours, None) + padding, typed="") for row, ours in rows]

    def _applied(self, step: Callable[[Any, list[Any]], Any], kind: Any, rows: list[Row], column: int) -> Any:
        """Applies `step` to a whole column, and if that fails, finds the first cell at fault."""
        try:
            return step(kind, [row.values[column] for row in rows])
        except (_arrow().ArrowException, ValueError, TypeError, OverflowError) as error:
            if len(rows) == 1:
                cause = "a broken character" if isinstance(error, UnicodeError) else str(error)[:120]
                raise self._filling.refusal(rows[0], column, cause) from None
        for row in rows:
            found = self._applied(step, kind, [row], column)
            kind = found if step is _wider_type else kind
        return kind

    def save(self, output: Output, document: Document, parts: Iterable[list[Row]]) -> None:
        arrow, names, count = _arrow(), self._filling.names, 0
        ours = {column: self._type(column) for column in self._filling.columns}
        kinds = [ours.get(column, arrow.null()) for column in range(len(names))]
        with tempfile.TemporaryFile() as waiting:
            for rows in parts:
                kinds = [self._applied(_wider_type, kind, rows, column) for column, kind in enumerate(kinds)]
                pickle.dump(rows, waiting)
                count += 1
            waiting.seek(0)

            def batch(rows: list[Row]) -> Any:
                return arrow.record_batch([self._applied(_as_array, k, rows, n) for n, k in enumerate(kinds)], names)

            super().save(output, document, (batch(pickle.load(waiting)) for _ in range(count)))
