"""The ways in which a collection writes a term, and the capitals that belong to it."""

import os.path
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import regex

from lemmaflow.terms.collection import Written

PART = regex.compile(r"[\w\p{M}]+")
_LOWER_CASE_SHARE = 0.25  # headings and titles capitalize common words, so a minority in lower case decides


@dataclass(slots=True)
class Usage:
    """One spelling with one set of tags."""

    text: str
    words: list[Written]
    is_initial: bool  # its first capital may be the sentence's
    count: int


def own_capitals(usages: Sequence[Usage]) -> str:
    """Chooses a spelling that has just the capitals of the term itself. The commonest usage comes first."""
    within = [usage for usage in usages if not usage.is_initial or usage.text[:1].islower()]
    in_lower_case = [usage for usage in within if usage.text.islower()]
    if sum(usage.count for usage in in_lower_case) > _LOWER_CASE_SHARE * sum(usage.count for usage in within):
        return in_lower_case[0].text
    if within:
        return next((usage for usage in within if not usage.text.isupper()), within[0]).text
    usage = next((usage for usage in usages if not usage.text.isupper()), usages[0])
    first, *others = usage.words
    is_common = first.tags.upos != "PROPN" and first.lemma[:1].islower() and first.form[1:].islower()
    is_title = any(word.form.istitle() and word.tags.upos != "PROPN" for word in others)
    return first.lemma[0] + usage.text[1:] if is_common and not is_title and _is_lowered(first) else usage.text


def _is_lowered(word: Written) -> bool:
    """Says whether the lemma begins with the form's letter, which Python would get wrong for Turkish."""
    return word.form[:1].lower()[:1] == word.lemma[:1] or word.form[:1] == word.lemma[:1].upper()


def cased_like(text: str, model: str) -> str:
    """Capitalizes each word of the text like the model's word, as far as the two are spelled alike."""
    models = PART.findall(model)
    if len(models) != len(PART.findall(text)):
        return text.lower() if model.islower() else text
    waiting = iter(models)

    def recased(match: regex.Match[str]) -> str:
        word, like = match[0], next(waiting)
        shared = len(os.path.commonprefix([word.lower(), like.lower()]))
        if len(like.lower()) != len(like) or not shared:
            return word.lower() if like.islower() else word
        return like[:shared] + (word[shared:].upper() if like.isupper() and len(like) > 1 else word[shared:].lower())

    return PART.sub(recased, text)


def spellings(usages: Sequence[Usage], model: str) -> Counter[str]:
    """Counts the usages' texts, once they all have the model's capitals."""
    counts: Counter[str] = Counter()
    for usage in usages:
        counts[usage.text if usage.text == model else cased_like(usage.text, model)] += usage.count
    return counts
