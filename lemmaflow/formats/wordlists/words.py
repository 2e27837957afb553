"""A word on each line, then perhaps its lemma and more columns; a blank line ends a sentence. No quoting."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from lemmaflow.formats import sniffing, word_order
from lemmaflow.formats.base import Document, Lemmatized, Segment, Sentence, WriteOptions, Writer
from lemmaflow.formats.free_columns import Placement, added_cells, place_lemmas
from lemmaflow.formats.input_file import InputFile, Malformed
from lemmaflow.formats.lines import LineChunk, LineWriter, blocks_of_lines
from lemmaflow.formats.tables.guards import guarded_word
from lemmaflow.formats.tables.header import find_columns
from lemmaflow.formats.tables.rows import leaving_no_text
from lemmaflow.formats.tables.table import Row, cell
from lemmaflow.formats.wordlists import pairs
from lemmaflow.text import records
from lemmaflow.text.records import Record


@dataclass
class WordChunk(LineChunk):
    form_column: int
    lemma_column: int
    layout: str

    def sentences(self, malformed: Malformed, segment: Segment) -> list[Sentence]:
        found: list[Sentence] = []
        indexes: list[int] = []
        forms: list[str] = []
        for index, line in enumerate([*self.lines, "\n"]):  # the added line ends the last sentence
            if line.isspace():
                found += word_order.arranged(Sentence(forms, indexes), self.layout)
                indexes, forms = [], []
            elif sniffing.is_comment(line):
                continue
            elif form := cell(line.split("\t"), self.form_column):
                indexes.append(index)
                forms.append(form)
            else:
                malformed(self.first_line + index, f"column {self.form_column + 1} holds no word")
        return found

    def record(self, sentence: Sentence) -> Record:
        lemmas = (cell(self.cells(index), self.lemma_column) for index in sentence.positions)
        return records.sentence(sentence.forms, lemmas, self.line_numbers(sentence.positions))

    def other_cells(self, index: int) -> list[str]:
        return [text for column, text in enumerate(self.cells(index)) if column != self.form_column]

    def has_other_cells(self) -> bool:
        return any("\t" in line for line in self.lines)


def recognises(file: InputFile) -> bool:
    if sniffing.has_columns(file):
        return True
    # A line or two could be either; as text, "Hello!" at least comes apart.
    first_cells = [next(filter(str.strip, row)).strip() for row in sniffing.head_rows(file)]
    are_words = [not sniffing.RUNNING_TEXT.search(text) for text in first_cells]
    return not file.options.lines and sniffing.most(are_words, 0.9) and not sniffing.has_prose(file.text.look_ahead())


def _rows_with_tabs(file: InputFile) -> Iterator[Row]:
    lines = ((number, line) for number, line in enumerate(file.text.look_ahead(), 1) if "\t" in line)
    return (Row.of(number, line.rstrip("\r\n").split("\t")) for number, line in lines if not line.isspace())


def read(file: InputFile) -> Document:
    if file.options.expressions:
        return pairs.read(file)
    table = find_columns(file, itertools.starmap(Row.of, enumerate(sniffing.head_rows(file), 1)), is_word_list=True)
    form, lemma = table.form, table.form + 1 if table.lemma is None else table.lemma
    layout = word_order.asked_layout(file) or _layout(file, form)
    if file.spec.reads_all_text and not file.options.column:
        for _ in leaving_no_text(file, table, _rows_with_tabs(file)):
            pass

    def ends_sentence(line: str) -> bool:
        if layout == word_order.TEXT and word_order.is_final_mark(cell(line.split("\t"), form)):
            return True
        return line.isspace() or layout == word_order.LIST

    def writer(document: Document, options: WriteOptions) -> Writer:
        rows = (row.cells for row in _rows_with_tabs(file))
        is_named = bool(table.header) or file.options.lemma_is_numbered
        return WordWriter(place_lemmas(file, rows, form, lemma, is_named, options), options, file.extension == ".tsv")

    def other_columns() -> list[str]:
        width = max((len(row.cells) for row in _rows_with_tabs(file)), default=0)
        return [f"column_{column + 1}" for column in range(width) if column != form]

    chunks = (WordChunk(first, lines, form, lemma, layout) for first, lines in blocks_of_lines(file, ends_sentence))
    return Document(file, chunks, write_back=writer, layout=layout, other_columns=other_columns)


def _layout(file: InputFile, form: int) -> str:
    lines = "".join("_" if line.isspace() else "w" for line in file.text.head if not sniffing.is_comment(line))
    if "_" in lines.strip("_") or file.text.starts_with_pause:
        return word_order.SENTENCES
    forms = [cell(row, form) for row in sniffing.head_rows(file)]
    return word_order.TEXT if word_order.has_punctuation(forms) or word_order.repeats_words(forms) else word_order.LIST


@dataclass
class WordWriter(LineWriter):
    placement: Placement
    options: WriteOptions
    is_guarded: bool  # a spreadsheet may open it

    def fill(self, cells: list[str], line: int, result: Lemmatized, word: int) -> list[str]:
        self.placement.check(cells, line)
        cells += [""] * (self.placement.width - len(cells))
        if word not in result.kept:
            cells[self.placement.lemma] = result.lemmas[word]
        cells = [*cells[: self.placement.width], *map(str, added_cells(result, word, self.options))]
        return list(map(guarded_word, cells)) if self.is_guarded else cells
