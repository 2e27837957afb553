"""UniMorph tables: a lemma, a form and its features."""

import re

from lemmaflow.formats import sniffing
from lemmaflow.formats.base import Document, WriteOptions, Writer
from lemmaflow.formats.input_file import InputFile
from lemmaflow.formats.tables import delimited, rows
from lemmaflow.formats.tables.writing import TextTableWriter

NAME = "unimorph"
EXTENSIONS: tuple[str, ...] = ()
OUTPUTS: tuple[str, ...] = ()

_FEATURES = re.compile(r"(N|V|ADJ|V\.[A-Z]+)(;\S+)+")


def recognises(file: InputFile) -> bool:
    head = sniffing.head_rows(file)
    if file.options.form_column or not sniffing.most([len(r) == 3 and _FEATURES.fullmatch(r[2].strip()) for r in head]):
        return False
    filled = sniffing.rows_with_two_cells(head)
    return len({row[0] for row in filled}) < len({row[1] for row in filled})  # lemmas repeat


def read(file: InputFile) -> Document:
    table = delimited.open_table(file, header_optional=True)
    table.form, table.lemma = 1, 0
    return rows.read_table(file, table, are_entries=True)


def writer(document: Document, options: WriteOptions) -> Writer:
    return TextTableWriter(document, options)
