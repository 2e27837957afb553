"""Running a model on many raw texts, in batches of sentences that cross from one text to the next."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from lemmaflow.runtime.answers import words_of
from lemmaflow.runtime.loaded_model import LoadedModel
from lemmaflow.runtime.word_filter import WordFilter
from lemmaflow.text.words import CutSentence, Word

_SENTENCES_IN_BATCH = 2000

Item = TypeVar("Item")


def map_texts(
    model: LoadedModel, texts: Iterable[str | None], items_of: Callable[[list[CutSentence]], Iterable[list[Item]]]
) -> list[list[Item] | None]:
    """Collects for each text the items of all of its sentences, or None for a text that is None.

    `items_of` takes a batch of sentences, and returns the items of each.
    """
    results: list[list[Item] | None] = []

    def sentences() -> Iterator[tuple[list[Item], CutSentence]]:
        for text in texts:
            own: list[Item] = []
            results.append(None if text is None else own)
            yield from zip(itertools.repeat(own), model.segment(text) if text else ())

    waiting = sentences()
    while batch := list(itertools.islice(waiting, _SENTENCES_IN_BATCH)):
        for (own, _), items in zip(batch, items_of([cut for _, cut in batch]), strict=True):
            own += items
    return results


def kept_lemmas(model: LoadedModel, word_filter: WordFilter, cuts: list[CutSentence]) -> Iterator[list[str]]:
    """Yields the lemmas of each sentence's words that pass the filter."""
    sentences = [cut.words for cut in cuts]
    for forms, (lemmas, tags) in zip(sentences, model.tagged(sentences, word_filter.needs_tags), strict=True):
        yield word_filter.apply(forms, lemmas, tags)


def analyzed(model: LoadedModel, cuts: list[CutSentence]) -> list[list[Word]]:
    found = zip(cuts, model.best([cut.words for cut in cuts], tags=True), strict=True)
    return [words_of(cut.typed_forms(), best, cut.starts, cut.ends) for cut, best in found]
