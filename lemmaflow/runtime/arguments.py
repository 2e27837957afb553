"""Checking what callers give a `Lemmatizer`. An argument of the wrong shape is shown the right call."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from lemmaflow.text.occurrences import occurrence_of
from lemmaflow.text.records import nfc, tidy

_WORDS_IN_CHUNK = 20_000
SENTENCES_CALL = (
    'a list of sentences, each a list of words, as in lemmatize([["a", "sentence"]]). For raw text, use lemmatize_text'
)
DOCUMENTS_CALL = 'texts, as in lemmatize_documents(["A text.", "Another one."])'
FIND_CALL = 'texts and terms, as in find_terms(["Two credit cards."], ["credit card"])'
TERMS_CALL = 'lists of strings, as in extract_terms(["A text.", "Another one."], known=["a term"])'
EXPRESSIONS_CALL = 'a list of strings, as in lemmatize_expressions(["cartes bleues"])'


def many(items: Any, call: str) -> Iterable[Any]:
    if hasattr(items, "to_pylist"):  # an Arrow column, whose items are no strings
        return items.to_pylist()
    if isinstance(items, str | bytes) or not isinstance(items, Iterable):
        raise TypeError(f"Expected {call}.")
    return items


def one_text(text: Any, method: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f'Expected one string, as in {method}("Some raw text.").')
    return text


def chunks_of(sentences: Iterable[Any]) -> Iterator[list[Sequence[str]]]:
    chunk: list[Sequence[str]] = []
    size = 0
    for sentence in sentences:
        words = sentence if type(sentence) is list else list(many(sentence, SENTENCES_CALL))
        try:
            "".join(words)  # the quickest check that all are strings
        except TypeError:
            raise TypeError(f"Expected {SENTENCES_CALL}.") from None
        chunk.append(words)
        if (size := size + len(words) + 1) >= _WORDS_IN_CHUNK:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def is_missing(text: object) -> bool:
    if isinstance(text, str):
        return False
    is_nan = isinstance(text, float) and math.isnan(text)
    if text is None or is_nan or type(text).__name__ in ("NAType", "NaTType"):
        return True
    raise TypeError(f"Expected {DOCUMENTS_CALL}, but one is {type(text).__name__}: {repr(text)[:40]}.")


def check_n_best(n_best: int) -> None:
    if n_best < 1:
        raise ValueError(f"n_best must be at least 1, not {n_best}")


def tidy_entries(dictionary: Mapping[str, str]) -> dict[str, str]:
    return {key if occurrence_of(key) else tidy(key): nfc(lemma) for key, lemma in dictionary.items() if lemma}
