"""The schema of `conf/`. OmegaConf checks the types; the YAML files have the values and explain the keys.

A default here serves configs that users wrote before the key existed.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from omegaconf import MISSING

from lemmaflow.stored import Json


def at_least(lowest: int, default: Any = MISSING) -> Any:
    return field(default=default, metadata={"at_least": lowest})


def paths_of(value: Any) -> list[Path]:
    """Of a key that takes a file, a list of files, or null."""
    names = [] if value is None else value if isinstance(value, list) else [value]
    return [Path(str(name)).expanduser() for name in names]


@dataclass
class SourceConfig:
    name: str = "files"
    train: Any = None
    dev: Any = None
    test: Any = None
    words: Any = None
    word_ratio: float = at_least(0, 1.0)
    extra_sources: Any = field(default_factory=list)  # as the user gave them; see `JobConfig.sources`
    unit: str = "auto"
    ignore_case: bool | None = False
    format: str | None = None
    encoding: str = "utf-8"
    skip_malformed: bool | None = False
    form_column: str | None = None
    lemma_column: str | None = None
    sheet: str | None = None
    layout: str | None = None
    language: str | None = None
    max_words: int | None = at_least(1000, None)
    derive_expressions: bool = False
    plain_lemmas: bool = False
    convention: str | None = None
    word_tags_column: str | None = None
    tagger: str | None = None
    tagger_features: bool | None = False
    enclitics: list[str] = field(default_factory=list)
    abbreviations: list[str] = field(default_factory=list)
    same_letters: list[list[str]] = field(default_factory=list)
    raw_text: Any = None
    teacher: str | None = None
    headwords: Any = None
    dictionary: Any = None
    word_lists: str | None = None
    commercial: bool = False
    root: str | None = None
    corpus: Json | None = None  # the arguments of `NamedCorpus`
    treebank: str | None = None
    release: str | None = None
    licence: str | None = None


# The keys that say where data lies. Runs are compared by the files' contents instead.
LOCATION_KEYS = (
    *("name", "train", "dev", "test", "words", "raw_text", "headwords", "dictionary", "tagger", "teacher"),
    *("extra_sources", "root", "corpus", "treebank", "release", "licence"),
)


@dataclass
class OptimizerConfig:
    name: str = MISSING
    lr: float = at_least(0)
    beta2: float = at_least(0)
    weight_decay: float = at_least(0)
    warmup: float = at_least(0)
    decay: float = at_least(0)


@dataclass
class EpochsConfig:
    at_10k_words: float = at_least(1)
    fewest: float = at_least(1)
    most: float = at_least(1)


@dataclass
class ScheduleConfig:
    batch_words: int = at_least(1)
    epochs: EpochsConfig = field(default_factory=EpochsConfig)
    optimizer: OptimizerConfig = field(default_factory=OptimizerConfig)


@dataclass
class TaggerConfig:
    context_size: int = at_least(0, 48)
    hidden_size: int = at_least(1, 128)
    dropout: float = at_least(0, 0.2)
    weight: float = at_least(0, 0.5)


@dataclass
class WordEncoderConfig:
    name: str | None = None  # None is no word encoder
    layers: list[int] | None = None
    fine_tune: bool = False
    lr: float = at_least(0, 3e-5)
    quantize: bool = True
    dropout: float = at_least(0, 0.3)
    gain: float = at_least(0, 0.1)


@dataclass
class ModelConfig:
    """A part is its `_target_` and whatever arguments that class takes."""

    name: str = MISSING
    char_encoder: Json = MISSING
    context_encoder: Json = MISSING
    head: Json = MISSING
    dropout: float = at_least(0)
    word_size: int | None = at_least(1)
    separator_size: int = at_least(0)
    word_encoder: WordEncoderConfig = field(default_factory=WordEncoderConfig)
    tagger: TaggerConfig | None = None
    udpipe_baseline: bool = False
    training: ScheduleConfig = field(default_factory=ScheduleConfig)


@dataclass
class EmbeddingsConfig:
    part: Json = MISSING
    vectors: Json | None = None  # the arguments of `train_fasttext` or `read_pretrained`


@dataclass
class TrainerConfig:
    """Any other key becomes an attribute too, and goes to Lightning's Trainer."""

    accelerator: str = "auto"
    strategy: Any = "auto"
    max_epochs: int | None = at_least(1, None)
    enable_progress_bar: bool | None = None
    threads: int | None = at_least(1, None)


@dataclass
class CrossValidationConfig:
    folds: int | None = at_least(2, None)


@dataclass
class JobConfig:
    output_dir: str = MISSING
    overwrite: bool | None = False
    allow_classes: Any = field(default_factory=list)
    data: SourceConfig = field(default_factory=SourceConfig)
    trainer: TrainerConfig = field(default_factory=TrainerConfig)
    logger: Json | None = None
    # The rest is filled in after composition.
    sources: list[SourceConfig] = field(default_factory=list)  # `data`, and then its extra sources
    overrides: list[str] = field(default_factory=list)
    sweep_dir: str | None = None

    @property
    def folder(self) -> Path:
        return Path(self.output_dir)


@dataclass
class TrainConfig(JobConfig):
    model: ModelConfig = field(default_factory=ModelConfig)
    embeddings: EmbeddingsConfig = field(default_factory=EmbeddingsConfig)
    callbacks: Json | None = None
    seed: int = at_least(0, 0)
    init: str | None = None
    resume: Any = None
    cv: CrossValidationConfig = field(default_factory=CrossValidationConfig)


@dataclass
class EvaluateConfig(JobConfig):
    ckpt: str = MISSING
    beam: int | None = at_least(1, None)
    restrict: bool | None = None
