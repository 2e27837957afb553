"""A user's dictionary and corrections, which overrule the network."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from lemmaflow.heads.ranked import Ranked
from lemmaflow.model.preprocessor import Preprocessor
from lemmaflow.text.occurrences import Occurrence, occurrence_of
from lemmaflow.text.records import join_words, nfc, plain_separator, split_expression


class UserLemmas:
    """The user lemmas, by form and by single occurrence.

    An entry matches a form that is read the same, as `l’eau` and `l'eau` are. An exact entry comes first.
    """

    def __init__(self, preprocessor: Preprocessor, dictionary: Mapping[str, str]) -> None:
        self._preprocessor = preprocessor
        entries = dict(preprocessor.corrections) | dict(dictionary)
        self._occurrences: dict[str, list[tuple[Occurrence, str]]] = defaultdict(list)
        for key in list(entries):
            if found := occurrence_of(key):
                self._occurrences[found.form].append((found, entries.pop(key)))
        self._exact = {plain_separator(form): lemma for form, lemma in entries.items()}
        self._as_read = {self._read(form): lemma for form, lemma in entries.items()}
        self._loose = {preprocessor.loose_keys.same_convention(form): lemma for form, lemma in self._as_read.items()}

    def _read(self, form: str) -> str:
        words, separators = split_expression(form)
        return plain_separator(join_words([self._preprocessor.spelling.read(word) for word in words], separators))

    def _lemma_of(self, form: str) -> str | None:
        if lemma := self._exact.get(plain_separator(form)) or self._as_read.get(read := self._read(form)):
            return lemma
        # Two words that the corpus has, such as equus and aequus, are not spellings of each other.
        is_known = self._preprocessor.knowledge.was_learnt(read)
        return None if is_known else self._loose.get(self._preprocessor.loose_keys.same_convention(read))

    def apply(self, ranked: Ranked, forms: Sequence[str]) -> None:
        if not self._exact:
            return
        listed = {form: self._lemma_of(nfc(form)) for form in set(forms)}
        for item, form in enumerate(forms):
            if lemma := listed[form]:
                ranked.overrule(item, lemma)

    def apply_in_context(self, ranked: Ranked, sentences: Sequence[Sequence[str]]) -> None:
        """Applies the corrections of single occurrences. They come last, and so win over those of a whole form."""
        if not self._occurrences:
            return
        positions = ((words, index) for words in sentences for index in range(len(words)))
        for item, (words, index) in enumerate(positions):
            for occurrence, lemma in self._occurrences.get(nfc(words[index]), ()):
                if occurrence.covers(Occurrence.at(words, index)):
                    ranked.overrule(item, lemma)
