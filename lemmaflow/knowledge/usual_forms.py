"""What the model reads in place of a word that it does not know: its usual spelling, or a compound's last part."""

import functools
import unicodedata

import regex

from lemmaflow.knowledge.compounds import last_part
from lemmaflow.knowledge.model_knowledge import Knowledge
from lemmaflow.text.writing import Writing

_HALF_WIDTH_KANA = "[\uff66-\uff9f]"
_ROMAN_NUMERAL = regex.compile("[ivxlcdm]+")
_MAY_BE_COMPOUND = r"\p{L}{7}|\w-\p{L}{3}"
_FORMS_CACHED = 20_000


class UsualForms:
    def __init__(self, writing: Writing, knowledge: Knowledge) -> None:
        self._knowledge, self._has_compounds = knowledge, writing.compounds
        self._decorations = [(regex.compile(pattern), plain) for pattern, plain in writing.decorations]
        self._variants = [(regex.compile(pattern), usual) for pattern, usual in writing.variants]
        patterns = [_HALF_WIDTH_KANA, *(pattern for pattern, _ in (*writing.decorations, *writing.variants))]
        patterns += [_MAY_BE_COMPOUND] if writing.compounds else []
        self._may_differ = regex.compile(f"(?|{'|'.join(patterns)})")
        self._split = functools.lru_cache(_FORMS_CACHED)(self._start_and_rest)

    def of(self, forms: list[str]) -> list[str]:
        """Returns what to read for each form. A form that the model knows stays as it is."""
        unusual = list(filter(self._may_differ.search, forms))
        are_known = self._knowledge.are_known(unusual)
        unknown = (form for form, is_known in zip(unusual, are_known, strict=True) if not is_known or "-" in form)
        usual = {form: self._split(form)[1] for form in unknown}
        return [usual.get(form, form) for form in forms] if usual else forms

    def has_changed(self, form: str) -> bool:
        return self._split(form)[1] != form

    def whole_lemma(self, form: str, lemma: str) -> str:
        """Puts the first parts of a compound that `of` has changed before the lemma of its last part."""
        start, casing = self._split(form)[0], self._knowledge.casing
        if "-" in start and self._knowledge.are_headwords([form])[0]:  # such as Nordrhein-Westfalen
            return form
        if not start or start.endswith("-"):
            return start + lemma
        if "-" in start:
            return start + casing.lower(lemma)
        whole = casing.lower(start + lemma)
        return casing.title(whole) if lemma[:1].isupper() else whole

    def _start_and_rest(self, form: str) -> tuple[str, str]:
        if self._is_whole(form):
            return "", form
        usual = self._usual_spelling(form)
        if not self._has_compounds or self._is_whole(usual):
            return "", usual
        rest = last_part(usual, self._knowledge)
        start = usual[: len(usual) - len(rest)]
        return start, self._knowledge.casing.title(rest) if start.rpartition("-")[2].istitle() else rest

    def _is_whole(self, form: str) -> bool:
        """Says whether the form is known. One with a hyphen must be in the corpus, or it is taken for a name."""
        if self._has_compounds and "-" in form:
            return self._knowledge.was_learnt(form)
        return bool(self._knowledge.are_known([form])[0])

    def _usual_spelling(self, form: str) -> str:
        if regex.search(_HALF_WIDTH_KANA, form):
            form = unicodedata.normalize("NFKC", form)
        for pattern, plain in self._decorations:
            form = pattern.sub(plain, form)
        spellings = {form}
        for pattern, usual in () if _ROMAN_NUMERAL.fullmatch(form) else self._variants:
            spellings |= {pattern.sub(usual, spelling) for spelling in spellings}
        others = sorted(spellings - {form})
        known = [other for other, is_known in zip(others, self._knowledge.are_known(others), strict=True) if is_known]
        return max(known, key=self._knowledge.frequency, default=form)
