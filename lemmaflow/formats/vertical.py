"""Vertical files, as TreeTagger, CWB and Sketch Engine have them: a word on each line, between lines of markup."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from xml.sax.saxutils import escape, quoteattr, unescape

from lemmaflow.errors import LemmaflowError
from lemmaflow.formats import sniffing
from lemmaflow.formats.base import Chunk, Document, Lemmatized, Output, Segment, Sentence, WriteOptions, Writer
from lemmaflow.formats.input_file import InputFile, Malformed
from lemmaflow.formats.lines import LineChunk, LineWriter, blocks_of_lines, put
from lemmaflow.formats.tables.header import cell
from lemmaflow.formats.tables.writing import added_cells
from lemmaflow.formats.text_columns import TextColumnChunk
from lemmaflow.formats.word_order import split_at_final_marks
from lemmaflow.text import records
from lemmaflow.text.records import Record
from lemmaflow.text.words import Tags, tags_of

NAME = "vertical"
EXTENSIONS: tuple[str, ...] = (".vrt", ".vert")
OUTPUTS: tuple[str, ...] = ("vrt", "vert")

_MARKUP = re.compile(r"\s*<(?:[?!]|(?P<closes>/)?(?P<name>[A-Za-z][\w:.\-]*)(?=[\s/>]))[^\t]*>\s*")
_DECLARATION = re.compile(r"<!--\s*#vrt positional-attributes:(.*)-->")
_NO_LEMMA = ("<unknown>", "@card@", "@ord@")  # TreeTagger's
_WORD_CLASS_SUFFIX = re.compile(r"-[a-z]$")  # of Sketch Engine's lempos, as in cat-n
_ENTITIES = {"&quot;": '"', "&apos;": "'"}


def _is_markup(line: str) -> bool:
    """A line with a word between two tags is XML, and no markup line."""
    return bool(_MARKUP.fullmatch(line)) and line.count("<") == 1


@dataclass(frozen=True)
class Columns:
    form: int
    tag: int | None
    lemma: int
    has_suffix: bool = False  # the lemma carries its word class


@dataclass
class VerticalChunk(LineChunk):
    columns: Columns

    def sentences(self, malformed: Malformed, segment: Segment) -> list[Sentence]:
        """Within `<s>` only its end ends a sentence. Elsewhere any markup but glue does, and so does a final mark."""
        found: list[Sentence] = []
        current, in_sentence = Sentence([], []), False
        places: list[int] = []
        for place, line in enumerate([*self.lines, "</s>"]):
            markup = _MARKUP.fullmatch(line) if "<" in line and _is_markup(line) else None
            if markup or line.isspace():
                name = markup["name"] if markup else ""
                if name == "s" or not (in_sentence or name in ("g", None)):
                    current.places = places
                    found += ([current] if in_sentence else split_at_final_marks(current)) if places else []
                    current, places = Sentence([], []), []
                    in_sentence = markup is not None and name == "s" and not markup["closes"]
            elif form := cell(line.split("\t"), self.columns.form):
                current.forms.append(unescape(form, _ENTITIES) if "&" in form else form)
                places.append(place)
            else:
                malformed(self.first_line + place, f"column {self.columns.form + 1} holds no word")
        return found

    def record(self, sentence: Sentence) -> Record:
        rows = [self.cells(place) for place in sentence.places]
        lemmas = [unescape(cell(row, self.columns.lemma), _ENTITIES) for row in rows]
        lemmas = ["" if lemma in _NO_LEMMA else lemma for lemma in lemmas]
        if self.columns.has_suffix:
            lemmas = [_WORD_CLASS_SUFFIX.sub("", lemma) for lemma in lemmas]
        tags = tuple(tags_of(cell(row, self.columns.tag), "", "") for row in rows)
        return records.sentence(sentence.forms, lemmas, self.line_numbers(sentence.places), tags)


@dataclass(kw_only=True)
class VerticalDocument(Document):
    columns: Columns


def _word_rows(file: InputFile) -> list[list[str]]:
    return [line.rstrip("\r\n").split("\t") for line in file.text.head if not line.isspace() and not _is_markup(line)]


def _likeness(rows: Sequence[list[str]], column: int) -> float:
    """The share of a column's cells that look like lemmas of the first."""
    words = [row for row in rows[:300] if any(map(str.isalpha, row[0]))]
    return sum(sniffing.resemblance(row[0], cell(row, column)) >= 0.5 for row in words) / max(len(words), 1)


def recognises(file: InputFile) -> bool:
    rows = _word_rows(file)
    if not rows or any(re.search(r"<\w[^>]*>.*</|</\w+>", row[0]) for row in rows):
        return False
    if any(map(_is_markup, file.text.head)):
        is_xml = file.text.head[0].lstrip().startswith(("<?xml", "<TEI", "<!DOCTYPE")) and not sniffing.has_columns(
            file
        )
        return sniffing.most([len(row) > 1 or len(row[0].split()) == 1 for row in rows], 0.9) and not is_xml
    # TreeTagger's output may have no markup at all.
    has_three = sniffing.most([len(row) == 3 for row in rows]) and not file.options.lemma_column
    return has_three and not file.options.form_column and _likeness(rows, 2) > 0.5 and _likeness(rows, 1) < 0.15


