"""What users have beside an annotated corpus: dictionaries, word lists, headwords and raw text."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from lemmaflow.corpus.datasets import EvaluationSet, without_scored_sentences
from lemmaflow.corpus.reading import records_of, stream_labelled
from lemmaflow.formats.base import Segment
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.formats.registry import open_document
from lemmaflow.languages.word_lists.sources import WordListSource
from lemmaflow.segmenter.segmenter import DEFAULT_SEGMENT
from lemmaflow.text.records import Record

_RECORDS_AT_ONCE = 100_000


@dataclass
class Resources:
    simple_words: list[Record] = field(default_factory=list)
    dictionary_files: list[Path] = field(default_factory=list)
    word_lists: list[WordListSource] = field(default_factory=list)
    scored: list[EvaluationSet] = field(default_factory=list)  # the run's dev and test sets
    headwords: dict[str, str] = field(default_factory=dict)  # each with its inflection class, if it has one
    raw_text: list[Path] = field(default_factory=list)
    options: ReadOptions = field(default_factory=ReadOptions)
    same_letters: list[list[str]] = field(default_factory=list)
    conventions: list[str] = field(default_factory=list)  # the names of the corpora, if they are kept apart
    audits_lemmas: bool = False  # lemmas that the word lists show to be suspect are left unlearnt
    segment: Segment = DEFAULT_SEGMENT
    cores: int = 1  # that may share the reading

    def dictionary(self) -> Iterator[Record]:
        """Streams the user's dictionaries. One that is a corpus loses the sentences that the run is scored on."""
        for path in self.dictionary_files:
            records = stream_labelled(path, self.options, as_entries=True)
            while batch := list(itertools.islice(records, _RECORDS_AT_ONCE)):
                yield from without_scored_sentences(batch, self.scored, "data.dictionary")

    def raw_sentences(self) -> Iterator[tuple[str, ...]]:
        """Streams the words of each sentence of the raw text. Of an annotated file only the words are used."""
        for path in self.raw_text:
            for record in records_of(open_document(path, self.options), self.segment):
                yield record.words
