"""The treebanks of Universal Dependencies, and which of them stand for each language.

`treebanks.tsv` has facts from the treebanks' own files, and an empty cell is unknown. `lemmas` is what a README claims,
and `lemma_share` the counted percentage of words that have one. The column `kind` is model-labelled:

- `usual`: the one that users of the language's name expect, where its size alone would not choose it.
- `general`: several kinds of text, or one as broad as news.
- `narrow`: one narrow kind of text, such as a trade's, tweets or speech.
- `apart`: not to be mixed with the others. It is a test set, or has learners' errors, a later or earlier style, or
  words or lemmas of another make.
- `variety`: another stage, script, standard or dialect than the language's name suggests.
"""

import csv
import difflib
import functools
import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lemmaflow.errors import LemmaflowError
from lemmaflow.text.loose_keys import without_accents
from lemmaflow.text.writing import Writing

FEWEST_USEFUL_WORDS = 10_000
LOWEST_USABLE_SHARE = 0.5  # of the words that have a lemma
LOWEST_SOUND_SHARE = 0.9
_AMPLE_WORDS = 200_000  # beyond this, size earns no more
_SMALLEST_FURTHER_PART = 0.05  # of the default's words, counted up to ample
_BY_KIND = {"usual": 10, "general": 1, "narrow": 0.25, "apart": 0.05, "variety": 0.01}
_FOR_AUTOMATIC_LEMMAS = 0.8
_OPEN_LICENCE = re.compile(r"CC[ -]BY(-SA)?( [\d.]+)?|CC0( 1\.0)?|PD|LGPL-?LR|(GNU )?GPL( [\d.]+)?")


@dataclass(frozen=True)
class Treebank:
    name: str
    language: str
    code: str
    iso3: str
    words: int  # 0 where it is unknown
    lemma_share: float
    has_automatic_lemmas: bool
    has_text: bool
    licence: str  # empty where it is unknown
    kind: str

    @property
    def is_usable(self) -> bool:
        return self.has_text and self.lemma_share >= LOWEST_USABLE_SHARE

    @property
    def merit(self) -> float:
        labelled_words = min(self.words, _AMPLE_WORDS) * self.lemma_share
        return labelled_words * _BY_KIND[self.kind] * (_FOR_AUTOMATIC_LEMMAS if self.has_automatic_lemmas else 1)

    @property
    def word_list_code(self) -> str | None:
        """Gives the code of the language whose word lists suit it, if any do."""
        return _facts()["word_lists"].get(self.name, None if self.kind == "variety" else self.code)

    @property
    def settings(self) -> dict[str, Any]:
        """Gives the keys of a data config that its language needs."""
        return _facts()["settings"].get(self.language, {})

    @property
    def writing(self) -> Writing:
        keys = dict(_facts()["writing"]["all"])
        for table in _facts()["writing"]["some"]:
            if self.language in table["languages"]:
                keys |= table | {"variants": [*keys["variants"], *table.get("variants", ())]}
        keys.pop("languages", None)
        return Writing(**keys)


def allows_commercial_use(licence: str) -> bool:
    """Says whether a licence is known to allow commercial use. A download may state any other, in any words."""
    return bool(_OPEN_LICENCE.fullmatch(licence))


@functools.cache
def treebanks() -> list[Treebank]:
    """Reads all treebanks, the best first."""
    with Path(__file__).with_name("treebanks.tsv").open(encoding="utf-8") as file:
        found = list(map(_treebank, csv.DictReader(file, delimiter="\t")))
    return sorted(found, key=lambda treebank: (-treebank.merit, -treebank.words))


def _treebank(row: dict[str, str]) -> Treebank:
    claimed_share = 0 if row["lemmas"] == "none" else 100
    return Treebank(
        name=row["treebank"],
        language=row["language"],
        code=row["code"],
        iso3=row["iso3"],
        words=int(row["words"] or 0),
        lemma_share=float(row["lemma_share"] or claimed_share) / 100,
        has_automatic_lemmas=row["lemmas"] != "manual",
        has_text=row["has_text"] != "no",
        licence=row["licence"],
        kind=row["kind"],
    )


