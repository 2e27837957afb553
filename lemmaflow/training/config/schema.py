"""The schema of `conf/`. The YAML files have the values and explain the keys, and pydantic checks them against this."""

import functools
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError

from lemmaflow.errors import LemmaflowError
from lemmaflow.stored import Json

Amount = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Size = Annotated[int, Field(ge=0, lt=2**32)]
Count = Annotated[int, Field(ge=1, lt=2**32)]
Epochs = Annotated[float, Field(ge=1, allow_inf_nan=False)]
Schema = TypeVar("Schema")
_adapter: Any = functools.cache(TypeAdapter)

# What a value must be, by the start of pydantic's name for the error.
_KINDS = {
    "int": "a whole number",
    "float": "a number",
    "finite": "a number",
    "bool": "true or false",
    "list": "a [list]",
    "string": "text",
    "greater": "a number of at least {ge:g}",
    "less": "a number below {lt}",
}


def checked(values: Any, schema: type[Schema], prefix: str = "") -> Schema:
    """Returns the values as an instance of the schema, or names the first key that is wrong."""
    try:
        return _adapter(schema).validate_python(values)
    except ValidationError as errors:
        error = errors.errors()[0]
    key = prefix + ".".join(map(str, error["loc"]))
    if error["type"] == "missing":
        raise LemmaflowError(f"{key} is not set. Add it to your config file.")
    if error["type"].startswith("unexpected"):
        raise LemmaflowError(f"{key} is no key of that part. `--cfg job` lists the keys.")
    kind = _KINDS.get(error["type"].partition("_")[0], "a mapping of keys").format(**error.get("ctx", {}))
    raise LemmaflowError(f"{key} must be {kind}, not {error['input']!r}.")


def paths_of(value: Any) -> list[Path]:
    """Returns the paths of a key that takes a file, a list of files, or null."""
    names = [] if value is None else value if isinstance(value, list) else [value]
    return [Path(str(name)).expanduser() for name in names]


class _Open:
    """Keys outside the schema become attributes too. Hydra has refused misspelt ones, and users add their own."""

    __pydantic_config__ = ConfigDict(extra="allow", coerce_numbers_to_str=True)


@dataclass
class SourceConfig(_Open):
    _target_: str  # its data module
    name: str
    train: Any
    dev: Any
    test: Any
    words: Any
    word_ratio: Amount
    extra_sources: Any  # as the user gave them; see `JobConfig.sources`
    unit: str
    ignore_case: bool | None
    format: str | None
    encoding: str
    skip_malformed: bool | None
    form_column: str | None
    lemma_column: str | None
    sheet: str | None
    layout: str | None
    language: str | None
    max_words: Annotated[int, Field(ge=1000)] | None
    derive_expressions: bool
    plain_lemmas: bool
    convention: str | None
    word_tags_column: str | None
    tagger: str | None
    tagger_features: bool | None
    enclitics: list[str]
    abbreviations: list[str]
    same_letters: list[list[str]]
    raw_text: Any
    headwords: Any
    dictionary: Any
    word_lists: str | None
    commercial: bool
    root: str | None
    corpus: Json | None  # the arguments of `NamedCorpus`
    # Only some data configs have these.
    stand_in: bool = False
    treebank: str | None = None
    release: str | None = None
    licence: str | None = None


@dataclass
class OptimizerConfig(_Open):
    name: str
    lr: Amount
    beta2: Amount
    weight_decay: Amount
    warmup: Amount
    decay: Amount


@dataclass
class EpochsConfig(_Open):
    at_10k_words: Epochs
    fewest: Epochs
    most: Epochs


@dataclass
class ScheduleConfig(_Open):
    batch_words: Count
    epochs: EpochsConfig
    optimizer: OptimizerConfig


@dataclass
class TaggerConfig:
    """The keys of `model.tagger`. The defaults are what `model.tagger={}` gives."""

    __pydantic_config__ = ConfigDict(extra="forbid")

    context_size: Size = 48
    hidden_size: Count = 128
    dropout: Amount = 0.2
    weight: Amount = 0.5


@dataclass
class WordEncoderConfig(_Open):
    name: str | None = None  # None is no word encoder, and then the other keys are absent
    layers: list[int] | None = None
    fine_tune: bool = False
    lr: Amount = 3e-5
    quantize: bool = True
    dropout: Amount = 0.3
    gain: Amount = 0.1


@dataclass
class ModelConfig(_Open):
    """The keys of `model`. A part is its `_target_` and whatever arguments that class takes."""

    name: str
    char_encoder: Json
    context_encoder: Json
    head: Json
    dropout: Amount
    word_size: Count | None
    separator_size: Size
    training: ScheduleConfig
    word_encoder: WordEncoderConfig = field(default_factory=WordEncoderConfig)
    tagger: TaggerConfig | None = None
    udpipe_baseline: bool = False


@dataclass
class EmbeddingsConfig(_Open):
    part: Json
    vectors: Json | None = None  # the arguments of `train_fasttext` or `read_pretrained`


@dataclass
class TrainerConfig(_Open):
    """The keys of `trainer` that lemmaflow reads. Any other key goes to Lightning's Trainer."""

    accelerator: str = "auto"
    strategy: Any = "auto"
    max_epochs: Count | None = None
    enable_progress_bar: bool | None = None
    threads: Count | None = None


@dataclass
class CrossValidationConfig(_Open):
    folds: Annotated[int, Field(ge=2)] | None


@dataclass(kw_only=True)
class JobConfig(_Open):
    output_dir: str
    overwrite: bool | None
    allow_classes: Any
    data: SourceConfig
    trainer: TrainerConfig
    logger: Json | None = None
    # The rest is filled in after composition.
    sources: list[SourceConfig] = field(default_factory=list)  # `data`, and then its extra sources
    overrides: list[str] = field(default_factory=list)
    sweep_dir: str | None = None

    @property
    def folder(self) -> Path:
        return Path(self.output_dir)


@dataclass(kw_only=True)
class TrainConfig(JobConfig):
    model: ModelConfig
    embeddings: EmbeddingsConfig
    seed: Size
    init: str | None
    resume: Any
    cv: CrossValidationConfig
    callbacks: Json | None = None


@dataclass(kw_only=True)
class EvaluateConfig(JobConfig):
    ckpt: str
    beam: Count | None
    restrict: bool | None
