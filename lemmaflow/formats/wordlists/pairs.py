"""Tab-separated entries without a header: a form and perhaps its lemma, or UniMorph's lemma, form and features."""

import re
from dataclasses import replace

from lemmaflow.formats import sniffing
from lemmaflow.formats.base import Document
from lemmaflow.formats.input_file import InputFile
from lemmaflow.formats.tables import delimited, rows
from lemmaflow.formats.tables.table import cell

_FEATURES = re.compile(r"(N|V|ADJ|V\.[A-Z]+)(;\S+)+")


def recognises(file: InputFile) -> bool:
    named = file.options.form_column
    column = int(named) - 1 if named and named.isdecimal() else 0
    forms = [cell(row, column) for row in sniffing.head_rows(file)]
    are_quoted = all(len(form) > 1 and form[0] == form[-1] == '"' for form in forms)  # a file of words has no quoting
    return sniffing.has_columns(file) and bool(forms) and (are_quoted or sniffing.most([" " in f for f in forms], 0.2))


def read(file: InputFile) -> Document:
    return rows.read_delimited(file, delimited.open_table(file, is_word_list=True))


def recognises_unimorph(file: InputFile) -> bool:
    head = sniffing.head_rows(file)
    if file.options.form_column or not sniffing.most([len(r) == 3 and _FEATURES.fullmatch(r[2].strip()) for r in head]):
        return False
    filled = [row for row in head if cell(row, 0) and cell(row, 1)]
    return len({row[0] for row in filled}) < len({row[1] for row in filled})  # lemmas repeat


def read_unimorph(file: InputFile) -> Document:
    file.options = replace(file.options, form_column="2", expressions=True)
    return read(file)
