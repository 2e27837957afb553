"""Parquet, with a text in each row. It streams, and the other columns keep their types."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from lemmaflow.errors import LemmaflowError, import_extra
from lemmaflow.formats.base import Document, Lemmatized, Output, WriteOptions, Writer
from lemmaflow.formats.input_file import InputFile
from lemmaflow.formats.text_columns import (
    CHUNK_CHARS,
    CHUNK_ROWS,
    TextColumnChunk,
    TextColumnDocument,
    find_text_column,
)
from lemmaflow.formats.text_file import open_binary
from lemmaflow.stored import Json

NAME = "parquet"
EXTENSIONS: tuple[str, ...] = (".parquet", ".pq")
OUTPUTS: tuple[str, ...] = ("parquet",)
IS_BINARY = True

_ROW_GROUP_BYTES = 16_000_000


def _arrow() -> Any:
    import_extra("pyarrow.parquet", "parquet")
    return import_extra("pyarrow", "parquet")


def recognises(file: InputFile) -> bool:
    return False  # only by its extension


@dataclass
class ParquetChunk(TextColumnChunk):
    rows: Any  # a record batch
    column: str
    first_row: int

    def texts(self) -> list[str | None]:
        return self.rows.column(self.column).to_pylist()

    def objects(self) -> list[Json]:
        return self.rows.to_pylist()

    def row_number(self, row: int) -> int:
        return self.first_row + row


def _unreadable(file: InputFile, error: Exception) -> LemmaflowError:
    cause = str(error).partition("\n")[0][:150]
    return LemmaflowError(f"{file.name} is not a readable Parquet file ({cause}). Copy or write it again.")


def read(file: InputFile) -> Document:
    arrow = _arrow()
    try:
        source = arrow.parquet.ParquetFile(open_binary(file.path), buffer_size=1 << 20, pre_buffer=False)
    except (arrow.ArrowException, OSError) as error:
        raise _unreadable(file, error) from None
    schema = source.schema_arrow
    column = find_text_column(file, schema.names, "Parquet")
    kind = schema.field(column).type
    if str(kind.value_type if arrow.types.is_dictionary(kind) else kind) not in (
        "string",
        "large_string",
        "string_view",
        "null",
    ):
        raise LemmaflowError(
            f"{file.name}: the column {column!r} holds {kind}, not text. Name another with --text-column."
        )
    return TextColumnDocument(file, _chunks(file, source, column), names=schema.names)


def _chunks(file: InputFile, source: Any, column: str) -> Iterator[ParquetChunk]:
    arrow, first, metadata = _arrow(), 1, source.metadata
    stored_bytes = sum(metadata.row_group(number).total_byte_size for number in range(metadata.num_row_groups))
    size = min(CHUNK_CHARS * max(metadata.num_rows, 1) // max(stored_bytes, 1) + 1, CHUNK_ROWS // 2)
    try:
        for rows in source.iter_batches(size, use_threads=False):  # a thread would not survive the workers' fork
            yield ParquetChunk(rows, column, first)
            first += len(rows)
    except (arrow.ArrowException, OSError) as error:
        raise _unreadable(file, error) from None
    if first == 1:  # so that the output has the columns
        yield ParquetChunk(arrow.RecordBatch.from_pylist([], source.schema_arrow), column, first)


@dataclass
class ParquetWriter(Writer):
    name: str
    names: list[str]
    options: WriteOptions
    shows_confidence = shows_tags = True

    def render(self, chunk: TextColumnChunk, results: list[Lemmatized]) -> Any:
        arrow = _arrow()
        rows = chunk.rows if isinstance(chunk, ParquetChunk) else self._converted(chunk.objects())
        for name, values in chunk.new_columns(results, self.options).items():
            column = arrow.array(values, arrow.list_(arrow.float64() if name == "confidences" else arrow.string()))
            place = rows.schema.get_field_index(name)
            rows = rows.append_column(name, column) if place < 0 else rows.set_column(place, name, column)
        return rows

    def _converted(self, objects: list[Json]) -> Any:
        arrow, names = _arrow(), dict.fromkeys(itertools.chain(self.names, *objects))
        try:
            return arrow.record_batch({name: [row.get(name) for row in objects] for name in names})
        except UnicodeEncodeError as error:
            cause = f"a text has the broken character {ascii(error.object[error.start])}, which Parquet cannot hold."
            raise LemmaflowError(f"{self.name}: {cause} Mend it, or write .jsonl instead.") from None
        except (arrow.ArrowException, OverflowError) as error:
            raise self._mixed_types(error) from None

    def _mixed_types(self, error: Exception) -> LemmaflowError:
        cause = f"its rows differ in their columns or types, which Parquet cannot hold ({str(error)[:100]})."
        return LemmaflowError(f"{self.name}: {cause} Write .jsonl instead.")

    def save(self, output: Output, document: Document, parts: Iterable[Any]) -> None:
        arrow, parts = _arrow(), iter(parts)
        held = [next(parts)]
        schema = held[0].schema
        with arrow.parquet.ParquetWriter(output.file, schema) as file:
            for rows in parts:
                try:
                    held.append(rows if rows.schema == schema else rows.cast(schema))
                except (arrow.ArrowException, ValueError) as error:
                    raise self._mixed_types(error) from None
                if sum(batch.nbytes for batch in held) > _ROW_GROUP_BYTES:
                    file.write_table(arrow.Table.from_batches(held))
                    held = []
            file.write_table(arrow.Table.from_batches(held, schema))


def writer(document: Document, options: WriteOptions) -> Writer:
    if not isinstance(document, TextColumnDocument):
        cause = "Parquet is written only for a table of texts, read with --text-column."
        raise LemmaflowError(f"{cause} For {document.file.name}, choose .conllu, .csv or .jsonl.")
    return ParquetWriter(document.file.name, document.names, options)
