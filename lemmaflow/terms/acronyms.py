"""Acronyms that a text introduces in brackets, as in `heart failure (HF)`."""

import unicodedata
from typing import NamedTuple

import numpy as np

from lemmaflow.terms.collection import BREAK, Collection, Written
from lemmaflow.terms.spellings import looks_like_acronym

_MOST_WORDS = 8


class Introduction(NamedTuple):
    """A place where a text introduces an acronym."""

    start: int  # of the long form
    stop: int  # at the bracket, which the acronym follows
    acronym: str


def introductions(collection: Collection) -> list[Introduction]:
    """Finds each place where an acronym in brackets follows the words that it stands for."""
    opens = collection.each(lambda word: word.form in ("(", "["))
    closes = collection.each(lambda word: word.form in (")", "]", ",", ";"))
    may_be_acronym = collection.each(lambda word: looks_like_acronym(word.form))
    found = []
    for bracket in np.flatnonzero(opens[:-2] & may_be_acronym[1:-1] & closes[2:]).tolist():
        *before, _, acronym = collection.span(max(bracket - _MOST_WORDS, 0), bracket + 2)
        if size := _long_form_size(before, acronym.form):
            found.append(Introduction(bracket - size, bracket, acronym.form))
    return found


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, unicodedata.normalize("NFD", text.lower())))


def _long_form_size(before: list[Written], acronym: str) -> int:
    """Counts the words before the bracket that have the acronym's letters in order, or gives 0.

    Of several such runs, the one with the most of those letters at the starts of words wins.
    """
    wanted, best, most_initials = _letters(acronym), 0, 0
    for size in range(1, len(before) + 1):
        words = before[-size:]
        if words[0].space == BREAK:
            break
        letters = _letters("".join(word.form for word in words))
        may_begin = words[0].tags.upos not in ("ADP", "DET", "CCONJ") and _letters(words[0].form)[:1] == wanted[:1]
        if may_begin and len(letters) > len(wanted) and _shared_in_order(wanted, letters) == len(wanted):
            initials = _shared_in_order(wanted, "".join(_letters(word.form)[:1] for word in words))
            if initials > most_initials:
                best, most_initials = size, initials
    return best


def _shared_in_order(wanted: str, letters: str) -> int:
    """Counts the wanted letters that are found, from left to right."""
    shared, index = 0, 0
    for letter in wanted:
        if (found := letters.find(letter, index)) >= 0:
            shared, index = shared + 1, found + 1
    return shared
