"""What users have beside an annotated corpus: a dictionary, a list of headwords, raw text."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from lemmaflow.corpus.formats import open_source
from lemmaflow.corpus.reading import read_records
from lemmaflow.corpus.records import Record, nfc
from lemmaflow.corpus.text import ReadOptions
from lemmaflow.runtime.tokenizer import passages, tokenize


@dataclass
class Resources:
    dictionary: list[Record] = field(default_factory=list)
    headwords: list[str] = field(default_factory=list)
    raw_text: list[Path] = field(default_factory=list)
    options: ReadOptions = field(default_factory=ReadOptions)

    def raw_sentences(self) -> Iterator[list[str]]:
        """Plain text is streamed. Of an annotated file only the words are used."""
        for path in self.raw_text:
            source = open_source(path, self.options)
            if source.format != "text":
                yield from (list(record.words) for record in read_records(path, self.options).records)
                continue
            for text in map(nfc, passages(source.lines)):
                yield from ([text[start:end] for start, end in sentence] for sentence in tokenize(text))
