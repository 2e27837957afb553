"""CoNLL-U, and CoNLL-U Plus with its own columns. Lines are split at tabs only and kept, so that all else survives."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass

from lemmaflow.errors import LemmaflowError, error_at
from lemmaflow.formats import sniffing
from lemmaflow.formats.base import Document, Lemmatized, Segment, Sentence, WriteOptions, Writer
from lemmaflow.formats.conllu_output import NewConlluWriter
from lemmaflow.formats.input_file import InputFile, Malformed
from lemmaflow.formats.lines import LineChunk, LineWriter, blocks_of_lines
from lemmaflow.text import records
from lemmaflow.text.records import Record
from lemmaflow.text.words import tags_of

NAME = "conllu"
EXTENSIONS: tuple[str, ...] = (".conllu",)
OUTPUTS: tuple[str, ...] = ("conllu",)

STANDARD_COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
CUPT_COLUMNS = (*STANDARD_COLUMNS, "PARSEME:MWE")
DECLARATION = "# global.columns"
_RANGE_OR_EMPTY_NODE = re.compile(r"\d+[-.]\d+")


@dataclass
class ConlluChunk(LineChunk):
    columns: tuple[str, ...]

    def sentences(self, malformed: Malformed, segment: Segment) -> list[Sentence]:
        found: list[Sentence] = []
        places: list[int] = []
        forms: list[str] = []
        tabs = len(self.columns) - 1
        for place, line in enumerate(self.lines):
            cells = line.split("\t", 2)
            if cells[0].isdecimal() and line.count("\t") == tabs and cells[1]:
                if cells[0] == "1" and forms:  # the blank line before this sentence is missing
                    found.append(Sentence(forms, places))
                    places, forms = [], []
                places.append(place)
                forms.append(cells[1])
            elif line.isspace():
                if forms:
                    found.append(Sentence(forms, places))
                    places, forms = [], []
            elif not line.lstrip("\ufeff").startswith("#") and (cause := self._fault(place)):
                malformed(self.first_line + place, cause)
        return [*found, Sentence(forms, places)] if forms else found

    def _fault(self, place: int) -> str | None:
        cells = self.cells(place)
        if len(cells) != len(self.columns):
            return f"{len(cells)} tab-separated columns where {len(self.columns)} are expected"
        if _RANGE_OR_EMPTY_NODE.fullmatch(cells[0]):
            return None
        return "the FORM column is empty" if cells[0].isdecimal() else f"{cells[0][:30]!r} is not a word ID"

    def table_of(self, sentence: Sentence) -> dict[str, Sequence[str]]:
        """The cells of a sentence's words, by column name."""
        return dict(zip(self.columns, zip(*map(self.cells, sentence.places), strict=True), strict=True))

    def record(self, sentence: Sentence) -> Record:
        table = self.table_of(sentence)
        tags = tuple(map(tags_of, table["UPOS"], table["XPOS"], table["FEATS"]))
        lemmas = map(str.strip, table["LEMMA"])
        return records.sentence(sentence.forms, lemmas, self.line_numbers(sentence.places), tags)


@dataclass
class ConlluDocument(Document):
    columns: tuple[str, ...] = STANDARD_COLUMNS


def word_widths(file: InputFile) -> list[int]:
    """How many columns each of the first word lines has."""
    return [len(row) for row in sniffing.head_rows(file) if row[0].isdecimal() and len(row) >= 8]


def recognises(file: InputFile) -> bool:
    head, rows, widths = file.text.head, sniffing.head_rows(file), word_widths(file)
    if sniffing.most([row[0][:1] in "#0123456789" for row in rows]) and 2 * len(widths) > len(rows):
        return True
    return bool(head) and head[0].startswith(("# sent_id", DECLARATION, "# newdoc")) and bool(widths or not rows)


def has_cupt_width(file: InputFile) -> bool:
    return sniffing.most([width == len(CUPT_COLUMNS) for width in word_widths(file)])


def read(file: InputFile) -> Document:
    return read_columns(file, CUPT_COLUMNS if has_cupt_width(file) else STANDARD_COLUMNS)


def read_columns(file: InputFile, columns: tuple[str, ...]) -> ConlluDocument:
    chunks = (ConlluChunk(first, lines, columns) for first, lines in blocks_of_lines(file))
    return ConlluDocument(file, chunks, columns=columns)


def check_declared_columns(file: InputFile) -> None:
    if file.text.head and file.text.head[0].startswith(DECLARATION) and not file.options.form_column:
        columns = file.text.head[0].partition("=")[2].split()
        if columns[:3] != ["ID", "FORM", "LEMMA"] or len(columns) not in (10, 11):
            remedy = "Convert the file, or read it with --format words --form-column N --lemma-column N."
            raise error_at(file.name, 1, f"these are not the columns of CoNLL-U or cupt. {remedy}")


@dataclass
class ConlluWriter(LineWriter):
    columns: tuple[str, ...]
    keeps_mark_on_standard_output = True

    def fill(self, cells: list[str], result: Lemmatized, word: int) -> list[str]:
        if word not in result.kept:
            cells[self.columns.index("LEMMA")] = result.lemmas[word]
        return cells

    def render(self, chunk: LineChunk, results: list[Lemmatized]) -> str:
        if any(result.kept or result.tags for result in results):
            return super().render(chunk, results)
        lines = chunk.lines  # the usual case, with less work for each word
        places = itertools.chain.from_iterable(result.sentence.places for result in results)
        lemmas = itertools.chain.from_iterable(result.lemmas for result in results)
        for place, lemma in zip(places, lemmas, strict=True):
            number, form, _, rest = lines[place].split("\t", 3)
            lines[place] = f"{number}\t{form}\t{lemma}\t{rest}"
        return "".join(lines)


def writer(document: Document, options: WriteOptions) -> Writer:
    if not isinstance(document, ConlluDocument):
        return NewConlluWriter.of(document, options)
    if options.n_best:
        raise LemmaflowError("In CoNLL-U only the LEMMA column changes. For confidences, add --to tsv or --to jsonl.")
    return ConlluWriter(document.columns)
