"""The public way to run a trained model."""

import itertools
import logging
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from lemmaflow.heads.codec import Ranked, RunStage
from lemmaflow.model.model_file import ModelFile, SettledForms, read_model_bytes, reading_model
from lemmaflow.runtime.answers import by_sentence, scored_lemmas, tokens_of, words_of
from lemmaflow.runtime.arguments import (
    DOCUMENTS_CALL,
    EXPRESSIONS_CALL,
    FIND_CALL,
    SENTENCES_CALL,
    TERMS_CALL,
    check_n_best,
    chunks_of,
    is_missing,
    many,
    one_text,
    tidy_entries,
)
from lemmaflow.runtime.familiarity import Familiarity
from lemmaflow.runtime.forks import ForkSafeLock
from lemmaflow.runtime.onnx_stages import OnnxStages
from lemmaflow.runtime.predictor import Predictor
from lemmaflow.runtime.quick_path import QuickPath
from lemmaflow.runtime.word_filter import Keep, WordFilter
from lemmaflow.stored import Json
from lemmaflow.terms.glossary import Glossary
from lemmaflow.terms.term import Term
from lemmaflow.text.records import Prediction, expression, nfc
from lemmaflow.text.words import CutSentence, ScoredLemma, Tags, TermMatch, Token, Word

log = logging.getLogger(__name__)

FilePath = str | os.PathLike[str]
_SENTENCES_IN_BATCH = 2000
_NO_EXPRESSIONS = (
    "This model has learnt no expressions, so it lemmatizes their words one by one, and adjectives will not agree with "
    "their nouns. Train on a treebank with data.derive_expressions=true, as `lemmaflow get` does, or on terms."
)
_MOST_LIKELY_LEMMAS = 6


