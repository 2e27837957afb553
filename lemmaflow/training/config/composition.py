"""From what Hydra composed to a checked, typed config."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from hydra import compose, initialize_config_dir
from hydra.core.global_hydra import GlobalHydra
from hydra.core.hydra_config import HydraConfig
from hydra.core.utils import JobRuntime
from hydra.errors import MissingConfigException
from hydra.types import RunMode
from hydra.version import VersionBase
from omegaconf import DictConfig, OmegaConf

from lemmaflow.errors import LemmaflowError
from lemmaflow.stored import Json
from lemmaflow.training.config.schema import JobConfig, SourceConfig, TrainConfig, checked

_PACKAGE = Path(__file__).resolve().parents[2]
CONFIG_FOLDER = _PACKAGE / "conf" if (_PACKAGE / "conf" / "train.yaml").exists() else _PACKAGE.parent / "conf"

Config = TypeVar("Config", bound=JobConfig)


def load_config(overrides: Sequence[str] = ()) -> TrainConfig:
    """Returns the config that `lemmaflow train` would run with these arguments."""
    with _other_hydra_set_aside(), initialize_config_dir(str(CONFIG_FOLDER), "train", version_base="1.3"):
        composed = compose("train", list(overrides), return_hydra_config=True)
        HydraConfig.instance().set_config(composed)
        return resolve(OmegaConf.masked_copy(composed, [str(key) for key in composed if key != "hydra"]), TrainConfig)


@contextmanager
def _other_hydra_set_aside() -> Iterator[None]:
    """Clears Hydra's global state and then restores it, since the caller may be a Hydra program itself."""
    hydra, config = GlobalHydra.instance().hydra, HydraConfig.instance().cfg
    base, job = VersionBase.instance().version_base, JobRuntime().conf.copy()
    GlobalHydra.instance().clear()
    try:
        yield
    finally:
        GlobalHydra.instance().hydra, HydraConfig.instance().cfg = hydra, config
        VersionBase.instance().version_base, JobRuntime().conf = base, job


def resolve(composed: DictConfig, schema: type[Config]) -> Config:
    """Returns the typed config. Call it while Hydra is running."""
    hydra = HydraConfig.get()
    search_path = [text for text in hydra.overrides.hydra if text.startswith("hydra.searchpath=")]
    _refuse_hidden_files(hydra.job.config_name, [*hydra.overrides.task, *search_path])
    values = _plain(composed)
    config = checked(values | {"data": _completed(values["data"])}, schema)
    data = config.data
    if data.stand_in and data.train:  # or a sample's dev and test sets would score the user's model
        data.corpus = None
        data.name = "files" if data.name == hydra.runtime.choices["data"] else data.name
    config.overrides = list(hydra.overrides.task)
    extra = data.extra_sources if isinstance(data.extra_sources, list) else [data.extra_sources]
    config.sources = [data, *(_extra_source(source, data, search_path) for source in extra)]
    if isinstance(config.allow_classes, str):
        config.allow_classes = [config.allow_classes]
    config.output_dir = str(Path(config.output_dir).expanduser())
    if hydra.mode == RunMode.MULTIRUN and not OmegaConf.is_missing(hydra.job, "num"):
        config.sweep_dir = config.output_dir
        config.output_dir = str(Path(config.output_dir, str(hydra.sweep.subdir)))
    return config


def _plain(composed: Any) -> Any:
    return OmegaConf.to_container(composed, resolve=True, throw_on_missing=True)


def _completed(source: Json) -> Json:
    """Returns a data config with the values of data=files for the keys that it leaves out."""
    base = _plain(OmegaConf.load(CONFIG_FOLDER / "data" / "files.yaml"))
    source = base | source
    if source["unit"] == "tokens" and source["_target_"] == "lemmaflow.training.TypeDataModule":
        source["_target_"] = base["_target_"]  # expressions from a corpus, as in data=mwe_files data.unit=tokens
    return source


def _refuse_hidden_files(config_name: str | None, overrides: list[str]) -> None:
    """Refuses a user's config file that has the name of a packaged one in use, since Hydra would pass it over."""
    sources = HydraConfig.get().runtime.config_sources
    folders = [Path(source.path) for source in sources if source.schema == "file" and source.provider != "main"]
    if not folders:
        return
    used = GlobalHydra.instance().config_loader().compute_defaults_list(config_name, overrides, RunMode.RUN).defaults
    for name in (f"{default.config_path}.yaml" for default in used if "/" in str(default.config_path)):
        ours = CONFIG_FOLDER / name
        for theirs in (folder / name for folder in folders):
            if ours.is_file() and theirs.is_file() and theirs.read_bytes() != ours.read_bytes():
                raise LemmaflowError(
                    f"{theirs} has the name of a config of lemmaflow's, which Hydra would use in its place. "
                    f"Rename it, as in my_{theirs.name}, and choose it by that name."
                )


def _extra_source(source: Any, main: SourceConfig, search_path: list[str]) -> SourceConfig:
    """Returns the source that the name of a data config, or a mapping with a data config's keys, stands for."""
    name, keys = ("files", source) if isinstance(source, dict) else (source, {})
    if unknown := set(keys) - set(vars(main)):
        raise LemmaflowError(
            f"data.extra_sources has the unknown key {min(unknown)!r}. A source takes the keys of data."
        )
    overrides = [*search_path, f"+data={str(name)!r}"]
    try:
        composed = compose(None, overrides)
    except MissingConfigException:
        remedy = "`lemmaflow train --help` lists them. A file is given as 'data.extra_sources=[{train:FILE}]'."
        raise LemmaflowError(f"data.extra_sources names {name!r}, which is no data config. {remedy}") from None
    _refuse_hidden_files(None, overrides)
    config = checked(_completed(_plain(composed)["data"] | keys), SourceConfig, "data.extra_sources: ")
    config.root = config.root or main.root
    return config
