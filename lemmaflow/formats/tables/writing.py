"""Results as a table: filled into the input's own rows, or as new rows with a word in each."""

import json
import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.base import Chunk, Document, Lemmatized, Output, WriteOptions, Writer
from lemmaflow.formats.input_file import InputFile
from lemmaflow.formats.sniffing import resemblance
from lemmaflow.formats.swapped import lemmas_are_longer, look_swapped, model_direction
from lemmaflow.formats.tables.delimited import format_rows
from lemmaflow.formats.tables.header import Row, cell
from lemmaflow.formats.tables.rows import RowChunk, TableDocument
from lemmaflow.formats.tables.text_rows import TextRowChunk, TextTableDocument
from lemmaflow.formats.text_columns import TextColumnChunk, TextColumnDocument, new_column_names

log = logging.getLogger(__name__)

_PAIRS_SAMPLED = 50
_OUR_COLUMNS = ("upos", "feats", "confidence", "alternatives")


def added_columns(options: WriteOptions) -> list[str]:
    tags = ["upos", "feats"] if options.tags else []
    return tags + ["confidence", "alternatives"][: options.n_best]


def added_cells(result: Lemmatized, word: int, options: WriteOptions) -> list[object]:
    """In the order of `added_columns`."""
    cells: list[object] = []
    if result.tags:
        cells += [result.tags[word].upos or "_", result.tags[word].feats or "_"]
    if result.choices:
        best, *others = result.choices[word]
        cells += [round(best.probability, 4), " | ".join(other.lemma for other in others)][: options.n_best]
    return cells


def _pairs(rows: Sequence[list[str]], form: int, lemma: int) -> list[tuple[str, str]]:
    return [(cell(row, form), cell(row, lemma)) for row in rows if cell(row, lemma) not in ("", "_")]


def column_to_fill(document: Document, rows: Sequence[list[str]], form: int, lemma: int) -> int:
    """In a file without a header. A column that nobody named is overwritten only if it holds lemmas or nothing."""
    file = document.file
    pairs = _pairs(rows, form, lemma)
    if file.options.lemma_column or not pairs:
        return lemma
    alike = [resemblance(*pair) >= 0.5 for pair in pairs[:_PAIRS_SAMPLED]]
    direction = model_direction(pairs, document.lemmas_of) if document.lemmas_of else 0
    if direction < 0 and not file.options.form_column:
        cause = f"column {form + 1} looks like lemmas, and column {lemma + 1} like their forms."
        raise LemmaflowError(f"{file.name}: {cause} Name the column to lemmatize, as in --form-column {lemma + 1}.")
    may_be_forms = look_swapped(pairs) or (direction == 0 and lemmas_are_longer(pairs))
    if 3 * sum(alike) >= len(alike) and direction >= 0 and not may_be_forms:
        return lemma
    log.warning("%s: column %d does not look like lemmas, so they get a new column.", file.name, lemma + 1)
    return max(map(len, rows))


@dataclass
class _Placement:
    """Which columns of the input's table are filled. Those from `width` on are new."""

    width: int
    names: dict[int, str]  # the lemma's column first, then those of `added_columns`

    @classmethod
    def of(cls, document: TableDocument, options: WriteOptions) -> "_Placement":
        table, named = document.table, document.file.options.lemma_column
        first = [row.cells for row in document.first_rows]
        is_csv = table.header and table.delimiter != "\t" and table.sheet is None
        width = len(table.header) if is_csv else max(map(len, [table.header, *first]))
        lemma = width if table.lemma is None else table.lemma
        if not table.header:
            lemma = column_to_fill(document, first, table.form, lemma)
        elif document.lemmas_of and table.correction is None:
            pairs = _pairs(first, table.form, lemma)
            if pairs and model_direction(pairs, document.lemmas_of) < 0:
                remedy = f"If so, add --form-column {lemma + 1} --lemma-column {table.form + 1}."
                log.warning("%s: the form and lemma columns look swapped. %s", document.file.name, remedy)
        names = {lemma: named if named and not named.isdecimal() else "lemma"}
        for name in added_columns(options):
            column = table.column(f"lemma_{name}")
            if column is None:
                column = table.column(name)
                if column is not None and not _is_ours(table.header, column, table.lemma):
                    column, name = None, f"lemma_{name}"
            names[max(width, max(names) + 1) if column is None else column] = name
        return cls(width, names)

    @classmethod
    def for_texts(cls, document: TextColumnDocument, options: WriteOptions) -> "_Placement":
        names = list(dict.fromkeys([*document.names, *new_column_names(options)]))
        return cls(len(document.names), {names.index(name): name for name in new_column_names(options)})

    def fill(self, row: Row, values: Iterable[object]) -> Row:
        """`values` are in the order of `names`. None leaves a cell as it is."""
        cells = row.cells[: self.width]
        cells += [""] * (max(self.width, max(self.names) + 1) - len(cells))
        changed = []
        for column, value in zip(self.names, values, strict=True):
            if value is not None:
                cells[column] = value
                changed.append(column)
        beyond = row.cells[self.width :]
        return Row(row.line, cells + beyond if any(map(str.strip, beyond)) else cells, changed)


