"""One occurrence of a form, known by the words around it. A review sheet shows it as `words before [form] after`."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from lemmaflow.text.records import Record, nfc, tidy

_CONTEXT_WORDS = 6
_LONGEST_SIDE = 240  # characters
_PIECE = regex.compile(r"\w+|\S")  # so that it does not matter whether a person types a space before a mark


@dataclass(frozen=True)
class Occurrence:
    before: str
    form: str
    after: str

    @classmethod
    def at(cls, words: Sequence[str], index: int) -> "Occurrence":
        before, after = words[max(index - _CONTEXT_WORDS, 0) : index], words[index + 1 : index + 1 + _CONTEXT_WORDS]
        while len(" ".join(before)) > _LONGEST_SIDE:
            before = before[1:]
        while len(" ".join(after)) > _LONGEST_SIDE:
            after = after[:-1]
        return cls(tidy(" ".join(before)), tidy(words[index]), tidy(" ".join(after)))

    @classmethod
    def parse(cls, form: str, context: str) -> "Occurrence | None":
        before, found, after = f" {tidy(context)} ".partition(f" [{tidy(form)}] ")
        return cls(before.strip(), tidy(form), after.strip()) if found else None

    def __str__(self) -> str:
        return f"{self.before} [{self.form}] {self.after}".strip()

    def covers(self, other: "Occurrence") -> bool:
        """Says whether the other occurrence has the same form, with this one's context around it.

        A person may shorten a context. It then holds wherever the words that are left stand around the form.
        """
        before, after = _PIECE.findall(self.before), _PIECE.findall(self.after)
        fits_before = not before or _PIECE.findall(other.before)[-len(before) :] == before
        return self.form == other.form and fits_before and _PIECE.findall(other.after)[: len(after)] == after

    def as_record(self, lemma: str, line: int) -> Record:
        """Gives the occurrence as a sentence in which only this word is labelled."""
        before, after = self.before.split(), self.after.split()
        lemmas = (*[None] * len(before), nfc(lemma), *[None] * len(after))
        return Record((*before, self.form, *after), lemmas=lemmas, corrected=True, line=line)


def entries_of(record: Record) -> list[tuple[str, str]]:
    """Gives a record as dictionary entries. The key for one occurrence is its form, a tab, and its context."""
    if not (record.corrected and record.is_sentence):
        return record.pairs()
    labelled = [(index, lemma) for index, lemma in enumerate(record.lemmas) if lemma]
    occurrences = [
        (Occurrence(" ".join(record.words[:n]), record.words[n], " ".join(record.words[n + 1 :])), lemma)
        for n, lemma in labelled
    ]
    return [(f"{found.form}\t{found}", lemma) for found, lemma in occurrences]


def occurrence_of(key: str) -> Occurrence | None:
    """Gives the occurrence that a dictionary key names, or None for the key of a plain entry."""
    form, _, context = key.partition("\t")
    return Occurrence.parse(form, context) if context else None
