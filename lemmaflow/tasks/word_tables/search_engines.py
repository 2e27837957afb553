"""The files in which search engines take a table of forms and keys.

All are UTF-8 without a byte order mark, with a line for each form. Only Typesense's can escape a character, so forms
and keys must hold none that the others read as syntax: no space, tab, `*`, `#`, `,` or `=>`.
"""

import json
import sys
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from pathlib import Path

from lemmaflow.files import atomic_write

_LINES: dict[str, Callable[[str, str], str]] = {
    "postgresql": "{} {}".format,
    "elasticsearch": "{} => {}".format,
    "opensearch": "{} => {}".format,
    "solr": "{}\t{}".format,
    "typesense": lambda form, key: json.dumps({"word": form, "root": key}, ensure_ascii=False),
}


def write_keys(target: Path | None, engine: str, keys: Mapping[str, str]) -> None:
    """Writes a line for each form and its key, to the target or else to standard output.

    A form that is its own key gets a line too, or a later stemmer in the engine would part it from its other forms.
    """
    line = _LINES[engine]
    with atomic_write(target) if target else nullcontext(sys.stdout.buffer) as file:
        file.writelines(f"{line(form, key)}\n".encode() for form, key in keys.items())
