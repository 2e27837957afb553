"""A collection of tagged texts, kept as a number for each word, so that millions of words take little memory."""

import itertools
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lemmaflow.terms.spellings import with_acronyms
from lemmaflow.terms.term import Place, TermModel
from lemmaflow.text.arrays import Array
from lemmaflow.text.words import CutSentence, Tags

BREAK = "\n"  # it stands for the space after a sentence or a heading, which no term crosses
_CONTEXT_WORDS = 25  # on each side


class Written(NamedTuple):
    """A word as the text has it. The first word of French `du` has that form, and the second has none."""

    form: str
    lemma: str
    tags: Tags
    space: str  # after it


@dataclass
class TaggedBatch:
    """Some tagged sentences. A worker process makes it."""

    vocabulary: list[Written]
    words: Array  # indexes into `vocabulary`
    lengths: list[int]  # of the sentences
    places: list[Place]


def tag_batch(model: TermModel, sentences: Sequence[CutSentence], places: list[Place]) -> TaggedBatch:
    """Lemmatizes and tags the sentences, each of which has its place."""
    numbers: dict[tuple[str, str, Tags, str], int] = {}
    words: list[int] = []
    for cut, (found, found_tags) in zip(sentences, model.tagged([cut.words for cut in sentences]), strict=True):
        lemmas, tags = with_acronyms(cut.words, found), found_tags or ()
        forms, spaces = _as_written(cut)
        words += [numbers.setdefault(word, len(numbers)) for word in zip(forms, lemmas, tags, spaces, strict=True)]
    vocabulary = list(itertools.starmap(Written, numbers))
    return TaggedBatch(vocabulary, np.array(words, np.int32), [len(cut.words) for cut in sentences], places)


def _as_written(cut: CutSentence) -> tuple[list[str], list[str]]:
    """Lists the form of each word, and the space after it."""
    forms = list(cut.words)
    spaces = [" " * is_spaced for is_spaced in cut.spaces_after()[:-1]] + [BREAK]
    for first, size, token in cut.contractions:
        if cut.starts[first] == cut.starts[first + 1]:
            forms[first : first + size] = [token] + [""] * (size - 1)
            spaces[first : first + size - 1] = [""] * (size - 1)
    if "\n" in cut.text[cut.starts[0] : cut.ends[-1]]:
        for word in range(1, len(forms)):
            begins_line = "\n" in cut.text[cut.ends[word - 1] : cut.starts[word]]
            if begins_line and forms[word].istitle() and forms[word - 1].islower():
                spaces[word - 1] = BREAK
    return forms, spaces


def spell(words: Iterable[Written]) -> str:
    """Joins words with the spaces that the text has between them."""
    return "".join([word.form + word.space for word in words]).replace(BREAK, " ").strip()


def numbered(values: Iterable[Hashable]) -> Array:
    """Numbers the values by first appearance, so that equal ones share a number."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values], np.int32)


class CollectionBuilder:
    """Takes batches as they come, and keeps one vocabulary for all of them."""

    def __init__(self, batches: Iterable[TaggedBatch] = ()) -> None:
        self.numbers: dict[Written, int] = {}
        self.words = [np.zeros(0, np.int32)]
        self.lengths: list[int] = []
        self.places: list[Place] = []
        for batch in batches:
            self.add(batch)

    def add(self, batch: TaggedBatch) -> None:
        renumbered = [self.numbers.setdefault(word, len(self.numbers)) for word in batch.vocabulary]
        self.words.append(np.array(renumbered, np.int32)[batch.words])
        self.lengths += batch.lengths
        self.places += batch.places


class Collection:
    """The tagged words of all texts. A position is the number of a word, counted through all the texts."""

    def __init__(self, built: CollectionBuilder) -> None:
        self.places = built.places
        self.vocabulary = list(built.numbers)
        self.words: Array = np.concatenate(built.words)
        self.counts: Array = np.bincount(self.words, minlength=len(self.vocabulary))  # for each word of the vocabulary
        self.sentence_edges: Array = np.cumsum([0, *built.lengths])
        self.sentence_at: Array = np.repeat(np.arange(len(self.places), dtype=np.int32), built.lengths)
        self.document_of_sentence = numbered((place.file, place.text) for place in self.places)

    def __len__(self) -> int:
        return len(self.words)

    def each(self, value: Callable[[Written], object], dtype: type = bool) -> Array:
        """Computes a value once for each word of the vocabulary, and spreads it over the positions."""
        return np.array([value(word) for word in self.vocabulary], dtype)[self.words]

    def has_upos(self, *classes: str) -> Array:
        """Says for each position whether its word has one of these parts of speech."""
        return self.each(lambda word: word.tags.upos in classes)

    def span(self, start: int, stop: int) -> list[Written]:
        return [self.vocabulary[word] for word in self.words[start:stop].tolist()]

    def sentence_initial(self) -> Array:
        """Says for each position whether it may owe a capital to its position, as after a bullet or a colon."""
        opens = self.each(lambda word: word.space == BREAK or word.form == ":")
        is_mark = self.each(lambda word: bool(word.form) and not word.form[:1].isalpha())
        initial = np.roll(opens, 1)
        for _ in range(3):
            initial |= np.roll(initial & is_mark, 1)
        return initial

    def meaningful_capitals(self) -> Array:
        """Says for each position whether it has a capital. A noun's does not count in German, where all have one."""
        has_capital = self.each(lambda word: word.form[:1].isupper())
        is_noun = self.has_upos("NOUN")
        return has_capital & ~is_noun if (has_capital & is_noun).sum() > 0.8 * is_noun.sum() else has_capital

    def context(self, start: int, stop: int) -> str:
        """Spells the sentence around these words, or the nearest part of a long one."""
        sentence = self.sentence_at[start]
        first, last = self.sentence_edges[sentence : sentence + 2].tolist()
        return spell(self.span(max(first, start - _CONTEXT_WORDS), min(last, stop + _CONTEXT_WORDS)))
