"""The public way to run a trained model."""

import functools
import itertools
import logging
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from lemmaflow.heads.codec import Ranked, RunStage
from lemmaflow.runtime.answers import by_sentence, scored_lemmas, tokens_of, words_of
from lemmaflow.runtime.arguments import (
    DOCUMENTS_CALL,
    EXPRESSIONS_CALL,
    FIND_CALL,
    SENTENCES_CALL,
    check_n_best,
    chunks_of,
    is_missing,
    many,
    tidy_entries,
)
from lemmaflow.runtime.forks import ForkSafeLock
from lemmaflow.runtime.glossary import Glossary
from lemmaflow.runtime.model_file import ModelFile, OnnxStages, read_model_bytes, reading_model
from lemmaflow.runtime.predictor import Predictor
from lemmaflow.stored import Json
from lemmaflow.text.records import Prediction, expression
from lemmaflow.text.words import CutSentence, ScoredLemma, Tags, TermMatch, Token, Word

log = logging.getLogger(__name__)

FilePath = str | os.PathLike[str]
_SENTENCES_IN_SEARCH = 2000
_NO_EXPRESSIONS = (
    "This model has learnt no expressions, so it lemmatizes their words one by one, and adjectives will not agree with "
    "their nouns. Train on a treebank with data.derive_expressions=true, as `lemmaflow get` does, or on terms."
)
_MOST_LIKELY_LEMMAS = 6


