"""Unitex DELA dictionaries: `form,lemma.POS+codes:inflection`, with backslash escapes."""

import re
from collections.abc import Iterable, Iterator

from lemmaflow.corpus.records import Record, expression
from lemmaflow.corpus.text import Malformed

ENTRY = re.compile(r"((?:\\.|[^\\,\t])+),((?:\\.|[^\\.\t])*)\.([^\s+:/]*)")
_ESCAPE = re.compile(r"\\(.)")


def is_entry_line(line: str) -> bool:
    return not line.isspace() and not line.startswith("/")


def read_entries(lines: Iterable[str], malformed: Malformed) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        if not is_entry_line(line):
            continue
        entry = ENTRY.match(line)
        form, lemma, pos = (_ESCAPE.sub(r"\1", part) for part in entry.groups()) if entry else ("", "", "")
        if form.strip():
            yield expression(form, lemma.strip() or form, pos, number)  # an empty lemma means the form
        else:
            malformed(number, "not a DELA entry like form,lemma.POS")
