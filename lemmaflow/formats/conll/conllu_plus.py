"""CoNLL-U Plus: its first line names its columns, which may be any, in any order."""

import itertools
import re
from collections.abc import Iterable
from dataclasses import dataclass

from lemmaflow.errors import error_at
from lemmaflow.formats.base import Document, Lemmatized, Output, Segment, Sentence, WriteOptions, Writer
from lemmaflow.formats.conll import conllu
from lemmaflow.formats.conll.conllu import DECLARATION, STANDARD_COLUMNS, ConlluChunk, ConlluDocument
from lemmaflow.formats.conll.output import NewConlluWriter
from lemmaflow.formats.input_file import InputFile, Malformed
from lemmaflow.formats.lines import LineChunk, blocks_of_lines

NAME = "conllup"
EXTENSIONS: tuple[str, ...] = (".conllup",)
OUTPUTS: tuple[str, ...] = ("conllup",)

_ID = re.compile(r"\d+(?:[-.]\d+)?")


def declared_columns(file: InputFile) -> tuple[str, ...]:
    """It belongs in the first line, but tools put their own comments above it."""
    comments = itertools.takewhile(lambda line: line.isspace() or line.startswith("#"), file.text.head)
    declaration = next((line for line in comments if line.startswith(DECLARATION)), "")
    return tuple(declaration.partition("=")[2].upper().split())


def recognises(file: InputFile) -> bool:
    return declared_columns(file) not in ((), STANDARD_COLUMNS, conllu.CUPT_COLUMNS)


class PlusChunk(ConlluChunk):
    def cells(self, place: int) -> list[str]:
        """Any column may be the last, where editors leave stray spaces."""
        return self.lines[place].rstrip("\r\n ").split("\t")

    def sentences(self, malformed: Malformed, segment: Segment) -> list[Sentence]:
        runs: list[list[int]] = [[]]
        form = self.columns.index("FORM")
        identifier = self.columns.index("ID") if "ID" in self.columns else None
        for place, line in enumerate(self.lines):
            if line.isspace():
                runs.append([])
                continue
            if self.is_comment(place):
                continue
            cells = self.cells(place)
            if cause := self._fault_in(cells, form, identifier):
                malformed(self.first_line + place, cause)
            elif identifier is not None and cells[identifier] == "1":  # also where the blank line is missing
                runs.append([place])
            elif identifier is None or cells[identifier].isdecimal():
                runs[-1].append(place)
        return [Sentence([self.cells(place)[form] for place in places], places) for places in runs if places]

    def _fault_in(self, cells: list[str], form: int, identifier: int | None) -> str | None:
        if len(cells) != len(self.columns):
            return f"{len(cells)} tab-separated columns where {len(self.columns)} are declared"
        if identifier is not None and not _ID.fullmatch(cells[identifier]):
            return f"{cells[identifier][:30]!r} is not a word ID"
        return None if cells[form] else "the FORM column is empty"


def read(file: InputFile) -> Document:
    columns = declared_columns(file)
    if "FORM" not in columns:
        cause = "its columns have no FORM" if columns else "it does not name its columns"
        raise error_at(file.name, 1, f"{cause}. Begin the file with a line like: {DECLARATION} = ID FORM LEMMA")
    if repeated := [name for name in columns if columns.count(name) > 1]:
        raise error_at(file.name, 1, f"two columns are named {repeated[0]}. Give each a name of its own.")
    chunk_class = ConlluChunk if columns[:3] == STANDARD_COLUMNS[:3] and len(columns) > 3 else PlusChunk
    chunks = (chunk_class(first, lines, columns) for first, lines in blocks_of_lines(file))
    return ConlluDocument(file, chunks, columns=columns)


@dataclass
class _DeclaringWriter(Writer):
    """Standard CoNLL-U is CoNLL-U Plus once it names its columns."""

    writer: Writer
    columns: tuple[str, ...] = STANDARD_COLUMNS
    shows_confidence = shows_tags = True

    def render(self, chunk: LineChunk, results: list[Lemmatized]) -> object:
        return self.writer.render(chunk, results)

    def save(self, output: Output, document: Document, parts: Iterable[object]) -> None:
        if output.is_empty:
            output.write(f"{DECLARATION} = {' '.join(self.columns)}\n")
        self.writer.save(output, document, parts)


def writer(document: Document, options: WriteOptions) -> Writer:
    if not isinstance(document, ConlluDocument):
        return _DeclaringWriter(NewConlluWriter.of(document, options))
    if declared_columns(document.file):
        return conllu.writer_with_columns(document, options, document.columns)
    return _DeclaringWriter(conllu.writer_with_columns(document, options, document.columns), document.columns)
