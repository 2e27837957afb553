"""The list of formats, and the choice among them."""

from dataclasses import replace
from pathlib import Path

from lemmaflow.errors import LemmaflowError
from lemmaflow.formats import conllu, cupt, dela, jsonl, pairs, raw_text, table, unimorph, words, xlsx
from lemmaflow.formats.base import Document, Format, WriteOptions, Writer
from lemmaflow.formats.input_file import InputFile, ReadOptions
from lemmaflow.formats.tables.review_sheet import starts_like_review_sheet
from lemmaflow.formats.text_file import extension

# In the order in which they are asked to recognise a file. Raw text takes any, so it stays last.
FORMATS: list[Format] = [
    xlsx,
    jsonl,
    cupt,
    conllu,
    table,
    unimorph,
    pairs,
    dela,
    words,
    raw_text,
]
UNSUPPORTED_EXTENSIONS = (".xls", ".ods", ".numbers", ".doc", ".docx", ".pdf", ".zip")


def format_names() -> list[str]:
    return [format.NAME for format in FORMATS]


def output_names() -> list[str]:
    return [name for format in FORMATS for name in format.OUTPUTS]


def _named(name: str) -> Format:
    if name not in format_names():
        raise LemmaflowError(f"Unknown format {name!r}. Choose from: {', '.join(format_names())}.")
    return FORMATS[format_names().index(name)]


def _format_of(file: InputFile) -> Format:
    asked = _named(file.options.format) if file.options.format else None
    if file.extension in UNSUPPORTED_EXTENSIONS:
        raise LemmaflowError(
            f"{file.name}: lemmaflow does not read {file.extension} files. Save it as .xlsx or as text."
        )
    by_name = next((format for format in FORMATS if file.extension in format.EXTENSIONS), None)
    if xlsx in (asked, by_name):
        return xlsx
    if starts_like_review_sheet(file):  # it is read the same, whatever options the corpus beside it needs
        return table
    conllu.check_declared_columns(file)
    return asked or by_name or next(format for format in FORMATS if format.recognises(file))


def open_document(path: Path, options: ReadOptions, plain_lines_are_expressions: bool = False) -> Document:
    """With `plain_lines_are_expressions`, a file that shows no structure has an expression on each line."""
    file = InputFile(path, options)
    format = _format_of(file)
    if plain_lines_are_expressions and format in (words, raw_text) and not options.format:
        file.options = replace(options, expressions=True)
    document = format.read(file)
    document.format = format.NAME
    return document


def output_of_extension(path: Path) -> str | None:
    name = extension(path).removeprefix(".")
    return "jsonl" if name == "json" else name if name in output_names() else None


def choose_writer(document: Document, target: Path | None, asked: str | None, options: WriteOptions) -> Writer:
    """By `--to`, else by the output's name, else the input's own format."""
    keeps_extension = target is not None and extension(target) == document.file.extension
    if asked is None and target is not None and not keeps_extension:
        if extension(target) in UNSUPPORTED_EXTENSIONS:
            raise LemmaflowError(f"{target}: lemmaflow does not write {extension(target)} files. Choose .xlsx or .csv.")
        asked = output_of_extension(target)
    if asked is None and not document.file.is_text and not keeps_extension:
        asked = "csv"  # a terminal cannot show a workbook
    if asked in (None, "same"):
        return _named(document.format).writer(document, options)
    for format in FORMATS:
        if asked in format.OUTPUTS:
            return format.writer(document, replace(options, to=asked))
    raise LemmaflowError(f"--to {asked} is unknown. Choose from: same, {', '.join(output_names())}.")
