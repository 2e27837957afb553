"""simplemma's lookup tables, which have one lemma for each form."""

from collections.abc import Iterator
from pathlib import Path

from simplemma.strategies import DefaultDictionaryFactory

from lemmaflow.languages.word_lists.sources import Entry


def entries(code: str, path: Path) -> Iterator[Entry]:
    return ((form, lemma, "") for form, lemma in DefaultDictionaryFactory().get_dictionary(code).items())