class Lemmatizer:
    """Made by `Lemmatizer.load`. Threads may share one, and it can be pickled for worker processes."""

    def __init__(
        self, content: bytes, name: str, threads: int | None, dictionary: dict[str, str], convention: str | None = None
    ) -> None:
        self._arguments = content, name, threads, dictionary, convention
        model = ModelFile.parse(content, name)
        with reading_model(name):
            self._start(model, OnnxStages(model.graphs, threads), dictionary, convention)

    def _start(self, model: ModelFile, run: RunStage, dictionary: dict[str, str], convention: str | None) -> None:
        preprocessor = model.preprocessor.following(convention) if convention else model.preprocessor
        settled = None if convention else model.settled
        self._predictor = Predictor(preprocessor, run, model.calibration, dictionary, settled=settled)
        self._info, self._lock = model.info, ForkSafeLock()
        self._has_warned = False
        self._glossary: Glossary | None = None  # the last one, since calls in a loop bring the same terms

    @classmethod
    def load(
        cls,
        path: FilePath,
        threads: int | None = None,
        dictionary: Mapping[str, str] | FilePath | None = None,
        convention: str | None = None,
    ) -> "Lemmatizer":
        """`path` is a model file, a run's folder, or a name that `lemmaflow get` has stored. It never downloads.

        `threads=None` uses all cores. `dictionary`, a mapping or a file of forms and lemmas, overrules the model.
        Of a model that has learnt from several corpora, `convention` names the one whose lemmas are wanted.
        """
        if threads is not None and threads < 1:
            raise ValueError(f"threads must be at least 1, not {threads}")
        if not isinstance(dictionary, str | os.PathLike | Mapping | None):
            raise TypeError('Expected a file or a mapping, as in dictionary={"Galliae": "Gallia"}.')
        content = read_model_bytes(Path(path).expanduser())
        if isinstance(dictionary, str | os.PathLike):
            dictionary = _dictionary_in(Path(dictionary).expanduser(), cls(content, str(path), 1, {}))
        return cls(content, str(path), threads, tidy_entries(dictionary or {}), convention)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments

    @property
    def info(self) -> Json:
        """The model's training data, scores and lemmaflow version."""
        return self._info

    @property
    def knows_sentences(self) -> bool:
        """False for a model that learned from expressions alone, and so reads no sentence context."""
        return self._predictor.preprocessor.knows_sentences

    @property
    def knows_expressions(self) -> bool:
        """False for a model that learned from sentences alone. It warns when it is given an expression."""
        return self._predictor.preprocessor.knows_expressions

    def lemmatize(self, sentences: Iterable[Sequence[str]]) -> list[list[str]]:
        """A lemma for each word of each sentence."""
        lemmas: list[list[str]] = []
        for chunk in chunks_of(many(sentences, SENTENCES_CALL)):
            lemmas += self._lemmas(chunk)
        return lemmas

    def stream(self, sentences: Iterable[Sequence[str]]) -> Iterator[list[str]]:
        """Like `lemmatize`, but lazy: memory stays flat however many sentences come."""
        return itertools.chain.from_iterable(map(self._lemmas, chunks_of(many(sentences, SENTENCES_CALL))))

    def rank(self, sentences: Iterable[Sequence[str]], n_best: int = 5) -> list[list[list[ScoredLemma]]]:
        """For each word, up to `n_best` distinct lemmas with calibrated probabilities, the best first."""
        chunks = chunks_of(many(sentences, SENTENCES_CALL))
        return [words for chunk in chunks for words in by_sentence(scored_lemmas(self._rank(chunk, n_best)), chunk)]

    def lemmatize_expressions(
        self, expressions: Iterable[str], word_tags: Iterable[Sequence[str]] | None = None
    ) -> list[str]:
        """A lemma for each multiword expression. Only an attention model trained with word tags reads `word_tags`."""
        return [choices[0].lemma for choices in self.rank_expressions(expressions, 1, word_tags)]

    def rank_expressions(
        self, expressions: Iterable[str], n_best: int = 5, word_tags: Iterable[Sequence[str]] | None = None
    ) -> list[list[ScoredLemma]]:
        """For each expression, up to `n_best` distinct lemmas with calibrated probabilities, the best first."""
        texts = list(many(expressions, EXPRESSIONS_CALL))
        if not all(isinstance(text, str) for text in texts):
            raise TypeError(f"Expected {EXPRESSIONS_CALL}.")
        records = [expression(text) for text in texts]
        if word_tags is not None:
            records = [replace(record, word_tags=tuple(tags)) for record, tags in zip(records, word_tags, strict=True)]
            if any(len(record.word_tags) != len(record.words) for record in records):
                raise ValueError("word_tags needs a tag for each word; words end at spaces, hyphens and apostrophes")
        check_n_best(n_best)
        if not (self.knows_expressions or self._has_warned) and any(" " in record.text for record in records):
            self._has_warned = True
            log.warning(_NO_EXPRESSIONS)
        with self._lock:
            return scored_lemmas(self._predictor.expressions(records, n_best))

    def lemmatize_text(self, text: str) -> list[list[Token]]:
        """Cuts raw text into sentences and words, and lemmatizes them. French `du` is one token: `de le`."""
        sentences = self._segment(text, "lemmatize_text")
        ranked = self._best([cut.words for cut in sentences], tags=False)
        return [tokens_of(cut, best) for cut, best in zip(sentences, ranked, strict=True)]

    def lemmatize_documents(self, texts: Iterable[str | None]) -> list[list[str] | None]:
        """The lemmas of all words of each text. A missing value (None, NaN or pandas.NA) gives None."""
        documents: list[list[str] | None] = []
        owners: deque[list[str]] = deque()  # for each sentence that is on its way, its document's lemmas

        def sentences() -> Iterator[list[str]]:
            for text in many(texts, DOCUMENTS_CALL):
                lemmas: list[str] | None = None if is_missing(text) else []
                documents.append(lemmas)
                if lemmas is not None:
                    for cut in self._predictor.preprocessor.segment(text):
                        owners.append(lemmas)
                        yield cut.words

        for lemmas in self.stream(sentences()):
            owners.popleft().extend(lemmas)
        return documents

    def find_terms(
        self, texts: Iterable[str | None], terms: Iterable[str], overlapping: bool = False
    ) -> list[list[TermMatch]]:
        """Where each text has one of the terms, in any inflected form. A missing value has none.

        Of matches that overlap the longest wins, unless `overlapping` asks for all.
        """
        wanted = list(many(terms, FIND_CALL))
        if not all(isinstance(term, str) for term in wanted):
            raise TypeError(f"Expected {FIND_CALL}.")
        glossary = self._glossary
        if glossary is None or glossary.terms != list(dict.fromkeys(wanted)):
            glossary = self._glossary = glossary_of(self, wanted)
        matches: list[list[TermMatch]] = []

        def sentences() -> Iterator[tuple[list[TermMatch], CutSentence]]:
            for text in many(texts, FIND_CALL):
                own: list[TermMatch] = []
                matches.append(own)
                yield from ((own, cut) for cut in ([] if is_missing(text) else self._segment(text)))

        waiting = sentences()
        while batch := list(itertools.islice(waiting, _SENTENCES_IN_SEARCH)):
            for (own, _), found in zip(batch, glossary.find([cut for _, cut in batch], overlapping), strict=True):
                own += found
        return matches

    def analyze(self, sentences: Iterable[Sequence[str]]) -> list[list[Word]]:
        """Each word with its lemma, part of speech and features."""
        analyzed = []
        for chunk in chunks_of(many(sentences, SENTENCES_CALL.replace("lemmatize", "analyze"))):
            for forms, best in zip(chunk, self._best(chunk, tags=True), strict=True):
                analyzed.append(words_of(forms, best, [None] * len(forms), [None] * len(forms)))
        return analyzed

    def analyze_text(self, text: str) -> list[list[Word]]:
        """Like `analyze`, from raw text. French `du` is the two words `de` and `le`, which share a span."""
        sentences = self._segment(text, "analyze_text")
        ranked = self._best([cut.words for cut in sentences], tags=True)
        return [
            words_of(cut.typed_forms(), best, cut.starts, cut.ends) for cut, best in zip(sentences, ranked, strict=True)
        ]

    @property
    def has_tags(self) -> bool:
        """Whether the model has learnt parts of speech or features."""
        return self._predictor.preprocessor.tag_set is not None

    def _segment(self, text: str, method: str = "") -> list[CutSentence]:
        if not isinstance(text, str):
            raise TypeError(f'Expected one string, as in {method}("Some raw text.").')
        return self._predictor.preprocessor.segment(text)

    def _best(self, sentences: Sequence[Sequence[str]], tags: bool) -> Iterator[Prediction]:
        for chunk in chunks_of(sentences):
            ranked = self._rank(chunk, 1, tags)
            lemmas = by_sentence(ranked.lemmas[:, 0].tolist(), chunk)
            shares = by_sentence(ranked.probabilities[:, 0].tolist(), chunk)
            found = [None] * len(chunk) if ranked.tags is None else by_sentence(ranked.tags.tolist(), chunk)
            yield from map(Prediction, lemmas, shares, found)

    def _lemmas(self, sentences: list[Sequence[str]]) -> list[list[str]]:
        with self._lock:
            return by_sentence(self._predictor.best_lemmas(sentences), sentences)

    def _likely_lemmas(self, sentences: Sequence[Sequence[str]], lowest: float) -> list[list[str]]:
        found = []
        for chunk in chunks_of(sentences):
            ranked = self._rank(chunk, _MOST_LIKELY_LEMMAS)
            counts = (ranked.probabilities >= lowest).sum(axis=1).clip(1).tolist()
            found += [
                list(filter(None, row[:count])) for row, count in zip(ranked.lemmas.tolist(), counts, strict=True)
            ]
        return found

    def _rank(self, sentences: list[Sequence[str]], n_best: int, tags: bool = False) -> Ranked:
        check_n_best(n_best)
        with self._lock:
            return self._predictor.sentences(sentences, n_best, tags)


