"""LemmInflect's dictionary of English."""

import csv
import gzip
from collections.abc import Iterator
from pathlib import Path

from lemmaflow.languages.word_lists.sources import Entry


def entries(code: str, path: Path) -> Iterator[Entry]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        for form, word_class, lemmas in csv.reader(file, quoting=csv.QUOTE_NONE):
            yield from ((form, lemma, word_class.upper()) for lemma in lemmas.split("/"))
