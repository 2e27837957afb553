"""simplemma's lookup tables, which have one lemma for each form."""

import functools
import re
from collections.abc import Iterator
from pathlib import Path

from simplemma.strategies import DefaultDictionaryFactory

from lemmaflow.languages.word_lists.sources import Entry


def entries(code: str, path: Path) -> Iterator[Entry]:
    return ((form, lemma, "") for form, lemma in DefaultDictionaryFactory().get_dictionary(code).items())


@functools.cache
def usual_spellings(code: str, path: Path) -> dict[str, str]:
    """Maps German headwords with an outdated final ß to today's ss. Their forms tell: it is Füße, but Schlösser."""
    pairs = (
        [(form, lemma) for form, lemma, _ in entries(code, path) if lemma.endswith(("ß", "ss"))] if code == "de" else []
    )
    with_long_vowel = {lemma.lower() for form, lemma in pairs if "ße" in form}
    with_short_vowel = {re.sub("ss$", "ß", lemma) for form, lemma in pairs if "sse" in form}
    return {old: f"{old[:-1]}ss" for old in with_short_vowel if old.lower() not in with_long_vowel}
