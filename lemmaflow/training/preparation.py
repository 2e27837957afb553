"""From a dataset and a config to a module and its batches. Only training data shapes the model."""

import itertools
import math
from collections import Counter
from typing import Any

import numpy as np

from lemmaflow import __version__
from lemmaflow.corpus.datasets import Dataset
from lemmaflow.corpus.records import Record, plain_separator
from lemmaflow.evaluation.memory import TrainingMemory
from lemmaflow.runtime.frontend import Frontend
from lemmaflow.training import parts, word_vectors
from lemmaflow.training.checkpoints import Bundle
from lemmaflow.training.datamodule import LemmaDataModule
from lemmaflow.training.module import LemmaModule
from lemmaflow.training.resources import Resources
from lemmaflow.training.supervision import SUPERVISORS, Supervisor
from lemmaflow.training.supervision.base import Inheritance, extended

Config = dict[str, Any]

_MAX_SIMPLE_WORDS_IN_EPOCH = 20_000
_FINE_TUNING_RATE = 0.25
_MIN_BATCHES_IN_EPOCH = 20
_MIN_BATCH_WORDS = 32


def _word_pool(words: list[Record], size: int, seed: int) -> list[Record]:
    """Each lemma is equally likely, or verbs with their many forms would crowd out the nouns."""
    words = [record for record in words if len(record.words) == 1]
    if len(words) <= size:
        return words
    forms = Counter(record.lemma for record in words)
    keys = np.random.default_rng(seed).exponential([forms[record.lemma] for record in words])
    return [words[place] for place in np.sort(np.argsort(keys)[:size])]


def _vectors(config: Config, supervisor: Supervisor, resources: Resources) -> dict[str, Any] | None:
    settings = config["embeddings"].get("vectors")
    if settings is None:
        return None
    if "path" in settings:
        return word_vectors.read_pretrained(supervisor.forms(), **settings)
    sentences = itertools.chain((example.words for example in supervisor.examples), resources.raw_sentences())
    return word_vectors.train_fasttext(sentences, supervisor.forms(), **settings)


def prepare(
    config: Config, data: Dataset, resources: Resources, fingerprint: str
) -> tuple[LemmaModule, LemmaDataModule]:
    settings, seed = config["model"]["training"], config["seed"]
    older = LemmaModule.load(config["init"], config["allow_classes"]) if config["init"] else None
    if older and not data.dev:
        data.dev = older.bundle.dev
    architecture = older.bundle.architecture if older else parts.describe(config["model"], config["embeddings"])
    allowed = parts.own_classes(architecture)
    codec_name, options = parts.codec_options(architecture, allowed)
    before = older.bundle.frontend.assets if older else {}

    expressions = [record for record in data.train if not record.is_sentence]
    simple_words = min(round(config["data"]["word_ratio"] * len(expressions or data.train)), _MAX_SIMPLE_WORDS_IN_EPOCH)
    supervisor_class = SUPERVISORS[codec_name]
    pool = _word_pool(data.words, simple_words * supervisor_class.word_pool_epochs, seed)
    supervisor = supervisor_class([*data.train, *pool], seed)
    inheritance = Inheritance(before["codec"], older.bundle.kept) if older else Inheritance()
    separators = (plain_separator(text) for record in expressions for text in record.separators)
    corrections = [pair for record in data.train if record.corrected for pair in record.pairs()]
    assets: dict[str, Any] = {
        "codec_name": codec_name,
        "codec": supervisor.fit(options, resources, inheritance),
        "vectors": before["vectors"] if older else _vectors(config, supervisor, resources),
        "separators": extended(before.get("separators", []), separators),
        "knows_sentences": before.get("knows_sentences", False) or len(expressions) < len(data.train),
        "knows_expressions": before.get("knows_expressions", False) or not all(r.corrected for r in expressions + pool),
        "corrections": [*before.get("corrections", []), *corrections],
    }
    assets["knows_expressions"] |= not assets["knows_sentences"]
    frontend = Frontend(assets)
    info = {
        "lemmaflow_version": __version__,
        "model": older.bundle.info["model"] if older else config["model"]["name"],
        "head": codec_name,
        "data": config["data"]["name"],
        "files": [*(older.bundle.info["files"] if older else []), *data.files],
        "training_words": sum(len(record.words) for record in data.train),
        "seed": seed,
        "fingerprint": fingerprint,
    }
    memory = (older.bundle.memory if older else TrainingMemory()).with_records([*data.train, *data.words])
    bundle = Bundle(architecture, frontend, memory, data.dev, data.tests, supervisor.kept, info)

    rate = 0 if only_corrects(config, data) else _FINE_TUNING_RATE if older else 1
    optimizer = {**settings["optimizer"], "lr": settings["optimizer"]["lr"] * rate}
    module = LemmaModule(bundle, allowed, optimizer, seed)
    if older:
        module.inherit(older)
    # A tiny corpus gets smaller batches, or it would see too few updates.
    batch_words = min(settings["batch_words"], max(info["training_words"] // _MIN_BATCHES_IN_EPOCH, _MIN_BATCH_WORDS))
    return module, LemmaDataModule(supervisor, frontend, data.dev, batch_words, simple_words)


def only_corrects(config: Config, data: Dataset) -> bool:
    """Review sheets alone change the tables and leave the weights: errors out of context would teach it to forget."""
    return bool(config["init"]) and all(record.corrected for record in data.train)


def epochs_for(config: Config, data: Dataset, words: int) -> int:
    """Four times the words get half the epochs."""
    if only_corrects(config, data):
        return 1
    schedule = config["model"]["training"]["epochs"]
    epochs = schedule["at_10k_words"] / math.sqrt(words / 10_000)
    return round(min(max(epochs, schedule["fewest"]), schedule["most"]))