class Lemmatizer:
    """A trained model, ready to lemmatize. `Lemmatizer.load` makes one.

    Threads may share one, and it can be pickled for worker processes.
    """

    def __init__(
        self,
        model: ModelFile,
        run: RunStage,
        dictionary: Mapping[str, str] | None = None,
        convention: str | None = None,
    ) -> None:
        """Wraps a parsed model. `run` computes its stages, with onnxruntime or with a checkpoint's torch module."""
        self._source: tuple[Any, ...] | None = None  # the arguments of `from_bytes`, which is how it pickles
        dictionary = tidy_entries(dictionary or {})
        preprocessor = model.preprocessor.following(convention) if convention else model.preprocessor
        self._predictor = Predictor(preprocessor, run, model.calibration, dictionary)
        self._quick_path = QuickPath(self._predictor, SettledForms() if convention else model.settled)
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
        """Loads a model from a file, a run's folder, or a name that `lemmaflow get` has stored. It never downloads.

        `threads=None` uses all cores. `dictionary`, a mapping or a file of forms and lemmas, overrules the model.
        Of a model that has learnt from several corpora, `convention` names the one whose lemmas are wanted.
        """
        if threads is not None and threads < 1:
            raise ValueError(f"threads must be at least 1, not {threads}")
        if not isinstance(dictionary, str | os.PathLike | Mapping | None):
            raise TypeError('Expected a file or a mapping, as in dictionary={"Galliae": "Gallia"}.')
        content = read_model_bytes(Path(path).expanduser())
        if isinstance(dictionary, str | os.PathLike):
            dictionary = _dictionary_in(Path(dictionary).expanduser(), cls.from_bytes(content, str(path), 1))
        return cls.from_bytes(content, str(path), threads, dictionary, convention)

    @classmethod
    def from_bytes(
        cls,
        content: bytes,
        name: str,
        threads: int | None = None,
        dictionary: Mapping[str, str] | None = None,
        convention: str | None = None,
    ) -> "Lemmatizer":
        """Loads a model from the content of a model file, as `load` does from a path. Messages call it by `name`."""
        dictionary = tidy_entries(dictionary or {})
        model = ModelFile.parse(content, name)
        with reading_model(name):
            lemmatizer = cls(model, OnnxStages(model.graphs, threads), dictionary, convention)
        lemmatizer._source = content, name, threads, dictionary, convention
        return lemmatizer

    def __reduce__(self) -> tuple[Any, ...]:
        if self._source is None:
            raise TypeError("Only a Lemmatizer from a model file can be pickled. Make one with: lemmaflow export CKPT")
        return type(self).from_bytes, self._source

    @property
    def info(self) -> Json:
        """Describes the model's training data, scores and lemmaflow version."""
        return self._info

    @property
    def knows_sentences(self) -> bool:
        """Says whether the model learned from sentences. One that learned from expressions alone reads no context."""
        return self._predictor.preprocessor.knows_sentences

    @property
    def knows_expressions(self) -> bool:
        """Says whether the model learned from expressions. If not, it warns when it is given one."""
        return self._predictor.preprocessor.knows_expressions

    def lemmatize(self, sentences: Iterable[Sequence[str]]) -> list[list[str]]:
        """Gives a lemma for each word of each sentence."""
        lemmas: list[list[str]] = []
        for chunk in chunks_of(many(sentences, SENTENCES_CALL)):
            lemmas += self._lemmas(chunk)
        return lemmas

    def stream(self, sentences: Iterable[Sequence[str]]) -> Iterator[list[str]]:
        """Yields each sentence's lemmas, as `lemmatize` gives them. Memory stays flat however many sentences come."""
        return itertools.chain.from_iterable(map(self._lemmas, chunks_of(many(sentences, SENTENCES_CALL))))

    def rank(self, sentences: Iterable[Sequence[str]], n_best: int = 5) -> list[list[list[ScoredLemma]]]:
        """Gives for each word up to `n_best` distinct lemmas with calibrated probabilities, the best first."""
        chunks = chunks_of(many(sentences, SENTENCES_CALL))
        return [words for chunk in chunks for words in by_sentence(scored_lemmas(self._rank(chunk, n_best)), chunk)]

    def rank_tagged(
        self, sentences: Iterable[Sequence[str]], n_best: int = 5
    ) -> Iterator[tuple[list[list[ScoredLemma]], list[Tags]]]:
        """Yields for each sentence what `rank` gives, and its words' tags. The model must have learnt tags."""
        for chunk in chunks_of(many(sentences, SENTENCES_CALL)):
            ranked = self._rank(chunk, n_best, tags=True)
            if ranked.tags is None:
                raise ValueError("This model has learnt no tags. Use rank.")
            choices, tags = by_sentence(scored_lemmas(ranked), chunk), by_sentence(ranked.tags.tolist(), chunk)
            yield from zip(choices, tags, strict=True)

    def lemmatize_expressions(
        self, expressions: Iterable[str], word_tags: Iterable[Sequence[str]] | None = None
    ) -> list[str]:
        """Gives a lemma for each multiword expression.

        Only an attention model trained with word tags reads `word_tags`.
        """
        return [choices[0].lemma for choices in self.rank_expressions(expressions, 1, word_tags)]

    def rank_expressions(
        self, expressions: Iterable[str], n_best: int = 5, word_tags: Iterable[Sequence[str]] | None = None
    ) -> list[list[ScoredLemma]]:
        """Gives for each expression up to `n_best` distinct lemmas with calibrated probabilities, the best first."""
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
        sentences = self.segment(one_text(text, "lemmatize_text"))
        ranked = self._best([cut.words for cut in sentences], tags=False)
        return [tokens_of(cut, best) for cut, best in zip(sentences, ranked, strict=True)]

    def lemmatize_documents(
        self,
        texts: Iterable[str | None],
        keep: Keep | None = None,
        lower: bool = False,
        stop_words: Iterable[str] = (),
    ) -> list[list[str] | None]:
        """Gives the lemmas of each text's words. A missing value (None, NaN or pandas.NA) gives None.

        `keep` names the parts of speech to keep, or is "content". A word is dropped if its form or its lemma is among
        the `stop_words`, in any case. `lower` gives the lemmas in lower case.
        """
        chosen = self.word_filter(keep, lower, stop_words)
        documents: list[list[str] | None] = []
        for owners, cuts in self._batches_of_sentences(texts, DOCUMENTS_CALL, documents):
            sentences = [cut.words for cut in cuts]
            if chosen.needs_tags:
                for own, forms, best in zip(owners, sentences, self._best(sentences, tags=True), strict=True):
                    own += chosen.apply(forms, best.lemmas, best.tags)
            else:
                for own, forms, lemmas in zip(owners, sentences, self.stream(sentences), strict=True):
                    own += chosen.apply(forms, lemmas, None)
        return documents

    def analyze_documents(self, texts: Iterable[str | None]) -> list[list[list[Word]] | None]:
        """Gives what `analyze_text` does for each text, in batches across the texts. A missing value gives None."""
        documents: list[list[list[Word]] | None] = []
        call = DOCUMENTS_CALL.replace("lemmatize", "analyze")
        for owners, cuts in self._batches_of_sentences(texts, call, documents):
            for own, words in zip(owners, self._analyze_cuts(cuts), strict=True):
                own.append(words)
        return documents

    def find_terms(
        self, texts: Iterable[str | None], terms: Iterable[str], overlapping: bool = False
    ) -> list[list[TermMatch]]:
        """Finds where each text has one of the terms, in any inflected form. A missing value has none.

        Of matches that overlap the longest wins, unless `overlapping` asks for all.
        """
        wanted = list(many(terms, FIND_CALL))
        if not all(isinstance(term, str) for term in wanted):
            raise TypeError(f"Expected {FIND_CALL}.")
        glossary = self._glossary
        if glossary is None or glossary.terms != list(dict.fromkeys(wanted)):
            glossary = self._glossary = self.glossary(wanted)
        matches: list[list[TermMatch] | None] = []
        for owners, cuts in self._batches_of_sentences(texts, FIND_CALL, matches):
            for own, found in zip(owners, glossary.find(cuts, overlapping), strict=True):
                own += found
        return [own or [] for own in matches]

    def extract_terms(
        self,
        texts: Iterable[str | None],
        top: int | None = None,
        all_candidates: bool = False,
        known: Iterable[str] = (),
        reference: Iterable[str | None] | None = None,
    ) -> list[Term]:
        """Discovers the terms and names of a collection of texts, the best first. The model must have learnt tags.

        `top` or `all_candidates` moves the end of the list. The `known` terms refit the scores to their field, and
        `reference` texts stand for the general language.
        """
        from lemmaflow.terms.discovery import Wishes, terms_of_texts  # imported here to keep the start quick

        def present(given: Iterable[str | None]) -> Iterable[str]:
            return (str(text) for text in many(given, TERMS_CALL) if not is_missing(text))

        wishes = Wishes(top, all_candidates, list(present(known)))
        return terms_of_texts(self, present(texts), wishes, None if reference is None else present(reference))

    def analyze(self, sentences: Iterable[Sequence[str]]) -> list[list[Word]]:
        """Gives each word with its lemma, part of speech and features."""
        analyzed = []
        for chunk in chunks_of(many(sentences, SENTENCES_CALL.replace("lemmatize", "analyze"))):
            for forms, best in zip(chunk, self._best(chunk, tags=True), strict=True):
                analyzed.append(words_of(forms, best, [None] * len(forms), [None] * len(forms)))
        return analyzed

    def analyze_text(self, text: str) -> list[list[Word]]:
        """Cuts raw text into sentences and words, and gives what `analyze` does for them.

        French `du` is the two words `de` and `le`, which share a span.
        """
        return self._analyze_cuts(self.segment(one_text(text, "analyze_text")))

    @property
    def has_tags(self) -> bool:
        """Says whether the model has learnt parts of speech or features."""
        return self._predictor.preprocessor.tag_set is not None

    @cached_property
    def familiarity(self) -> Familiarity | None:
        """Gives the judge of whether texts are in the model's language, or None if the head keeps no words."""
        return Familiarity.of(self._predictor.preprocessor.codec)

    def knows(self, word: str) -> bool:
        """Says whether the training corpus had this word, as a form or as a lemma."""
        preprocessor = self._predictor.preprocessor
        return preprocessor.codec.knows(preprocessor.spelling.read(nfc(word)))

    def frequency(self, word: str) -> float:
        """Says how common a word is in the language, on the Zipf scale. It is 0 if the model's word lists lack it."""
        preprocessor = self._predictor.preprocessor
        return preprocessor.codec.frequency(preprocessor.spelling.read(nfc(word))) if word else 0.0

    def tagged_forms(self) -> list[tuple[str, Tags]]:
        """Gives each form of the model's corpus, in lower case, with each of the tags that it had there."""
        tag_set = self._predictor.preprocessor.tag_set
        return tag_set.forms_with_tags() if tag_set else []

    def known_forms(self, lemmas: Iterable[str]) -> list[list[str]]:
        """Gives, in lower case, the forms that the model's corpus and word lists have for each lemma."""
        wanted = list(many(lemmas, 'a list of lemmas, as in known_forms(["cheval"])'))
        return self._predictor.preprocessor.codec.known_forms(wanted)

    def segment(self, text: str, markup: bool = True) -> list[CutSentence]:
        """Cuts raw text into sentences and words, with their offsets. `markup=False` takes all of it for text."""
        return self._predictor.preprocessor.segment(one_text(text, "segment"), markup)

    def glossary(self, terms: Iterable[str]) -> Glossary:
        """Builds an index of the terms, which finds them in the sentences of `segment`."""
        return Glossary(terms, self._predictor.preprocessor, self._likely_lemmas)

    def word_filter(self, keep: Keep | None = None, lower: bool = False, stop_words: Iterable[str] = ()) -> WordFilter:
        """Gives the filter that `lemmatize_documents` applies for these arguments."""
        preprocessor = self._predictor.preprocessor
        tags = preprocessor.tag_set.tags if preprocessor.tag_set and keep is not None else []
        classes = sorted({upos for upos, _ in tags if upos})
        return WordFilter.build(keep, lower, stop_words, classes, preprocessor.codec.casing)

    def lemmas_alone(self, forms: list[str]) -> list[str]:
        """Gives the lemmas of words or terms that have no context."""
        if self.knows_expressions:
            return self.lemmatize_expressions(forms)
        return [" ".join(lemmas) for lemmas in self.stream(form.split() for form in forms)]

    def _batches_of_sentences(
        self, texts: Iterable[str | None], call: str, results: list[list[Any] | None]
    ) -> Iterator[tuple[list[list[Any]], list[CutSentence]]]:
        """Cuts the texts, and adds an empty list to `results` for each, or None for a missing value.

        It yields the sentences in batches, each sentence with its text's list in `results`, which the caller fills.
        """
        owners: list[list[Any]] = []
        cuts: list[CutSentence] = []
        for text in many(texts, call):
            if is_missing(text):
                results.append(None)
                continue
            own: list[Any] = []
            results.append(own)
            for cut in self.segment(text):
                owners.append(own)
                cuts.append(cut)
                if len(cuts) == _SENTENCES_IN_BATCH:
                    yield owners, cuts
                    owners, cuts = [], []
        if cuts:
            yield owners, cuts

    def _analyze_cuts(self, cuts: list[CutSentence]) -> list[list[Word]]:
        ranked = self._best([cut.words for cut in cuts], tags=True)
        return [words_of(cut.typed_forms(), best, cut.starts, cut.ends) for cut, best in zip(cuts, ranked, strict=True)]

    def _best(self, sentences: Sequence[Sequence[str]], tags: bool) -> Iterator[Prediction]:
        for chunk in chunks_of(sentences):
            ranked = self._rank(chunk, 1, tags)
            lemmas = by_sentence(ranked.lemmas[:, 0].tolist(), chunk)
            shares = by_sentence(ranked.probabilities[:, 0].tolist(), chunk)
            found = [None] * len(chunk) if ranked.tags is None else by_sentence(ranked.tags.tolist(), chunk)
            yield from map(Prediction, lemmas, shares, found)

    def _lemmas(self, sentences: list[Sequence[str]]) -> list[list[str]]:
        with self._lock:
            return self._quick_path.lemmas(sentences)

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
    from lemmaflow.corpus.reading import read_dictionary  # imported here: it would be a fifth of every start-up
    from lemmaflow.formats.input_file import ReadOptions

    return read_dictionary(path, ReadOptions(), lemmatizer.lemmas_alone)
