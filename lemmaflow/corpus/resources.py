"""What users have beside an annotated corpus: a dictionary, a list of headwords, raw text, conventions."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from lemmaflow.corpus.reading import records_of
from lemmaflow.formats.base import Segment
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.formats.registry import open_document
from lemmaflow.segmenter import unicode_rules
from lemmaflow.text.records import Record


@dataclass
class Resources:
    dictionary: list[Record] = field(default_factory=list)
    headwords: dict[str, str] = field(default_factory=dict)  # each with its inflection class, if it has one
    raw_text: list[Path] = field(default_factory=list)
    options: ReadOptions = field(default_factory=ReadOptions)
    same_letters: list[list[str]] = field(default_factory=list)
    conventions: list[str] = field(default_factory=list)  # the names of the corpora, if they are kept apart
    segment: Segment = unicode_rules.segment

    def raw_sentences(self) -> Iterator[tuple[str, ...]]:
        """Streamed. Of an annotated file only the words are used."""
        for path in self.raw_text:
            for record in records_of(open_document(path, self.options), self.segment):
                yield record.words
