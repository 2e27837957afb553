"""LaTeX draws an accent as a character of its own. PDFium lists it before its letter, after it, or further off."""

import functools
from typing import Any

_COMBINING = dict(
    zip("`´ˆ˜¯˘˙¨˚˝ˇ¸˛", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328", strict=True)
)
_REACH = sorted(range(-150, 3), key=abs)  # in characters; a capital's accent may follow the whole line


def attach_accents(characters: list[str], page: Any) -> None:
    """Moves each accent that is drawn over or under a letter into that letter's item, and leaves its own empty."""
    box = functools.cache(page.get_charbox)  # left, bottom, right, top
    for at in [at for at, character in enumerate(characters) if character in _COMBINING]:
        x, y = (box(at)[0] + box(at)[2]) / 2, (box(at)[1] + box(at)[3]) / 2
        for letter in (at + step for step in _REACH if step and 0 <= at + step < len(characters)):
            left, bottom, right, top = box(letter)
            reach = 0.7 * (top - bottom)
            if characters[letter][:1].isalpha() and left < x < right and bottom - reach < y < top + reach:
                characters[letter] = characters[letter].replace("ı", "i") + _COMBINING[characters[at]]
                characters[at] = ""
                # PDFium takes the gap after a cedilla for a space.
                if characters[at + 1 : at + 2] == [" "] and at + 2 < len(characters) and letter == at - 1:
                    characters[at + 1] = "" if abs(box(at + 2)[0] - right) < (top - bottom) / 4 else " "
                break
