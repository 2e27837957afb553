"""A vocabulary list: each lemma with its part of speech, its counts, its forms and an example."""

import functools
import itertools
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from lemmaflow.formats.base import Sentence, Shape
from lemmaflow.formats.listings import Listing, by_language
from lemmaflow.limits import MAX_WORD_CHARS
from lemmaflow.runtime.loaded_model import LoadedModel
from lemmaflow.runtime.word_filter import WordFilter, is_word
from lemmaflow.tasks.driver import Driver
from lemmaflow.tasks.jobs import EachFile, Job, ParsedChunk
from lemmaflow.tasks.routing import Language
from lemmaflow.text.records import Surface, nfc
from lemmaflow.text.words import Tags

_CONTEXT_CHARS = 80  # on each side of an example's word
_FEWEST_WORDS_IN_EXAMPLE = 5  # a heading shows little of a word's use
_HEADER = ("lemma", "upos", "count", "documents", "forms", "example")

_Key = tuple[str, str, str]  # of a row: its language, lemma and part of speech


@dataclass
class _Counts:
    """The counts and examples of a chunk, a file or the corpus. Flat tables pickle and add up faster than objects."""

    forms: Counter[tuple[_Key, str]] = field(default_factory=Counter)
    documents: Counter[_Key] = field(default_factory=Counter)  # in a chunk, only the rows of a table
    examples: dict[_Key, str] = field(default_factory=dict)
    short_examples: dict[_Key, str] = field(default_factory=dict)

    def update(self, later: "_Counts") -> None:
        self.forms.update(later.forms)
        self.documents.update(later.documents)
        for own, others in ((self.examples, later.examples), (self.short_examples, later.short_examples)):
            own.update({key: example for key, example in others.items() if key not in own})

    def add_file(self, file: "_Counts") -> None:
        """A document is a row of a table of texts, or else the whole file."""
        file.documents = file.documents or Counter({key: 1 for key, _ in file.forms})
        self.update(file)


def vocabulary(driver: Driver) -> Listing:
    """Builds the list, with the commonest lemmas of each language first."""
    total = _Counts()
    driver.run(_CountJob(), EachFile(total.add_file))
    forms: dict[_Key, list[str]] = {}
    occurrences: Counter[_Key] = Counter()
    for (key, form), count in total.forms.most_common():
        forms.setdefault(key, []).append(form)
        occurrences[key] += count

    examples = total.short_examples | total.examples
    rows: dict[str, list[tuple[object, ...]]] = {name: [] for name in driver.router.languages}
    for key in sorted(occurrences, key=lambda key: (-occurrences[key], key[1].casefold(), key)):
        language, lemma, upos = key
        rows[language].append((lemma, upos or None, occurrences[key], total.documents[key], forms[key], examples[key]))
    return by_language(_HEADER, rows)


class _CountJob(Job[_Counts]):
    def run(self, parsed: ParsedChunk) -> _Counts:
        counts = _Counts()
        for language, sentences in parsed.by_language:
            _count(counts, parsed, language, sentences)
        return counts


def _count(counts: _Counts, parsed: ParsedChunk, language: Language, sentences: list[Sentence]) -> None:
    in_rows: set[tuple[_Key, int]] = set()
    entry_of = functools.cache(functools.partial(_entry, language.name, language.word_filter))
    for sentence, (lemmas, classes) in zip(sentences, _lemmas_and_classes(language.model, sentences), strict=True):
        entries = list(map(entry_of, lemmas, classes, sentence.words))
        counts.forms.update(filter(None, entries))
        indexes = {entry[0]: index for index, entry in enumerate(entries) if entry}
        if parsed.shape is Shape.TEXTS:
            in_rows.update(zip(indexes, itertools.repeat(sentence.positions[0])))
        examples = counts.examples if len(lemmas) >= _FEWEST_WORDS_IN_EXAMPLE else counts.short_examples
        if new := indexes.keys() - examples.keys():
            text = _Text(parsed.chunk.surface(sentence))
            examples.update({key: text.around(indexes[key]) for key in new})
    counts.documents.update(key for key, _ in in_rows)


def _lemmas_and_classes(model: LoadedModel, sentences: list[Sentence]) -> Iterator[tuple[list[str], list[str]]]:
    words = [sentence.words for sentence in sentences]
    if model.has_tags:
        for best in model.best(words, tags=True):
            yield best.lemmas, [tags.upos for tags in best.tags or ()]
    else:
        for lemmas in model.lemmas(words):
            yield lemmas, [""] * len(lemmas)


def _entry(language: str, word_filter: WordFilter, lemma: str, upos: str, form: str) -> tuple[_Key, str] | None:
    """Makes a word's key in `_Counts.forms`, or None. Marks and numbers count only if their class is asked for."""
    is_listed = len(form) <= MAX_WORD_CHARS and (is_word(form) or upos in word_filter.classes)
    if not is_listed or not word_filter.kept([form], [lemma], [Tags(upos)]):
        return None
    return (language, word_filter.spell(lemma), upos), nfc(form)


class _Text:
    """A sentence on one line, and where its words are."""

    def __init__(self, surface: Surface) -> None:
        self._text = surface.text
        lengths = [len(token) + space for token, space in zip(surface.tokens, surface.spaces, strict=True)]
        spans = itertools.pairwise(itertools.accumulate(lengths, initial=0))
        self._spans = [span for span, size in zip(spans, surface.sizes, strict=True) for _ in range(size)]

    def around(self, word: int) -> str:
        """Returns the sentence, or of a long one the whole words near this one."""
        text, (start, end) = self._text, self._spans[word]
        if len(text) <= 2 * _CONTEXT_CHARS:
            return text
        before, after = text[max(start - _CONTEXT_CHARS, 0) : start], text[end : end + _CONTEXT_CHARS]
        if start > _CONTEXT_CHARS:
            before = "… " + before.split(" ", 1)[-1]
        if end + _CONTEXT_CHARS < len(text):
            after = after.rsplit(" ", 1)[0] + " …"
        return before + text[start:end] + after
