"""A vocabulary list: each lemma with its part of speech, its counts, its forms and an example."""

import functools
import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from lemmaflow.formats.base import Sentence, Shape
from lemmaflow.limits import MAX_WORD_CHARS
from lemmaflow.runtime.lemmatizer import Lemmatizer
from lemmaflow.runtime.word_filter import WordFilter, is_word
from lemmaflow.tasks.word_tables.reading import Passage, Reading, count_files
from lemmaflow.text.records import Surface, nfc
from lemmaflow.text.words import Tags

_CONTEXT_CHARS = 80  # on each side of an example's word
_FEWEST_WORDS_IN_EXAMPLE = 5  # a heading shows little of a word's use


class Row(NamedTuple):
    lemma: str
    upos: str | None
    count: int  # type: ignore[assignment]  # the field hides tuple's method
    documents: int
    forms: Sequence[str]  # the commonest first
    example: str


@dataclass
class _Counts:
    """The counts and examples of a passage, a file or the corpus.

    All keys start with a lemma and its part of speech. Flat tables pickle and add up much faster than objects.
    """

    forms: Counter[tuple[str, str, str]] = field(default_factory=Counter)
    documents: Counter[tuple[str, str]] = field(default_factory=Counter)  # in a passage, only the rows of a table
    examples: dict[tuple[str, str], str] = field(default_factory=dict)
    short_examples: dict[tuple[str, str], str] = field(default_factory=dict)

    def update(self, other: "_Counts") -> None:
        self.forms.update(other.forms)
        self.documents.update(other.documents)
        for own, later in ((self.examples, other.examples), (self.short_examples, other.short_examples)):
            own.update({key: example for key, example in later.items() if key not in own})


def vocabulary(lemmatizer: Lemmatizer, reading: Reading, chosen: WordFilter) -> list[Row]:
    """Gives the rows of the list, the commonest first. A document is a file, or a row of a table of texts."""
    total = _Counts()
    for counts in count_files(lemmatizer, reading, functools.partial(_count, chosen)):
        counts.documents = counts.documents or Counter({key[:2]: 1 for key in counts.forms})
        total.update(counts)
    forms: dict[tuple[str, str], list[str]] = {}
    occurrences: Counter[tuple[str, str]] = Counter()
    for (lemma, upos, form), count in total.forms.most_common():
        forms.setdefault((lemma, upos), []).append(form)
        occurrences[lemma, upos] += count
    examples = total.short_examples | total.examples
    rows = [
        Row(key[0], key[1] or None, count, total.documents[key], forms[key], examples[key])
        for key, count in occurrences.items()
    ]
    return sorted(rows, key=lambda row: (-row.count, row.lemma.casefold(), row.lemma, row.upos or ""))


def _count(chosen: WordFilter, lemmatizer: Lemmatizer, passage: Passage, sentences: list[Sentence]) -> _Counts:
    counts = _Counts()
    in_rows: set[tuple[tuple[str, str], int]] = set()
    entry_of = functools.cache(functools.partial(_entry, chosen))
    for sentence, (lemmas, classes) in zip(sentences, _lemmas_and_classes(lemmatizer, sentences), strict=True):
        entries = list(map(entry_of, lemmas, classes, sentence.forms))
        counts.forms.update(filter(None, entries))
        places = {entry[:2]: place for place, entry in enumerate(entries) if entry}
        if passage.shape is Shape.TEXTS:
            in_rows.update(zip(places, itertools.repeat(sentence.places[0])))
        examples = counts.examples if len(lemmas) >= _FEWEST_WORDS_IN_EXAMPLE else counts.short_examples
        if new := places.keys() - examples.keys():
            text = _Text(passage.surface(sentence))
            examples.update({key: text.around(places[key]) for key in new})
    counts.documents.update(key for key, _ in in_rows)
    return counts


def _lemmas_and_classes(lemmatizer: Lemmatizer, sentences: list[Sentence]) -> Iterator[tuple[list[str], list[str]]]:
    forms = [sentence.forms for sentence in sentences]
    if lemmatizer.has_tags:
        for choices, tags in lemmatizer.rank_tagged(forms, 1):
            yield [ranked[0].lemma for ranked in choices], [tag.upos for tag in tags]
    else:
        for lemmas in lemmatizer.stream(forms):
            yield lemmas, [""] * len(lemmas)


def _entry(chosen: WordFilter, lemma: str, upos: str, form: str) -> tuple[str, str, str] | None:
    """Gives a word's key in `_Counts.forms`, or None. Marks and numbers count only if their class is asked for."""
    is_listed = len(form) <= MAX_WORD_CHARS and (is_word(form) or upos in chosen.classes)
    if not is_listed or not chosen.kept([form], [lemma], [Tags(upos)]):
        return None
    return chosen.spell(lemma), upos, nfc(form)


class _Text:
    """A sentence on one line, and where its words are."""

    def __init__(self, surface: Surface) -> None:
        self._text = surface.text
        lengths = [len(token) + space for token, space in zip(surface.tokens, surface.spaces, strict=True)]
        spans = itertools.pairwise(itertools.accumulate(lengths, initial=0))
        self._spans = [span for span, size in zip(spans, surface.sizes, strict=True) for _ in range(size)]

    def around(self, word: int) -> str:
        """Gives the sentence, or of a long one the whole words near this one."""
        text, (start, end) = self._text, self._spans[word]
        if len(text) <= 2 * _CONTEXT_CHARS:
            return text
        before, after = text[max(start - _CONTEXT_CHARS, 0) : start], text[end : end + _CONTEXT_CHARS]
        if start > _CONTEXT_CHARS:
            before = "… " + before.split(" ", 1)[-1]
        if end + _CONTEXT_CHARS < len(text):
            after = after.rsplit(" ", 1)[0] + " …"
        return before + text[start:end] + after
