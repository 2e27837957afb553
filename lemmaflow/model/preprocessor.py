"""All of a model but its network. Training and the runtime prepare text with this same code."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from lemmaflow.errors import LemmaflowError
from lemmaflow.heads.codec import Codec
from lemmaflow.heads.registry import HEADS
from lemmaflow.heads.tag_set import TagSet
from lemmaflow.knowledge.usual_forms import UsualForms
from lemmaflow.model.migrations import upgrade_preprocessor
from lemmaflow.model.particles import Particles
from lemmaflow.segmenter import unicode_rules
from lemmaflow.segmenter.segmenter import Segmenter
from lemmaflow.segmenter.tidying.edits import KnownWords
from lemmaflow.segmenter.tidying.steps import cut_tidied
from lemmaflow.stored import Json, from_stored, to_stored
from lemmaflow.text.arrays import Arrays
from lemmaflow.text.loose_keys import LooseKeys
from lemmaflow.text.records import Record, plain_separator
from lemmaflow.text.spelling import Spelling
from lemmaflow.text.subwords import Subwords
from lemmaflow.text.vectors import WordVectors
from lemmaflow.text.words import CutSentence
from lemmaflow.text.writing import Writing

# What follows a word. Separators seen in training have the ids after these.
IN_SENTENCE, END_OF_EXPRESSION, UNKNOWN_SEPARATOR = range(3)
_FIRST_SEPARATOR = 3


def corpus_signal(name: str) -> str:
    """Makes the key under which the identity of a corpus is stored.

    A model that has learnt from several corpora must be told whose lemmas are wanted. Its network has no input for
    that, but has one for what follows each word, which within a sentence would always be `IN_SENTENCE`. The first
    corpus keeps that id, and each other has an id of its own, so its key is listed in `Preprocessor.separators`. The
    tab keeps the key apart from the real separators, none of which has one.
    """
    return f"\t{name}"


def _spelling_samples(codec: Codec[Any, Any]) -> list[str]:
    """Lists strings that show which letters the corpus uses."""
    return [*codec.knowledge.learnt_words(), codec.data.alphabet]


@dataclass
class Preprocessor:
    codec: Codec[Any, Any]
    knows_sentences: bool
    knows_expressions: bool
    separators: list[str]  # between the words of expressions; also the `corpus_signal` of each corpus but the first
    corrections: list[tuple[str, str]] = field(default_factory=list)  # from review sheets; they overrule the network
    reads_lone_words_as_text: bool = False  # and not as expressions, of which it has learnt only derived ones
    vectors: WordVectors | None = None
    segmenter: Segmenter | None = None
    writing: Writing | None = None
    particles: Particles | None = None
    tag_set: TagSet | None = None
    subwords: Subwords | None = None
    context_reach: int = 0  # how many words to each side the context encoder sees; 0 is the whole sentence
    conventions: list[str] = field(default_factory=list)  # of the corpora, if it has learnt several
    convention: str = ""  # the one that it follows; empty is the first

    def __post_init__(self) -> None:
        self._separator_ids = {text: number for number, text in enumerate(self.separators, _FIRST_SEPARATOR)}
        self.separator_count = _FIRST_SEPARATOR + len(self.separators)
        self.loose_keys = LooseKeys(self.codec.data.same_letters)
        self.knowledge = self.codec.knowledge
        letters = functools.partial(_spelling_samples, self.codec)
        self.spelling = Spelling(letters, self.knowledge.was_learnt, self.codec.data.same_letters)

    def following(self, convention: str) -> "Preprocessor":
        """Makes a copy that follows this convention, and so gives the lemmas of that corpus."""
        if convention not in self.conventions:
            known = f"Choose from: {', '.join(self.conventions)}" if self.conventions else "It has learnt only one"
            raise LemmaflowError(f"This model has no convention {convention!r}. {known}.")
        return replace(self, codec=self.codec.following(self.conventions.index(convention)), convention=convention)

    def in_sentence(self, convention: str = "") -> int:
        """Looks up the id that follows each word of a sentence, which tells the network whose lemmas are wanted."""
        return self._separator_ids.get(corpus_signal(convention or self.convention), IN_SENTENCE)

    def segment(self, text: str, markup: bool = True) -> list[CutSentence]:
        """Cuts raw text into sentences. `markup` is false for text that a parser has taken out of its markup."""
        if self._informed_segmenter:
            return self._informed_segmenter.segment(text, markup)
        return cut_tidied(text, unicode_rules.segment, KnownWords(self.knowledge.knows), markup)

    @functools.cached_property
    def _informed_segmenter(self) -> Segmenter | None:
        return self.segmenter and self.segmenter.within_model(
            self.knowledge, self.loose_keys, self.writing or Writing()
        )

    @functools.cached_property
    def _usual_forms(self) -> UsualForms | None:
        return UsualForms(self.writing, self.knowledge) if self.writing else None

    def usual_forms(self, forms: list[str]) -> list[str]:
        return self._usual_forms.of(forms) if self._usual_forms else forms

    def whole_lemma(self, lemma: str, form: str) -> str:
        """Puts back what reading the form took out: a compound's first parts, or foreign letters, as in `Dvořák`."""
        if self._usual_forms and self._usual_forms.has_changed(form):
            return self._usual_forms.whole_lemma(form, lemma)
        return lemma if self.knowledge.was_learnt(lemma) else self.spelling.with_own_letters(lemma, form)

    def to_stored(self) -> Json:
        return to_stored(self) | {"codec_name": self.codec.name, "codec": to_stored(self.codec.data)}

    @classmethod
    def from_stored(cls, stored: Json, format: int) -> "Preprocessor":
        stored = upgrade_preprocessor(stored, format)
        if (name := stored.pop("codec_name")) not in HEADS:
            raise LemmaflowError(f"This model has the head {name!r}, which this lemmaflow lacks. Upgrade lemmaflow.")
        codec_class = HEADS[name].codec
        return from_stored(cls, stored | {"codec": codec_class(from_stored(codec_class.data_class, stored["codec"]))})

    def embedding_inputs(self, forms: Sequence[str]) -> Arrays:
        return {"word_vectors": self.vectors.lookup(forms)} if self.vectors else {}

    def separator_ids(self, record: Record) -> list[int]:
        if record.is_sentence or not self.knows_expressions:
            return [self.in_sentence(record.convention)] * len(record.words)
        found = (self._separator_ids.get(plain_separator(text), UNKNOWN_SEPARATOR) for text in record.separators)
        return [*found, END_OF_EXPRESSION]
