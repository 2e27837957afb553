"""Acronyms and capitals in terms, and what is searched for a glossary's entry."""

import unicodedata
from collections.abc import Callable, Sequence

import regex

_LONGEST_ACRONYM = 10
_LONGEST_SHORT_WORD = 5  # a longer word in capitals is more often a heading's, and seldom has a twin in lower case
_ZIPF_OF_FUNCTION_WORDS = 6
_PLURAL_ACRONYM = regex.compile(r"(\w*\p{Lu}{2})['’]?s")
_WITH_BRACKETS = regex.compile(r"(.*[^\s(]) \(([^()]+)\)")


def looks_like_acronym(form: str) -> bool:
    capitals = sum(map(str.isupper, form)) if len(form) <= _LONGEST_ACRONYM and not form.islower() else 0
    return capitals >= max(2, len(form) / 2)


def singular(form: str) -> str:
    """Takes the `s` off an acronym such as `APIs`, which few treebanks teach. Any other form stays."""
    return plural[1] if not form.islower() and (plural := _PLURAL_ACRONYM.fullmatch(form)) else form


def with_acronyms(forms: Sequence[str], lemmas: Sequence[str]) -> list[str]:
    """Corrects a sentence's lemmas of acronyms: `APIs` is a plural, and `HSTS` amid lower case is none."""
    longest = _LONGEST_SHORT_WORD if any(map(str.islower, forms)) else 0
    return [
        singular(form) if form != singular(form) or (form.isupper() and 1 < len(form) <= longest) else lemma
        for form, lemma in zip(forms, lemmas, strict=True)
    ]


def spellings(entry: str) -> list[str]:
    """Lists what an entry stands for. Its brackets hold another name if either is an acronym, or else a remark."""
    if not (parts := _WITH_BRACKETS.fullmatch(entry)):
        return [entry]
    name, other = parts.groups()
    return [entry, name, other] if looks_like_acronym(name) != looks_like_acronym(other) else [entry, name]


def acronyms_among(entries: Sequence[str], frequencies: Callable[[list[str]], list[float]]) -> set[str]:
    """Finds the entries that are other words in lower case, as `US` is. A glossary in capitals has few such."""
    in_capitals = [entry for entry in entries if entry.isupper() and len(entry) > 1]
    if 2 * len(in_capitals) > len(entries) and max(map(len, in_capitals)) > 3:
        found = zip(in_capitals, frequencies(in_capitals), strict=True)
        return {entry for entry, frequency in found if len(entry) == 2 or frequency >= _ZIPF_OF_FUNCTION_WORDS}
    return {entry for entry in in_capitals if len(entry) <= _LONGEST_SHORT_WORD}


def plain_capitals(word: str) -> str:
    """Spells a word as it is often typed in capitals, which is without its accents."""
    return "".join(letter for letter in unicodedata.normalize("NFD", word.upper()) if not unicodedata.combining(letter))
