"""What is known of a word: what callers get back, and where a word stands in raw text."""

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple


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


class Tags(NamedTuple):
    """A word's columns UPOS, XPOS and FEATS. Each is empty where the corpus has none."""

    upos: str = ""
    xpos: str = ""
    feats: str = ""


@functools.lru_cache(maxsize=50_000)
def tags_of(upos: str, xpos: str, feats: str) -> Tags:
    """From a file's cells. Equal tags share one object, which keeps a large corpus small."""
    return Tags(*("" if cell == "_" else cell for cell in (upos, xpos, feats)))


@functools.lru_cache(maxsize=50_000)
def labels_of(tags: Tags) -> tuple[str, ...]:
    """Each fact on its own, as in `NOUN`, `x:subst`, `Number=Plur`. The first is the word's class."""
    xpos_parts = [f"x:{part}" for part in re.split(r"[:|]", tags.xpos) if part not in ("", "_")]
    labels = [tags.upos, *xpos_parts, *re.split(r"[|;]", tags.feats)]
    return tuple(label for label in labels if label not in ("", "_"))


@dataclass(slots=True)
class CutSentence:
    """A sentence of raw text. Word n is `text[starts[n]:ends[n]]`, but the words of a contraction share its span."""

    text: str  # what the offsets count in: the sentence, or more
    words: list[str]
    starts: Sequence[int]
    ends: Sequence[int]
