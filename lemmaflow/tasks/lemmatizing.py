"""The job of `lemmatize`: it lemmatizes each chunk, and renders it in the format of the output."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.base import Chunk, Document, Lemmatized, Sentence, Shape, WriteOptions, Writer
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.formats.outputs import choose_writer
from lemmaflow.formats.registry import open_document
from lemmaflow.runtime.answers import by_sentence
from lemmaflow.runtime.loaded_model import LoadedModel
from lemmaflow.runtime.word_filter import WordFilter
from lemmaflow.tasks.inputs import FoundFile
from lemmaflow.tasks.jobs import Job, OpenFile, ParsedChunk, Result
from lemmaflow.tasks.routing import Language, Router
from lemmaflow.text.words import ScoredLemma

log = logging.getLogger(__name__)


@dataclass
class Rendered:
    content: Any  # for the writer to save
    expressions: list[str]  # one that has several words, if the chunk has any


class FormsJob(Job[Result]):
    """A job on a file's words or whole expressions. A model of expressions alone takes each plain line for one."""

    cuts_expressions = False

    def open(self, path: Path, options: ReadOptions, model: LoadedModel) -> Document:
        return open_document(path, options, plain_lines_are_expressions=not model.knows_sentences, knows=model.knows)


class LemmatizeJob(FormsJob[Rendered]):
    def __init__(self, router: Router, options: WriteOptions, targets: Mapping[FoundFile, Path]) -> None:
        if options.tags and not all(language.model.has_tags for language in router.languages.values()):
            raise LemmaflowError(
                "This model has learnt no tags. Leave --tags out, or train model=ranker with this lemmaflow on a "
                "corpus that has UPOS or FEATS."
            )
        self._options, self._targets = options, targets

    def prepare(self, file: OpenFile) -> Writer:
        """Chooses the file's writer."""
        document, source, options = file.document, file.document.file, self._options
        if options.tags and document.holds_expressions:
            cause = f"{source.name} holds expressions, and only words in sentences get tags."
            raise LemmaflowError(f"{cause} Leave --tags out.")
        writer = choose_writer(document, self._targets.get(file.found), options)
        if options.language and file.language and not writer.shows_confidence:  # nor can it show the language
            log.info("%s is read as %s.", source.name, file.language)
        return writer

    def ranks(self, parsed: ParsedChunk) -> bool:
        return self._options.n_best > 0 or parsed.prepared.needs_confidence

    def run(self, parsed: ParsedChunk) -> Rendered:
        results = parsed.map(partial(self._lemmatize, parsed))
        entries = results if parsed.shape is Shape.ENTRIES else ()
        expressions = [text for result in entries for text in result.sentence.forms if " " in text]
        return Rendered(parsed.prepared.render(parsed.chunk, results), expressions[:1])

    def _lemmatize(self, parsed: ParsedChunk, language: Language, sentences: list[Sentence]) -> list[Lemmatized]:
        options = self._options
        n_best = max(options.n_best, int(self.ranks(parsed)))
        tags = options.tags or language.word_filter.needs_tags
        results = lemmatize_sentences(language.model, sentences, parsed.shape is Shape.ENTRIES, n_best, tags)
        if options.readings:
            readings = language.model.readings([form for sentence in sentences for form in sentence.forms])
            for result, own in zip(results, by_sentence(readings, [one.forms for one in sentences]), strict=True):
                result.readings = own
        for result in results:
            _filter(language.word_filter, result)
            result.tags = result.tags if options.tags else None
            result.language = language.name if options.language else ""
            if options.only_empty:
                _keep_old_lemmas(parsed.chunk, result)
        return results


def lemmatize_sentences(
    model: LoadedModel, sentences: list[Sentence], are_expressions: bool, n_best: int, tags: bool = False
) -> list[Lemmatized]:
    """Lemmatizes sentences or expressions. With `n_best=0` there are no probabilities, which is quicker."""
    forms = [sentence.forms for sentence in sentences]
    if are_expressions and not tags:
        ranked = model.rank_entries([text for (text,) in forms], max(n_best, 1))
        found: Any = (([choices], None) for choices in ranked)
    elif n_best:
        found = model.rank(forms, n_best, tags)
    else:
        pairs = zip(sentences, model.tagged(forms, tags), strict=True)
        return [Lemmatized(sentence, lemmas, None, found_tags) for sentence, (lemmas, found_tags) in pairs]
    return [
        Lemmatized(sentence, [best.lemma for best, *_ in choices], choices if n_best else None, found_tags)
        for sentence, (choices, found_tags) in zip(sentences, found, strict=True)
    ]


def _filter(word_filter: WordFilter, result: Lemmatized) -> None:
    if word_filter.drops_words:
        result.passed = word_filter.kept(result.sentence.forms, result.lemmas, result.tags)
    if word_filter.lower:
        result.lemmas = list(map(word_filter.spell, result.lemmas))
        for choices in result.choices or ():
            choices[:] = [ScoredLemma(word_filter.spell(lemma), probability) for lemma, probability in choices]


def _keep_old_lemmas(chunk: Chunk, result: Lemmatized) -> None:
    if (record := chunk.record(result.sentence)) is None:
        return
    old_lemmas = record.lemmas if record.is_sentence else [record.lemma]
    result.kept = kept = {word: lemma for word, lemma in enumerate(old_lemmas) if lemma}
    for word, lemma in kept.items():
        result.lemmas[word] = lemma
        if result.choices:
            result.choices[word] = [ScoredLemma(lemma, 1.0)]
