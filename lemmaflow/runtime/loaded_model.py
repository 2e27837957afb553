"""A model in memory, with all that the API, the commands and the work on terms ask of it."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from lemmaflow.heads.codec import RunStage
from lemmaflow.heads.ranked import Ranked
from lemmaflow.model.model_file import ModelFile, SettledForms, read_model_bytes, reading_model
from lemmaflow.runtime.answers import by_sentence, scored_lemmas
from lemmaflow.runtime.arguments import tidy_entries
from lemmaflow.runtime.familiarity import Familiarity
from lemmaflow.runtime.forks import ForkSafeLock
from lemmaflow.runtime.onnx_stages import OnnxStages
from lemmaflow.runtime.predictor import Predictor
from lemmaflow.runtime.quick_path import QuickPath
from lemmaflow.runtime.readings import RANKED_LEMMAS, readings_of
from lemmaflow.runtime.word_filter import Keep, WordFilter
from lemmaflow.segmenter.tidying.steps import without_markup
from lemmaflow.text.records import Prediction, Record, expression, nfc, tidy
from lemmaflow.text.words import CutSentence, Reading, ScoredLemma, Tags

log = logging.getLogger(__name__)

_NO_EXPRESSIONS = (
    "This model has learnt no expressions, so it lemmatizes their words one by one, and adjectives will not agree with "
    "their nouns. Train on a treebank with data.derive_expressions=true, as `lemmaflow get` does, or on terms."
)
_MOST_LIKELY_LEMMAS = 6
_WORDS_IN_CHUNK = 20_000

Sentences = Iterable[Sequence[str]]


class LoadedModel:
    """Threads may share one. One that was loaded from a model file can be pickled for worker processes."""

    def __init__(
        self,
        file: ModelFile,
        run: RunStage,
        dictionary: Mapping[str, str] | None = None,
        convention: str | None = None,
    ) -> None:
        """Wraps a parsed model. `run` computes its stages, with onnxruntime or with a checkpoint's torch module."""
        self.info = file.info
        self.preprocessor = file.preprocessor.following(convention) if convention else file.preprocessor
        self.knows_sentences = self.preprocessor.knows_sentences
        self.knows_expressions = self.preprocessor.knows_expressions
        self.has_tags = self.preprocessor.tag_set is not None
        self.predictor = Predictor(self.preprocessor, run, file.calibration, tidy_entries(dictionary or {}))
        self._quick_path = QuickPath(self.predictor, SettledForms() if convention else file.settled)
        self._lock = ForkSafeLock()
        self._has_warned = False
        self._pickled_as: tuple[Any, ...] | None = None

    @classmethod
    def load(
        cls,
        path: Path,
        threads: int | None = None,
        dictionary: Mapping[str, str] | None = None,
        convention: str | None = None,
    ) -> "LoadedModel":
        """Loads a model file, a run's folder or a stored name, as `Lemmatizer.load` explains."""
        return cls.from_bytes(read_model_bytes(path), str(path), threads, dictionary, convention)

    @classmethod
    def from_bytes(
        cls,
        content: bytes,
        name: str,
        threads: int | None = None,
        dictionary: Mapping[str, str] | None = None,
        convention: str | None = None,
    ) -> "LoadedModel":
        """Loads the content of a model file. Messages call it by `name`."""
        dictionary = tidy_entries(dictionary or {})
        file = ModelFile.parse(content, name)
        with reading_model(name):
            model = cls(file, OnnxStages(file.graphs, threads), dictionary, convention)
        model._pickled_as = content, name, threads, dictionary, convention
        return model

    def __reduce__(self) -> tuple[Any, ...]:
        if self._pickled_as is None:
            raise TypeError("Only a model from a model file can be pickled. Make one with: lemmaflow export CKPT")
        return type(self).from_bytes, self._pickled_as

    def segment(self, text: str, markup: bool = True) -> list[CutSentence]:
        return self.preprocessor.segment(text, markup)

    def lemmas(self, sentences: Sentences) -> Iterator[list[str]]:
        """Yields each sentence's best lemmas, by the quick path."""
        return (lemmas for lemmas, _ in self.tagged(sentences, tags=False))

    def tagged(self, sentences: Sentences, tags: bool = True) -> Iterator[tuple[list[str], list[Tags] | None]]:
        """Yields each sentence's best lemmas and, if the model has any, its tags, by the quick path."""
        for chunk in _chunks_of(sentences):
            with self._lock:
                ranked = self._quick_path.best(chunk, tags)
            yield from zip(
                by_sentence(ranked.lemmas[:, 0].tolist(), chunk), _tags_by_sentence(ranked, chunk), strict=True
            )

    def best(self, sentences: Sentences, tags: bool) -> Iterator[Prediction]:
        """Yields each sentence's best lemmas with their probabilities and, if the model has any, perhaps its tags."""
        for chunk in _chunks_of(sentences):
            ranked = self._rank(chunk, 1, tags)
            lemmas = by_sentence(ranked.lemmas[:, 0].tolist(), chunk)
            probabilities = by_sentence(ranked.probabilities[:, 0].tolist(), chunk)
            yield from map(Prediction, lemmas, probabilities, _tags_by_sentence(ranked, chunk))

    def rank(
        self, sentences: Sentences, n_best: int, tags: bool = False
    ) -> Iterator[tuple[list[list[ScoredLemma]], list[Tags] | None]]:
        """Yields for each sentence its words' `n_best` lemmas, and its tags as `best` does."""
        for chunk in _chunks_of(sentences):
            ranked = self._rank(chunk, n_best, tags)
            yield from zip(by_sentence(scored_lemmas(ranked), chunk), _tags_by_sentence(ranked, chunk), strict=True)

    def likely_lemmas(self, sentences: Sentences, threshold: float) -> list[list[str]]:
        """Lists for each word of all sentences its best lemma, and the others that have at least this probability."""
        found = []
        for chunk in _chunks_of(sentences):
            ranked = self._rank(chunk, _MOST_LIKELY_LEMMAS)
            counts = (ranked.probabilities >= threshold).sum(axis=1).clip(1).tolist()
            found += [list(filter(None, row[:n])) for row, n in zip(ranked.lemmas.tolist(), counts, strict=True)]
        return found

    def rank_expressions(self, expressions: Iterable[str | Record], n_best: int) -> list[list[ScoredLemma]]:
        records = [self._plain(expression(text) if isinstance(text, str) else text) for text in expressions]
        with self._lock:
            return scored_lemmas(self.predictor.expressions(records, n_best))

    def rank_entries(self, entries: Iterable[str | Record], n_best: int) -> list[list[ScoredLemma]]:
        """Ranks the lemmas of a list's entries. One that is a single word gets what it would on a line of its own.

        As an expression it would be taken for a noun, since expressions are derived from noun phrases.
        """
        records = [expression(text) if isinstance(text, str) else text for text in entries]
        words = [self._lone_word(record) for record in records]
        of_words = self.rank([[word] for word in words if word], n_best)
        of_others = iter(self.rank_expressions([r for r, word in zip(records, words, strict=True) if not word], n_best))
        return [next(of_words)[0][0] if word else next(of_others) for word in words]

    def _lone_word(self, record: Record) -> str | None:
        if not self.preprocessor.reads_lone_words_as_text or " " in record.text:
            return None
        is_one_word = record.text.isalpha() or [cut.words for cut in self.segment(record.text)] == [[record.text]]
        return record.text if is_one_word else None

    def readings(self, words: Sequence[str]) -> list[list[Reading]]:
        distinct = list(dict.fromkeys(words))
        found: list[list[Reading]] = []
        for chunk in _chunks_of([tidy(word)] for word in distinct):
            ranked = self._rank(chunk, RANKED_LEMMAS, tags=True)
            found += readings_of(self.preprocessor, [word for (word,) in chunk], ranked)
        by_word = dict(zip(distinct, found, strict=True))
        return [list(by_word[word]) for word in words]

    def warn_of_expressions(self, expressions: Iterable[str]) -> None:
        """Warns once if one of these has several words, and the model has learnt no expressions."""
        if not (self.knows_expressions or self._has_warned) and any(len(text.split()) > 1 for text in expressions):
            self._has_warned = True
            log.warning(_NO_EXPRESSIONS)

    def word_filter(self, keep: Keep | None = None, lower: bool = False, stop_words: Iterable[str] = ()) -> WordFilter:
        tag_set = self.preprocessor.tag_set
        classes = sorted({upos for upos, _ in tag_set.tags if upos}) if tag_set and keep is not None else []
        return WordFilter.build(keep, lower, stop_words, classes, self.preprocessor.knowledge.casing)

    @cached_property
    def familiarity(self) -> Familiarity | None:
        """Builds the judge of whether texts are in the model's language, unless the head keeps no words."""
        knowledge = self.preprocessor.knowledge
        return Familiarity(knowledge, self.preprocessor.codec.data.alphabet) if knowledge.corpus else None

    def knows(self, word: str) -> bool:
        """Says whether the training corpus had this word, as a form or as a lemma."""
        return self.preprocessor.knowledge.was_learnt(self.preprocessor.spelling.read(nfc(word)))

    def frequencies(self, words: Sequence[str]) -> list[float]:
        return self.preprocessor.knowledge.frequencies([self.preprocessor.spelling.read(nfc(word)) for word in words])

    def known_forms(self, lemmas: Sequence[str]) -> list[list[str]]:
        return self.preprocessor.knowledge.known_forms(lemmas)

    def _plain(self, term: Record) -> Record:
        has_marks = not term.word_tags and any(map(term.text.__contains__, "<*&"))
        return expression(without_markup(term.text, self.knows).strip() or term.text) if has_marks else term

    def _rank(self, sentences: list[Sequence[str]], n_best: int, tags: bool = False) -> Ranked:
        with self._lock:
            return self.predictor.sentences(sentences, n_best, tags)


def _chunks_of(sentences: Sentences) -> Iterator[list[Sequence[str]]]:
    chunk: list[Sequence[str]] = []
    size = 0
    for words in sentences:
        chunk.append(words)
        size += len(words) + 1
        if size >= _WORDS_IN_CHUNK:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def _tags_by_sentence(ranked: Ranked, sentences: Sequence[Sequence[str]]) -> Sequence[list[Tags] | None]:
    return [None] * len(sentences) if ranked.tags is None else by_sentence(ranked.tags.tolist(), sentences)
