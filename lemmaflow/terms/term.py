"""What discovery gives back, and what it needs of a model."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from lemmaflow.model.preprocessor import Preprocessor
from lemmaflow.text.words import CutSentence, ScoredLemma, Tags


@dataclass(frozen=True, slots=True)
class Term:
    """A discovered term. `term` is the base form, and `forms` has the spellings found, the commonest first."""

    term: str
    score: float
    count: int
    documents: int
    forms: tuple[str, ...]


class Place(NamedTuple):
    """Where a sentence stands."""

    file: str = ""
    text: int = 0  # which of the file's texts, where each row has one
    line: int | None = None
    place: str | None = None  # the page, paragraph or cue

    def __str__(self) -> str:
        return ", ".join(filter(None, [self.file, self.place, f"line {self.line}" if self.line else None]))


@dataclass(frozen=True, slots=True)
class Entry:
    """A term with all that a termbase says of it."""

    term: Term
    upos: str  # of its head
    is_name: bool
    acronym: str | None
    is_new: bool  # the user's glossary does not have it
    context: str
    place: Place


class TermModel(Protocol):
    """What the work on terms asks of a model. `LoadedModel` in runtime/ has it, and explains it."""

    preprocessor: Preprocessor
    has_tags: bool
    knows_expressions: bool

    def knows(self, word: str) -> bool: ...

    def frequencies(self, words: Sequence[str]) -> list[float]: ...

    def known_forms(self, lemmas: Sequence[str]) -> list[list[str]]: ...

    def segment(self, text: str, markup: bool = True) -> list[CutSentence]: ...

    def tagged(self, sentences: Iterable[Sequence[str]]) -> Iterator[tuple[list[str], list[Tags] | None]]: ...

    def likely_lemmas(self, sentences: Iterable[Sequence[str]], threshold: float) -> list[list[str]]: ...

    def rank_expressions(self, expressions: Iterable[str], n_best: int) -> list[list[ScoredLemma]]: ...
