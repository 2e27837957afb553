"""The row of a vocabulary list that each word belongs to. The whole text corrects the model on names and spellings."""

from collections import Counter
from typing import NamedTuple

_NAME_SHARE = 0.9
_CLASSES_OF_NAMES = ("NOUN", "PROPN", "ADJ", "VERB", "X")


class Analysis(NamedTuple):
    language: str
    family: str  # the folded lemma, which no correction changes
    lemma: str
    upos: str
    has_capital: bool


class Use(NamedTuple):
    analysis: Analysis
    form: str
    gender: str
    after: str | None  # the part of speech of the word before it, unless a mark or a line break stands between


def unjoined(word: str) -> str:
    return word.replace("œ", "oe").replace("Œ", "Oe")


def headwords(uses: Counter[Use]) -> dict[Analysis, tuple[str, str]]:
    """Chooses a lemma and a part of speech for each analysis of one family."""
    name, spellings, chosen = _name(uses), dict[str, str](), {}
    for (analysis, *_), _ in uses.most_common():
        lemma = spellings.setdefault(unjoined(analysis.lemma), analysis.lemma)
        chosen[analysis] = (name, "PROPN") if name and analysis.has_capital else (lemma, analysis.upos)
    return chosen


def _name(uses: Counter[Use]) -> str | None:
    """Finds the name that a family stands for, if the text gives it a capital where no rule asks for one."""
    within = [use for use, _ in uses.most_common() if use.after is not None]
    capitals = [use for use in within if use.analysis.has_capital and use.analysis.upos in _CLASSES_OF_NAMES]
    if sum(uses[use] for use in capitals) <= _NAME_SHARE * sum(uses[use] for use in within):
        return None
    if not any(use.analysis.upos == "PROPN" or use.analysis.lemma.islower() for use in capitals):
        return None  # a German noun, or an English adjective such as French
    return next((use.form for use in capitals if unjoined(use.form).lower() == use.analysis.family), None)  # not Mme
