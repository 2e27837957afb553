"""Casing apart from edits: words are edited in lower case, and the lemma's capitals are a choice of their own."""

import os.path
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from lemmaflow.text.records import nfc

# The shapes of a form.
LOWER, TITLE, UPPER, MIXED, UNCASED = SHAPES = range(5)
# The ways to case a lemma.
IN_LOWER, IN_TITLE, AS_FORM, AS_KNOWN = CASINGS = range(4)


def shape(form: str) -> int:
    if form.islower():
        return LOWER
    if form[:1].istitle() and (rest := form[1:]) == rest.lower():
        return TITLE
    if form.isupper():
        return UPPER
    return UNCASED if form == form.lower() else MIXED


@dataclass(frozen=True)
class Casing:
    """A language's rules for upper and lower case. `dotless` pairs I with ı and İ with i, as Turkish does."""

    dotless: bool = False

    @classmethod
    def learn(cls, words: Iterable[str]) -> "Casing":
        text = "".join(words)
        return cls(dotless=text.count("ı") > 0.05 * text.count("i"))

    def lower(self, text: str) -> str:
        """Gives the text in lower case, at the same length. Python's str.lower() would turn İ into two characters."""
        return (text.replace("I", "ı") if self.dotless else text).replace("İ", "i").lower()

    def upper(self, text: str) -> str:
        return (text.replace("i", "İ") if self.dotless else text).upper()

    def title(self, text: str) -> str:
        return ("İ" if self.dotless and text[:1] == "i" else text[:1].title()) + text[1:]

    def fold(self, text: str) -> str:
        """Gives the text in lower case and decomposed, so that one edit moves an accent on any vowel."""
        return unicodedata.normalize("NFD", self.lower(text))

    def fold_all(self, words: Sequence[str]) -> list[str]:
        folded = self.fold("\n".join(words)).split("\n")  # several times as fast as word by word
        return folded if len(folded) == len(words) else list(map(self.fold, words))

    def spell(self, folded: str, casing: int, form: str, known: str | None) -> str:
        lemma = nfc(folded)
        if casing == IN_TITLE:
            return nfc(self.title(lemma))
        if casing == AS_FORM:
            shared = len(os.path.commonprefix([self.lower(form), lemma]))
            rest = self.upper(lemma[shared:]) if shape(form) == UPPER else lemma[shared:]
            return nfc(form[:shared] + rest)
        return known if casing == AS_KNOWN and known else lemma
