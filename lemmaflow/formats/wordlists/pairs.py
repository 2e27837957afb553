"""Tab-separated expressions without a header: a form, then perhaps its lemma."""

from lemmaflow.formats import sniffing
from lemmaflow.formats.base import Document, WriteOptions, Writer
from lemmaflow.formats.input_file import InputFile
from lemmaflow.formats.tables import delimited, rows
from lemmaflow.formats.tables.header import cell
from lemmaflow.formats.tables.writing import TextTableWriter

NAME = "pairs"
EXTENSIONS: tuple[str, ...] = ()
OUTPUTS: tuple[str, ...] = ()


def recognises(file: InputFile) -> bool:
    named = file.options.form_column
    column = int(named) - 1 if named and named.isdecimal() else 0
    have_spaces = [" " in cell(row, column) for row in sniffing.head_rows(file)]
    return sniffing.has_columns(file) and sniffing.most(have_spaces, 0.2)


def read(file: InputFile) -> Document:
    return rows.read_table(file, delimited.open_table(file, header_optional=True))


def writer(document: Document, options: WriteOptions) -> Writer:
    return TextTableWriter(document, options)
