"""The open dictionaries and word frequencies of a language, from the packages that hold them."""

import importlib.util
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from lemmaflow.errors import LemmaflowError
from lemmaflow.languages import catalogue

_MOST_FREQUENCIES = 200_000
# Where a package's code for a language is not that of Universal Dependencies.
_SIMPLEMMA_CODES = {"no": "nb", "hr": "hbs", "sr": "hbs", "sme": "se"}
_WORDFREQ_CODES = {"no": "nb", "hr": "sh", "sr": "sh", "tl": "fil"}
# simplemma's data for these was corrected from treebanks that forbid commercial use.
_NON_COMMERCIAL = ("la", "grc")


@dataclass(frozen=True)
class WordListSource:
    name: str  # of its package
    licence: str
    code: str  # of the language, in that package
    allows_commercial_use: bool = True

    def pairs(self) -> Iterator[tuple[str, str]]:
        """Gives each form with its lemma, as the dictionary spells them. A list of frequencies has none."""
        if self.name == "simplemma":
            from simplemma.strategies import DefaultDictionaryFactory

            yield from DefaultDictionaryFactory().get_dictionary(self.code).items()

    def frequencies(self) -> dict[str, float]:
        """Gives the commonest words in lower case, each with its share of running text. A dictionary has none."""
        if self.name != "wordfreq":
            return {}
        import wordfreq

        shares = wordfreq.get_frequency_dict(self.code)
        return {word: shares[word] for word in wordfreq.top_n_list(self.code, _MOST_FREQUENCIES)}


def sources_for(language: str, commercial: bool = False) -> list[WordListSource]:
    """Gives the word lists of a language, which may be none. It is named as for `lemmaflow get`, or by its code."""
    treebanks = catalogue.named(language)
    code = treebanks[0].code if treebanks and not _covering(language) else language
    return [source for source in _covering(code) if source.allows_commercial_use or not commercial]


def required_sources(language: str, commercial: bool) -> list[WordListSource]:
    """Like `sources_for`, for a language whose word lists the user has asked for."""
    if sources := sources_for(language, commercial):
        return sources
    if sources_for(language):
        raise LemmaflowError(f"No word list of {language} allows commercial use. Leave data.word_lists out.")
    raise LemmaflowError(
        f"data.word_lists={language}: there are no open word lists for a language of that name. Give a code such as "
        "fr, or leave the key out. A dictionary of your own goes in data.dictionary=FILE."
    )


def _covering(code: str) -> list[WordListSource]:
    sources = []
    if (own := _SIMPLEMMA_CODES.get(code, code)) in _codes("simplemma", "strategies/dictionaries/data/*.plzma"):
        is_open = own not in _NON_COMMERCIAL
        licence = "ODbL 1.0, CC BY-SA 4.0 and other open licences" if is_open else "in part CC BY-NC-SA"
        sources.append(WordListSource("simplemma", licence, own, is_open))
    if (own := _WORDFREQ_CODES.get(code, code)) in _codes("wordfreq", "data/small_*.msgpack.gz"):
        sources.append(WordListSource("wordfreq", "CC BY-SA 4.0", own))
    return sources


def _codes(package: str, pattern: str) -> set[str]:
    """The languages that a package has data files for. Importing it would slow every `get` of a stored model."""
    spec = importlib.util.find_spec(package)
    if spec is None or spec.origin is None:
        raise LemmaflowError(f"{package} is not installed. In a checkout of lemmaflow, run: pip install .")
    return {path.name.partition(".")[0].removeprefix("small_") for path in Path(spec.origin).parent.glob(pattern)}
