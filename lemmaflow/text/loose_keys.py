"""A loose key is what the spellings of one word share: `médecin` and `medecin`, or `aues` and `aves`."""

import re
import unicodedata
from collections.abc import Sequence

_MARKS = re.compile("[\u0300-\u036f]")
# Unicode does not decompose these, but people who leave accents out type them so.
_STROKED = {"ł": "l", "ø": "o", "đ": "d", "ħ": "h", "ı": "i", "Ł": "L", "Ø": "O", "Đ": "D", "Ħ": "H"}
_UNSTROKED = str.maketrans(_STROKED)
_FIRST_STAND_IN = 0xF0000  # of a plane for private use


def without_accents(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _MARKS.sub("", unicodedata.normalize("NFD", text)).translate(_UNSTROKED))


class LooseKeys:
    """Makes the loose keys of one language.

    Each group of `same_letters` stands for one letter, such as (u, v) or (e, ae, oe). The first is a single one.
    """

    def __init__(self, same_letters: Sequence[Sequence[str]] = ()) -> None:
        self.same_letters = same_letters
        self._variants = {variant: first for first, *others in same_letters for variant in others}
        digraphs = [re.escape(variant) for variant in self._variants if len(variant) > 1]
        self._unit = re.compile(f"(?:{'|'.join([*digraphs, '.'])})[\u0300-\u036f]*", re.DOTALL)
        self._long_unit = re.compile(f"(?:{'|'.join([*digraphs, '.' + _MARKS.pattern])}){_MARKS.pattern}*")
        self._stand_ins: dict[str, str] = {}
        self._long_units: dict[int, str] = {}

    def same_convention(self, text: str) -> str:
        for variant, first in self._variants.items():
            text = text.replace(variant, first)
        return text

    def key(self, folded: str) -> str:
        """Gives the loose key of a folded text, which is in lower case and NFD."""
        text = self.same_convention(folded)
        if text.isascii():
            return text
        for stroked, plain in _STROKED.items():
            text = text.replace(stroked, plain)
        return _MARKS.sub("", text)

    def units(self, folded: str) -> list[str]:
        """Cuts the text so that each piece gives one character of its key."""
        return self._unit.findall(folded)

    def condensed(self, folded: str) -> str:
        """Gives the text with one character for each of its `units`, so that it can be cut wherever its key can."""
        return self._long_unit.sub(self._stand_in, folded)

    def expanded(self, condensed: str) -> str:
        return condensed.translate(self._long_units)

    def _stand_in(self, match: re.Match[str]) -> str:
        if (unit := match[0]) not in self._stand_ins:
            code = _FIRST_STAND_IN + len(self._stand_ins)
            self._stand_ins[unit], self._long_units[code] = chr(code), unit
        return self._stand_ins[unit]
