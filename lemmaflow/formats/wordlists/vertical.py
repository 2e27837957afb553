"""Vertical files, as TreeTagger, CWB and Sketch Engine have them: a word on each line, between lines of markup."""

import functools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from xml.sax.saxutils import escape, unescape

from lemmaflow.errors import LemmaflowError
from lemmaflow.formats import sniffing
from lemmaflow.formats.base import Document, Lemmatized, Segment, Sentence, WriteOptions
from lemmaflow.formats.free_columns import added_cells, place_lemmas
from lemmaflow.formats.input_file import InputFile, Malformed
from lemmaflow.formats.lines import LineChunk, LineWriter, blocks_of_lines
from lemmaflow.formats.sniffing import likeness
from lemmaflow.formats.tables.table import cell
from lemmaflow.formats.word_order import SENTENCES, TEXT, arranged
from lemmaflow.formats.wordlists.vertical_columns import WORD_CLASS_SUFFIX, Columns, find_columns
from lemmaflow.text import records
from lemmaflow.text.records import Record
from lemmaflow.text.words import tags_of

# Corpora do not always escape the values of their attributes, so a quoted one may hold < and >.
_TAG = re.compile(
    r"""<[?!][^\t]*>|<(?P<closes>/)?(?P<name>[A-Za-z][\w:.\-]*+)(?=[\s/>])"""
    r"""(?>(?:="[^"\t]*"|='[^'\t]*'|\t(?=[\w:.\-]+=)|[^<>\t])*)>"""
)
_MARKUP = re.compile(rf"\s*(?>(?:(?:{_TAG.pattern}) *)+)\s*")
_SENTENCE_TAGS = ("s", "sentence")
_ENTITIES = {"&quot;": '"', "&apos;": "'"}


def _is_markup(line: str) -> bool:
    """Says whether a line has tags and nothing else. A line with a word between two tags is XML."""
    return "<" in line and bool(_MARKUP.fullmatch(line))


@dataclass
class VerticalChunk(LineChunk):
    columns: Columns

    def sentences(self, malformed: Malformed, segment: Segment) -> list[Sentence]:
        """Finds the chunk's sentences. Within `<s>`, only its end ends a sentence.

        Elsewhere any markup but the glue tag `<g/>` does, and so does a final mark.
        """
        found: list[Sentence] = []
        forms: list[str] = []
        indexes: list[int] = []
        in_sentence = False
        for index, line in enumerate([*self.lines, "</s>"]):
            if line.isspace() or _is_markup(line):
                tags = [(tag["name"], tag["closes"]) for tag in _TAG.finditer(line)] or [("", "")]
                for name, closes in tags:
                    if name in _SENTENCE_TAGS or not (in_sentence or name in ("g", None)):
                        found += arranged(Sentence(forms, indexes), SENTENCES if in_sentence else TEXT)
                        forms, indexes, in_sentence = [], [], name in _SENTENCE_TAGS and not closes
            elif self.columns.has_header and self.first_line + index == 1:
                continue
            elif form := cell(line.split("\t"), self.columns.form):
                forms.append(unescape(form, _ENTITIES) if "&" in form else form)
                indexes.append(index)
            else:
                malformed(self.first_line + index, f"column {self.columns.form + 1} holds no word")
        return found

    def record(self, sentence: Sentence) -> Record:
        rows = [self.cells(index) for index in sentence.positions]
        lemmas = [unescape(self.columns.lemma_in(row), _ENTITIES) for row in rows]
        tags = tuple(tags_of(cell(row, self.columns.tag), "", "") for row in rows)
        return records.sentence(sentence.forms, lemmas, self.line_numbers(sentence.positions), tags)


def _rows_of(lines: Iterable[str]) -> Iterator[list[str]]:
    return (line.rstrip("\r\n").split("\t") for line in lines if not line.isspace() and not _is_markup(line))


def _has_word_on_each_line(rows: list[list[str]], share: float) -> bool:
    return sniffing.most([len(row) > 1 or len(row[0].split()) == 1 for row in rows], share)


