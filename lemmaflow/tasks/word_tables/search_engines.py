"""The files in which search engines take a table of forms and keys.

All are UTF-8 without a byte order mark, with a line for each form. None can escape a character, so forms and keys
must hold none that is read as syntax: no space, tab, `*`, `#`, `,` or `=>`.
"""

import sys
from collections.abc import Mapping
from contextlib import nullcontext
from pathlib import Path

import regex

from lemmaflow.errors import LemmaflowError
from lemmaflow.files import atomic_write

_SEPARATORS = {"postgresql": " ", "elasticsearch": " => ", "opensearch": " => ", "solr": "\t"}
_UNSPACED_SCRIPT = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=Complex_Context}]")


def write_keys(target: Path | None, engine: str, keys: Mapping[str, str]) -> None:
    """Writes a line for each form and its key, to the target or else to standard output.

    A form that is its own key gets a line too, or a later stemmer in the engine would part it from its other forms.
    """
    if 2 * sum(map(bool, map(_UNSPACED_SCRIPT.search, keys))) > len(keys):
        cause = f"These texts have no spaces between words, so {engine} would cut other words than the dictionary has."
        raise LemmaflowError(f"{cause} Use the engine's own analyzer for the language.")
    with atomic_write(target) if target else nullcontext(sys.stdout.buffer) as file:
        file.writelines(f"{form}{_SEPARATORS[engine]}{key}\n".encode() for form, key in keys.items())
