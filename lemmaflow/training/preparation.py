"""From a corpus and a config to all of a model but its weights. Only training data shapes it."""

import itertools
import unicodedata
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import torch

from lemmaflow.corpus.datasets import Splits
from lemmaflow.corpus.derivation.fragments import with_fragments
from lemmaflow.corpus.derivation.pairs import with_derived_pairs
from lemmaflow.corpus.resources import Resources
from lemmaflow.corpus.splits import sample_runs
from lemmaflow.errors import LemmaflowError
from lemmaflow.evaluation.memory import TrainingMemory
from lemmaflow.heads.tag_set import TagSet
from lemmaflow.heads.targets import TargetBuilder, WarmStart, extended
from lemmaflow.languages import catalogue
from lemmaflow.layers.transformer import Transformer
from lemmaflow.model.preprocessor import Preprocessor, corpus_signal
from lemmaflow.segmenter.segmenter import Segmenter
from lemmaflow.text.occurrences import entries_of
from lemmaflow.text.records import Record, plain_separator
from lemmaflow.text.vectors import WordVectors
from lemmaflow.training.checkpoints import CheckpointData
from lemmaflow.training.config.schema import EmbeddingsConfig, TrainConfig
from lemmaflow.training.model_info import describe_run
from lemmaflow.training.particles import learn_particles, without_particles
from lemmaflow.training.parts import Architecture
from lemmaflow.training.pretrained import word_vectors
from lemmaflow.training.pretrained.word_encoder import load_pretrained
from lemmaflow.training.segmenter import learn_segmenter
from lemmaflow.training.sources import LoadedData

_MAX_SIMPLE_WORDS_IN_EPOCH = 20_000


@dataclass
class Prepared:
    checkpoint_data: CheckpointData
    targets: TargetBuilder
    simple_words: int  # in each epoch
    pretrained: Transformer | None  # the weights that a fine-tuned transformer starts from


@dataclass
class Run:
    """What a model is prepared from."""

    config: TrainConfig
    splits: Splits
    loaded: LoadedData
    older: CheckpointData | None  # what fine-tuning starts from
    resumed: CheckpointData | None  # this run's own checkpoint, if it resumes


@dataclass
class _Examples:
    sampled: list[Record]  # sentences and expressions that the network trains on
    only_counted: list[Record]  # those beyond data.max_words
    word_pool: list[Record]
    expressions: list[Record]  # the corpus's and the derived ones
    simple_words: int  # of the pool, in each epoch


def prepare(run: Run) -> Prepared:
    """Builds all of a model but its weights, and the targets to train it on."""
    config, splits, older, resumed = run.config, run.splits, run.older, run.resumed
    if config.data.plain_lemmas:
        run = replace(run, splits=replace(splits, train=list(map(without_particles, splits.train))))
    stored = resumed or older
    architecture = stored.architecture if stored else Architecture.from_config(config.model, config.embeddings)
    targets_class = architecture.head_spec.targets_class()
    segmenter = resumed.preprocessor.segmenter if resumed else _segmenter(run)
    resources = _resources(run, architecture, segmenter)

    examples = _select_examples(run, targets_class)
    targets: TargetBuilder = targets_class([*examples.sampled, *examples.word_pool], config.seed, examples.only_counted)

    preprocessor, transformer = _start_preprocessor(run, architecture, targets, resources)
    preprocessor = _extend_preprocessor(replace(preprocessor, segmenter=segmenter), run, architecture, examples)
    if config.data.plain_lemmas:
        preprocessor = _with_language(preprocessor, config.data.treebank, splits.train)
    info = describe_run(config, splits, run.loaded, preprocessor.codec, older.info if older else None)
    memory = (older.memory if older else TrainingMemory()).with_records([*splits.train, *splits.words])
    data = CheckpointData(architecture, preprocessor, memory, splits.dev, splits.tests, targets.pair_counts, info)
    return Prepared(data, targets, examples.simple_words, transformer)


def _resources(run: Run, architecture: Architecture, segmenter: Segmenter | None) -> Resources:
    resources = replace(
        run.loaded.resources,
        same_letters=_same_letters(run.config, run.resumed or run.older),
        conventions=_conventions(run.splits.train, run.older) if architecture.separator_size else [],
        scored=[*run.splits.dev, *run.splits.tests],
        cores=torch.get_num_threads(),
    )
    return replace(resources, segment=segmenter.segment) if segmenter else resources


def _select_examples(run: Run, targets_class: type[TargetBuilder]) -> _Examples:
    config, train = run.config, run.splits.train
    expressions = [record for record in train if not record.is_sentence]
    simple_words = min(round(config.data.word_ratio * len(expressions or train)), _MAX_SIMPLE_WORDS_IN_EPOCH)
    pool = _word_pool(run.splits.words, simple_words * targets_class.word_pool_epochs, config.seed)
    sampled, only_counted = sample_runs(train, config.data.max_words)
    sampled = with_derived_pairs(sampled, config.seed)
    expressions += [record for record in sampled if record.derived]
    sampled = with_fragments(sampled, config.seed)
    sampled += targets_class.further_records(sampled)
    return _Examples(sampled, only_counted, pool, expressions, simple_words)


