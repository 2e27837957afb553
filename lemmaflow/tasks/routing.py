"""Sending each text to the model of its language. A text is a file, a row of a table, a line or a request."""

import itertools
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import regex

from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.base import Chunk, Document, Segment, Sentence, Shape
from lemmaflow.formats.documents.raw_text import TextChunk
from lemmaflow.formats.input_file import Malformed
from lemmaflow.formats.tables.texts import TextsChunk
from lemmaflow.formats.text_file import STANDARD_INPUT
from lemmaflow.runtime.loaded_model import LoadedModel
from lemmaflow.runtime.word_filter import WordFilter
from lemmaflow.text.words import CutSentence

# Each model would tokenize a text in its own way, so all of them score the same sequences of letters.
_MARKUP_OR_WORD = regex.compile(r"<[^<>]{0,200}>|&\w+;|(?:https?://|www\.|[@#])\S+|(\p{L}[\p{L}\p{M}]*)")
_CHARS_SCORED = 5000
_SAMPLE_CHARS = 250


@dataclass(frozen=True)
class Language:
    """One of a command's models, with the user's choices for it."""

    name: str  # as the output shows it
    model: LoadedModel
    word_filter: WordFilter = WordFilter()
    dictionary: Mapping[str, str] = field(default_factory=dict)  # the user's, which the model already follows


class Router:
    def __init__(self, languages: Sequence[Language]) -> None:
        self.languages = {language.name: language for language in languages}
        self.first, self.has_several = languages[0], len(languages) > 1
        for language in languages if self.has_several else ():
            if language.model.familiarity is None:
                cause = f"The model {language.name} keeps no words, so it cannot tell its language from others."
                raise LemmaflowError(f"{cause} Use it alone, or train model=ranker.")

    def choose(self, texts: Sequence[str]) -> list[str]:
        """Names for each text the language whose model knows its words best. The first wins a tie."""
        words = [list(filter(None, _MARKUP_OR_WORD.findall(_sample(text)))) for text in texts]
        judges = filter(None, (language.model.familiarity for language in self.languages.values()))
        by_text = zip(*(judge.scores(words) for judge in judges), strict=True)
        names = list(self.languages)
        return [names[scores.index(max(scores))] for scores in by_text]

    def language_of_file(self, document: Document) -> str | None:
        """Chooses a file's language by its first chunk. It is None where each row, line or request has its own."""
        if not self.has_several:
            return self.first.name
        if document.shape is Shape.TEXTS or (first := next(document.chunks, None)) is None:
            return None
        document.chunks = itertools.chain([first], document.chunks)
        is_request = isinstance(first, TextChunk) and document.file.path == STANDARD_INPUT
        return None if is_request or has_separate_texts(first) else self._language_of_chunk(first)

    def sentences(self, chunk: Chunk, language: str | None, malformed: Malformed) -> dict[str, list[Sentence]]:
        """Parses a chunk into the sentences of each language. `language` is that of its file."""
        if language is None and not has_separate_texts(chunk):
            language = self._language_of_chunk(chunk)
        if language is not None:
            return {language: chunk.sentences(malformed, self.languages[language].model.segment)}

        texts = _separate_texts(chunk)
        chosen = dict(zip(texts, self.choose(texts), strict=True))
        present = [language for name, language in self.languages.items() if name in chosen.values()]
        return {own.name: chunk.sentences(malformed, _segment_own(own, chosen)) for own in present}

    def by_language(self, counts: Counter[tuple[str, str]]) -> dict[str, Counter[str]]:
        """Splits counts whose keys are a language's name and a word."""
        return {name: Counter({word: n for (of, word), n in counts.items() if of == name}) for name in self.languages}

    def _language_of_chunk(self, chunk: Chunk) -> str:
        """Judges by the chunk's words, without its markup and its other columns."""
        sentences = chunk.sentences(Malformed("", skip=True), self.first.model.segment)
        return self.choose([" ".join(form for sentence in sentences for form in sentence.forms)])[0]


def has_separate_texts(chunk: Chunk) -> bool:
    """Says whether each of the chunk's rows or lines is a text of its own."""
    return isinstance(chunk, TextsChunk) or (isinstance(chunk, TextChunk) and chunk.by_line)


def _separate_texts(chunk: Chunk) -> list[str]:
    """Collects the texts that the chunk would hand to a segmenter."""
    texts: list[str] = []

    def collect(text: str, markup: bool = True) -> list[CutSentence]:
        texts.append(text)
        return []

    chunk.sentences(Malformed("", skip=True), collect)
    return texts


def _segment_own(language: Language, chosen: Mapping[str, str]) -> Segment:
    """Makes a segmenter that finds sentences only in the texts for which its language was `chosen`."""
    return lambda text, markup=True: language.model.segment(text, markup) if chosen[text] == language.name else []


def _sample(text: str) -> str:
    """Takes samples from all over a long text, since it may begin with an abstract in another language."""
    if len(text) <= _CHARS_SCORED:
        return text
    step = len(text) * _SAMPLE_CHARS // _CHARS_SCORED
    return " ".join(text[start : start + _SAMPLE_CHARS] for start in range(0, len(text), step))
