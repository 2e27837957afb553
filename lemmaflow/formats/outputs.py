"""The list of outputs, and the choice of a document's writer."""

from dataclasses import replace
from pathlib import Path

from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.base import Document, MakeWriter, Shape, WriteOptions, Writer
from lemmaflow.formats.conll.conllu_plus import NewConlluPlusWriter
from lemmaflow.formats.conll.output import NewConlluWriter
from lemmaflow.formats.registry import BY_EXTENSION, FORMATS, UNSUPPORTED_EXTENSIONS
from lemmaflow.formats.tables.delimited_output import DelimitedWriter
from lemmaflow.formats.tables.jsonl import ObjectWriter, TokenWriter
from lemmaflow.formats.tables.parquet import NewParquetWriter
from lemmaflow.formats.tables.xlsx.writing import NewWorkbookWriter
from lemmaflow.formats.text_file import extension
from lemmaflow.formats.wordlists.vertical_output import NewVerticalWriter

# For each output, what converts a document of each shape to it. An output's name is also its extension.
_WRITERS: dict[str, dict[Shape, MakeWriter]] = {
    "csv": dict.fromkeys(Shape, DelimitedWriter),
    "tsv": dict.fromkeys(Shape, DelimitedWriter),
    "xlsx": dict.fromkeys(Shape, NewWorkbookWriter),
    "jsonl": {Shape.SENTENCES: TokenWriter, Shape.ENTRIES: TokenWriter, Shape.TEXTS: ObjectWriter},
    "parquet": {Shape.TEXTS: NewParquetWriter},
    "conllu": {Shape.SENTENCES: NewConlluWriter, Shape.TEXTS: NewConlluWriter},
    "conllup": {Shape.SENTENCES: NewConlluPlusWriter, Shape.TEXTS: NewConlluPlusWriter},
    "vrt": dict.fromkeys(Shape, NewVerticalWriter),
}
_OUTPUTS = {name: name for name in _WRITERS} | {"ndjson": "jsonl", "json": "jsonl", "vert": "vrt"}
# An output may have one of these extensions only if it really is in that format.
_RESERVED = {*BY_EXTENSION, *UNSUPPORTED_EXTENSIONS, ".png", ".jpg", ".jpeg"}


def output_of_extension(path: Path) -> str | None:
    return _OUTPUTS.get(extension(path).removeprefix("."))


def _choices(document: Document) -> str:
    return ", ".join(name for name, writers in _WRITERS.items() if document.shape in writers)


def _promised_by(target: Path, document: Document) -> str | None:
    """Finds the output that a file's name promises. A name such as out.txt promises none."""
    suffix, own = extension(target), document.file.extension
    if suffix != own and {suffix, own} == {".xlsx", ".xlsm"}:
        raise LemmaflowError(f"{target}: a workbook keeps its macros, or its lack of them. Let its name end in {own}.")
    if suffix not in _RESERVED and not output_of_extension(target):
        return None
    if document.write_back and suffix == own:
        return "same"
    if named := output_of_extension(target):
        return named
    if document.write_back and suffix in FORMATS[document.format].extensions:
        return "same"
    cause = f"lemmaflow does not make {suffix} files from this input."
    raise LemmaflowError(f"{target}: {cause} Choose from: {_choices(document)}.")


def choose_output(document: Document, target: Path | None, asked: str | None) -> str:
    """Chooses by `--to`, the target's name or the input's format, and refuses an extension that does not fit."""
    promised = _promised_by(target, document) if target else None
    if asked is None:
        return promised or FORMATS[document.format].default_output
    if asked == "same":
        if promised not in (None, "same", *document.own_outputs):
            remedy = "Leave --to same out, or choose another name."
            raise LemmaflowError(f"{target} would not hold what its name says. {remedy}")
        return promised or "same"
    if asked not in _OUTPUTS:
        raise LemmaflowError(f"--to {asked} is unknown. Choose from: same, {', '.join(_OUTPUTS)}.")
    if target and promised and output_of_extension(target) != _OUTPUTS[asked]:
        raise LemmaflowError(f"{target} would hold {asked}. Leave --to out, or let the output's name end in .{asked}.")
    return _OUTPUTS[asked]


def _check_words_can_be_dropped(document: Document, output: str, is_copied: bool) -> None:
    name, flags = document.file.name, "--keep and --stop-words"
    if document.table and document.shape is not Shape.TEXTS:
        raise LemmaflowError(f"{name} is a table of words or terms, which keeps all of its rows. Leave {flags} out.")
    if output.startswith("conllu") or (is_copied and document.shape is not Shape.TEXTS):
        cause = f"{document.format if is_copied else output} must have every word, and {flags} drop some."
        raise LemmaflowError(f"{name}: {cause} Write a table, as with --to csv.")


def choose_writer(document: Document, target: Path | None, options: WriteOptions) -> Writer:
    """Makes the document's own writer, which copies what it does not change, or else one that converts its shape."""
    output = choose_output(document, target, options.to)
    if output == "same" and not document.write_back:
        output = "tsv" if options.drops_words else document.own_outputs[0]
    if document.write_back and output in ("same", *document.own_outputs):
        make = document.write_back
    elif document.shape in _WRITERS[output]:
        make = _WRITERS[output][document.shape]
    else:
        cause = f"{document.file.name} holds {document.shape.value}, which lemmaflow does not write as {output}."
        hint = " If its rows are the words of a text, add --layout text." if document.layout == "list" else ""
        raise LemmaflowError(f"{cause} Choose from: {_choices(document)}.{hint}")
    if options.drops_words:
        _check_words_can_be_dropped(document, output, is_copied=make is document.write_back)
    writer = make(document, replace(options, to=output))
    if options.n_best and not writer.shows_confidence:
        cause = f"{document.format} that is written back has no place for confidences."
        raise LemmaflowError(f"{document.file.name}: {cause} To get them, add --to tsv or --to jsonl.")
    if options.readings and (not writer.shows_confidence or isinstance(writer, NewConlluWriter | NewConlluPlusWriter)):
        raise LemmaflowError(
            f"{document.file.name}: this output has no place for readings. Add --to tsv or --to jsonl."
        )
    return writer
