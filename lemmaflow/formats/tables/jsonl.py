"""JSON Lines: read with a text in each object; written with those objects, or else with one for each sentence."""

import itertools
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from lemmaflow.errors import LemmaflowError, error_at
from lemmaflow.formats.base import Chunk, Document, Lemmatized, WriteOptions, Writer
from lemmaflow.formats.documents.raw_text import TextChunk
from lemmaflow.formats.input_file import InputFile
from lemmaflow.formats.text_columns import (
    TextColumnChunk,
    TextColumnDocument,
    find_text_column,
    runs_of_rows,
)
from lemmaflow.stored import Json

NAME = "jsonl"
EXTENSIONS: tuple[str, ...] = (".jsonl", ".ndjson", ".json")
OUTPUTS: tuple[str, ...] = ("jsonl", "ndjson", "json")

_STARTS_AS_JSON = re.compile(r'\s*(\[\s*)*\{\s*"[^"\n]*"\s*:|\s*(\[\s*)+"[^"\n]*"\s*[,\]]')


@dataclass
class JsonChunk(TextColumnChunk):
    lines: list[str]
    numbers: list[int]
    column: str
    values: list[str | None]

    def texts(self) -> list[str | None]:
        return self.values

    def objects(self) -> list[Json]:
        return [_object(line) or {} for line in self.lines]

    def row_number(self, row: int) -> int:
        return self.numbers[row]


def _object(line: str) -> Json | None:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def recognises(file: InputFile) -> bool:
    """Any JSON, so that `read` can refuse what is not JSON Lines. It must never be taken for prose."""
    return bool(_STARTS_AS_JSON.match("".join(file.text.head[:20])[:1000]))


def read(file: InputFile) -> Document:
    filled = [line for line in file.text.head[:1000] if not line.isspace()]
    objects = [found for found in map(_object, filled) if found is not None]
    if filled and (filled[0].lstrip()[0] == "[" or filled[0].strip() == "{"):
        remedy = "Write one object on each line (JSON Lines), as `jq -c '.[]'` does."
        raise LemmaflowError(f"{file.name} is one JSON document, which lemmaflow does not read. {remedy}")
    if filled and not objects:
        raise error_at(file.name, 1, "this is no JSON object. If the file is plain text, add --format text.")
    names = list(dict.fromkeys(itertools.chain(*objects))) if filled else [file.options.text_column or ""]
    return TextColumnDocument(file, _chunks(file, find_text_column(file, names, "JSON Lines")), names=names)


def _chunks(file: InputFile, column: str) -> Iterator[JsonChunk]:
    for run in runs_of_rows(file, enumerate(file.text, 1), lambda numbered: len(numbered[1])):
        chunk = JsonChunk([], [], column, [])
        for number, line in run:
            if line.isspace():
                continue
            row = _object(line)
            text = row.get(column) if row else None
            is_missing = text is None or text != text  # pandas may write NaN
            if row is None:
                file.malformed(number, "this is not one whole JSON object")
            elif not (is_missing or isinstance(text, str)):
                raise error_at(
                    file.name,
                    number,
                    f"{column!r} holds {json.dumps(text)[:40]}, not text. Name another key with --text-column.",
                )
            else:
                chunk.lines.append(line)
                chunk.numbers.append(number)
                chunk.values.append(None if is_missing else text)
        yield chunk
    if not file.text.head:  # so that the output has the columns
        yield JsonChunk([], [], column, [])


def _dumps(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


@dataclass
class ObjectWriter(Writer):
    """Each row with its new columns."""

    options: WriteOptions
    shows_confidence = shows_tags = True

    def render(self, chunk: TextColumnChunk, results: list[Lemmatized]) -> str:
        if not isinstance(chunk, JsonChunk):
            return "".join(_dumps(row) + "\n" for row in chunk.filled_objects(results, self.options))
        # What the line had stays as it was typed, the digits of its numbers too.
        columns, lines = chunk.new_columns(results, self.options), []
        for row, line in enumerate(chunk.lines):
            added, start = {name: values[row] for name, values in columns.items()}, line.rstrip()[:-1].rstrip()
            if any(f'"{name}"' in line for name in added):  # an earlier run may have added these keys
                lines.append(_dumps(json.loads(line) | added) + "\n")
            else:
                lines.append(f"{start}{'' if start.endswith('{') else ', '}{_dumps(added)[1:]}\n")
        return "".join(lines)


@dataclass
class TokenWriter(Writer):
    """A line for each sentence, or for each expression."""

    options: WriteOptions
    holds_expressions: bool
    needs_confidence = True
    shows_confidence = shows_tags = True

    def render(self, chunk: Chunk, results: list[Lemmatized]) -> str:
        lines = []
        for result in results:
            tokens = [self._token(chunk, result, word) for word in range(len(result.lemmas))]
            lines.append(json.dumps(tokens[0] if self.holds_expressions else {"tokens": tokens}, ensure_ascii=False))
        return "".join(line + "\n" for line in lines)

    def _token(self, chunk: Chunk, result: Lemmatized, word: int) -> Json:
        assert result.choices is not None
        sentence, (best, *others) = result.sentence, result.choices[word]
        token: Json = {"form": sentence.forms[word], "lemma": best.lemma}
        if result.tags:
            token |= {"upos": result.tags[word].upos or None, "feats": result.tags[word].feats or "_"}
        token["confidence"] = round(best.probability, 4)
        if self.options.n_best > 1:
            token["alternatives"] = [{"lemma": lemma, "confidence": round(share, 4)} for lemma, share in others]
        if line := chunk.line_of(sentence, word):
            token["line"] = line
        elif isinstance(chunk, TextChunk) and (cut := sentence.cut):
            token["start"] = sentence.places[word]
            token["end"] = sentence.places[word] + cut.ends[word] - cut.starts[word]
        return token


def writer(document: Document, options: WriteOptions) -> Writer:
    if isinstance(document, TextColumnDocument):
        return ObjectWriter(options)
    return TokenWriter(options, document.holds_expressions)