def _start_preprocessor(
    run: Run, architecture: Architecture, targets: TargetBuilder, resources: Resources
) -> tuple[Preprocessor, Transformer | None]:
    """Gives a new preprocessor, or the checkpoint's with a new codec; and a pretrained transformer to fine-tune."""
    resumed_codec = run.resumed and run.resumed.preprocessor.codec
    options = targets.options_for_run(architecture.codec_options(), run.config.model.head, resumed_codec)
    if run.older:
        codec = targets.fit(options, resources, WarmStart(run.older.preprocessor.codec, run.older.pair_counts))
        return replace(run.older.preprocessor, codec=codec, conventions=resources.conventions), None

    codec = targets.fit(options, resources, None)
    sentences = [example.words for example in targets.examples]
    encoder = architecture.word_encoder
    subwords, transformer = load_pretrained(encoder, sentences) if encoder else (None, None)
    preprocessor = Preprocessor(
        codec=codec,
        knows_sentences=False,
        knows_expressions=False,
        separators=[],
        vectors=_vectors(run.config.embeddings, targets, resources),
        subwords=subwords,
        conventions=resources.conventions,
    )
    return preprocessor, transformer


def _extend_preprocessor(
    before: Preprocessor, run: Run, architecture: Architecture, examples: _Examples
) -> Preprocessor:
    """Adds what this run's records show. New items go last, so that a checkpoint's weights keep their meaning."""
    train = run.splits.train
    knows_sentences = before.knows_sentences or any(record.is_sentence and not record.corrected for record in train)
    learns_expressions = not all(record.corrected for record in examples.expressions + examples.word_pool)
    has_own_terms = not all(record.derived or record.corrected for record in examples.expressions + examples.word_pool)
    had_own_terms = before.knows_expressions and not before.reads_lone_words_as_text
    separators = [plain_separator(text) for record in examples.expressions for text in record.separators]
    corrections = [pair for record in train if record.corrected for pair in entries_of(record)]
    return replace(
        before,
        knows_sentences=knows_sentences,
        knows_expressions=before.knows_expressions or learns_expressions or not knows_sentences,
        reads_lone_words_as_text=knows_sentences and not (has_own_terms or had_own_terms),
        separators=extended(before.separators, [*separators, *map(corpus_signal, before.conventions[1:])]),
        corrections=[*before.corrections, *corrections],
        tag_set=TagSet.learn(train, before.tag_set) if architecture.tagger else None,
    )


def _with_language(before: Preprocessor, treebank: str | None, train: list[Record]) -> Preprocessor:
    """Adds how people write the treebank's language, and its distant particles."""
    writing = next((found.writing for found in catalogue.named(treebank or "_")), before.writing)
    return replace(before, writing=writing, particles=learn_particles(train, before.knowledge) or before.particles)


def _segmenter(run: Run) -> Segmenter | None:
    config, train, older = run.config, run.splits.train, run.older
    # Fine-tuning keeps the checkpoint's, unless the new corpus can teach more.
    kept = older.preprocessor.segmenter if older else None
    sentences = [record for record in train if record.is_sentence and not record.corrected]
    shown = sum(len(record.words) for record in sentences if record.surface)
    enclitics = [word for source in config.sources for word in source.enclitics]
    abbreviations = [word for source in config.sources for word in source.abbreviations]
    if kept and (shown <= kept.learnt_from or not sentences):
        return kept.with_language_data(enclitics, abbreviations)
    if not sentences:
        return None
    common_words = (word for source in run.loaded.resources.word_lists for word in source.frequencies())
    learnt = learn_segmenter(sentences, common_words).with_language_data(enclitics, abbreviations)
    return learnt.with_language_data_of(kept) if kept else learnt


def _conventions(train: list[Record], older: CheckpointData | None) -> list[str]:
    # Fine-tuning keeps the checkpoint's. A corpus with another name then counts as the first.
    if older:
        return older.preprocessor.conventions
    found = list(dict.fromkeys(record.convention for record in train if record.convention))
    return found if len(found) > 1 else []


def _same_letters(config: TrainConfig, stored: CheckpointData | None) -> list[list[str]]:
    groups = [
        [unicodedata.normalize("NFD", letter.lower()) for letter in group]
        for source in config.sources
        for group in source.same_letters
    ]
    for group in groups:
        if len(group) < 2 or len(group[0]) != 1 or not all(group):
            raise LemmaflowError(
                f"data.same_letters has the group {group}. Each needs one letter and its variants, as in [e,ae,oe]."
            )
    return stored.preprocessor.codec.data.same_letters if stored and not groups else groups


def _word_pool(words: list[Record], size: int, seed: int) -> list[Record]:
    # Each lemma is equally likely, or verbs with their many forms would crowd out the nouns.
    words = [record for record in words if len(record.words) == 1]
    if len(words) <= size:
        return words
    forms = Counter(record.lemma for record in words)
    keys = np.random.default_rng(seed).exponential([forms[record.lemma] for record in words])
    return [words[index] for index in np.sort(np.argsort(keys)[:size])]


def _vectors(embeddings: EmbeddingsConfig, targets: TargetBuilder, resources: Resources) -> WordVectors | None:
    if embeddings.vectors is None:
        return None
    if "path" in embeddings.vectors:
        return word_vectors.read_pretrained(targets.forms(), **embeddings.vectors)
    sentences = itertools.chain((example.words for example in targets.examples), resources.raw_sentences())
    return word_vectors.train_fasttext(sentences, targets.forms(), **embeddings.vectors)
