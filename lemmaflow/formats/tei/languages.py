"""Which language of an edition is read."""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from lemmaflow.formats.input_file import InputFile
from lemmaflow.formats.tei.elements import UNREAD
from lemmaflow.formats.tei.parsing import local_name

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_WORD = re.compile(r"[^\s\d.,;:!?'’\"()«»]{3,}")  # shorter words are shared by many languages
_CHARS_SAMPLED = 20_000
_CLEAR_LEAD = 1.5


def _primary(language: str) -> str:
    """Takes the first part of a language's code, as `la` of `la-Latn`."""
    return language.partition("-")[0].lower()


def language_in(element: Any, around: str) -> str:
    """Reads the language that an element names, or else the one `around` it. TEI P4 has `lang` for `xml:lang`."""
    named = element.get(_LANGUAGE, element.get("lang"))
    return around if named is None else _primary(named)


def inherited_language(element: Any) -> str:
    return next(filter(None, (language_in(ancestor, "") for ancestor in element.iterancestors())), "")


def _collect(element: Any, language: str, texts: dict[str, list[str]]) -> None:
    language = language_in(element, language)
    texts[language] += ((text or "").strip() for text in (element.text, *(child.tail for child in element)))
    for child in element:
        if local_name(child) not in ("", "note") and local_name(child) not in UNREAD:
            _collect(child, language, texts)


def _known_share(text: str, knows: Callable[[str], bool]) -> float:
    """Measures the share of known words. Two unknown ones are added, so that a word or two prove little."""
    words = _WORD.findall(text[:_CHARS_SAMPLED])
    return sum(map(knows, words)) / (len(words) + 2)


def languages_to_read(roots: list[Any], file: InputFile) -> set[str]:
    """Chooses the language that the user named, or else the commonest, unless the model clearly knows another better.

    Text without a language is read too, unless it is what the model knows less well.
    """
    if file.options.language:
        return {"", _primary(file.options.language)}
    parts: dict[str, list[str]] = defaultdict(list)
    for root in roots:
        _collect(root, inherited_language(root), parts)
    texts = {language: " ".join(filter(None, found)) for language, found in parts.items()}
    commonest = max(texts, key=lambda language: len(texts[language]))
    if file.knows and len(texts) > 1:
        shares = {language: _known_share(text, file.knows) for language, text in texts.items()}
        best = max(shares, key=shares.__getitem__)
        if shares[best] > _CLEAR_LEAD * shares[commonest]:
            return {"", best} - {commonest}
    return {"", commonest}
