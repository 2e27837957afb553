"""Checking what callers give a `Lemmatizer`. An argument of the wrong shape is shown the right call."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from lemmaflow.text.occurrences import occurrence_of
from lemmaflow.text.records import Record, expression, nfc, tidy

_SENTENCES_CALL = (
    'a list of sentences, each a list of words, as in lemmatize([["a", "sentence"]]). For raw text, use lemmatize_text'
)
DOCUMENTS_CALL = 'texts, as in lemmatize_documents(["A text.", "Another one."])'
FIND_CALL = 'texts and terms, as in find_terms(["Two credit cards."], ["credit card"])'
_TERMS_CALL = 'lists of strings, as in extract_terms(["A text.", "Another one."], known=["a term"])'
_EXPRESSIONS_CALL = 'a list of strings, as in lemmatize_expressions(["cartes bleues"])'


def _many(items: Any, call: str) -> Iterable[Any]:
    if hasattr(items, "to_pylist"):  # an Arrow column, whose items are no strings
        return items.to_pylist()
    if isinstance(items, str | bytes) or not isinstance(items, Iterable):
        raise TypeError(f"Expected {call}.")
    return items


def strings(items: Any, call: str) -> list[str]:
    found = items if type(items) is list else list(_many(items, call))
    try:
        "".join(found)  # the quickest check that all are strings
    except TypeError:
        raise TypeError(f"Expected {call}.") from None
    return found


def sentences(items: Any, method: str = "lemmatize") -> Iterator[list[str]]:
    call = _SENTENCES_CALL.replace("lemmatize", method)
    return (strings(sentence, call) for sentence in _many(items, call))


def expressions(items: Any, word_tags: Iterable[Sequence[str]] | None) -> list[Record]:
    records = list(map(expression, strings(items, _EXPRESSIONS_CALL)))
    if word_tags is None:
        return records
    records = [replace(record, word_tags=tuple(tags)) for record, tags in zip(records, word_tags, strict=True)]
    if any(len(record.word_tags) != len(record.words) for record in records):
        raise ValueError("word_tags needs a tag for each word; words end at spaces, hyphens and apostrophes")
    return records


def text(item: Any, method: str) -> str:
    if not isinstance(item, str):
        raise TypeError(f'Expected one string, as in {method}("Some raw text.").')
    return item


def texts(items: Any, call: str) -> Iterator[str | None]:
    """Yields each text, or None for a missing value."""
    return (None if _is_missing(item) else item for item in _many(items, call))


def present_texts(items: Any) -> Iterator[str]:
    return (str(item) for item in texts(items, _TERMS_CALL) if item is not None)


def _is_missing(item: object) -> bool:
    if isinstance(item, str):
        return False
    is_nan = isinstance(item, float) and math.isnan(item)
    if item is None or is_nan or type(item).__name__ in ("NAType", "NaTType"):
        return True
    raise TypeError(f"Expected {DOCUMENTS_CALL}, but one is {type(item).__name__}: {repr(item)[:40]}.")


def n_best(count: int) -> int:
    if count < 1:
        raise ValueError(f"n_best must be at least 1, not {count}")
    return count


def tidy_entries(dictionary: Mapping[str, str]) -> dict[str, str]:
    return {key if occurrence_of(key) else tidy(key): nfc(lemma) for key, lemma in dictionary.items() if lemma}