def recognises(file: InputFile) -> bool:
    rows = list(_rows_of(file.text.head))
    if not rows or any(re.search(r"</\w", row[0]) for row in rows):
        return False
    if any(map(_is_markup, file.text.head)):
        is_xml = file.text.head[0].lstrip().lower().startswith(("<?xml", "<tei", "<!doctype", "<html"))
        has_prose = sniffing.has_prose(row[0] for row in rows if len(row) == 1)
        return sniffing.most_have_two_cells(rows) if is_xml else _has_word_on_each_line(rows, 0.9) and not has_prose
    # TreeTagger's output may have no markup at all.
    has_three = sniffing.most([len(row) == 3 for row in rows]) and not file.options.lemma_column
    return has_three and not file.options.form_column and likeness(rows, 0, 2) > 0.5 and likeness(rows, 0, 1) < 0.15


def is_named_as_xml(file: InputFile) -> bool:
    """Says whether a file that is named as XML is a vertical file, as CWB corpora often are.

    If it were read as TEI, its tags and lemmas would be taken for words.
    """
    try:
        return recognises(file) and sniffing.most_have_two_cells(list(_rows_of(file.text.head)))
    except LemmaflowError:  # XML in an encoding that only its declaration names
        return False


def _ends_chunk(line: str) -> bool:
    return line.lstrip().startswith(("</s>", "</sentence>", "</p>", "</doc>", "</text>")) or line.isspace()


def read(file: InputFile) -> Document:
    rows = list(_rows_of(file.text.head))
    if rows and not file.options.format and not _has_word_on_each_line(rows, 0.5):
        example = next(row[0] for row in rows if len(row) == 1 and len(row[0].split()) > 1).strip()[:40]
        raise LemmaflowError(
            f"{file.name} is no vertical file: its lines hold several words and no tabs, as in {example!r}. "
            "Put tabs between its columns, or name its real format, as in --format text or --format tei."
        )
    columns = find_columns(file, rows)
    has_markup = any(map(_ends_chunk, file.text.head))
    blocks = blocks_of_lines(file, _ends_chunk if has_markup else lambda line: line.startswith((".", "!", "?")))
    chunks = (VerticalChunk(first, lines, columns) for first, lines in blocks)
    return Document(file, chunks, write_back=functools.partial(VerticalWriter, columns=columns), own_outputs=("vrt",))


class VerticalWriter(LineWriter):
    def __init__(self, document: Document, options: WriteOptions, columns: Columns) -> None:
        file, form, usual = document.file, columns.form, columns.lemma
        rows = _rows_of(file.text.look_ahead())
        self._placement = place_lemmas(file, rows, form, usual, columns.is_lemma_named, options)
        if options.only_empty and not columns.is_lemma_named and usual != form + 2 and usual in self._placement.in_use:
            raise LemmaflowError(f"{file.name}: for --only-empty, name the column of lemmas with --lemma-column.")
        self._options, self._has_suffix = options, columns.has_suffix and self._placement.lemma == usual
        is_free = columns.tag is not None and columns.tag not in (*self._placement.in_use, self._placement.lemma)
        self._tag = columns.tag if is_free and (columns.tag or 0) < self._placement.width else None

    def fill(self, cells: list[str], line: int, result: Lemmatized, word: int) -> list[str]:
        placement = self._placement
        placement.check(cells, line)
        cells = cells[: placement.width] + ["_"] * (placement.width - len(cells))
        if word not in result.kept:
            suffix = WORD_CLASS_SUFFIX.search(cells[placement.lemma]) if self._has_suffix else None
            is_escaped = cells[placement.form].strip() != result.sentence.forms[word]
            lemma = escape(result.lemmas[word]) if is_escaped else result.lemmas[word]
            cells[placement.lemma] = lemma + (suffix[0] if suffix else "")
        if result.tags and self._tag is not None and cell(cells, self._tag) in ("", "_"):
            cells[self._tag] = result.tags[word].upos or "_"
        return [*cells, *map(str, added_cells(result, word, self._options))]
