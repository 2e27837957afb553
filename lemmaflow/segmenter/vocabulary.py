"""What the segmenter knows of the corpus's words, and how it describes a piece of text."""

import functools
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from lemmaflow.text.records import Record
from lemmaflow.text.words import labels_of

# Each character stays one, so that offsets in the text stay the same.
_PLAIN = str.maketrans("\u2019\u02bc\u2018\u2010\u2011“”„\u00a0\u202f\u2009ſİ", "'''--\"\"\"   si")
_REPEATS = re.compile(r"(.)\1+")


def plain(text: str) -> str:
    """Gives the text's plain form: in lower case, with plain apostrophes, hyphens and quotes."""
    return text.lower() if text.isascii() else text.translate(_PLAIN).lower()


@functools.cache
def kind_of(character: str) -> str:
    """Gives `A` for a capital, `a` for a small letter, `x` for any other letter, `0` for a digit, or else the mark."""
    category = unicodedata.category(character)
    if category[0] in "LM" and character != "\u02bc":
        return {"Lu": "A", "Lt": "A", "Ll": "a"}.get(category, "x")
    return "0" if category[0] == "N" else plain(character)


@functools.lru_cache(maxsize=10_000)
def shape_of(text: str) -> str:
    """Gives the kinds of the text's characters, without repeats: `Aa` for Paris, `0.0` for 3.14."""
    return _REPEATS.sub(r"\1", "".join(map(kind_of, text[:40])))[:8]


@dataclass
class Vocabulary:
    """The corpus's words in their plain form."""

    words: str  # one on each line
    classes: str  # a character for each: its commonest word class, or ? for a word that came only once
    capitals: str  # a character for each: l if it is in lower case within sentences, A if capitalised, else ?

    @cached_property
    def _indexes(self) -> dict[str, int]:
        words = self.words.split("\n")
        return dict(zip(words, range(len(words)), strict=True))

    def __contains__(self, word: str) -> bool:
        return word in self._indexes

    def describe(self, word: str) -> tuple[str, str]:
        """Gives the word's characters in `classes` and `capitals`, or ? for an unknown word.

        A rare word counts as unknown, since in training it would always be known.
        """
        index = self._indexes.get(word)
        return ("?", "?") if index is None else (self.classes[index], self.capitals[index])

    def ending_in(self, ending: str) -> list[str]:
        """Lists the words that have that ending and are longer than it."""
        return [word for word in self._indexes if word.endswith(ending) and word != ending]

    def is_common(self, word: str) -> bool:
        return self.describe(word)[0] != "?"

    @classmethod
    def learn(cls, sentences: Sequence[Record]) -> "Vocabulary":
        seen: Counter[tuple[str, str, bool]] = Counter()
        for record in sentences:
            classes = [next(iter(labels_of(tags)), "") for tags in record.gold_tags] or [""] * len(record.words)
            seen.update(zip(record.words, classes, [True] + [False] * len(record.words), strict=False))
        word_classes: dict[str, Counter[str]] = defaultdict(Counter)
        lower, capitalised = Counter[str](), Counter[str]()
        for (form, word_class, is_first), count in seen.items():
            if "\n" not in (word := plain(form)):
                word_classes[word][word_class] += count
                lower[word] += count * form[0].islower()
                capitalised[word] += count * (form[0].isupper() and not is_first)

        codes: dict[str, str] = {}
        classes_found, capitals = [], []
        for word, counts in word_classes.items():
            code = codes.setdefault(counts.most_common(1)[0][0], chr(ord("A") + len(codes)))
            classes_found.append(code if counts.total() > 1 else "?")
            is_name = capitalised[word] > max(lower[word], 1)
            capitals.append("A" if is_name else "l" if lower[word] > 1 else "?")
        return cls("\n".join(word_classes), "".join(classes_found), "".join(capitals))
