"""The public way to run a trained model."""

import itertools
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from lemmaflow.corpus.reading import read_dictionary
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.heads.codec import Ranked
from lemmaflow.runtime.forks import ForkSafeLock
from lemmaflow.runtime.model_file import ModelFile, OnnxStages, read_model_bytes, reading_model
from lemmaflow.runtime.predictor import Predictor
from lemmaflow.segmenter.unicode_rules import segment
from lemmaflow.stored import Json
from lemmaflow.text.records import expression, nfc, tidy
from lemmaflow.text.words import ScoredLemma, Token

FilePath = str | os.PathLike[str]
_WORDS_IN_CHUNK = 20_000
_SENTENCES_CALL = (
    'a list of sentences, each a list of words, as in lemmatize([["a", "sentence"]]). For raw text, use lemmatize_text'
)
_EXPRESSIONS_CALL = 'a list of strings, as in lemmatize_expressions(["cartes bleues"])'


class Lemmatizer:
    """Made by `Lemmatizer.load`. Threads may share one, and it can be pickled for worker processes."""

    def __init__(self, content: bytes, name: str, threads: int | None, dictionary: dict[str, str]) -> None:
        self._arguments = content, name, threads, dictionary
        model = ModelFile.parse(content, name)
        self._info, self._lock = model.info, ForkSafeLock()
        with reading_model(name):
            stages = OnnxStages(model.graphs, threads)
            self._predictor = Predictor(model.preprocessor, stages, model.calibration, dictionary)

    @classmethod
    def load(
        cls, path: FilePath, threads: int | None = None, dictionary: Mapping[str, str] | FilePath | None = None
    ) -> "Lemmatizer":
        """`threads=None` uses all cores. `dictionary`, a mapping or a file of forms and lemmas, overrules the model."""
        if threads is not None and threads < 1:
            raise ValueError(f"threads must be at least 1, not {threads}")
        if isinstance(dictionary, str | os.PathLike):
            dictionary = read_dictionary(Path(dictionary).expanduser(), ReadOptions())
        if not isinstance(dictionary, Mapping | None):
            raise TypeError('Expected a file or a mapping, as in dictionary={"Galliae": "Gallia"}.')
        entries = {tidy(form): nfc(lemma) for form, lemma in (dictionary or {}).items() if lemma}
        return cls(read_model_bytes(Path(path).expanduser()), str(path), threads, entries)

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

    def lemmatize(self, sentences: Iterable[Sequence[str]]) -> list[list[str]]:
        """A lemma for each word of each sentence."""
        return list(self.stream(sentences))

    def stream(self, sentences: Iterable[Sequence[str]]) -> Iterator[list[str]]:
        """Like `lemmatize`, but lazy: memory stays flat however many sentences come."""
        chunks = _chunks(_many(sentences, _SENTENCES_CALL))
        return (
            lemmas for chunk in chunks for lemmas in _by_sentence(self._rank(chunk, 1).lemmas[:, 0].tolist(), chunk)
        )

    def rank(self, sentences: Iterable[Sequence[str]], n_best: int = 5) -> list[list[list[ScoredLemma]]]:
        """For each word, up to `n_best` distinct lemmas with calibrated probabilities, the best first."""
        chunks = _chunks(_many(sentences, _SENTENCES_CALL))
        return [words for chunk in chunks for words in _by_sentence(_scored(self._rank(chunk, n_best)), chunk)]

    def lemmatize_expressions(
        self, expressions: Iterable[str], word_tags: Iterable[Sequence[str]] | None = None
    ) -> list[str]:
        """A lemma for each multiword expression. Only an attention model trained with word tags reads `word_tags`."""
        return [choices[0].lemma for choices in self.rank_expressions(expressions, 1, word_tags)]

    def rank_expressions(
        self, expressions: Iterable[str], n_best: int = 5, word_tags: Iterable[Sequence[str]] | None = None
    ) -> list[list[ScoredLemma]]:
        """For each expression, up to `n_best` distinct lemmas with calibrated probabilities, the best first."""
        texts = list(_many(expressions, _EXPRESSIONS_CALL))
        if not all(isinstance(text, str) for text in texts):
            raise TypeError(f"Expected {_EXPRESSIONS_CALL}.")
        records = [expression(text) for text in texts]
        if word_tags is not None:
            records = [replace(record, word_tags=tuple(tags)) for record, tags in zip(records, word_tags, strict=True)]
            if any(len(record.word_tags) != len(record.words) for record in records):
                raise ValueError("word_tags needs a tag for each word; words end at spaces, hyphens and apostrophes")
        _check_n_best(n_best)
        with self._lock:
            return _scored(self._predictor.expressions(records, n_best))

    def lemmatize_text(self, text: str) -> list[list[Token]]:
        """Cuts raw text into sentences and words, and lemmatizes them."""
        if not isinstance(text, str):
            raise TypeError('Expected one string, as in lemmatize_text("Some raw text.").')
        sentences = segment(text)
        ranked = self.rank((sentence.words for sentence in sentences), 1)
        return [
            [
                Token(form, best.lemma, start, end, best.probability)
                for form, start, end, (best,) in zip(cut.words, cut.starts, cut.ends, choices, strict=True)
            ]
            for cut, choices in zip(sentences, ranked, strict=True)
        ]

    def _rank(self, sentences: list[Sequence[str]], n_best: int) -> Ranked:
        _check_n_best(n_best)
        with self._lock:
            return self._predictor.sentences(sentences, n_best)


def share_cache_with_forks(lemmatizer: Lemmatizer) -> None:
    from lemmaflow.runtime.shared_forms import SharedFormCache  # multiprocessing would slow every start

    lemmatizer._predictor.cache = SharedFormCache(lemmatizer._predictor.cache.encode)


def _check_n_best(n_best: int) -> None:
    if n_best < 1:
        raise ValueError(f"n_best must be at least 1, not {n_best}")


def _many(items: Any, call: str) -> Iterable[Any]:
    if isinstance(items, str | bytes) or not isinstance(items, Iterable):
        raise TypeError(f"Expected {call}.")
    return items


def _chunks(sentences: Iterable[Any]) -> Iterator[list[Sequence[str]]]:
    chunk: list[Sequence[str]] = []
    size = 0
    for sentence in sentences:
        words = sentence if type(sentence) is list else list(_many(sentence, _SENTENCES_CALL))
        try:
            "".join(words)  # the quickest check that all are strings
        except TypeError:
            raise TypeError(f"Expected {_SENTENCES_CALL}.") from None
        chunk.append(words)
        if (size := size + len(words) + 1) >= _WORDS_IN_CHUNK:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def _by_sentence(items: list[Any], sentences: list[Sequence[str]]) -> list[list[Any]]:
    edges = itertools.accumulate(map(len, sentences), initial=0)
    return [items[start:end] for start, end in itertools.pairwise(edges)]


def _scored(ranked: Ranked) -> list[list[ScoredLemma]]:
    if ranked.lemmas.shape[1] == 1:  # the usual case, in a third of the time
        best = map(ScoredLemma, ranked.lemmas[:, 0].tolist(), ranked.probabilities[:, 0].tolist())
        return [[choice] for choice in best]
    rows = zip(ranked.lemmas.tolist(), ranked.probabilities.tolist(), strict=True)
    return [[ScoredLemma(*choice) for choice in zip(*row, strict=True) if choice[0] is not None] for row in rows]
