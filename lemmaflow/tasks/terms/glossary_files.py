"""Reading a glossary: a list of terms, a table or a TBX termbase."""

import html
import logging
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from lemmaflow.errors import LemmaflowError
from lemmaflow.formats import tbx
from lemmaflow.formats.base import Document
from lemmaflow.formats.input_file import FORM_NAMES, ColumnSpec, ReadOptions
from lemmaflow.formats.registry import open_document
from lemmaflow.formats.tables.guards import unguarded
from lemmaflow.formats.tables.table import as_text, find_column
from lemmaflow.formats.text_file import extension
from lemmaflow.languages import catalogue
from lemmaflow.runtime.loaded_model import LoadedModel
from lemmaflow.tasks.routing import Router

log = logging.getLogger(__name__)

_TERM_NAMES = ("term", "terms")
_GLOSSARY = ColumnSpec(
    (*_TERM_NAMES, *FORM_NAMES, "lemma"),
    "Give the name or number of the column of terms with --term-column. If each line is one term, name the file .txt.",
    column_flag="--term-column",
    header_flag="--glossary-header-row",
    needs_header=False,
    is_one_list=True,
)
_DELIMITER = re.compile(r";|,(?=[^\s\d])")
_BULLET = r"[•◦▪‣●■·]|[-–—*+]\s"
_NUMBER = r"\(?(?:\d[\d.]*|[a-z])(?:[.)]| [-–])(?=\s|[^\W\d]{2})"
_WORDS_TRIED = 2000

_Row = tuple[str, dict[str, str]]  # a term, and its other cells by their columns


class GlossaryFile:
    """The terms, with what else the file says of them. The cells of a term that has several rows are joined."""

    def __init__(self, rows: Sequence[_Row]) -> None:
        self.terms = list(dict.fromkeys(term for term, _ in rows))
        self.columns = list(dict.fromkeys(column for _, cells in rows for column in cells))
        self._rows: dict[str, list[dict[str, str]]] = defaultdict(list)
        for term, cells in rows if self.columns else ():
            self._rows[term].append(cells)

    def cells(self, term: str, columns: Sequence[str]) -> list[str | None]:
        values = (dict.fromkeys(row.get(column) for row in self._rows[term]) for column in columns)
        return [" | ".join(filter(None, own)) or None for own in values]


def read_glossaries(path: Path, options: ReadOptions, router: Router) -> dict[str, GlossaryFile]:
    """Reads the glossary for each language. Only a termbase gives each other terms."""
    if extension(path) not in tbx.EXTENSIONS:
        return dict.fromkeys(router.languages, _read_glossary(path, options, router.first.model))
    return {name: _read_glossary(path, options, language.model) for name, language in router.languages.items()}


def _read_glossary(path: Path, options: ReadOptions, model: LoadedModel) -> GlossaryFile:
    """Of a termbase, it takes the terms in `options.language`, which by default is the model's."""
    is_termbase = extension(path) in tbx.EXTENSIONS
    rows = _termbase_rows(path, options, model) if is_termbase else _entries(path, options, model)
    glossary = GlossaryFile(list(rows))
    if not glossary.terms:
        raise LemmaflowError(f"{path} has no terms. Give a term on each line, or a table with a column `term`.")
    log.info("Read %d entries from %s.", len(glossary.terms), path)
    return glossary


def _entries(path: Path, options: ReadOptions, model: LoadedModel) -> Iterator[_Row]:
    """Takes the terms out of a list as people type it: with bullets or numbers, and with several on a line."""
    documents = _documents(path, replace(options, expressions=True))
    rows = [row for document in documents for row in _document_rows(document, model)]
    texts = [text for text, _ in rows]
    if len(texts) > 1 and not options.form_column and extension(path) == ".txt" and all(map(_DELIMITER.search, texts)):
        raise LemmaflowError(f"{path} has columns, as in {texts[0]!r}. Name the one of terms with --term-column.")
    is_numbered = 2 * sum(bool(re.match(_NUMBER, text)) for text in texts) > len(texts)  # `2. Weltkrieg` is not
    marker = re.compile(f"^(?:{_BULLET}|{_NUMBER})" if is_numbered else f"^(?:{_BULLET})")
    for text, cells in rows:
        is_series = len(rows) == 1 and ";" not in text and text.count(", ") > 1
        terms = (marker.sub("", term.strip()).strip() for term in text.split(", " if is_series else ";"))
        yield from ((term, cells) for term in terms if term)


