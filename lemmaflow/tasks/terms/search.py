"""Searching files for a glossary's terms."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from lemmaflow.formats.base import Sentence
from lemmaflow.formats.listings import Listing, by_language
from lemmaflow.formats.tables.table import free_name
from lemmaflow.tasks.jobs import Job, ParsedChunk
from lemmaflow.tasks.routing import Language
from lemmaflow.tasks.terms.glossary_files import GlossaryFile
from lemmaflow.terms.glossary import Glossary
from lemmaflow.text.words import CutSentence, TermMatch

_CONTEXT_CHARS = 80  # on each side


class Hit(NamedTuple):
    """An occurrence of a term. docs/terms.md explains the fields."""

    term: str
    text: str
    file: str
    line: int | None  # or the row
    start: int | None
    end: int | None
    context: str
    place: str | None  # the page, paragraph or cue, in a document without lines
    language: str


class SearchJob(Job[list[Hit]]):
    """Searches for each language's terms. It pickles without its indexes, which a spawned worker builds again."""

    def __init__(self, terms: Mapping[str, list[str]], overlapping: bool) -> None:
        self._terms, self._overlapping = terms, overlapping
        self._indexes: dict[str, Glossary] = {}

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self._terms, self._overlapping)

    def index(self, language: Language) -> Glossary:
        if language.name not in self._indexes:
            self._indexes[language.name] = Glossary(self._terms[language.name], language.model)
        return self._indexes[language.name]

    def ranks(self, parsed: ParsedChunk) -> bool:
        return True

    def run(self, parsed: ParsedChunk) -> list[Hit]:
        return [hit for hits in parsed.map(partial(self._search, parsed)) for hit in hits]

    def _search(self, parsed: ParsedChunk, language: Language, sentences: list[Sentence]) -> Iterator[list[Hit]]:
        cuts = [sentence.as_cut for sentence in sentences]
        found = self.index(language).find(cuts, self._overlapping)
        for sentence, cut, matches in zip(sentences, cuts, found, strict=True):
            yield list(_hits(parsed, language.name, sentence, cut, matches)) if matches else []


def _hits(
    parsed: ParsedChunk, language: str, sentence: Sentence, cut: CutSentence, matches: list[TermMatch]
) -> Iterator[Hit]:
    offset = parsed.chunk.offset
    for match in matches:
        file, _, line, place = parsed.place(sentence, cut.starts.index(match.start))
        first, last = max(match.start - _CONTEXT_CHARS, cut.starts[0]), min(match.end + _CONTEXT_CHARS, cut.ends[-1])
        start, end = (None, None) if offset is None else (offset + match.start, offset + match.end)
        text, context = cut.text[match.start : match.end], " ".join(cut.text[first:last].split())
        yield Hit(match.term, text, file, line, start, end, context, place, language)


class HitTable:
    """The columns of the hits. `language` is there only with several models, and the glossary's own come last."""

    def __init__(self, glossaries: Mapping[str, GlossaryFile]) -> None:
        self._glossaries = glossaries
        self._columns = list(dict.fromkeys(column for own in glossaries.values() for column in own.columns))
        self._ours = Hit._fields if len(glossaries) > 1 else Hit._fields[:-1]
        self.header = list(self._ours)
        for column in self._columns:
            self.header.append(free_name(f"glossary_{column}" if column.lower() in self._ours else column, self.header))

    def row(self, hit: Hit) -> Sequence[object]:
        return *hit[: len(self._ours)], *self._glossaries[hit.language].cells(hit.term, self._columns)

    def counts(self, counted: Counter[tuple[str, str]]) -> Listing:
        """Lists every term with its number of hits, the commonest first. `counted` is by language and term."""
        rows = {
            language: sorted(((term, counted[language, term]) for term in own.terms), key=lambda row: -row[1])
            for language, own in self._glossaries.items()
        }
        return by_language(("term", "count"), rows)
