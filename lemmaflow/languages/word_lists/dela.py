"""The DELA dictionary of French."""

from collections.abc import Iterator
from pathlib import Path

from lemmaflow.formats.input_file import InputFile, ReadOptions
from lemmaflow.formats.wordlists.dela import triples
from lemmaflow.languages.word_lists.sources import Entry

_UPOS = {"N": "NOUN", "V": "VERB", "A": "ADJ", "PREP": "ADP", "PRO": "PRON", "CONJC": "CCONJ", "CONJS": "SCONJ"}


def entries(code: str, path: Path) -> Iterator[Entry]:
    found = triples(InputFile(path, ReadOptions(skip_malformed=True)))
    return ((form, lemma, _UPOS.get(tag, tag)) for _, form, lemma, tag in found if " " not in form)