def _columns(file: InputFile) -> Columns:
    rows, options = _word_rows(file), file.options
    declared = next((found[1].split() for found in map(_DECLARATION.match, file.text.head) if found), [])

    def column(name: str | None, default: int) -> int:
        if name and not name.isdecimal() and name not in declared or name == "0":
            raise LemmaflowError(f"{file.name}: no column is named {name!r}. Give its number, counted from 1.")
        return default if not name else int(name) - 1 if name.isdecimal() else declared.index(name)

    width = max(map(len, rows), default=1)
    lemma = max(range(1, width), key=lambda n: _likeness(rows, n), default=2)
    if "lemma" in declared:
        lemma = declared.index("lemma")
    elif _likeness(rows, lemma) < 0.3:  # none holds lemmas: the third, if it is free, or else a new one
        is_free = all(cell(row, 2) in ("", "_", "-", *_NO_LEMMA) for row in rows)
        lemma = 2 if is_free else width
    form, lemma = column(options.form_column, 0), column(options.lemma_column, lemma)
    if form == lemma:
        raise LemmaflowError(f"{file.name}: column {form + 1} cannot hold both the forms and the lemmas.")
    has_suffix = sniffing.most([_WORD_CLASS_SUFFIX.search(cell(row, lemma)) for row in rows])
    return Columns(form, next((n for n in (1, 2) if n not in (form, lemma)), None), lemma, has_suffix)


def _ends_chunk(line: str) -> bool:
    return line.startswith(("</s>", "</p>", "</doc>", "</text>")) or line.isspace()


def read(file: InputFile) -> Document:
    columns = _columns(file)
    has_markup = any(map(_ends_chunk, file.text.head))
    blocks = blocks_of_lines(file, _ends_chunk if has_markup else lambda line: line.startswith((".", "!", "?")))
    return VerticalDocument(file, (VerticalChunk(first, lines, columns) for first, lines in blocks), columns=columns)


@dataclass
class VerticalWriter(LineWriter):
    columns: Columns
    options: WriteOptions
    shows_confidence = shows_tags = True

    def fill(self, cells: list[str], result: Lemmatized, word: int) -> list[str]:
        columns = self.columns
        cells += ["_"] * (columns.lemma + 1 - len(cells))
        if word not in result.kept:
            suffix = _WORD_CLASS_SUFFIX.search(cells[columns.lemma]) if columns.has_suffix else None
            is_escaped = cells[columns.form].strip() != result.sentence.forms[word]
            lemma = escape(result.lemmas[word]) if is_escaped else result.lemmas[word]
            cells[columns.lemma] = lemma + (suffix[0] if suffix else "")
        if result.tags and columns.tag is not None and cell(cells, columns.tag) in ("", "_"):
            put(cells, columns.tag, result.tags[word].upos or "_")
        return [*cells, *map(str, added_cells(result, word, self.options))]


@dataclass
class NewVerticalWriter(Writer):
    """Word, part of speech and lemma; with --tags also the features. Each file, or each row of texts, is a `<doc>`."""

    name: str
    options: WriteOptions
    has_rows: bool
    shows_confidence = shows_tags = True

    def render(self, chunk: Chunk, results: list[Lemmatized]) -> str:
        if not isinstance(chunk, TextColumnChunk):
            return "".join(map(self._sentence, results))
        rows: dict[int, str] = {}
        for result in results:
            rows[result.sentence.places[0]] = rows.get(result.sentence.places[0], "") + self._sentence(result)
        ids = {row: quoteattr(f"{self.name}:{chunk.row_number(row)}") for row in rows}
        return "".join(f"<doc id={ids[row]}>\n{text}</doc>\n" for row, text in rows.items())

    def _sentence(self, result: Lemmatized) -> str:
        lines, tags = [], result.tags or [Tags()] * len(result.lemmas)
        for word, (form, lemma) in enumerate(zip(result.sentence.forms, result.lemmas, strict=True)):
            more = added_cells(result, word, self.options)[bool(result.tags) :]
            lines.append(
                "\t".join(escape(" ".join(str(text).split())) for text in (form, tags[word].upos or "_", lemma, *more))
            )
        return "\n".join(["<s>", *lines, "</s>\n"])

    def save(self, output: Output, document: Document, parts: Iterable[str]) -> None:
        output.write("" if self.has_rows else f"<doc id={quoteattr(self.name)}>\n")
        try:
            super().save(output, document, parts)
        except LemmaflowError:  # other files may follow in the same output
            output.write("" if self.has_rows else "</doc>\n")
            raise
        output.write("" if self.has_rows else "</doc>\n")


def writer(document: Document, options: WriteOptions) -> Writer:
    if isinstance(document, VerticalDocument):
        return VerticalWriter(document.columns, options)
    return NewVerticalWriter(
        document.title or document.file.path.name, options, bool(document.file.options.text_column)
    )
