"""CoNLL-U Plus: its first line names its columns, which may be any, in any order."""

import re
from collections.abc import Iterable

from lemmaflow.errors import error_at
from lemmaflow.formats.base import Document, Output, Segment, Sentence
from lemmaflow.formats.conll import conllu
from lemmaflow.formats.conll.conllu import DECLARATION, STANDARD_COLUMNS, ConlluChunk, declared_columns
from lemmaflow.formats.conll.output import NewConlluWriter
from lemmaflow.formats.input_file import InputFile, Malformed

_ID = re.compile(r"\d+(?:[-.]\d+)?")


def recognises(file: InputFile) -> bool:
    return declared_columns(file) not in ((), STANDARD_COLUMNS, conllu.CUPT_COLUMNS)


class PlusChunk(ConlluChunk):
    def cells(self, index: int) -> list[str]:
        """Splits a line into cells, without the stray spaces that editors leave at its end. Any column may be last."""
        return self.lines[index].rstrip("\r\n ").split("\t")

    def sentences(self, malformed: Malformed, segment: Segment) -> list[Sentence]:
        runs: list[list[int]] = [[]]
        form = self.columns.index("FORM")
        identifier = self.columns.index("ID") if "ID" in self.columns else None
        for index, line in enumerate(self.lines):
            if line.isspace():
                runs.append([])
                continue
            if self.is_comment(index):
                continue
            cells = self.cells(index)
            if cause := self._fault_in(cells, form, identifier):
                malformed(self.first_line + index, cause)
            elif identifier is not None and cells[identifier] == "1":  # also where the blank line is missing
                runs.append([index])
            elif identifier is None or cells[identifier].isdecimal():
                runs[-1].append(index)
        return [Sentence([self.cells(index)[form] for index in indexes], indexes) for indexes in runs if indexes]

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
    return conllu.read_columns(file, columns, chunk_class)


class NewConlluPlusWriter(NewConlluWriter):
    """Writes new CoNLL-U Plus, which is standard CoNLL-U below a line that names its columns."""

    def save(self, output: Output, document: Document, parts: Iterable[list[str]]) -> None:
        if output.is_empty:
            output.write(f"{DECLARATION} = {' '.join(STANDARD_COLUMNS)}\n")
        super().save(output, document, parts)
