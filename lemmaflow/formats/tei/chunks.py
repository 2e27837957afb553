"""The passages of an edition as plain data, which worker processes can cut and lemmatize."""

import bisect
import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from lemmaflow.formats.base import Chunk, Lemmatized, Segment, Sentence
from lemmaflow.formats.input_file import Malformed
from lemmaflow.formats.word_order import split_at_final_marks
from lemmaflow.text import records
from lemmaflow.text.records import Record
from lemmaflow.text.words import Contraction, CutSentence, Tags


class MarkedWord(NamedTuple):
    """A `<w>` or `<pc>` that the edition already has."""

    end: int
    lemma: str
    tags: Tags


@dataclass
class Content:
    """A passage's text in its edited reading, without markup."""

    text: str = ""
    is_sentence: bool = False  # an <s>
    words: dict[int, MarkedWord] = field(default_factory=dict)  # by where they start
    line_starts: list[int] = field(default_factory=list)  # offsets in `text`, and the file's line at each
    lines: list[int] = field(default_factory=list)


@dataclass
class TeiChunk(Chunk):
    """A run of an edition's passages. A sentence's `positions` all are the index of its passage."""

    first: int  # the number of its first passage
    contents: list[Content]

    def sentences(self, malformed: Malformed, segment: Segment) -> list[Sentence]:
        found = []
        for index, content in enumerate(self.contents):
            cuts = (
                list(_around_marked_words(content, segment)) if content.words else segment(content.text, markup=False)
            )
            if content.is_sentence and cuts:
                cuts = [CutSentence.joined(content.text, 0, cuts)]
            found += [Sentence(cut.words, [index] * len(cut.words), cut) for cut in cuts]
        return found

    def record(self, sentence: Sentence) -> Record:
        assert sentence.cut is not None
        content, starts = self.contents[sentence.positions[0]], sentence.cut.starts
        words = [content.words.get(start, MarkedWord(0, "", Tags())) for start in starts]
        is_labelled = any(word.lemma for word in words)
        # Editions give their punctuation no lemma.
        lemmas = [
            word.lemma or form * (is_labelled and is_mark(form))
            for word, form in zip(words, sentence.forms, strict=True)
        ]
        lines = [content.lines[bisect.bisect(content.line_starts, start) - 1] for start in starts]
        return records.sentence(sentence.forms, lemmas, lines, tuple(word.tags for word in words))


def _around_marked_words(content: Content, segment: Segment) -> Iterator[CutSentence]:
    """Cuts a passage into sentences. The edition's own words stay as they are; only the text between them is cut."""
    text, whole, index = content.text, CutSentence(content.text, [], [], []), 0
    contractions: dict[int, Contraction] = {}  # by their first word in `whole`
    for start, word in [*content.words.items(), (len(text), None)]:
        if text[index:start].strip():
            between = CutSentence.joined(text, index, segment(text[index:start], markup=False))
            contractions |= {len(whole.words) + found.first: found for found in between.contractions}
            whole.words += between.words
            whole.starts += between.starts
            whole.ends += between.ends
        if word:
            whole.words.append(" ".join(text[start : word.end].split()))
            whole.starts.append(start)
            whole.ends.append(index := word.end)
    for sentence in split_at_final_marks(Sentence(whole.words, range(len(whole.words)))):
        first, stop = sentence.positions[0], sentence.positions[-1] + 1
        own = [contractions[n]._replace(first=n - first) for n in sentence.positions if n in contractions]
        yield CutSentence(text, sentence.forms, whole.starts[first:stop], whole.ends[first:stop], own)


def is_mark(form: str) -> bool:
    return not any(map(str.isalnum, form))


class Mark(NamedTuple):
    """What to write for a stretch of a passage. The words of a contraction share one."""

    start: int
    end: int
    attributes: dict[str, str]
    keeps_own: bool  # the edition's attributes stay where it has them


def marks_of(result: Lemmatized, tag_attribute: str | None) -> Iterator[Mark]:
    """Yields a mark for each token of a sentence, with its lemma and tags.

    The tags go into `pos` and `msd`, or else all into `tag_attribute`, as in UPosTag=NOUN|Number=Plur.
    """
    cut = result.sentence.cut
    assert cut is not None
    for (start, end), group in itertools.groupby(range(len(cut.words)), lambda n: (cut.starts[n], cut.ends[n])):
        words = list(group)
        tags = [result.tags[n] for n in words] if result.tags else []
        values = {"pos": [own.upos for own in tags], "msd": [own.feats for own in tags]}
        if tag_attribute:
            values = {tag_attribute: [f"UPosTag={own.upos or '_'}|{own.feats}".rstrip("|") for own in tags]}
        values = {"lemma": [result.lemmas[n] for n in words]} | values
        attributes = {name: " ".join(one or "_" for one in found) for name, found in values.items() if any(found)}
        yield Mark(start, end, attributes, words[0] in result.kept)
