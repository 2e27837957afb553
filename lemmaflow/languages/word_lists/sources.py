"""Which word lists cover a language, and reading them.

A list's module has `entries(code, path)`, which yields `Entry`s, or `frequencies(code, path)`, or both.
It may also have `usual_spellings(code, path)`, which maps outdated or casual spellings of headwords to the usual ones.
"""

import functools
import importlib
import importlib.metadata
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lemmaflow.errors import LemmaflowError
from lemmaflow.languages import catalogue
from lemmaflow.languages.plain_lemmas import plain_lemma, rule_for
from lemmaflow.text.words import Tags

LISTS = Path(__file__).with_name("lists.toml")

Entry = tuple[str, str, str]  # a form, its lemma, and its UPOS, which is empty if the dictionary has none


@dataclass(frozen=True)
class WordListSource:
    """A row of lists.toml, which explains the fields, for one language. Its package is imported only when read."""

    language: str  # its code in Universal Dependencies
    module: str
    name: str  # of its package
    usual_licence: str
    has_all_readings: bool
    data_file: str
    languages: list[str] = field(default_factory=list)
    codes: dict[str, str] = field(default_factory=dict)
    non_commercial: list[str] = field(default_factory=list)
    restricted_licence: str = ""

    @property
    def code(self) -> str:
        return self.codes.get(self.language, self.language)

    @property
    def allows_commercial_use(self) -> bool:
        return self.code not in self.non_commercial

    @property
    def licence(self) -> str:
        return self.usual_licence if self.allows_commercial_use else self.restricted_licence

    @functools.cached_property
    def path(self) -> Path | None:
        """Finds its data file. There is none if the package does not cover the language."""
        try:
            files = importlib.metadata.files(self.name) or []
        except importlib.metadata.PackageNotFoundError:
            remedy = "In a checkout of lemmaflow, run: pip install ."
            raise LemmaflowError(f"{self.name} is not installed. {remedy}") from None
        wanted = self.data_file.format(self.code)
        return next((Path(str(file.locate())) for file in files if file.name == wanted), None)

    def entries(self, usual_spellings: Mapping[str, str]) -> Iterator[Entry]:
        """Reads the entries. A lemma that the list took from a treebank loses its marks, as that treebank's do."""
        rule = rule_for(next((treebank.name for treebank in catalogue.named(self.language)), None))
        for form, lemma, upos in self.read("entries") or ():
            if plain := lemma if lemma.isalpha() else plain_lemma(rule, form, lemma, Tags()):
                yield form, usual_spellings.get(plain, plain), upos

    def frequencies(self) -> dict[str, float]:
        """Reads the commonest words in lower case, each with its share of running text."""
        return self.read("frequencies") or {}

    def read(self, function: str) -> Any:
        read = getattr(importlib.import_module(f"{__package__}.{self.module}"), function, None)
        return read(self.code, self.path) if read else None


def sources_for(language: str, commercial: bool = False) -> list[WordListSource]:
    """Finds the word lists of a language, which may be none. It is named as for `lemmaflow get`, or by its code."""
    sources = _covering(language)
    if not sources and (treebanks := catalogue.named(language)):
        sources = _covering(treebanks[0].code)
    return [source for source in sources if source.allows_commercial_use or not commercial]


def usual_spellings(sources: Sequence[WordListSource]) -> dict[str, str]:
    return {old: new for source in sources for old, new in (source.read("usual_spellings") or {}).items()}


def required_sources(language: str, commercial: bool) -> list[WordListSource]:
    """Does what `sources_for` does, but fails if there is none, since the user has asked for the word lists."""
    if sources := sources_for(language, commercial):
        return sources
    if sources_for(language):
        raise LemmaflowError(f"No word list of {language} allows commercial use. Leave data.word_lists out.")
    raise LemmaflowError(
        f"data.word_lists={language}: there are no open word lists for a language of that name. Give a code such as "
        "fr, or leave the key out. A dictionary of your own goes in data.dictionary=FILE."
    )


def possible_sources(code: str) -> list[WordListSource]:
    """Lists the word lists that may cover a language. It needs none of their packages."""
    sources = [
        WordListSource(code, module, row.pop("package"), row.pop("licence"), row.pop("all_readings", False), **row)
        for module, row in tomllib.loads(LISTS.read_text("utf-8")).items()
    ]
    return [source for source in sources if code in (source.languages or [code])]


def _covering(code: str) -> list[WordListSource]:
    return [source for source in possible_sources(code) if source.path]
