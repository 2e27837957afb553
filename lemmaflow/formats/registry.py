"""The list of formats, and the choice among them."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from lemmaflow.errors import LemmaflowError
from lemmaflow.formats import tei
from lemmaflow.formats.base import Document, Format, Shape
from lemmaflow.formats.conll import conllu, conllu_plus, cupt
from lemmaflow.formats.documents import chat, epub, markdown, odt, pdf, raw_text, subtitles, web_page, word
from lemmaflow.formats.documents.passages import reader
from lemmaflow.formats.input_file import FORMS, ColumnSpec, InputFile, ReadOptions
from lemmaflow.formats.tables import delimited, jsonl, parquet, rows, xlsx
from lemmaflow.formats.tables.review_sheet import is_review_header
from lemmaflow.formats.text_file import extension
from lemmaflow.formats.wordlists import dela, pairs, vertical, words

_DOCUMENTS = [
    Format("docx", reader(word.passages), extensions=(".docx",), is_binary=True),
    Format("odt", reader(odt.passages), extensions=(".odt",), is_binary=True),
    Format("epub", reader(epub.passages), extensions=(".epub",), is_binary=True),
    Format("pdf", reader(pdf.passages), extensions=(".pdf",), is_binary=True),
    Format("html", reader(web_page.passages), web_page.recognises, (".html", ".htm", ".xhtml"), is_binary=True),
    Format("markdown", reader(markdown.passages), extensions=(".md", ".markdown")),
    Format("subtitles", reader(subtitles.passages), subtitles.recognises, (".srt", ".vtt")),
    Format("chat", reader(chat.passages), chat.recognises),
]
# In the order in which they are asked to recognise a file. Raw text takes any, so it stays last.
_IN_ORDER = [
    *_DOCUMENTS,
    Format("xlsx", xlsx.read, extensions=(".xlsx", ".xlsm"), is_binary=True, default_output="csv"),
    Format("parquet", parquet.read, extensions=(".parquet", ".pq"), is_binary=True, default_output="csv"),
    Format("jsonl", jsonl.read, jsonl.recognises, (".jsonl", ".ndjson", ".json")),
    Format("conllup", conllu_plus.read, conllu_plus.recognises, (".conllup",)),
    Format("cupt", cupt.read, cupt.recognises, (".cupt",)),
    Format("conllu", conllu.read, conllu.recognises, (".conllu",)),
    Format("vertical", vertical.read, vertical.recognises, (".vrt", ".vert")),
    Format("tei", tei.read, tei.recognises, (".xml", ".tei"), is_binary=True),  # XML names its own encoding
    Format("table", rows.read, delimited.recognises, (".csv",)),
    Format("unimorph", pairs.read_unimorph, pairs.recognises_unimorph),
    Format("pairs", pairs.read, pairs.recognises),
    Format("dela", dela.read, dela.recognises, (".dlf", ".dlc"), is_plain=True),
    Format("words", words.read, words.recognises, is_plain=True),
    Format("text", raw_text.read, lambda file: True, is_plain=True),
]
FORMATS = {format.name: format for format in _IN_ORDER}
BY_EXTENSION = {extension: format for format in _IN_ORDER for extension in format.extensions}
DOCUMENT_EXTENSIONS = [extension for format in _DOCUMENTS for extension in format.extensions]
UNSUPPORTED_EXTENSIONS = {
    **dict.fromkeys((".xls", ".ods", ".numbers"), "Save it as .xlsx or .csv"),
    **dict.fromkeys((".doc", ".rtf", ".pages"), "Save it as .docx"),
    ".zip": "Unpack it, and give the folder",
}


def unsupported(path: Path) -> str | None:
    """Explains why a file with this name is not read, and what to do about it."""
    remedy = UNSUPPORTED_EXTENSIONS.get(extension(path))
    return remedy and f"lemmaflow does not read {extension(path)} files. {remedy}."


def _named_format(file: InputFile) -> Format | None:
    """Looks up the format that the user or the file's extension names."""
    asked, by_extension = file.options.format, BY_EXTENSION.get(file.extension)
    if asked and asked not in FORMATS:
        raise LemmaflowError(f"Unknown format {asked!r}. Choose from: {', '.join(FORMATS)}.")
    if cause := unsupported(file.path):
        raise LemmaflowError(f"{file.name}: {cause}")
    is_office_file = by_extension is not None and by_extension.name in ("xlsx", "docx", "odt", "epub", "pdf")
    if asked and not is_office_file:  # --format is otherwise meant for the files beside it
        return FORMATS[asked]
    return FORMATS["vertical"] if by_extension is FORMATS["tei"] and vertical.is_named_as_xml(file) else by_extension


def _format_of(file: InputFile) -> Format:
    named = _named_format(file)
    if named and named.is_binary:
        return named
    # A review sheet is read the same, whatever options the corpus beside it needs.
    if file.text.head and is_review_header(re.split(r'[",;\t]', file.text.head[0])):
        return FORMATS["table"]
    if named:
        return FORMATS["conllup"] if named.name in ("conllu", "cupt") and conllu_plus.recognises(file) else named
    return next(format for format in _IN_ORDER if format.recognises(file))


def open_document(
    path: Path,
    options: ReadOptions,
    spec: ColumnSpec = FORMS,
    plain_lines_are_expressions: bool = False,
    knows: Callable[[str], bool] | None = None,
) -> Document:
    """Opens a file of any format. `knows` says whether the model knows a word, for files in several languages.

    With `plain_lines_are_expressions`, a file that shows no structure has an expression on each line.
    """
    if options.text_column and options.form_column:
        raise LemmaflowError("--text-column and --form-column each name the column to read. Give only one of them.")
    file = InputFile(path, options, spec)
    file.knows = knows
    format = _format_of(file)
    if plain_lines_are_expressions and format.is_plain and not options.format:
        file.options = replace(options, expressions=True)
    document = format.read(file)
    document.format = format.name
    if options.text_column and document.shape is not Shape.TEXTS:
        raise LemmaflowError(f"{file.name} is {format.name}, which has no column of texts. Leave --text-column out.")
    return document
