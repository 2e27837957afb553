"""Which words of a text are kept, and how their lemmas are spelled. The API and the commands filter with this code."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from lemmaflow.errors import LemmaflowError
from lemmaflow.text import literals
from lemmaflow.text.casing import Casing
from lemmaflow.text.records import plain_separator, tidy
from lemmaflow.text.words import CONTENT_CLASSES, Tags

# Parts of speech and `content`, as a list or as one string with commas.
Keep = str | Iterable[str]

_CONTENT = "CONTENT"
_UNIVERSAL_CLASSES = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()


@dataclass(frozen=True)
class WordFilter:
    """Which words to keep, and how to spell their lemmas. The default keeps every word as it is."""

    classes: frozenset[str] = frozenset()  # the parts of speech to keep
    keeps_content: bool = False
    lower: bool = False
    stop_words: frozenset[str] = frozenset()  # as `_plain` spells them
    casing: Casing = Casing()

    @classmethod
    def build(
        cls, keep: Keep | None, lower: bool, stop_words: Iterable[str], model_classes: Collection[str], casing: Casing
    ) -> "WordFilter":
        """Builds a filter from a user's choices, which it checks against the parts of speech that the model gives."""
        if isinstance(stop_words, str):
            raise TypeError('Expected a list of stop words, as in stop_words=["be", "have"].')
        classes = set() if keep is None else _named_classes(keep, model_classes)
        stopped = frozenset(_plain(word, casing) for word in stop_words)
        return cls(frozenset(classes - {_CONTENT}), _CONTENT in classes, lower, stopped, casing)

    @property
    def needs_tags(self) -> bool:
        return bool(self.classes) or self.keeps_content

    @property
    def drops_words(self) -> bool:
        return self.needs_tags or bool(self.stop_words)

    def kept(self, forms: Sequence[str], lemmas: Sequence[str], tags: Sequence[Tags] | None) -> Sequence[int]:
        """Finds the indexes of a sentence's words that pass. `tags` may be None unless the filter `needs_tags`."""
        indexes: Sequence[int] = range(len(forms))
        if self.needs_tags:
            assert tags is not None
            indexes = [index for index in indexes if self._has_kept_class(forms[index], tags[index].upos)]
        if self.stop_words:
            indexes = [index for index in indexes if not self.is_stop_word(forms[index], lemmas[index])]
        return indexes

    def spell(self, lemma: str) -> str:
        return self.casing.lower(lemma) if self.lower else lemma

    def apply(self, forms: Sequence[str], lemmas: list[str], tags: Sequence[Tags] | None) -> list[str]:
        """Spells the lemmas of a sentence's words that pass."""
        if self.drops_words:
            lemmas = [lemmas[index] for index in self.kept(forms, lemmas, tags)]
        return list(map(self.casing.lower, lemmas)) if self.lower else lemmas

    def _has_kept_class(self, form: str, upos: str) -> bool:
        return upos in self.classes or (self.keeps_content and upos in CONTENT_CLASSES and is_word(form))

    def is_stop_word(self, form: str, lemma: str) -> bool:
        return bool(self.stop_words) and any(_plain(word, self.casing) in self.stop_words for word in (lemma, form))


def is_word(form: str) -> bool:
    """Says whether the form has a letter and is no address, handle or emoticon. Treebanks may tag `%` as a noun."""
    return form.isalpha() or (any(map(str.isalpha, form)) and not literals.is_no_word(form))


def _plain(word: str, casing: Casing) -> str:
    return casing.lower(word if word.isascii() and word.isalpha() else plain_separator(tidy(word)))


def _named_classes(keep: Keep, model_classes: Collection[str]) -> set[str]:
    """Parses the parts of speech that `keep` names in any case, as the model spells them."""
    items = [keep] if isinstance(keep, str) or not isinstance(keep, Iterable) else list(keep)
    if not all(isinstance(item, str) for item in items):
        raise TypeError('Expected parts of speech, as in keep=["NOUN", "VERB"], or keep="content".')
    if not model_classes:
        raise LemmaflowError(
            "This model has learnt no parts of speech, so it cannot keep words by them. Use stop words, or a model "
            "that was trained on a corpus with UPOS, as those of `lemmaflow get` are."
        )
    is_universal = not set(CONTENT_CLASSES).isdisjoint(model_classes)
    choices = [*([_CONTENT, *_UNIVERSAL_CLASSES] if is_universal else []), *model_classes]
    by_upper_case = {choice.upper(): choice for choice in choices}
    names = " ".join(items).replace(",", " ").split()
    for name in names or [""]:
        if name.upper() not in by_upper_case:
            known = ", ".join(dict.fromkeys(choices)).replace(_CONTENT, "content")
            raise LemmaflowError(f"This model has no part of speech {name!r} to keep. Choose from: {known}.")
    return {name if name in choices else by_upper_case[name.upper()] for name in names}
