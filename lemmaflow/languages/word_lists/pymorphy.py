"""OpenCorpora's dictionary of Russian, through pymorphy3. Listing all five million forms would take minutes."""

import functools
from pathlib import Path

import pymorphy3
import wordfreq

from lemmaflow.languages.word_lists.sources import Entry

_MOST_WORDS = 150_000
_UPOS = {"NOUN": "NOUN", "ADJF": "ADJ", "ADJS": "ADJ", "COMP": "ADJ", "ADVB": "ADV", "NPRO": "PRON", "PREP": "ADP"}
_UPOS |= dict.fromkeys(["VERB", "INFN", "PRTF", "PRTS", "GRND"], "VERB") | {"NUMR": "NUM", "PRCL": "PART"}
_NAMES = frozenset(["Name", "Surn", "Patr", "Geox", "Orgn", "Trad"])


@functools.lru_cache(maxsize=1)
def entries(code: str, path: Path) -> list[Entry]:
    analyzer = pymorphy3.MorphAnalyzer(str(path.parent), units=[pymorphy3.units.DictionaryAnalyzer()])
    found = []
    for word in wordfreq.top_n_list(code, _MOST_WORDS):
        for parse in analyzer.parse(word):
            for form in {word, parse.word}:  # with е and with ё
                if _NAMES & parse.tag.grammemes:
                    found.append((form.title(), parse.normal_form.title(), "PROPN"))
                else:
                    found.append((form, parse.normal_form, _UPOS.get(parse.tag.POS, "")))
    return sorted(set(found))


def usual_spellings(code: str, path: Path) -> dict[str, str]:
    """Maps headwords that are typed with е to their spelling with ё, unless both are words, as небо and нёбо are."""
    headwords = {lemma for _, lemma, _ in entries(code, path)}
    return {typed: word for word in sorted(headwords) if (typed := word.replace("ё", "е")) not in headwords}
