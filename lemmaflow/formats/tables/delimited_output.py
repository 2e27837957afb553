"""Results as CSV or tab-separated text. Of an input in that format, each row is copied as it was typed."""

import itertools
import logging
import re
from collections.abc import Iterable

from lemmaflow.formats.base import Chunk, Document, Lemmatized, Output, Shape, WriteOptions, Writer
from lemmaflow.formats.tables.delimited import typed_cells
from lemmaflow.formats.tables.filling import Filled, filling_for, with_ours
from lemmaflow.formats.tables.guards import guarded, guarded_word, runs_code
from lemmaflow.formats.tables.table import as_text

log = logging.getLogger(__name__)

_BREAK = re.compile(r"[\t\r\n]")


class DelimitedWriter(Writer):
    def __init__(self, document: Document, options: WriteOptions) -> None:
        self._filling, table, file = filling_for(document, options), document.table, document.file
        self._copies = bool(table and table.delimiter) and options.to in ("same", *document.own_outputs)
        if table and self._copies:
            self._delimiter, self._is_quoted = table.delimiter, table.quoted
        else:
            self._delimiter = "," if options.to == "csv" else "\t"
            self._is_quoted = bool(table) or options.to == "csv"
        self._line_end = "\n" if self._delimiter == "\t" else "\r\n"
        if self._copies and file.text.head:
            self._line_end = _line_end(file.text.head[0]) or self._line_end
        self.blank_answer = self._line_end
        self._needs_quotes = re.compile(f'["\r\n{self._delimiter}]')
        is_word_list = self._delimiter == "\t" and not self._filling.above and document.shape is not Shape.TEXTS
        self._guarded = guarded_word if is_word_list else guarded
        # The input's byte order mark is kept, and Excel needs one to read CSV as UTF-8.
        is_from_excel = not file.is_text or file.byte_order_mark is not None or file.encoding != "utf-8"
        self._needs_mark = is_from_excel if self._delimiter != "\t" else self._copies and bool(file.byte_order_mark)

    def _typed(self, text: str) -> str:
        if not self._needs_quotes.search(text):
            return text
        return '"' + text.replace('"', '""') + '"' if self._is_quoted else _BREAK.sub(" ", text)

    def _line(self, filled: Filled) -> str:
        row, ours = filled
        if self._copies and row.typed:
            texts, cells = row.values, typed_cells(row, self._delimiter, self._is_quoted)
        else:
            texts = self._filling.converted(row, as_text)
            cells = list(map(self._typed, texts))
        made = {column: self._guarded(str(value)) for column, value in ours.items()}
        if any(map(runs_code, texts)):
            made = {column: f"'{text}" for column, text in enumerate(texts) if runs_code(text)} | made
        cells = with_ours(cells, {column: self._typed(text) for column, text in made.items()}, "")
        return self._delimiter.join(cells) + (self._copies and _line_end(row.typed) or self._line_end)

    def render(self, chunk: Chunk, results: list[Lemmatized]) -> str:
        if self._filling.has_only_lemmas and not chunk.has_other_cells():
            return self._form_and_lemma_lines(results)
        return "".join(map(self._line, self._filling.flat_rows(chunk, results)))

    def _form_and_lemma_lines(self, results: list[Lemmatized]) -> str:
        """Formats the rows as `_line` would, but in bulk. That saves over a third of the time of `--to tsv`."""
        forms = list(itertools.chain.from_iterable(result.written(result.sentence.forms) for result in results))
        lemmas = list(itertools.chain.from_iterable(result.written(result.lemmas) for result in results))
        not_words = set(itertools.filterfalse(str.isalpha, forms + lemmas))  # only these can need quotes or a guard
        if changed := {text: cell for text in not_words if (cell := self._typed(self._guarded(text))) != text}:
            forms, lemmas = list(map(changed.get, forms, forms)), list(map(changed.get, lemmas, lemmas))
        pieces = ["", *["", self._delimiter, "", self._line_end] * len(forms)]
        pieces[1::4], pieces[3::4] = forms, lemmas
        for end in itertools.accumulate(len(result.words) for result in results if self._filling.parts_sentences):
            pieces[4 * end] += self._line_end
        return "".join(pieces)

    def save(self, output: Output, document: Document, parts: Iterable[str]) -> None:
        if output.is_file and self._needs_mark:
            output.write("\ufeff")
        above = self._filling.above
        header = self._line(above[-1]).rstrip("\r\n") if above else ""
        if header != output.header:  # files that are joined share one header
            if output.header:
                log.warning("%s has other columns than the table before it.", document.file.name)
            output.write("".join(map(self._line, above)))
            output.header = header
        super().save(output, document, parts)


def _line_end(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :]
