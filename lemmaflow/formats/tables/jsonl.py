"""JSON Lines, or an array: read with a text in each object; written with those, or with one for each sentence."""

import bisect
import itertools
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from lemmaflow.errors import LemmaflowError, error_at
from lemmaflow.formats.base import Chunk, Document, Lemmatized, Output, Shape, WriteOptions, Writer
from lemmaflow.formats.documents.passages import whole_text
from lemmaflow.formats.documents.raw_text import TextChunk
from lemmaflow.formats.input_file import InputFile
from lemmaflow.formats.tables.filling import Filled, TextFilling, with_ours
from lemmaflow.formats.tables.table import Row, as_json
from lemmaflow.formats.tables.texts import TextsChunk, batches_of_rows, table_of_names
from lemmaflow.formats.text_file import split_lines
from lemmaflow.stored import Json

_STARTS_AS_JSON = re.compile(r'\s*(\[\s*)*\{\s*"[^"\n]*"\s*:|\s*(\[\s*)+"[^"\n]*"\s*[,\]]')
_BETWEEN_MEMBERS = re.compile(r"[^\s,:]")


def _exact(number: str) -> float | Decimal:
    """Parses a number as a float, or as a Decimal if it has more digits than a float keeps."""
    rounded = float(number)
    return rounded if Decimal(number) in (Decimal(repr(rounded)), Decimal(f"{rounded:.17g}")) else Decimal(number)


