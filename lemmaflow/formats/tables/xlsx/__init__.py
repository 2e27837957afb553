"""Excel workbooks. openpyxl reads their values and makes new ones; one that is written back is copied part by part."""

import functools

from lemmaflow.formats.base import Document
from lemmaflow.formats.input_file import InputFile
from lemmaflow.formats.tables.rows import read_table
from lemmaflow.formats.tables.xlsx.reading import open_table
from lemmaflow.formats.tables.xlsx.writing import CopyingWriter


def read(file: InputFile) -> Document:
    table, part = open_table(file)
    return read_table(file, table, functools.partial(CopyingWriter, part=part), ("xlsx",))
