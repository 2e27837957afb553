"""Lemmatizing a chunk of a document. This is what worker processes run."""

import itertools
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lemmaflow.formats.base import Chunk, Document, Lemmatized, Sentence, Shape, WriteOptions, Writer
from lemmaflow.formats.input_file import Malformed, ReadOptions
from lemmaflow.formats.registry import open_document
from lemmaflow.formats.tables.texts import TextsChunk
from lemmaflow.runtime.lemmatizer import Lemmatizer
from lemmaflow.runtime.word_filter import WordFilter
from lemmaflow.tasks.languages import LanguageCounts, Model, Models
from lemmaflow.text.words import ScoredLemma

_WORDS_JUDGED = 500  # of a text, to see whether it is in another language


@dataclass(frozen=True)
class Job:
    """What to do with each chunk of one document."""

    name: str
    writer: Writer
    options: WriteOptions
    shape: Shape
    skip_malformed: bool
    model: int | None  # None leaves the choice to each row, line or request


@dataclass
class Rendered:
    content: Any  # for the writer to save
    words: int
    skipped_lines: int
    languages: LanguageCounts


def open_for(lemmatizer: Lemmatizer, path: Path, options: ReadOptions) -> Document:
    """Opens a file for a model. If that learned from expressions alone, each line of a plain file is an expression."""
    are_expressions = not lemmatizer.knows_sentences
    return open_document(path, options, plain_lines_are_expressions=are_expressions, knows=lemmatizer.knows)


def lemmatize_sentences(
    lemmatizer: Lemmatizer, sentences: list[Sentence], are_expressions: bool, n_best: int, tags: bool = False
) -> list[Lemmatized]:
    """Lemmatizes sentences or expressions. With `n_best=0` there are no probabilities, which is quicker."""
    forms = [sentence.forms for sentence in sentences]
    if tags:
        return [
            Lemmatized(sentence, [best.lemma for best, *_ in choices], choices if n_best else None, found)
            for sentence, (choices, found) in zip(sentences, lemmatizer.rank_tagged(forms, max(n_best, 1)), strict=True)
        ]
    if are_expressions:
        ranked = [[choices] for choices in lemmatizer.rank_expressions([text for (text,) in forms], max(n_best, 1))]
    elif n_best:
        ranked = lemmatizer.rank(forms, n_best)
    else:
        return list(map(Lemmatized, sentences, lemmatizer.stream(forms)))
    return [
        Lemmatized(sentence, [best.lemma for best, *_ in choices], choices if n_best else None)
        for sentence, choices in zip(sentences, ranked, strict=True)
    ]


def running_text(chunk: Chunk, lemmatizer: Lemmatizer) -> str:
    """Gives a chunk's words without its markup and other columns, to tell its language by."""
    sentences = chunk.sentences(Malformed("", skip=True), lemmatizer.segment)
    return " ".join(form for sentence in sentences for form in sentence.forms)


def process(models: Models, job: Job, chunk: Chunk) -> Rendered:
    malformed, counts = Malformed(job.name, job.skip_malformed), LanguageCounts()
    results, parts = [], _by_model(models, job, chunk)
    for number, part in parts.items():
        model = models.members[number]
        own = _lemmatize(model, job, part, malformed)
        counts.add(_count_languages(model, job, part, own))
        results += own
    if len(parts) > 1:
        results.sort(key=lambda result: result.sentence.places[0])
    words = sum(len(result.lemmas) for result in results)
    return Rendered(job.writer.render(chunk, results), words, len(malformed.lines), counts)


def _by_model(models: Models, job: Job, chunk: Chunk) -> dict[int, Chunk]:
    """Gives each model's part of the chunk, by the model's number."""
    if job.model is not None:
        return {job.model: chunk}
    if not (texts := chunk.own_texts()):
        return {models.choose([running_text(chunk, models.members[0].lemmatizer)])[0]: chunk}
    chosen = models.choose(texts)
    return {number: chunk.with_texts([own == number for own in chosen]) for number in sorted(set(chosen))}


def _lemmatize(model: Model, job: Job, chunk: Chunk, malformed: Malformed) -> list[Lemmatized]:
    sentences, options = chunk.sentences(malformed, model.lemmatizer.segment), job.options
    n_best, tags = max(options.n_best, int(job.writer.needs_confidence)), options.tags or model.word_filter.needs_tags
    results = lemmatize_sentences(model.lemmatizer, sentences, job.shape is Shape.ENTRIES, n_best, tags)
    for result in results:
        _filter(model.word_filter, result)
        result.tags = result.tags if options.tags else None
        result.language = model.language if options.language else ""
        if options.only_empty:
            _keep_old_lemmas(chunk, result)
    return results


def _filter(word_filter: WordFilter, result: Lemmatized) -> None:
    if word_filter.drops_words:
        result.passed = word_filter.kept(result.sentence.forms, result.lemmas, result.tags)
    if word_filter.lower:
        result.lemmas = list(map(word_filter.spell, result.lemmas))
        for choices in result.choices or ():
            choices[:] = [ScoredLemma(word_filter.spell(lemma), probability) for lemma, probability in choices]


def _count_languages(model: Model, job: Job, chunk: Chunk, results: list[Lemmatized]) -> LanguageCounts:
    """Counts each row of texts, each line that chose its own model, or else the whole chunk as one text."""
    are_several = job.shape is Shape.TEXTS or (job.model is None and bool(chunk.own_texts()))
    texts: dict[int, list[str]] = defaultdict(list)
    for result in results:
        words = texts[result.sentence.places[0] if are_several else 0]
        if len(words) < _WORDS_JUDGED:
            words += filter(str.isalpha, result.sentence.forms)
    counts = LanguageCounts(Counter({model.language: len(texts)}))
    # A list of words or terms has few that any model knows.
    if (judge := model.lemmatizer.familiarity) and any(len(result.lemmas) > 1 for result in results):
        foreign = list(itertools.compress(texts, judge.look_foreign(list(texts.values()))))
        counts.foreign = len(foreign)
        if foreign:
            counts.first_foreign = (
                f"{job.name}, row {chunk.lines[foreign[0]]}" if isinstance(chunk, TextsChunk) else job.name
            )
    return counts


def _keep_old_lemmas(chunk: Chunk, result: Lemmatized) -> None:
    if (record := chunk.record(result.sentence)) is None:
        return
    old_lemmas = record.lemmas if record.is_sentence else [record.lemma]
    result.kept = kept = {word: lemma for word, lemma in enumerate(old_lemmas) if lemma}
    for word, lemma in kept.items():
        result.lemmas[word] = lemma
        if result.choices:
            result.choices[word] = [ScoredLemma(lemma, 1.0)]
