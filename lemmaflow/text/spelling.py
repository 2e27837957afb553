"""A form is read as the corpus would have spelled it."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from lemmaflow.text import literals
from lemmaflow.text.records import nfc

APOSTROPHES = "'\u2019\u02bc\u2018\u00b4`"
HYPHENS = "-\u2010\u2011"
# Soft hyphens, zero-width spaces, direction marks and the like. Unlike the joiners, no script spells words with them.
INVISIBLE = "\u00ad\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069\ufeff"
_JOINERS = "\u200c\u200d"
_LIGATURES = {"æ": "ae", "œ": "oe", "ſ": "s", "ĳ": "ij", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
_LIGATURES |= {"ﬅ": "st", "ﬆ": "st"}
_RARE = 0.002  # of the usual letter's count
_LENGTH_MARKS = "\u0304\u0306"  # the macron and the breve
# What a mark may stand for, if the corpus never has it on that letter.
_LOOKALIKE_MARKS = {
    "\u0300": "\u0301",  # grave for acute
    "\u0342": "\u0301",  # the Greek circumflex for acute
    "\u0327": "\u0326",  # cedilla for comma below, as in Romanian
    "\u0326": "\u0327",
    "\u0302": "\u030b",  # circumflex or tilde for double acute, as in Hungarian
    "\u0303": "\u030b",
}
# Around letters that an editor has supplied or deleted.
_EDITORS_BRACKETS = re.compile(r"[\[⟨〈<{⟦]([^\W\d_]+)[\]⟩〉>}⟧]")
_ANY_BRACKETS = re.compile(r"[\[⟨〈<{⟦(]([^\W\d_]+)[\]⟩〉>}⟧)]")
_LINKED_CLITIC = re.compile(r"-[^\W\d_](-\w+)")  # as in French viendra-t-elle
_GREEK = re.compile("[\u0370-\u03ff\u1f00-\u1fff]")
_LETTER = re.compile(r".[\u0300-\u036f]*", re.DOTALL)


class Spelling:
    """Replaces the letters and marks that the corpus never uses.

    `words` gives the corpus's distinct words, and `is_known` tests for one. In each group of `same_letters`, a letter
    that the corpus hardly has is read as its usual one.
    """

    def __init__(
        self, words: Callable[[], Iterable[str]], is_known: Callable[[str], bool], same_letters: Sequence[Sequence[str]]
    ) -> None:
        self._words, self._is_known, self._same_letters = words, is_known, same_letters

    @cached_property
    def _text(self) -> str:
        return nfc(" ".join(self._words())).lower()

    @cached_property
    def _used(self) -> frozenset[str]:
        return frozenset(self._text)

    @cached_property
    def _is_greek(self) -> bool:
        return 2 * len(_GREEK.findall(self._text)) > len(self._text)

    @cached_property
    def _replacements(self) -> dict[str, str]:
        replacements = dict.fromkeys(INVISIBLE, "")
        for variants in (APOSTROPHES, HYPHENS):
            usual = max(variants[:3], key=self._text.count)
            replacements |= {other: usual for other in variants if other != usual and not self._is_letter(other)}
        unusual = _LIGATURES | dict.fromkeys(_JOINERS, "")
        unused = {letter: usual for letter, usual in unusual.items() if letter not in self._used}
        return replacements | unused | self._other_conventions

    def _is_letter(self, character: str) -> bool:
        # Some languages write a sound with one kind of apostrophe, and elide with another.
        return character not in "'\u2019-" and character in self._used

    @cached_property
    def _other_conventions(self) -> dict[str, str]:
        conventions: dict[str, str] = {}
        text = " ".join(self._words()).lower() if self._same_letters else ""  # composing it would slow every start
        for group in self._same_letters:
            counts = {letter: text.count(letter) for letter in group}
            usual = max(group, key=counts.__getitem__)
            rare = [letter for letter in group if counts[letter] < _RARE * counts[usual]]
            conventions |= {letter: usual for letter in rare if len(letter) == 1}
        return conventions

    def read(self, form: str) -> str:
        """Gives the form as the corpus would have spelled it. `form` must be in NFC."""
        if form.isascii() and form.isalpha():
            if not self._other_conventions or self._other_conventions.keys().isdisjoint(form.lower()):
                return form
        if self._is_known(form) or literals.literal_kind(form):
            return form
        if (linked := _LINKED_CLITIC.fullmatch(form)) and self._is_known(linked[1]):
            return linked[1]
        if form.startswith(tuple(HYPHENS)) and form[1:].isalpha() and self._is_known(form[1:]):
            return form[1:]  # a clitic that the corpus lacks
        folded = "".join(self._fold(letter, form) for letter in self._letters(form))
        if folded != form and not self._is_known(nfc(folded)):  # Greek τὸ is το, although a grave is mostly an acute
            unmarked = "".join(self._fold(letter, form, swaps_marks=False) for letter in self._letters(form))
            folded = unmarked if self._is_known(nfc(unmarked)) else folded
        is_word = any(map(str.isalpha, form))
        return nfc(folded) if folded and (is_word or self._is_known(folded)) else form

    def _letters(self, form: str) -> list[str]:
        # An editor's brackets within a word are no letters, but a corpus may spell élu(e).
        brackets = _EDITORS_BRACKETS if "(" in self._used else _ANY_BRACKETS
        without_brackets = brackets.sub(r"\1", form)
        is_within_word = without_brackets != form and not brackets.fullmatch(form)
        is_word = is_within_word and all(unicodedata.category(character)[0] in "LM" for character in without_brackets)
        return _LETTER.findall(without_brackets if is_word else form)

    def _fold(self, letter: str, form: str, swaps_marks: bool = True) -> str:
        lower = letter.replace("İ", "i").lower()  # Python would add a dot, which then looks like an unused accent
        if lower not in self._replacements and self._used.issuperset(lower):
            return letter
        folded = self._replacements.get(lower)
        if folded is None:
            folded = self._without_unused_marks(lower, swaps_marks)
        if folded == lower:
            return letter
        if letter == lower:
            return folded
        return folded.upper() if form.isupper() else folded.capitalize()

    def _without_unused_marks(self, letter: str, swaps_marks: bool) -> str:
        decomposed = unicodedata.normalize("NFD", letter)
        base, marks = decomposed[0], decomposed[1:]
        if unicodedata.category(base) == "Mn" and base not in self._used:  # such as a vowel point
            return "" if self._has_script_of(base) else letter
        kept = self._replacements.get(base, base)
        if not marks or not self._used.issuperset(kept) or not all(map(unicodedata.combining, marks)):
            return letter
        for mark in marks:
            spellings = (nfc(kept + one) for one in mark + _LOOKALIKE_MARKS.get(mark, "") * swaps_marks)
            kept = next(filter(self._used.issuperset, spellings), kept)
        return kept

    def _has_script_of(self, mark: str) -> bool:
        # Only the optional points of Hebrew and Arabic script are left out; elsewhere such marks are vowels.
        return "\u0591" <= mark <= "\u06ed" and any("\u05d0" <= letter <= "\u06d3" for letter in self._used)

    def has_own_letters(self, form: str) -> bool:
        """Says whether `read` may have replaced letters that belong to a foreign word, and not to the typesetting."""
        return any(self._is_own(letter, form) for letter in self._letters(form))

    def _is_own(self, letter: str, form: str) -> bool:
        lower = letter.lower()
        if _GREEK.match(letter) and self._is_greek:  # its accents follow an orthography, and not a word
            return False
        if lower in self._replacements and lower not in "æœ":
            return lower in self._other_conventions and form.istitle()
        if self._fold(letter, form) == letter:
            return False
        marks = unicodedata.normalize("NFD", lower)[1:]
        is_convention = all(mark in _LENGTH_MARKS for mark in marks)  # of editions; in a name it may be a letter
        return not is_convention or (form.istitle() and not self._same_letters)

    def with_own_letters(self, lemma: str, form: str) -> str:
        """Gives the lemma of `read(form)`, with the form's own letters as far as the two agree."""
        restored, index = "", 0
        for letter in self._letters(form):
            folded = self._fold(letter, form)
            found = lemma[index : index + len(folded)]
            if found.lower() != folded.lower():
                break
            restored += letter if self._is_own(letter, form) else found
            index += len(folded)
        return nfc(restored + lemma[index:])
