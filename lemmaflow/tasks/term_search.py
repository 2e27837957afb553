"""Searching files for a glossary's terms."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from lemmaflow.corpus.reading import read_records
from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.base import Chunk, Sentence
from lemmaflow.formats.documents.raw_text import TextChunk, line_ends
from lemmaflow.formats.input_file import FORM_NAMES, ColumnSpec, Malformed, ReadOptions
from lemmaflow.formats.registry import open_document
from lemmaflow.formats.text_file import extension
from lemmaflow.runtime.lemmatizer import Lemmatizer
from lemmaflow.tasks.inputs import FoundFile, Skipped
from lemmaflow.tasks.workers import Workers
from lemmaflow.terms.glossary import Glossary
from lemmaflow.text.words import CutSentence, TermMatch

log = logging.getLogger(__name__)

_CONTEXT_CHARS = 80  # on each side
_GLOSSARY = ColumnSpec(
    ("term", "terms", *FORM_NAMES, "lemma"),
    "Give the name or number of the column of terms with --term-column. If each line is one term, name the file .txt.",
    column_flag="--term-column",
    header_flag="--glossary-header-row",
    needs_header=False,
    is_one_list=True,
)
_SEARCHED = ColumnSpec(
    remedy="Name the column of texts to search with --text-column, or of single words with --form-column.",
    reads_all_text=True,
)
_DELIMITER = re.compile(r";|,(?=[^\s\d])")


class Hit(NamedTuple):
    """Offsets count characters in a file of raw text, or in a cell. Other formats have none."""

    term: str
    text: str
    file: str
    line: int | None  # or the row
    start: int | None
    end: int | None
    context: str


def read_terms(path: Path, options: ReadOptions) -> list[str]:
    terms = [record.text for record in read_records(path, options, as_entries=True, spec=_GLOSSARY).records]
    if len(terms) > 1 and not options.form_column and extension(path) == ".txt" and all(map(_DELIMITER.search, terms)):
        raise LemmaflowError(f"{path} has columns, as in {terms[0]!r}. Name the one of terms with --term-column.")
    if not terms:
        raise LemmaflowError(f"{path} has no terms. Give a term on each line, or a table with a column `term`.")
    return terms


@dataclass(frozen=True)
class _Job:
    name: str
    skip_malformed: bool
    holds_expressions: bool


class TermSearch:
    """It pickles without its index, which a worker that was not forked builds again."""

    def __init__(self, terms: list[str], overlapping: bool) -> None:
        self.terms, self._overlapping = list(dict.fromkeys(terms)), overlapping
        self._glossary: Glossary | None = None

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.terms, self._overlapping)

    def _indexed(self, lemmatizer: Lemmatizer) -> Glossary:
        self._glossary = self._glossary or lemmatizer.glossary(self.terms)
        return self._glossary

    def hits(
        self, lemmatizer: Lemmatizer, files: Sequence[FoundFile], options: ReadOptions, processes: int, skipped: Skipped
    ) -> Iterator[Hit]:
        self._indexed(lemmatizer)
        with closing(Workers(lemmatizer, processes, self._search)) as workers:
            for file in files:
                try:
                    document = open_document(file.path, options, _SEARCHED, knows=lemmatizer.knows)
                    job = _Job(document.file.name, options.skip_malformed, document.holds_expressions)
                    malformed = 0
                    for hits, lines in workers.map(job, document):
                        yield from hits
                        malformed += lines
                    if malformed := malformed + len(document.file.malformed.lines):
                        log.warning("%s: skipped %d malformed lines", job.name, malformed)
                except (LemmaflowError, PermissionError) as error:
                    skipped.note(file, error)

    def _search(self, lemmatizer: Lemmatizer, job: _Job, chunk: Chunk) -> tuple[list[Hit], int]:
        """The hits, and how many malformed lines were skipped."""
        malformed, segment = Malformed(job.name, job.skip_malformed), lemmatizer.segment
        sentences = chunk.sentences(malformed, segment)
        if job.holds_expressions:
            cuts = [CutSentence.joined(text, 0, segment(text)) for (text,) in (s.forms for s in sentences)]
        else:
            cuts = [sentence.cut or CutSentence.of_words(sentence.forms) for sentence in sentences]
        found = self._indexed(lemmatizer).find(cuts, self._overlapping)
        hits = [
            hit
            for sentence, cut, matches in zip(sentences, cuts, found, strict=True)
            if matches
            for hit in _hits(job.name, chunk, sentence, cut, matches)
        ]
        return hits, len(malformed.lines)


def _hits(file: str, chunk: Chunk, sentence: Sentence, cut: CutSentence, matches: list[TermMatch]) -> Iterator[Hit]:
    record = chunk.record(sentence)
    offset = chunk.offset
    for match in matches:
        line = record.line if record else None
        if record and record.word_lines:
            line = record.word_lines[cut.starts.index(match.start)]
        elif record and isinstance(chunk, TextChunk):
            line = record.line + line_ends(cut.text[cut.starts[0] : match.start])
        first, last = max(match.start - _CONTEXT_CHARS, cut.starts[0]), min(match.end + _CONTEXT_CHARS, cut.ends[-1])
        start, end = (None, None) if offset is None else (offset + match.start, offset + match.end)
        text, context = cut.text[match.start : match.end], " ".join(cut.text[first:last].split())
        yield Hit(match.term, text, file, line, start, end, context)


def counts(terms: Sequence[str], hits: Iterable[Hit]) -> list[tuple[str, int]]:
    """For every term, the commonest first."""
    counted = Counter(hit.term for hit in hits)
    return sorted(((term, counted[term]) for term in terms), key=lambda row: -row[1])
