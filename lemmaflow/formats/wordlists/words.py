"""A word on each line, then perhaps its lemma and more columns; a blank line ends a sentence. No quoting."""

import re
from dataclasses import dataclass

from lemmaflow.formats import sniffing, word_order
from lemmaflow.formats.base import Document, Lemmatized, Segment, Sentence, WriteOptions, Writer
from lemmaflow.formats.input_file import InputFile, Malformed
from lemmaflow.formats.lines import LineChunk, LineWriter, blocks_of_lines, put
from lemmaflow.formats.tables import delimited
from lemmaflow.formats.tables.header import cell
from lemmaflow.formats.tables.writing import TextTableWriter, added_cells, column_to_fill
from lemmaflow.formats.wordlists import pairs
from lemmaflow.text import records
from lemmaflow.text.records import Record

NAME = "words"
EXTENSIONS: tuple[str, ...] = ()
OUTPUTS: tuple[str, ...] = ()

# A space or a sentence's punctuation; scripts without spaces have only the latter.
_RUNNING_TEXT = re.compile(r"\s|\w\w[.,!?;]$|\w\W?[。，、！？।॥፡-፧၊။។།]")


@dataclass
class WordChunk(LineChunk):
    form_column: int
    lemma_column: int
    layout: str

    def sentences(self, malformed: Malformed, segment: Segment) -> list[Sentence]:
        found: list[Sentence] = []
        places: list[int] = []
        forms: list[str] = []
        for place, line in enumerate(self.lines):
            if line.isspace():
                if forms:
                    found.append(Sentence(forms, places))
                    places, forms = [], []
            elif sniffing.is_comment(line):
                continue
            elif form := cell(line.split("\t"), self.form_column):
                places.append(place)
                forms.append(form)
            else:
                malformed(self.first_line + place, f"column {self.form_column + 1} holds no word")
        runs = [*found, Sentence(forms, places)] if forms else found
        return [sentence for run in runs for sentence in word_order.arranged(run, self.layout)]

    def record(self, sentence: Sentence) -> Record:
        lemmas = (cell(self.cells(place), self.lemma_column) for place in sentence.places)
        return records.sentence(sentence.forms, lemmas, self.line_numbers(sentence.places))


@dataclass
class WordDocument(Document):
    form_column: int = 0
    lemma_column: int = 1


def recognises(file: InputFile) -> bool:
    if sniffing.has_columns(file):
        return True
    # A line or two could be either; as text, "Hello!" at least comes apart.
    first_cells = [next(filter(str.strip, row)).strip() for row in sniffing.head_rows(file)]
    return not file.options.lines and sniffing.most([not _RUNNING_TEXT.search(text) for text in first_cells], 0.9)


def read(file: InputFile) -> Document:
    if file.options.expressions:
        return pairs.read(file)
    table = delimited.open_table(file, header_optional=True)
    form, lemma = table.form, table.form + 1 if table.lemma is None else table.lemma
    layout = word_order.asked_layout(file) or _layout(file, form)

    def ends_sentence(line: str) -> bool:
        if layout == word_order.TEXT and word_order.is_final_mark(cell(line.split("\t"), form)):
            return True
        return line.isspace() or layout == word_order.LIST

    chunks = (WordChunk(first, lines, form, lemma, layout) for first, lines in blocks_of_lines(file, ends_sentence))
    return WordDocument(file, chunks, layout=layout, form_column=form, lemma_column=lemma)


def _layout(file: InputFile, form: int) -> str:
    lines = "".join("_" if line.isspace() else "w" for line in file.text.head if not sniffing.is_comment(line))
    if "_" in lines.strip("_") or file.text.starts_with_pause:
        return word_order.SENTENCES
    forms = [cell(row, form) for row in sniffing.head_rows(file)]
    return word_order.TEXT if word_order.has_punctuation(forms) or word_order.repeats_words(forms) else word_order.LIST


@dataclass
class WordWriter(LineWriter):
    lemma_column: int
    options: WriteOptions
    shows_confidence = shows_tags = True

    def fill(self, cells: list[str], result: Lemmatized, word: int) -> list[str]:
        if word not in result.kept:
            put(cells, self.lemma_column, result.lemmas[word])
        return [*cells, *map(str, added_cells(result, word, self.options))]


def writer(document: Document, options: WriteOptions) -> Writer:
    if not isinstance(document, WordDocument):
        return TextTableWriter(document, options)
    rows = [line.split("\t") for line in document.file.text.head]
    return WordWriter(column_to_fill(document, rows, document.form_column, document.lemma_column), options)
