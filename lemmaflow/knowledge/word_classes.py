"""Sets of parts of speech, small enough to keep one for each headword."""

import functools
from enum import IntFlag

import numpy as np

CLASS_DTYPE = np.uint16


class WordClass(IntFlag):
    """The parts of speech of Universal Dependencies that words have. Model files store these bits: only append."""

    NOUN = 1 << 0
    VERB = 1 << 1
    ADJ = 1 << 2
    ADV = 1 << 3
    PROPN = 1 << 4
    AUX = 1 << 5
    PRON = 1 << 6
    DET = 1 << 7
    ADP = 1 << 8
    NUM = 1 << 9
    CCONJ = 1 << 10
    SCONJ = 1 << 11
    PART = 1 << 12
    INTJ = 1 << 13


@functools.lru_cache(maxsize=4096)
def class_named(tag: str) -> int:
    """Parses a tag that starts with a UPOS, such as `NOUN Gender=Fem`. Any other tag is the empty set, 0."""
    return int(WordClass.__members__.get(tag.partition(" ")[0].upper(), 0))
