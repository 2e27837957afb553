"""Lemmatizing a chunk of a document. This is what worker processes run."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lemmaflow.formats.base import Chunk, Document, Lemmatized, Sentence, WriteOptions, Writer
from lemmaflow.formats.input_file import Malformed, ReadOptions
from lemmaflow.formats.registry import open_document
from lemmaflow.runtime.lemmatizer import Lemmatizer
from lemmaflow.text.words import ScoredLemma


@dataclass(frozen=True)
class Job:
    """What to do with each chunk of one document."""

    name: str
    writer: Writer
    options: WriteOptions
    holds_expressions: bool
    skip_malformed: bool


@dataclass
class Rendered:
    content: Any  # for the writer to save
    words: int
    skipped_lines: int


def open_for(lemmatizer: Lemmatizer, path: Path, options: ReadOptions) -> Document:
    """To a model that learned from expressions alone, each line of a plain file is one."""
    are_expressions = not lemmatizer.knows_sentences
    return open_document(path, options, plain_lines_are_expressions=are_expressions, knows=lemmatizer.knows)


def lemmatize_sentences(
    lemmatizer: Lemmatizer, sentences: list[Sentence], are_expressions: bool, n_best: int, tags: bool = False
) -> list[Lemmatized]:
    """With `n_best=0` there are no probabilities, which is quicker."""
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


def process(lemmatizer: Lemmatizer, job: Job, chunk: Chunk) -> Rendered:
    malformed = Malformed(job.name, job.skip_malformed)
    sentences = chunk.sentences(malformed, lemmatizer.segment)
    n_best = max(job.options.n_best, int(job.writer.needs_confidence))
    results = lemmatize_sentences(lemmatizer, sentences, job.holds_expressions, n_best, job.options.tags)
    if job.options.only_empty:
        for result in results:
            _keep_old_lemmas(chunk, result)
    words = sum(len(sentence.forms) for sentence in sentences)
    return Rendered(job.writer.render(chunk, results), words, len(malformed.lines))


def _keep_old_lemmas(chunk: Chunk, result: Lemmatized) -> None:
    if (record := chunk.record(result.sentence)) is None:
        return
    old_lemmas = record.lemmas if record.is_sentence else [record.lemma]
    result.kept = kept = {word: lemma for word, lemma in enumerate(old_lemmas) if lemma}
    for word, lemma in kept.items():
        result.lemmas[word] = lemma
        if result.choices:
            result.choices[word] = [ScoredLemma(lemma, 1.0)]
