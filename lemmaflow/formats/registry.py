"""The list of formats, and the choice among them."""

from dataclasses import replace
from pathlib import Path

from lemmaflow.errors import LemmaflowError
from lemmaflow.formats import table, tei, xlsx
from lemmaflow.formats.base import Document, Format, WriteOptions, Writer
from lemmaflow.formats.conll import conllu, conllu_plus, cupt
from lemmaflow.formats.documents import raw_text
from lemmaflow.formats.documents.no_prose import refuse_what_is_no_prose
from lemmaflow.formats.input_file import InputFile, ReadOptions
from lemmaflow.formats.tables import jsonl, parquet
from lemmaflow.formats.tables.review_sheet import starts_like_review_sheet
from lemmaflow.formats.text_columns import TextColumnDocument
from lemmaflow.formats.text_file import extension
from lemmaflow.formats.wordlists import dela, pairs, unimorph, vertical, words

# In the order in which they are asked to recognise a file. Raw text takes any, so it stays last.
FORMATS: list[Format] = [
    xlsx,
    parquet,
    jsonl,
    conllu_plus,
    cupt,
    conllu,
    vertical,
    tei,
    table,
    unimorph,
    pairs,
    dela,
    words,
    raw_text,
]
UNSUPPORTED_EXTENSIONS = (".xls", ".ods", ".numbers", ".doc", ".docx", ".pdf", ".zip", ".rtf", ".odt", ".epub")
# What we write must not pass for these.
_UNWRITTEN_EXTENSIONS = (".html", ".htm", ".png", ".jpg", ".jpeg")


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
    named = by_name if by_name is xlsx else asked or by_name
    if named is tei and not asked and vertical.is_named_as_xml(file):
        return vertical
    if named and getattr(named, "IS_BINARY", False):
        return named
    if starts_like_review_sheet(file):  # it is read the same, whatever options the corpus beside it needs
        return table
    if named in (conllu, cupt) and conllu_plus.recognises(file):
        return conllu_plus
    found = named or next(format for format in FORMATS if format.recognises(file))
    if not named and found in (words, dela, raw_text):
        refuse_what_is_no_prose(file)
    return found


def open_document(path: Path, options: ReadOptions, plain_lines_are_expressions: bool = False) -> Document:
    """With `plain_lines_are_expressions`, a file that shows no structure has an expression on each line."""
    file = InputFile(path, options)
    format = _format_of(file)
    if plain_lines_are_expressions and format in (words, raw_text) and not options.format:
        file.options = replace(options, expressions=True)
    document = format.read(file)
    document.format = format.NAME
    if options.text_column and not isinstance(document, TextColumnDocument):
        raise LemmaflowError(f"{file.name} is {format.NAME}, which has no column of texts. Leave --text-column out.")
    return document


def output_of_extension(path: Path) -> str | None:
    name = extension(path).removeprefix(".")
    return name if name in output_names() else None


def _writing(output: str) -> Format:
    for format in FORMATS:
        if output in format.OUTPUTS:
            return format
    raise LemmaflowError(f"--to {output} is unknown. Choose from: same, {', '.join(output_names())}.")


def choose_writer(document: Document, target: Path | None, asked: str | None, options: WriteOptions) -> Writer:
    """By `--to`, else by the output's name, else the input's own format. An extension never holds another format."""
    own = _named(document.format)
    suffix, by_name = (extension(target), output_of_extension(target)) if target else ("", None)
    # Raw text cannot be written back, whatever its file is called.
    is_own = suffix in own.EXTENSIONS and suffix != ".csv" or suffix == document.file.extension and own is not raw_text
    is_taken = suffix in _UNWRITTEN_EXTENSIONS or (not by_name and any(suffix in f.EXTENSIONS for f in FORMATS))
    if suffix in UNSUPPORTED_EXTENSIONS or (is_taken and not (is_own and asked in (None, "same"))):
        usable = (f for f in FORMATS if f.OUTPUTS and (f is not parquet or isinstance(document, TextColumnDocument)))
        choices = ", ".join(f".{format.OUTPUTS[0]}" for format in usable)
        raise LemmaflowError(
            f"{target}: lemmaflow does not make {suffix} files from this input. Choose from: .csv, {choices}."
        )
    if asked == "same" and by_name and not is_own and (own is not raw_text or by_name != "conllu"):
        raise LemmaflowError(
            f"{target} would not hold what its name says. Leave --to same out, or choose another name."
        )
    if asked not in (None, "same") and by_name and asked != by_name and (_writing(asked), by_name) != (jsonl, "json"):
        raise LemmaflowError(f"{target} would hold {asked}. Leave --to out, or let the output's name end in .{asked}.")
    if asked is None and not is_own:
        asked = by_name or ("csv" if own in (xlsx, parquet) else None)  # a terminal cannot show those
    if asked is None or asked == "same":
        return own.writer(document, options)
    return _writing(asked).writer(document, replace(options, to=asked))