def _object(line: str, **options: Any) -> Json | None:
    try:
        value = json.loads(line, **options)
    except (ValueError, ArithmeticError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


@dataclass
class _JsonRows:
    name: str
    keys: list[str]
    column: str
    lines: list[tuple[int, str]]
    is_strict: bool = True  # each key must have a column

    def __iter__(self) -> Iterator[Row]:
        for number, line in self.lines:
            found = _object(line, parse_float=_exact) or {}
            if self.is_strict and (late := found.keys() - set(self.keys)):
                raise _late_key(self.name, number, min(late))
            if not isinstance(found.get(self.column), str):
                found[self.column] = None  # pandas may write NaN
            yield Row(number, [], [found.get(key) for key in self.keys], line)


def _late_key(name: str, line: int, key: str) -> LemmaflowError:
    return error_at(name, line, f"the key {key!r} comes too late to be seen in a pipe. Give the input as a file.")


def recognises(file: InputFile) -> bool:
    """Says whether the file starts as any JSON does, since JSON must never be taken for prose."""
    return bool(_STARTS_AS_JSON.match("".join(file.text.head[:20])[:1000]))


def _is_array(file: InputFile) -> bool:
    return "".join(file.text.head[:20]).lstrip().startswith("[")


def _token_after(text: str, end: int) -> int:
    return next(_BETWEEN_MEMBERS.finditer(text, end)).start()


def _items(file: InputFile) -> Iterator[tuple[int, str]]:
    """Yields each item of an array as it was typed, but on one line, with the number of its first line."""
    text = whole_text(file.text)
    try:
        json.loads(text)
    except (ValueError, RecursionError) as error:
        cause = f"this is no JSON array ({getattr(error, 'msg', error)}). If it is plain text, add --format text."
        raise error_at(file.name, getattr(error, "lineno", 1), cause) from None
    line, counted, end, decode = 1, 0, text.index("[") + 1, json.JSONDecoder().raw_decode
    while text[start := _token_after(text, end)] != "]":
        _, end = decode(text, start)
        line, counted = line + text.count("\n", counted, start), start
        yield line, " ".join(part.strip() for part in split_lines(text[start:end]))


def read(file: InputFile) -> Document:
    items = list(_items(file)) if _is_array(file) else None
    batches = batches_of_rows(file, enumerate(file.text, 1) if items is None else items, lambda pair: len(pair[1]))
    first = next(batches, [])
    filled = [line for _, line in first if not line.isspace()]
    if filled and filled[0].strip() == "{":
        remedy = "Give an array of objects, or an object on each line, as `jq -c '.KEY[]'` writes them."
        raise LemmaflowError(f"{file.name} is one JSON object, which lemmaflow does not read. {remedy}")
    if filled and all(_object(line) is None for line in filled):
        raise error_at(file.name, 1, "this is no JSON object. If the file is plain text, add --format text.")
    ahead = file.text.look_ahead() if items is None else (line for _, line in items)
    lines = itertools.chain(filled, ahead if file.options.text_column else ())
    keys = list(dict.fromkeys(key for line in lines for key in _object(line) or ()))
    table = table_of_names(file, keys if filled else [file.options.text_column or ""], "JSON Lines")
    chunks = (
        _chunk(file, batch, table.header, table.header[table.form]) for batch in itertools.chain([first], batches)
    )
    return Document(file, chunks, Shape.TEXTS, _CopyingWriter, ("jsonl",), table)


def _chunk(file: InputFile, batch: Iterable[tuple[int, str]], keys: list[str], column: str) -> TextsChunk:
    lines, texts = [], []
    for number, line in batch:
        row = _object(line)
        text = row.get(column) if row else None
        if row is None and not line.isspace():
            file.malformed(number, "this is not one whole JSON object")
        elif not (text is None or text != text or isinstance(text, str)):
            cause = f"{column!r} holds {json.dumps(text)[:40]}, not text."
            raise error_at(file.name, number, f"{cause} Name another key with --text-column.")
        elif row is not None:
            lines.append((number, line))
            texts.append(text if isinstance(text, str) else None)
    return TextsChunk(_JsonRows(file.name, keys, column, lines), texts, [number for number, _ in lines])


def _value_spans(line: str) -> dict[str, slice]:
    """Finds where the line has the value of each of its object's keys."""
    spans, end, decode = {}, line.index("{") + 1, json.JSONDecoder().raw_decode
    while line[start := _token_after(line, end)] != "}":
        key, end = decode(line, start)
        _, end = decode(line, start := _token_after(line, end))
        spans[key] = slice(start, end)
    return spans


class ObjectWriter(Writer):
    """Writes each row of a table of texts as an object."""

    blank_answer = "{}\n"

    def __init__(self, document: Document, options: WriteOptions) -> None:
        self._filling, self._to = TextFilling(document, options), options.to

    def render(self, chunk: TextsChunk, results: list[Lemmatized]) -> str:
        rows = self._filling.rows(chunk, results)
        return "".join(self._line(filled) + "\n" for filled in rows if not filled.row.is_malformed)

    def _line(self, filled: Filled) -> str:
        ours = {column: as_json(value) for column, value in filled.ours.items()}
        values = with_ours(self._filling.converted(filled.row, as_json), ours, "null")
        members = (f"{as_json(name)}: {value}" for name, value in zip(self._filling.names, values, strict=False))
        return "{" + ", ".join(members) + "}"


class _CopyingWriter(ObjectWriter):
    """Writes JSON Lines back. What a line had stays as it was typed, the digits of its numbers too."""

    def render(self, chunk: TextsChunk, results: list[Lemmatized]) -> str:
        chunk.rows.is_strict = False
        return super().render(chunk, results)

    def _line(self, filled: Filled) -> str:
        line = filled.row.typed.rstrip()
        for column, value in {} if self._filling.kept(filled.row.values) else filled.ours.items():
            key, spans = self._filling.names[column], _value_spans(line)
            if key not in spans:
                line = f"{line[:-1]}{', ' if spans else ''}{as_json(key)}: {as_json(value)}}}"
            elif column < len(filled.row.values):
                line = line[: spans[key].start] + as_json(value) + line[spans[key].stop :]
            else:
                raise _late_key(self._filling.name, filled.row.line, key)
        return line

    def save(self, output: Output, document: Document, parts: Iterable[str]) -> None:
        if self._to == "same" and _is_array(document.file):
            parts = ["[\n" + "".join(parts).rstrip().replace("\n", ",\n") + "\n]\n"]
        super().save(output, document, parts)


class TokenWriter(Writer):
    """Writes a line of JSON for each sentence, or for each expression."""

    needs_confidence = True

    def __init__(self, document: Document, options: WriteOptions) -> None:
        self._n_best, self._holds_expressions = options.n_best, document.holds_expressions
        self._other_columns = document.other_columns()
        self.blank_answer = '{"form": "", "lemma": ""}\n' if self._holds_expressions else '{"tokens": []}\n'

    def render(self, chunk: Chunk, results: list[Lemmatized]) -> str:
        requests = chunk.requests() if isinstance(chunk, TextChunk) else []
        if not requests:
            return "".join(self._line(chunk, result, chunk.offset) for result in results)
        answers: list[list[str]] = [[] for _ in requests]
        for result in results:
            request = bisect.bisect_right(requests, result.sentence.positions[0]) - 1
            answers[request].append(self._line(chunk, result, -requests[request]))
        return "".join("".join(lines) or self.blank_answer for lines in answers)

    def _line(self, chunk: Chunk, result: Lemmatized, offset: int | None) -> str:
        tokens = [self._token(chunk, result, word, offset) for word in result.words]
        line = tokens[0] if self._holds_expressions else {"tokens": tokens}
        return json.dumps(line | result.labels(chunk), ensure_ascii=False) + "\n"

    def _token(self, chunk: Chunk, result: Lemmatized, word: int, offset: int | None) -> Json:
        assert result.choices is not None
        sentence, (best, *others) = result.sentence, result.choices[word]
        token: Json = {"form": sentence.forms[word], "lemma": best.lemma}
        if result.tags:
            token |= {"upos": result.tags[word].upos or None, "feats": result.tags[word].feats or "_"}
        token["confidence"] = round(best.probability, 4)
        if self._n_best > 1:
            token["alternatives"] = [{"lemma": lemma, "confidence": round(share, 4)} for lemma, share in others]
        if result.readings:
            token["readings"] = [{"lemma": own.lemma, "upos": own.upos} for own in result.readings[word]]
        if line := chunk.line_of(sentence, word):
            token["line"] = line
        elif offset is not None and (cut := sentence.cut):
            token |= {"start": offset + cut.starts[word], "end": offset + cut.ends[word]}
        if self._other_columns:
            token["columns"] = dict(zip(self._other_columns, chunk.other_cells(sentence.positions[word]), strict=False))
        return token
