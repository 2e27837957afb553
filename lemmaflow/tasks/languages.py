"""Which of several models a text goes to, and which texts are in none of their languages."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import regex

from lemmaflow.errors import LemmaflowError
from lemmaflow.runtime.lemmatizer import Lemmatizer
from lemmaflow.runtime.word_filter import WordFilter

log = logging.getLogger(__name__)

# Each model would cut a text in its own way, so all of them score the same runs of letters.
_MARKUP_OR_WORD = regex.compile(r"<[^<>]{0,200}>|&\w+;|(?:https?://|www\.|[@#])\S+|(\p{L}[\p{L}\p{M}]*)")
_CHARS_SCORED = 5000
_STRETCH_CHARS = 250


@dataclass(frozen=True)
class Model:
    lemmatizer: Lemmatizer
    language: str = ""  # its name in the output
    word_filter: WordFilter = WordFilter()


@dataclass
class Models:
    """The models of one command. To `Workers` they are one."""

    members: list[Model]

    def __post_init__(self) -> None:
        for model in self.members if self.are_several else ():
            if model.lemmatizer.familiarity is None:
                cause = f"The model {model.language} keeps no words, so it cannot tell its language from others."
                raise LemmaflowError(f"{cause} Use it alone, or train model=ranker.")

    @property
    def are_several(self) -> bool:
        return len(self.members) > 1

    @property
    def knows_expressions(self) -> bool:
        return all(model.lemmatizer.knows_expressions for model in self.members)

    def choose(self, texts: Sequence[str | None]) -> list[int]:
        """Gives for each text the number of the model that knows its words best. The first wins a tie."""
        words = [list(filter(None, _MARKUP_OR_WORD.findall(_sample(text or "")))) for text in texts]
        judges = filter(None, (model.lemmatizer.familiarity for model in self.members))
        by_text = zip(*(judge.scores(words) for judge in judges), strict=True)
        return [scores.index(max(scores)) for scores in by_text]


def _sample(text: str) -> str:
    """Takes stretches from all over a long text, since it may begin with an abstract in another language."""
    if len(text) <= _CHARS_SCORED:
        return text
    step = len(text) * _STRETCH_CHARS // _CHARS_SCORED
    return " ".join(text[start : start + _STRETCH_CHARS] for start in range(0, len(text), step))


@dataclass
class LanguageCounts:
    """How many texts each language has. A text is a file, or a row of a table."""

    by_language: Counter[str] = field(default_factory=Counter)
    foreign: int = 0  # they look like none of the models' languages
    first_foreign: str = ""  # where it stands

    def add(self, other: "LanguageCounts") -> None:
        self.by_language += other.by_language
        self.foreign += other.foreign
        self.first_foreign = self.first_foreign or other.first_foreign

    def report(self, models: Models) -> None:
        if models.are_several:
            counts = (f"{model.language} {self.by_language[model.language]:,}" for model in models.members)
            log.info("Texts by language: %s.", ", ".join(counts))
        if self.foreign:
            verb = "looks" if self.foreign == 1 else "look"
            found = f"{self.foreign:,} of {self.by_language.total():,} texts {verb} like another language"
            log.warning("%s, first in %s. Give a model for each language, as in fr,nl,en.", found, self.first_foreign)
