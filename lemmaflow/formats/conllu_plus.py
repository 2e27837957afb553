"""CoNLL-U Plus: its first line names its columns, which may be any, in any order."""

from collections.abc import Iterable
from dataclasses import dataclass

from lemmaflow.errors import error_at
from lemmaflow.formats import conllu
from lemmaflow.formats.base import Document, Lemmatized, Output, Segment, Sentence, WriteOptions, Writer
from lemmaflow.formats.conllu import DECLARATION, STANDARD_COLUMNS, ConlluChunk, ConlluDocument
from lemmaflow.formats.conllu_output import NewConlluWriter
from lemmaflow.formats.input_file import InputFile, Malformed
from lemmaflow.formats.lines import LineChunk, blocks_of_lines

NAME = "conllup"
EXTENSIONS: tuple[str, ...] = (".conllup",)
OUTPUTS: tuple[str, ...] = ("conllup",)


def declared_columns(file: InputFile) -> tuple[str, ...]:
    first = next((line for line in file.text.head if not line.isspace()), "")
    return tuple(first.partition("=")[2].upper().split()) if first.startswith(DECLARATION) else ()


def recognises(file: InputFile) -> bool:
    return declared_columns(file) not in ((), STANDARD_COLUMNS, conllu.CUPT_COLUMNS)


class PlusChunk(ConlluChunk):
    def sentences(self, malformed: Malformed, segment: Segment) -> list[Sentence]:
        found: list[Sentence] = []
        places: list[int] = []
        form = self.columns.index("FORM")
        for place, line in enumerate([*self.lines, "\n"]):
            if line.isspace():
                if places:
                    found.append(Sentence([self.cells(at)[form] for at in places], places))
                    places = []
            elif not self.is_comment(place):
                cells = self.cells(place)
                if len(cells) != len(self.columns):
                    malformed(
                        self.first_line + place,
                        f"{len(cells)} tab-separated columns where {len(self.columns)} are declared",
                    )
                elif not cells[form]:
                    malformed(self.first_line + place, "the FORM column is empty")
                elif "ID" not in self.columns or cells[self.columns.index("ID")].isdecimal():
                    places.append(place)
        return found


def read(file: InputFile) -> Document:
    columns = declared_columns(file)
    if "FORM" not in columns:
        cause = "its columns have no FORM" if columns else "it does not name its columns"
        raise error_at(file.name, 1, f"{cause}. Begin the file with a line like: {DECLARATION} = ID FORM LEMMA")
    chunk_class = ConlluChunk if columns[:3] == STANDARD_COLUMNS[:3] and len(columns) > 3 else PlusChunk
    chunks = (chunk_class(first, lines, columns) for first, lines in blocks_of_lines(file))
    return ConlluDocument(file, chunks, columns=columns)


@dataclass
class _DeclaringWriter(Writer):
    """Standard CoNLL-U is CoNLL-U Plus once it names its columns."""

    writer: Writer
    shows_confidence = shows_tags = True

    def render(self, chunk: LineChunk, results: list[Lemmatized]) -> object:
        return self.writer.render(chunk, results)

    def save(self, output: Output, document: Document, parts: Iterable[object]) -> None:
        if output.is_empty:
            output.write(f"{DECLARATION} = {' '.join(STANDARD_COLUMNS)}\n")
        self.writer.save(output, document, parts)


def writer(document: Document, options: WriteOptions) -> Writer:
    if not isinstance(document, ConlluDocument):
        return _DeclaringWriter(NewConlluWriter.of(document, options))
    if declared_columns(document.file):
        return conllu.writer_with_columns(document, options, document.columns)
    return _DeclaringWriter(conllu.writer_with_columns(document, options, STANDARD_COLUMNS))
