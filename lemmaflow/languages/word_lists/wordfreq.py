"""The word frequencies of wordfreq."""

import re
from pathlib import Path

import wordfreq

_MOST_WORDS = 200_000


def frequencies(code: str, path: Path) -> dict[str, float]:
    shares = wordfreq.get_frequency_dict(code)
    commonest = wordfreq.top_n_list(code, _MOST_WORDS)
    return {spelling: shares[word] for word in commonest for spelling in _spellings(word, code)}


def _spellings(word: str, code: str) -> list[str]:
    """Lists the spellings that a word may stand for. wordfreq case-folds, which also makes ς a σ, and ß an ss."""
    if word.endswith("σ"):
        return [word[:-1] + "ς"]
    pairs = re.finditer("(?<=[aeiouäöü])ss", word) if code == "de" else ()
    return [word, *(word[: pair.start()] + "ß" + word[pair.end() :] for pair in pairs)]
