"""From what Hydra composed to a checked, typed config."""

import dataclasses
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

from hydra import compose, initialize_config_dir
from hydra.core.hydra_config import HydraConfig
from hydra.errors import MissingConfigException
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf, ValidationError

from lemmaflow.errors import LemmaflowError
from lemmaflow.training.config.schema import JobConfig, SourceConfig, TrainConfig

_PACKAGE = Path(__file__).resolve().parents[2]
CONFIG_FOLDER = _PACKAGE / "conf" if (_PACKAGE / "conf" / "train.yaml").exists() else _PACKAGE.parent / "conf"
_KINDS = {"Integer": "a whole number", "Float": "a number", "bool": "true or false", "ListConfig": "a [list]"}

Config = TypeVar("Config", bound=JobConfig)


def load_config(overrides: Sequence[str] = ()) -> TrainConfig:
    """The config that `lemmaflow train` would run with these arguments."""
    with initialize_config_dir(str(CONFIG_FOLDER), version_base="1.3"):
        composed = compose("train", list(overrides), return_hydra_config=True)
        HydraConfig.instance().set_config(composed)
        return resolve(OmegaConf.masked_copy(composed, [str(key) for key in composed if key != "hydra"]), TrainConfig)


def resolve(composed: DictConfig, schema: type[Config]) -> Config:
    """Call it while Hydra is running."""
    config, hydra = _typed(composed, schema), HydraConfig.get()
    data = config.data
    if data.train and data.name in ("sample", "mwe_sample"):  # or the sample would stay as dev and test
        data.name, data.corpus = data.name.replace("sample", "files"), None
    config.overrides = list(hydra.overrides.task)
    extra = data.extra_sources if isinstance(data.extra_sources, list) else [data.extra_sources]
    search_path = [text for text in hydra.overrides.hydra if text.startswith("hydra.searchpath=")]
    config.sources = [data, *(_extra_source(source, data, search_path) for source in extra)]
    if isinstance(config.allow_classes, str):
        config.allow_classes = [config.allow_classes]
    config.output_dir = str(Path(config.output_dir).expanduser())
    if hydra.mode == RunMode.MULTIRUN and not OmegaConf.is_missing(hydra.job, "num"):
        config.sweep_dir = config.output_dir
        config.output_dir = str(Path(config.output_dir, str(hydra.sweep.subdir)))
    return config


def _typed(composed: Any, schema: Any) -> Any:
    """Keys that the schema lacks are allowed: Hydra has refused misspelt ones, and users add their own."""
    OmegaConf.to_container(composed, resolve=True, throw_on_missing=True)  # or a default would fill in for ???
    node = OmegaConf.structured(schema)
    _allow_other_keys(node, schema)
    try:
        config = OmegaConf.to_object(OmegaConf.merge(node, composed))
    except ValidationError as error:
        kind = next(
            (words for name, words in _KINDS.items() if re.search(rf"(to|valid|not a) {name}", str(error))), None
        )
        if kind is None:
            raise LemmaflowError(f"{error.full_key}: {str(error).splitlines()[0]}.") from None
        raise LemmaflowError(f"{error.full_key} must be {kind}, not {error.value!r}.") from None
    _check_bounds(config)
    return config


def _allow_other_keys(node: DictConfig, schema: Any) -> None:
    OmegaConf.set_struct(node, False)
    for field in dataclasses.fields(schema):
        if dataclasses.is_dataclass(field.type):
            _allow_other_keys(node[field.name], field.type)


def _check_bounds(config: Any, prefix: str = "") -> None:
    for field in dataclasses.fields(config):
        value, lowest = getattr(config, field.name), field.metadata.get("at_least")
        if dataclasses.is_dataclass(value):
            _check_bounds(value, f"{prefix}{field.name}.")
        elif lowest is not None and value is not None and not lowest <= value < 2**32:
            raise LemmaflowError(f"{prefix}{field.name} must be a number of at least {lowest}, not {value!r}.")


@dataclasses.dataclass
class _OneSource:
    data: SourceConfig = dataclasses.field(default_factory=SourceConfig)


def _extra_source(source: Any, main: SourceConfig, search_path: list[str]) -> SourceConfig:
    """The name of a data config, or a mapping with a data config's keys."""
    name, keys = ("files", source) if isinstance(source, dict) else (source, {})
    if unknown := set(keys) - set(vars(main)):
        raise LemmaflowError(
            f"data.extra_sources has the unknown key {min(unknown)!r}. A source takes the keys of data."
        )
    try:
        composed = compose(f"data/{name}", search_path)
    except MissingConfigException:
        remedy = "`lemmaflow train --help` lists them. A file is given as 'data.extra_sources=[{train:FILE}]'."
        raise LemmaflowError(f"data.extra_sources names {name!r}, which is no data config. {remedy}") from None
    OmegaConf.set_struct(composed, False)
    config: SourceConfig = _typed(OmegaConf.merge(composed, {"data": keys}), _OneSource).data
    config.root = config.root or main.root
    return config
