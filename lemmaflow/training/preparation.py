"""From a corpus and a config to all of a model but its weights. Only training data shapes it."""

import itertools
import unicodedata
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from lemmaflow import __version__
from lemmaflow.corpus.datasets import Splits, without_scored_sentences
from lemmaflow.corpus.derivation.pairs import lemmas_as_forms, with_derived_pairs
from lemmaflow.corpus.resources import Resources
from lemmaflow.corpus.splits import sample_runs
from lemmaflow.errors import LemmaflowError
from lemmaflow.evaluation.memory import TrainingMemory
from lemmaflow.heads.codec import CodecOptions
from lemmaflow.heads.ranker.codec import RankerCodec, RankerOptions
from lemmaflow.heads.tag_set import TagSet
from lemmaflow.heads.targets import TargetBuilder, WarmStart, extended
from lemmaflow.layers.transformer import Transformer
from lemmaflow.model.preprocessor import Preprocessor, convention_mark
from lemmaflow.segmenter.learning import learn_segmenter
from lemmaflow.segmenter.segmenter import Segmenter
from lemmaflow.text.occurrences import entries_of
from lemmaflow.text.records import Record, plain_separator
from lemmaflow.text.vectors import WordVectors
from lemmaflow.training.checkpoints import CheckpointData, ModelInfo
from lemmaflow.training.config.schema import EmbeddingsConfig, TrainConfig
from lemmaflow.training.parts import Architecture
from lemmaflow.training.pretrained import word_vectors
from lemmaflow.training.pretrained.distillation import taught_sentences
from lemmaflow.training.pretrained.word_encoder import load_pretrained
from lemmaflow.training.sources import LoadedData

_MAX_SIMPLE_WORDS_IN_EPOCH = 20_000


@dataclass
class Prepared:
    checkpoint_data: CheckpointData
    targets: TargetBuilder
    simple_words: int  # in each epoch
    pretrained: Transformer | None  # the weights that a fine-tuned transformer starts from
    taught_words: int  # that a teacher has labelled


def prepare(
    config: TrainConfig,
    splits: Splits,
    loaded: LoadedData,
    older: CheckpointData | None,
    resumed: CheckpointData | None,
) -> Prepared:
    """`older` is what fine-tuning starts from. `resumed` is this run's own, perhaps of an earlier lemmaflow."""
    stored = resumed or older
    architecture = stored.architecture if stored else Architecture.from_config(config.model, config.embeddings)
    if older and not resumed and not architecture.tagger and older.info.head == "ranker":
        architecture = replace(architecture, tagger=config.model.tagger)  # a checkpoint of format 1 had none
    segmenter = resumed.preprocessor.segmenter if resumed else _segmenter(config, splits.train, older)
    conventions = _conventions(splits.train, older) if architecture.separator_size else []
    resources = replace(loaded.resources, same_letters=_same_letters(config, stored), conventions=conventions)
    resources.dictionary = without_scored_sentences(
        resources.dictionary, [*splits.dev, *splits.tests], "data.dictionary"
    )
    if segmenter:
        resources.segment = segmenter.segment
    targets_class = architecture.head_spec.targets_class()

    expressions = [record for record in splits.train if not record.is_sentence]
    simple_words = min(round(config.data.word_ratio * len(expressions or splits.train)), _MAX_SIMPLE_WORDS_IN_EPOCH)
    sample, unsampled = sample_runs(splits.train, config.data.max_words)
    sample = with_derived_pairs(sample, config.seed)
    expressions += [record for record in sample if record.derived]
    if architecture.head_spec.codec is RankerCodec:
        sample += lemmas_as_forms(sample)
    taught = _taught(config, loaded, resources, splits)
    if taught:
        resources.raw_text = []  # as evidence, it would only tell the taught words from the others
        room = config.data.max_words and config.data.max_words - sum(len(record.words) for record in splits.train)
        taught, only_counted = sample_runs(taught, room) if room is None or room > 0 else ([], taught)
        sample, unsampled = [*sample, *taught], [*unsampled, *only_counted]
    pool = _word_pool(splits.words, simple_words * targets_class.word_pool_epochs, config.seed)
    targets: TargetBuilder = targets_class([*sample, *pool], config.seed, unsampled)
    start = WarmStart(older.preprocessor.codec, older.pair_counts) if older else None
    codec = targets.fit(_codec_options(architecture, config, resumed), resources, start)

    subwords, pretrained = older.preprocessor.subwords if older else None, None
    if architecture.word_encoder and not older:
        loaded_encoder = load_pretrained(architecture.word_encoder, [example.words for example in targets.examples])
        subwords, pretrained = loaded_encoder.subwords, loaded_encoder.transformer

    before = older.preprocessor if older else Preprocessor(codec, False, False, separators=[])
    knows_sentences = before.knows_sentences or any(r.is_sentence and not r.corrected for r in splits.train)
    learns_expressions = not all(record.corrected for record in expressions + pool)
    separators = (plain_separator(text) for record in expressions for text in record.separators)
    preprocessor = Preprocessor(
        codec=codec,
        knows_sentences=knows_sentences,
        knows_expressions=before.knows_expressions or learns_expressions or not knows_sentences,
        separators=extended(before.separators, [*separators, *map(convention_mark, conventions[1:])]),
        corrections=[*before.corrections, *(pair for r in splits.train if r.corrected for pair in entries_of(r))],
        vectors=before.vectors if older else _vectors(config.embeddings, targets, resources),
        segmenter=segmenter,
        tag_set=TagSet.learn(splits.train, before.tag_set) if architecture.tagger else None,
        subwords=subwords,
        context_reach=architecture.context_reach,
        conventions=conventions,
    )
    info = _info(config, splits, loaded, codec.name, older.info if older else None)
    memory = (older.memory if older else TrainingMemory()).with_records([*splits.train, *splits.words])
    data = CheckpointData(architecture, preprocessor, memory, splits.dev, splits.tests, targets.pair_counts, info)
    return Prepared(data, targets, simple_words, pretrained, sum(len(record.words) for record in taught))