def _is_ours(header: list[str], column: int, lemma: int | None) -> bool:
    """Whether an earlier run added this column: ours come last, after lemmas. Another `confidence` is the user's."""
    return lemma is not None and column > lemma and all(name in _OUR_COLUMNS for name in header[column:])


def _as_cell(value: object) -> object:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return "" if value is None else value if isinstance(value, int | float) else str(value)


class TableWriter(Writer):
    """Renders rows. `above` has the rows that go before them: titles and the header."""

    shows_confidence = shows_tags = True

    def __init__(self, document: Document, options: WriteOptions) -> None:
        self._options = options
        self._placement: _Placement | None = None
        self.above = [] if options.to == "tsv" else [Row(0, ["form", "lemma", *added_columns(options)])]
        if isinstance(document, TableDocument):
            self._placement, self.above = _Placement.of(document, options), list(document.table.above)
        elif isinstance(document, TextColumnDocument):
            self._placement, self._names = _Placement.for_texts(document, options), document.names
            self.above = (
                list(document.table.above) if isinstance(document, TextTableDocument) else [Row(0, self._names)]
            )
        if self._placement and self.above:
            new_names = [None if cell(self.above[-1].cells, n) else name for n, name in self._placement.names.items()]
            self.above[-1] = self._placement.fill(self.above[-1], new_names)

    def render(self, chunk: Chunk, results: list[Lemmatized]) -> object:
        return self.rows(chunk, results)

    def rows(self, chunk: Chunk, results: list[Lemmatized]) -> list[Row]:
        if self._placement is None:
            return [row for result in results for row in self._new_rows(result)]
        if isinstance(chunk, TextColumnChunk):
            cells = (
                [" ".join(map(str, words or ())) for words in column]
                for column in chunk.new_columns(results, self._options).values()
            )
            return list(map(self._placement.fill, self._rows_of_texts(chunk), zip(*cells, strict=True)))
        assert isinstance(chunk, RowChunk)
        rows = list(chunk.rows)
        for result in results:
            for word, place in enumerate(result.sentence.places):
                lemma = None if word in result.kept else result.lemmas[word]
                rows[place] = self._placement.fill(rows[place], [lemma, *added_cells(result, word, self._options)])
        return rows

    def _rows_of_texts(self, chunk: TextColumnChunk) -> list[Row]:
        if isinstance(chunk, TextRowChunk):
            return chunk.rows
        rows = []
        for number, values in enumerate(chunk.objects()):
            if late := values.keys() - set(self._names):
                cause = f"Row {chunk.row_number(number)} has the key {min(late)!r}, which the first rows lack."
                raise LemmaflowError(f"{cause} A spreadsheet needs the same columns throughout; write .jsonl instead.")
            rows.append(Row(0, [_as_cell(values.get(name)) for name in self._names]))
        return rows

    def _new_rows(self, result: Lemmatized) -> list[Row]:
        pairs = enumerate(zip(result.sentence.forms, result.lemmas, strict=True))
        rows = [Row(0, [form, lemma, *added_cells(result, word, self._options)]) for word, (form, lemma) in pairs]
        return [*rows, Row(0, [])]


class TextTableWriter(TableWriter):
    """CSV, plain tab-separated text, or whichever of them the input was."""

    def __init__(self, document: Document, options: WriteOptions) -> None:
        super().__init__(document, options)
        self._delimiter, self._quoted = ("\t", False) if options.to == "tsv" else (",", True)
        if options.to == "same" and isinstance(document, TableDocument | TextTableDocument):
            self._delimiter, self._quoted = document.table.delimiter, document.table.quoted

    def _format(self, rows: Iterable[Row]) -> str:
        return format_rows((row.cells for row in rows), self._delimiter, self._quoted)

    def render(self, chunk: Chunk, results: list[Lemmatized]) -> str:
        return self._format(self.rows(chunk, results))

    def save(self, output: Output, document: Document, parts: Iterable[str]) -> None:
        if output.is_file and self._needs_byte_order_mark(document.file):
            output.write("\ufeff")
        header = self.above[-1].cells if self.above else []
        if header != output.header:  # files that are joined share one header
            if output.header:
                log.warning(
                    "%s has other columns than the table before it, so it gets its own header.", document.file.name
                )
            output.write(self._format(self.above))
            output.header = header
        super().save(output, document, parts)

    def _needs_byte_order_mark(self, file: InputFile) -> bool:
        """The input's is kept, and Excel needs one to read CSV as UTF-8."""
        from_excel = not file.is_text or file.byte_order_mark is not None or file.options.encoding != "utf-8"
        return from_excel if self._quoted else self._options.to == "same" and file.byte_order_mark == "utf-8"
