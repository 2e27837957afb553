"""Searching files for a glossary's terms."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from lemmaflow.formats.base import Chunk, Sentence
from lemmaflow.formats.documents.raw_text import TextChunk, line_ends
from lemmaflow.formats.tables.table import free_name
from lemmaflow.runtime.lemmatizer import Lemmatizer
from lemmaflow.tasks.terms.glossary_files import GlossaryFile
from lemmaflow.tasks.terms.reading import CutChunk, Sources, results
from lemmaflow.terms.glossary import Glossary
from lemmaflow.text.words import CutSentence, TermMatch

_CONTEXT_CHARS = 80  # on each side


class Hit(NamedTuple):
    """An occurrence of a term.

    Offsets count characters in a file of raw text, or in a cell; other formats have none.
    """

    term: str
    text: str
    file: str
    line: int | None  # or the row
    start: int | None
    end: int | None
    context: str
    place: str | None  # the page, paragraph or cue, in a document without lines


class TermSearch:
    """Searches files for terms. It pickles without its index, which a worker that was not forked builds again."""

    def __init__(self, terms: list[str], overlapping: bool) -> None:
        self.terms, self._overlapping = list(dict.fromkeys(terms)), overlapping
        self._glossary: Glossary | None = None

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.terms, self._overlapping)

    def _indexed(self, lemmatizer: Lemmatizer) -> Glossary:
        self._glossary = self._glossary or lemmatizer.glossary(self.terms)
        return self._glossary

    def hits(self, lemmatizer: Lemmatizer, sources: Sources) -> Iterator[Hit]:
        self._indexed(lemmatizer)
        for hits in results(lemmatizer, sources, self._search):
            yield from hits

    def _search(self, lemmatizer: Lemmatizer, read: CutChunk) -> list[Hit]:
        found = self._indexed(lemmatizer).find(read.cuts, self._overlapping)
        return [
            hit
            for sentence, cut, matches in zip(read.sentences, read.cuts, found, strict=True)
            if matches
            for hit in _hits(read.file, read.chunk, sentence, cut, matches)
        ]


def _hits(file: str, chunk: Chunk, sentence: Sentence, cut: CutSentence, matches: list[TermMatch]) -> Iterator[Hit]:
    record = chunk.record(sentence)
    offset = chunk.offset
    for match in matches:
        word = cut.starts.index(match.start)
        line = record.line if record else None
        if record and record.word_lines:
            line = record.word_lines[word]
        elif record and isinstance(chunk, TextChunk):
            line = record.line + line_ends(cut.text[cut.starts[0] : match.start])
        first, last = max(match.start - _CONTEXT_CHARS, cut.starts[0]), min(match.end + _CONTEXT_CHARS, cut.ends[-1])
        start, end = (None, None) if offset is None else (offset + match.start, offset + match.end)
        text, context = cut.text[match.start : match.end], " ".join(cut.text[first:last].split())
        yield Hit(match.term, text, file, line or None, start, end, context, chunk.where(sentence, word) or None)


def table_of_hits(glossary: GlossaryFile, hits: Iterable[Hit]) -> tuple[list[str], Iterable[Sequence[object]]]:
    """Gives the header and the rows, in which the glossary's other columns follow ours."""
    header = list(Hit._fields)
    for column in glossary.columns:
        header.append(free_name(f"glossary_{column}" if column.lower() in Hit._fields else column, header))
    return header, ((*hit, *glossary.cells(hit.term)) for hit in hits) if glossary.columns else hits


def counts(terms: Sequence[str], hits: Iterable[Hit]) -> list[tuple[str, int]]:
    """Counts the hits of every term, the commonest first."""
    counted = Counter(hit.term for hit in hits)
    return sorted(((term, counted[term]) for term in terms), key=lambda row: -row[1])
