"""CSV, or tab-separated text, with a header."""

from lemmaflow.formats import sniffing
from lemmaflow.formats.base import Document, WriteOptions, Writer
from lemmaflow.formats.input_file import InputFile
from lemmaflow.formats.tables import delimited, header, rows
from lemmaflow.formats.tables.writing import TextTableWriter

NAME = "table"
EXTENSIONS: tuple[str, ...] = (".csv",)
OUTPUTS: tuple[str, ...] = ("tsv", "csv")


def recognises(file: InputFile) -> bool:
    options, delimiter = file.options, delimited.find_delimiter(file)
    head = delimited.sniff_rows(file, delimiter)
    if options.text_column or header.find_header(head, options, need_lemma=True) is not None:
        return True
    if options.form_column and not options.form_column.isdecimal():
        return True
    # "form" alone could be a word of the text, unless it stands above the data and is not its own lemma.
    at = header.find_header(head, options)
    if at is None:
        return False
    names = head[at]
    if file.extension == ".tsv":
        widths = header.filled_widths(head)
        is_pair = len(names) > 1 and names[0].lower().startswith(names[1].lower())
        return not is_pair and all(width < widths[at] for width in widths[:at])
    is_prose = any(name.startswith(" ") for name in names)  # prose has a space after a comma
    as_wide = [len(row) == len(names) > 1 for row in head[at + 1 :] if row]
    return delimiter != "\t" and sniffing.most(as_wide) and not is_prose


def read(file: InputFile) -> Document:
    return rows.read_table(file, delimited.open_table(file))


def writer(document: Document, options: WriteOptions) -> Writer:
    return TextTableWriter(document, options)