def _taught(config: TrainConfig, loaded: LoadedData, resources: Resources, splits: Splits) -> list[Record]:
    if loaded.teacher and config.cv.folds:
        raise LemmaflowError("data.teacher may have learnt the words that a fold is tested on. Leave cv.folds out.")
    return taught_sentences(loaded.teacher, resources, splits) if loaded.teacher else []


def _info(config: TrainConfig, splits: Splits, loaded: LoadedData, head: str, older: ModelInfo | None) -> ModelInfo:
    licence = config.data.licence or (config.data.corpus or {}).get("licence")
    return ModelInfo(
        lemmaflow_version=__version__,
        model=older.model if older else config.model.name,
        head=head,
        data=config.data.name,
        files=[*(older.files if older else []), *loaded.files],
        training_words=sum(len(record.words) for record in splits.train),
        seed=config.seed,
        treebank=config.data.treebank or (older.treebank if older else None),
        release=config.data.release or (older.release if older else None),
        licence=licence or (older.licence if older else None),
    )


def _segmenter(config: TrainConfig, train: list[Record], older: CheckpointData | None) -> Segmenter | None:
    """Fine-tuning keeps the checkpoint's, unless the new corpus can teach more."""
    kept = older.preprocessor.segmenter if older else None
    sentences = [record for record in train if record.is_sentence and not record.corrected]
    shown = sum(len(record.words) for record in sentences if record.surface)
    enclitics = [word for source in config.sources for word in source.enclitics]
    abbreviations = [word for source in config.sources for word in source.abbreviations]
    if kept and (shown <= kept.learnt_from or not sentences):
        return kept.with_conventions(enclitics, abbreviations)
    if not sentences:
        return None
    if kept:
        enclitics += kept.contractions.enclitics
        abbreviations += kept.tokens.abbreviations
    return learn_segmenter(sentences).with_conventions(enclitics, abbreviations)


def _conventions(train: list[Record], older: CheckpointData | None) -> list[str]:
    """Fine-tuning keeps the checkpoint's. A corpus with another name then counts as the first."""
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


def _codec_options(architecture: Architecture, config: TrainConfig, resumed: CheckpointData | None) -> CodecOptions:
    """The recipe is the one option that fine-tuning takes from the config, and not from the checkpoint."""
    options = architecture.codec_options()
    if not isinstance(options, RankerOptions):
        return options
    if resumed and isinstance(codec := resumed.preprocessor.codec, RankerCodec):
        return replace(options, recipe=codec.data.recipe.name)
    return replace(options, recipe=config.model.head.get("recipe"))


def _word_pool(words: list[Record], size: int, seed: int) -> list[Record]:
    """Each lemma is equally likely, or verbs with their many forms would crowd out the nouns."""
    words = [record for record in words if len(record.words) == 1]
    if len(words) <= size:
        return words
    forms = Counter(record.lemma for record in words)
    keys = np.random.default_rng(seed).exponential([forms[record.lemma] for record in words])
    return [words[place] for place in np.sort(np.argsort(keys)[:size])]


def _vectors(embeddings: EmbeddingsConfig, targets: TargetBuilder, resources: Resources) -> WordVectors | None:
    if embeddings.vectors is None:
        return None
    if "path" in embeddings.vectors:
        return word_vectors.read_pretrained(targets.forms(), **embeddings.vectors)
    sentences = itertools.chain((example.words for example in targets.examples), resources.raw_sentences())
    return word_vectors.train_fasttext(sentences, targets.forms(), **embeddings.vectors)