@functools.cache
def _facts() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("languages.toml").read_text("utf-8"))


@functools.lru_cache(maxsize=2000)
def _key(name: str) -> str:
    return " ".join(without_accents(name).casefold().removeprefix("ud_").replace("_", " ").split())


def _official_key(name: str) -> str:
    """Returns the key of the language or treebank that a further name stands for, or else the name's own."""
    further_names = {_key(further): official for further, official in _facts()["names"].items()}
    return _key(further_names.get(_key(name), name))


def named(name: str) -> list[Treebank]:
    """Returns the treebank of that name, or all of the language with that name or code."""
    key = _official_key(name)
    return [t for t in treebanks() if key in (t.code, t.iso3, _key(t.language), _key(t.name))]


def is_language(name: str) -> bool:
    """Says whether this is a language's name or code, and not the name of one of its treebanks."""
    return any(_official_key(name) != _key(treebank.name) for treebank in named(name))


def best(candidates: Sequence[Treebank], commercial: bool = False) -> Treebank | None:
    allowed = (t for t in candidates if t.is_usable and (allows_commercial_use(t.licence) or not commercial))
    return next(allowed, None)


def choose(name: str, commercial: bool = False) -> Treebank:
    """Returns the treebank of that name, or the language's default. An error says why there is none."""
    candidates = named(name)
    if not candidates:
        raise LemmaflowError(
            f"No language or treebank is called {name!r}.{suggestion(name)} `lemmaflow languages` lists them."
        )
    if treebank := best(candidates, commercial):
        return treebank
    if best(candidates):
        licences = ", ".join(f"{t.name} has {t.licence or 'an unknown licence'}" for t in candidates if t.is_usable)
        raise LemmaflowError(
            f"No treebank for {name} allows commercial use: {licences}. For other uses, leave --commercial out."
        )
    wanted = candidates[0].language if is_language(name) else candidates[0].name
    lack = "no lemmas" if any(t.has_text for t in candidates) else "no text"
    lack = "too few lemmas" if any(t.has_text and t.lemma_share for t in candidates) else lack
    raise LemmaflowError(
        f"Universal Dependencies has {lack} for {wanted}. "
        "Choose another from `lemmaflow languages`, or train on your own files with `lemmaflow train`."
    )


def further_treebanks(default: Treebank, commercial: bool = False) -> list[Treebank]:
    """Returns the language's other sound treebanks of the default's stage and script, the best first."""
    if default.kind in ("apart", "variety"):
        return []
    fewest_words = max(_SMALLEST_FURTHER_PART * min(default.words, _AMPLE_WORDS), 1)
    others = [t for t in named(default.code) if t != default and t.kind in ("usual", "general", "narrow")]
    sound = [t for t in others if t.lemma_share >= LOWEST_SOUND_SHARE and t.words >= fewest_words]
    return [t for t in sound if best([t], commercial)]


def suggestion(name: str) -> str:
    """Returns a "Did you mean" question with the closest known names, to add to a message, or else nothing."""
    known = {_key(text): text for t in treebanks() if t.is_usable for text in (t.language, t.name)}
    wanted = _key(name)
    by_ending = [key for key in known if key.partition("-")[2] == wanted and wanted]  # a treebank's short name: Sequoia
    by_locale = [_key(t.language) for t in named(re.split("[- ]", wanted)[0])[:1] if t.is_usable]  # a locale: pt-BR
    close = [*dict.fromkeys([*by_ending, *difflib.get_close_matches(wanted, known, 3, 0.7), *by_locale])][:3]
    return f" Did you mean {' or '.join(known[key] for key in close)}?" if close else ""