def language_code(model: LoadedModel) -> str | None:
    """Looks up the code of the model's language, if it has learnt from a treebank of Universal Dependencies."""
    treebanks = catalogue.named(model.info.get("treebank") or model.info.get("data") or "")
    return treebanks[0].code if treebanks else None


def _documents(path: Path, options: ReadOptions) -> Iterator[Document]:
    """Opens a file, or each sheet of a workbook. A sheet without a header has its terms where the first one does."""
    first = open_document(path, options, _GLOSSARY)
    yield first
    if not first.table:
        return
    without_header = replace(options, form_column=str(first.table.form + 1), header_row=0)
    for sheet in first.table.other_sheets:
        try:
            yield open_document(path, replace(options, sheet=sheet), replace(_GLOSSARY, needs_header=True))
        except LemmaflowError:
            try:
                yield open_document(path, replace(without_header, sheet=sheet), _GLOSSARY)
            except LemmaflowError as error:
                log.warning("The sheet %r is left out. %s", sheet, error)


def _document_rows(document: Document, model: LoadedModel) -> Iterator[_Row]:
    path, table, options = document.file.path, document.table, document.file.options
    header = table.header if table and document.format != "dela" else []
    if len(header) == 1 and find_column(header, _TERM_NAMES) is None and not (options.column or options.header_row):
        yield header[0], {}  # a lone `phrase` may head the list, or be its first term
    columns = document.other_columns() if header else []
    for chunk in document.chunks:
        for sentence in chunk.sentences(document.file.malformed, model.segment):
            if (record := chunk.record(sentence)) and record.words:
                values = chunk.other_cells(sentence.positions[0]) if columns else ()
                cells = (unguarded(as_text(value)) for value in values)  # the output guards the joined cell
                yield html.unescape(record.text).rstrip(",; "), dict(zip(columns, cells, strict=False))
    if skipped := document.file.malformed.lines:
        log.warning("%s: skipped %d malformed lines, the first at line %d", path, len(skipped), skipped[0][0])


def _termbase_rows(path: Path, options: ReadOptions, model: LoadedModel) -> Iterator[_Row]:
    concepts = tbx.read_concepts(path)
    own = _own_languages(path, concepts, options.language, model)
    for concept in concepts:
        translations = {language: " | ".join(terms) for language, terms in concept.terms.items() if language not in own}
        for language in own:
            definition = concept.definitions.get(language) or next(iter(concept.definitions.values()), "")
            for term in concept.terms.get(language, ()):
                notes = {"definition": definition, "status": concept.statuses.get((language, term), "")}
                yield term, translations | {name: text for name, text in notes.items() if text}


def _own_languages(path: Path, concepts: list[tbx.Concept], asked: str | None, model: LoadedModel) -> list[str]:
    """Finds the termbase's codes for the language of the documents. `fr` also stands for fr-CA."""
    terms: dict[str, list[str]] = defaultdict(list)
    for concept in concepts:
        for language, own in concept.terms.items():
            terms[language] += own
    if len(terms) <= 1 and not asked:
        return list(terms)

    def known_share(language: str) -> float:
        words = " ".join(terms[language]).split()[:_WORDS_TRIED]
        return sum(map(model.knows, words)) / len(words)

    plain = {code: code.lower().replace("_", "-") for code in terms}
    wanted = asked or language_code(model) or plain[max(terms, key=known_share)].partition("-")[0]
    prefix = wanted.lower().replace("_", "-") + "-"
    if found := [code for code in terms if f"{plain[code]}-".startswith(prefix)]:
        return found
    choices = ", ".join(terms) or "none"
    raise LemmaflowError(
        f"{path} has no terms in {wanted}. Name one of its languages with --glossary-language: {choices}."
    )
