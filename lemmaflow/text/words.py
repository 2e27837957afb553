"""What is known of a word: what callers get back, and where a word stands in raw text."""

import functools
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

CONTENT_CLASSES = ("NOUN", "PROPN", "VERB", "ADJ", "ADV")


class ScoredLemma(NamedTuple):
    lemma: str
    probability: float


class Token(NamedTuple):
    """A word of raw text: `text[start:end]` is its form."""

    form: str
    lemma: str
    start: int
    end: int
    confidence: float


@dataclass(frozen=True, slots=True)
class Word:
    """A word with its lemma, its tags and its offsets.

    `upos` and `feats` are None where the model has learnt none, and `start` and `end` where it was given words.
    """

    form: str
    lemma: str
    upos: str | None
    feats: str | None
    start: int | None
    end: int | None
    confidence: float


@dataclass(frozen=True, slots=True)
class Reading:
    """A lemma that a word can have. `upos` is None where nothing tells it."""

    lemma: str
    upos: str | None

    def __str__(self) -> str:
        return f"{self.lemma}/{self.upos}" if self.upos else self.lemma


@dataclass(frozen=True, slots=True)
class TermMatch:
    """A place where a text has a term: `text[start:end]` is a form of the glossary's `term`."""

    term: str
    start: int
    end: int


class Tags(NamedTuple):
    """A word's UPOS, XPOS and FEATS; each is empty where the corpus has none. A format's only tag counts as UPOS."""

    upos: str = ""
    xpos: str = ""
    feats: str = ""


@functools.lru_cache(maxsize=50_000)
def tags_of(upos: str, xpos: str, feats: str) -> Tags:
    """Gives the tags in a file's cells. Equal tags share one object, which keeps a large corpus small."""
    return Tags(*("" if cell == "_" else cell for cell in (upos, xpos, feats)))


@functools.lru_cache(maxsize=50_000)
def labels_of(tags: Tags) -> tuple[str, ...]:
    """Splits the tags into single labels, as in `NOUN`, `x:subst`, `Number=Plur`. The first is the word's class."""
    xpos_parts = [f"x:{part}" for part in re.split(r"[:|]", tags.xpos) if part not in ("", "_")]
    labels = [tags.upos, *xpos_parts, *re.split(r"[|;]", tags.feats)]
    return tuple(label for label in labels if label not in ("", "_"))


class Contraction(NamedTuple):
    """A token of several words, which CoNLL-U writes as a range line."""

    first: int  # its first word, counted from 0
    size: int
    token: str


@dataclass(slots=True)
class CutSentence:
    """A sentence of raw text, with the offsets of its words.

    A word is `text[start:end]`, with three exceptions. Entities within it are decoded, and markup is left out. A word
    that is broken over two lines is made whole. The words of a contraction share its span, unless they are stretches of
    it, as those of `don't` are.
    """

    text: str  # what the offsets count in: the sentence, or more
    words: list[str]
    starts: list[int]
    ends: list[int]
    contractions: list[Contraction] = field(default_factory=list)
    spacing: dict[int, bool] = field(default_factory=dict)  # whether a space follows, for each word that markup follows

    def expanded(self, expansions: dict[int, list[str]]) -> "CutSentence":
        """Gives this sentence of tokens with the tokens at those places replaced by their words."""
        whole, done = CutSentence(self.text, [], [], []), 0
        for index, words in expansions.items():
            start, end = self.starts[index], self.ends[index]
            starts, ends = [start] * len(words), [end] * len(words)
            if "".join(words) == self.text[start:end]:
                edges = list(itertools.accumulate(map(len, words), initial=start))
                starts, ends = edges[:-1], edges[1:]
            whole.contractions.append(Contraction(len(whole.words) + index - done, len(words), self.words[index]))
            whole.words += self.words[done:index] + words
            whole.starts += self.starts[done:index] + starts
            whole.ends += self.ends[done:index] + ends
            done = index + 1
        whole.words += self.words[done:]
        whole.starts += self.starts[done:]
        whole.ends += self.ends[done:]
        return whole

    def tokens(self) -> Iterator[Contraction]:
        """Yields every token as a `Contraction`; most have a size of 1."""
        contractions, word = {contraction.first: contraction for contraction in self.contractions}, 0
        while word < len(self.words):
            token = contractions.get(word) or Contraction(word, 1, self.words[word])
            yield token
            word += token.size

    def typed_forms(self) -> list[str]:
        """Gives `text[start:end]` for each word. The words of a contraction may share a span, so they come as cut."""
        forms = [self.text[start:end] for start, end in zip(self.starts, self.ends, strict=True)]
        for first, size, _ in self.contractions:
            forms[first : first + size] = self.words[first : first + size]
        return forms

    def spaces_after(self) -> list[bool]:
        """Says for each word whether a reader sees a space after it."""
        text = self.text
        spaces = [end >= len(text) or text[end].isspace() for end in self.ends]
        for word, is_spaced in self.spacing.items():
            spaces[word] = is_spaced
        return spaces

    @classmethod
    def of_words(cls, words: list[str]) -> "CutSentence":
        """Builds a sentence from words, as if they had been typed with spaces between them."""
        starts = list(itertools.accumulate((len(word) + 1 for word in words), initial=0))
        return cls(" ".join(words), words, starts[:-1], [start - 1 for start in starts[1:]])

    @classmethod
    def joined(cls, text: str, offset: int, parts: Sequence["CutSentence"]) -> "CutSentence":
        """Builds one sentence from several that were cut from the stretch of `text` that begins at `offset`."""
        whole = cls(text, [], [], [])
        for part in parts:
            whole.contractions += [found._replace(first=found.first + len(whole.words)) for found in part.contractions]
            whole.spacing |= {word + len(whole.words): is_spaced for word, is_spaced in part.spacing.items()}
            whole.words += part.words
            whole.starts += [offset + start for start in part.starts]
            whole.ends += [offset + end for end in part.ends]
        return whole
