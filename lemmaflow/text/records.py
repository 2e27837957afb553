"""The one record type for sentences, expressions and simple words."""

import re
import sys
import unicodedata
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from lemmaflow.text.words import CutSentence, Tags

Kind = Literal["sentence", "expression", "word"]

_SEPARATOR_CHARS = r" \-\u2010\u2011'\u2019\u02bc"
# Only between two words: the hyphen of "anti-" and the apostrophe of "'s" belong to the word.
_SEPARATOR = re.compile(rf"(?<=[^{_SEPARATOR_CHARS}])([{_SEPARATOR_CHARS}]+)(?=[^{_SEPARATOR_CHARS}])")
_PLAIN_SEPARATORS = str.maketrans("\u2010\u2011\u2019\u02bc", "--''")


@dataclass(frozen=True, slots=True)
class Surface:
    """A sentence as its raw text had it."""

    tokens: Sequence[str]
    sizes: Sequence[int]  # how many words each token is
    spaces: Sequence[int]  # 1 where a space follows the token
    starts_paragraph: bool = False

    @property
    def text(self) -> str:
        return "".join(token + " " * space for token, space in zip(self.tokens, self.spaces, strict=True)).rstrip(" ")

    @classmethod
    def of(cls, cut: CutSentence) -> "Surface":
        tokens, sizes, spaces = list(cut.words), [1] * len(cut.words), cut.spaces_after()
        for first, size, token in reversed(cut.contractions):
            words = slice(first, first + size)
            tokens[words], sizes[words], spaces[words] = [token], [size], spaces[words][-1:]
        return cls(tokens, sizes, spaces)


@dataclass(frozen=True, slots=True)
class Dependencies:
    heads: Sequence[int]  # for each word, counted from 1; 0 is the root
    relations: Sequence[str]


@dataclass(frozen=True, slots=True)
class Record:
    """A sentence, an expression or a simple word, with whatever lemmas and tags its file gives it.

    A sentence has a gold lemma for each word; an expression or a simple word has one for the whole.
    """

    words: tuple[str, ...]
    kind: Kind = "sentence"
    lemmas: tuple[str | None, ...] = ()  # None is an unlabelled word
    lemma: str | None = None
    separators: tuple[str, ...] = ()  # between the words of an expression, as typed
    gold_tags: tuple[Tags, ...] = ()  # for each word; a training signal, never an input
    word_tags: tuple[str, ...] = ()  # for each word; an input of the attention decoder
    pos: str = ""  # of the whole expression
    attested: bool = False  # an expression met in a corpus, where the same lemmas come up again and again
    corrected: bool = False  # a person's correction, from a review sheet
    line: int = 0
    word_lines: Sequence[int] = ()
    surface: Surface | None = None  # where the file shows it
    dependencies: Dependencies | None = None
    convention: str = ""  # whose lemmas a sentence has, where several corpora are mixed
    yields_expressions: bool = False  # a sentence that training derives expressions from
    derived: bool = False  # an expression or a fragment that training has cut from a sentence

    @property
    def is_sentence(self) -> bool:
        return self.kind == "sentence"

    @property
    def text(self) -> str:
        return " ".join(self.words) if self.is_sentence else join_words(self.words, self.separators)

    @property
    def shown(self) -> Surface:
        """Gives its surface, or else its words with spaces between them."""
        return self.surface or Surface(self.words, [1] * len(self.words), [1] * len(self.words))

    def pairs(self) -> list[tuple[str, str]]:
        """Gives the labelled (form, lemma) pairs that are scored: each word, or the whole expression."""
        if self.is_sentence:
            return [(word, lemma) for word, lemma in zip(self.words, self.lemmas, strict=False) if lemma]
        return [(self.text, self.lemma)] if self.lemma else []

    def part(self, start: int, stop: int) -> "Record":
        span = slice(start, stop)
        return replace(
            self,
            words=self.words[span],
            lemmas=self.lemmas[span],
            separators=self.separators[start : stop - 1],
            gold_tags=self.gold_tags[span],
            word_tags=self.word_tags[span],
            word_lines=self.word_lines[span],
            surface=None,
            dependencies=None,
        )


@dataclass(frozen=True, slots=True)
class Prediction:
    """A record's predicted lemmas and probabilities: one for each word of a sentence, or one for an expression."""

    lemmas: list[str]
    probabilities: list[float]
    tags: list[Tags] | None = None


def nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def tidy(text: str) -> str:
    """Gives the text in NFC, with stray and unusual spaces made single plain ones."""
    return nfc(" ".join(text.split()))


def split_expression(text: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Gives the words of an expression, cut at spaces, hyphens and apostrophes, and what stood between them."""
    parts = _SEPARATOR.split(text) if (text := tidy(text)) else []
    return tuple(parts[::2]), tuple(parts[1::2])


def join_words(words: Sequence[str], separators: Sequence[str]) -> str:
    return "".join(word + separator for word, separator in zip(words, (*separators, ""), strict=False))


def word_by_word(record: Record) -> tuple[str, ...] | None:
    """Gives the words of an expression's lemma, or None if they are not as many as the form's."""
    if len(record.words) == 1:
        return (record.lemma or "",)
    parts, _ = split_expression(record.lemma or "")
    return parts if len(parts) == len(record.words) else None


def plain_separator(separator: str) -> str:
    """Replaces typographic hyphens and apostrophes by the plain ones."""
    return separator.translate(_PLAIN_SEPARATORS)


def expression(form: str, lemma: str | None = None, pos: str = "", line: int = 0) -> Record:
    words, separators = split_expression(form)
    return Record(words, "expression", lemma=tidy(lemma or "") or None, separators=separators, pos=pos, line=line)


def sentence(
    forms: Sequence[str], cells: Iterable[str], lines: Sequence[int], gold_tags: tuple[Tags, ...] = ()
) -> Record:
    """Builds the record of a sentence. `cells` are the lemmas as the file has them."""
    words = tuple(sys.intern(nfc(form)) for form in forms)
    lemmas = tuple(map(gold_lemma, forms, cells))
    return Record(words, lemmas=lemmas, gold_tags=gold_tags, line=lines[0], word_lines=array("L", lines))


def gold_lemma(form: str, cell: str) -> str | None:
    """Gives the lemma in a file's cell. An empty cell gives None, and so does `_` unless the word is `_` itself."""
    return None if not cell or (cell == "_" and form != "_") else sys.intern(nfc(cell))


def cut_long_sentences(records: Iterable[Record], words: int) -> Iterator[Record]:
    for record in records:
        if record.is_sentence and len(record.words) > words:
            yield from (record.part(start, start + words) for start in range(0, len(record.words), words))
        else:
            yield record
