"""The treebanks of Universal Dependencies, and which one stands for each language.

`treebanks.tsv` has facts from UD's own pages, as of release 2.14.
"""

import csv
import difflib
import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lemmaflow.errors import LemmaflowError
from lemmaflow.text.loose_keys import without_accents

FEWEST_USEFUL_WORDS = 10_000
_AMPLE_WORDS = 200_000  # beyond this, size earns no more
# These hold one narrow kind of text (a trade, tweets, speech, learners' or made-up sentences), or an older stage or a
# second standard of their language.
_NARROW = frozenset(
    "Atis Beginner Birchbark CFL CINTIL CLTT COSER CTG Cadhan FQB FrameNet GB GENTLE ITTB IcePaHC Kenet LIT LLCT "
    "MarkIT Nonstandard Nynorsk OOD Old ParisStories ParlaMint PetroGold PoSTWITA Poetry Pronouns Rhapsodie SST "
    "SiMoNERo TWITTIRO Tourism TwittIrish UDante Valico".split()
)
_BY_LEMMAS = {"manual": 1.0, "corrected": 1.0, "automatic": 0.8}
# UD scores a treebank near 0 for any validation error, which says nothing about its lemmas.
_LOWEST_QUALITY = 0.5
_OPEN_LICENCE = re.compile(r"CC[ -]BY(-SA)?( [\d.]+)?|CC0( 1\.0)?|PD|LGPL-?LR|(GNU )?GPL( [\d.]+)?")


@dataclass(frozen=True)
class Treebank:
    name: str
    language: str
    code: str
    iso3: str
    words: int
    lemmas: str  # manual, corrected, automatic or none
    has_text: bool
    quality: float
    licence: str

    @property
    def is_usable(self) -> bool:
        return self.has_text and self.lemmas != "none"

    @property
    def merit(self) -> float:
        is_narrow = self.name.partition("-")[2] in _NARROW
        size = min(self.words, _AMPLE_WORDS) * (0.25 if is_narrow else 1)
        return size * max(self.quality, _LOWEST_QUALITY) * _BY_LEMMAS.get(self.lemmas, 0)


def allows_commercial_use(licence: str) -> bool:
    """Only for the licences that are known to. A download may state any other, in any words."""
    return bool(_OPEN_LICENCE.fullmatch(licence))


def require_commercial_use(treebank: Treebank, stated_licence: str) -> None:
    if not allows_commercial_use(stated_licence):
        raise LemmaflowError(
            f"{treebank.name} states the licence {stated_licence}, which is not known to allow commercial use. "
            f"Name another treebank from: lemmaflow languages {treebank.code} --commercial"
        )


@functools.cache
def treebanks() -> list[Treebank]:
    """The best first."""
    with Path(__file__).with_name("treebanks.tsv").open(encoding="utf-8") as file:
        found = [
            Treebank(
                *(row["treebank"], row["language"], row["code"], row["iso3"], int(row["words"]), row["lemmas"]),
                *(row["has_text"] == "yes", float(row["score"]), row["licence"]),
            )
            for row in csv.DictReader(file, delimiter="\t")
        ]
    return sorted(found, key=lambda treebank: (-treebank.merit, -treebank.words))


def _key(name: str) -> str:
    return " ".join(without_accents(name).casefold().removeprefix("ud_").replace("_", " ").split())


def named(name: str) -> list[Treebank]:
    """The treebank of that name, or all of the language with that name or code."""
    key = _key(name)
    return [t for t in treebanks() if key in (t.code, t.iso3, _key(t.language), _key(t.name))]


def is_language(name: str) -> bool:
    """Its name or a code, and not one of its treebanks."""
    return any(_key(name) != _key(treebank.name) for treebank in named(name))


def best(candidates: Sequence[Treebank], commercial: bool = False) -> Treebank | None:
    allowed = (t for t in candidates if t.is_usable and (allows_commercial_use(t.licence) or not commercial))
    return next(allowed, None)


def choose(name: str, commercial: bool = False) -> Treebank:
    candidates = named(name)
    if not candidates:
        raise LemmaflowError(
            f"No language or treebank is called {name!r}.{suggestion(name)} `lemmaflow languages` lists them."
        )
    if treebank := best(candidates, commercial):
        return treebank
    if best(candidates):
        licences = ", ".join(f"{t.name} has {t.licence}" for t in candidates if t.is_usable)
        raise LemmaflowError(
            f"No treebank for {name} allows commercial use: {licences}. For other uses, leave --commercial out."
        )
    raise LemmaflowError(
        f"{', '.join(t.name for t in candidates)}: Universal Dependencies gives no lemmas, or no text. "
        "Choose another from `lemmaflow languages`, or train on your own files with `lemmaflow train`."
    )


def suggestion(name: str) -> str:
    """A question to add to a message, or nothing."""
    known = {_key(text): text for t in treebanks() if t.is_usable for text in (t.language, t.name)}
    wanted = _key(name)
    by_ending = [key for key in known if key.partition("-")[2] == wanted and wanted]  # Sequoia
    by_locale = [_key(t.language) for t in named(re.split("[- ]", wanted)[0])[:1] if t.is_usable]  # pt-BR
    close = [*dict.fromkeys([*by_ending, *difflib.get_close_matches(wanted, known, 3, 0.7), *by_locale])][:3]
    return f" Did you mean {' or '.join(known[key] for key in close)}?" if close else ""