def _dictionary_in(path: Path, lemmatizer: Lemmatizer) -> dict[str, str]:
    from lemmaflow.corpus.reading import read_dictionary  # the formats would be a fifth of every start
    from lemmaflow.formats.input_file import ReadOptions

    return read_dictionary(path, ReadOptions(), functools.partial(lemmas_alone, lemmatizer))


# For the commands. These are no part of the public interface.


def lemmatizer_over(
    model: ModelFile, run: RunStage, dictionary: Mapping[str, str], convention: str | None
) -> Lemmatizer:
    """One whose network is not in a model file, and which therefore does not pickle."""
    lemmatizer = Lemmatizer.__new__(Lemmatizer)
    lemmatizer._start(model, run, tidy_entries(dictionary), convention)
    return lemmatizer


def lemmas_alone(lemmatizer: Lemmatizer, forms: list[str]) -> list[str]:
    """Of words or terms without a context."""
    if lemmatizer.knows_expressions:
        return lemmatizer.lemmatize_expressions(forms)
    return [" ".join(lemmas) for lemmas in lemmatizer.stream(form.split() for form in forms)]


def glossary_of(lemmatizer: Lemmatizer, terms: Iterable[str]) -> Glossary:
    return Glossary(terms, lemmatizer._predictor.preprocessor, lemmatizer._likely_lemmas)


def segmenter_of(lemmatizer: Lemmatizer) -> Callable[[str], list[CutSentence]]:
    return lemmatizer._segment


def rank_with_tags(
    lemmatizer: Lemmatizer, sentences: list[list[str]], n_best: int
) -> Iterator[tuple[list[list[ScoredLemma]], list[Tags]]]:
    for chunk in chunks_of(sentences):
        ranked = lemmatizer._rank(chunk, n_best, tags=True)
        assert ranked.tags is not None
        yield from zip(by_sentence(scored_lemmas(ranked), chunk), by_sentence(ranked.tags.tolist(), chunk), strict=True)


def share_cache_with_forks(lemmatizer: Lemmatizer) -> None:
    from lemmaflow.runtime.shared_forms import SharedFormCache  # multiprocessing would slow every start

    own = lemmatizer._predictor.cache
    lemmatizer._predictor.cache = SharedFormCache(own.encode, own.settled)
