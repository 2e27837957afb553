"""Unitex DELA dictionaries: `form,lemma.POS+codes:inflection`, with backslash escapes."""

import re
from collections.abc import Iterator

from lemmaflow.formats import sniffing
from lemmaflow.formats.base import Document
from lemmaflow.formats.input_file import InputFile
from lemmaflow.formats.tables import rows
from lemmaflow.text.records import Record, expression

_ENTRY = re.compile(r"(?P<form>(?:[^\\,\t]++|\\.)+),(?P<lemma>(?:[^\\.\t]++|\\.)*)\.(?P<pos>[^\s+:/]*)")
_ESCAPE = re.compile(r"\\(.)")


def _is_entry_line(line: str) -> bool:
    return not line.isspace() and not line.startswith("/")


def recognises(file: InputFile) -> bool:
    entries = [_ENTRY.match(line) for line in file.text.head if _is_entry_line(line)]
    are_entries = [entry and entry["pos"].isupper() and entry["lemma"][:1] != " " for entry in entries]
    return sniffing.most(are_entries) and not sniffing.has_columns(file)


def triples(file: InputFile) -> Iterator[tuple[int, str, str, str]]:
    """Yields each entry's line, and its form, lemma and part of speech."""
    for number, line in enumerate(file.text, 1):
        if not _is_entry_line(line):
            continue
        parts = entry.groups() if (entry := _ENTRY.match(line)) else ("", "", "")
        form, lemma, pos = (_ESCAPE.sub(r"\1", part) for part in parts) if "\\" in line else parts
        if form.strip():
            yield number, form, lemma.strip() or form, pos  # an empty lemma means the form
        else:
            file.malformed(number, "not a DELA entry like form,lemma.POS")


def entries(file: InputFile) -> Iterator[Record]:
    return (expression(form, lemma, pos, number) for number, form, lemma, pos in triples(file))


def read(file: InputFile) -> Document:
    return rows.read_entries(file, entries(file))
