"""From Hydra's composed config to the checked, plain dictionary that a run takes."""

import functools
import sys
from pathlib import Path
from typing import Any

from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode
from omegaconf import OmegaConf

from lemmaflow.errors import LemmaflowError

# The lowest value of each number, and whether it must be whole.
_NUMBERS = {
    "seed": (0, True),
    "beam": (1, True),
    "cv.folds": (2, True),
    "data.word_ratio": (0, False),
    "trainer.max_epochs": (1, True),
    "trainer.threads": (1, True),
    "model.dropout": (0, False),
    "model.word_size": (1, True),
    "model.separator_size": (0, True),
    "model.training.batch_words": (1, True),
    **{f"model.training.optimizer.{key}": (0, False) for key in ("lr", "beta2", "weight_decay", "warmup", "decay")},
    **{f"model.training.epochs.{key}": (1, False) for key in ("at_10k_words", "fewest", "most")},
}
_MAY_BE_NULL = ("beam", "cv.folds", "trainer.max_epochs", "trainer.threads", "model.word_size")
_SWITCHES = ("overwrite", "restrict", "data.skip_malformed", "data.ignore_case", "data.tagger_features")
_ABSENT = object()


def _check_values(config: dict[str, Any]) -> None:
    def value_of(key: str) -> Any:
        return functools.reduce(
            lambda node, name: node.get(name, _ABSENT) if isinstance(node, dict) else _ABSENT, key.split("."), config
        )

    for key, (lowest, whole) in _NUMBERS.items():
        value = value_of(key)
        if value is _ABSENT or (value is None and key in _MAY_BE_NULL):
            continue
        if type(value) not in ((int,) if whole else (int, float)) or not lowest <= value < 2**32:
            raise LemmaflowError(f"{key} must be a {'whole ' * whole}number of at least {lowest}, not {value!r}.")
    for key in _SWITCHES:
        if (value := value_of(key)) not in (_ABSENT, None, True, False):
            raise LemmaflowError(f"{key} must be true or false, not {value!r}.")


def _extra_source(source: Any, data: dict[str, Any], folder: Path) -> dict[str, Any]:
    """The name of a data config, or a mapping with a data config's keys."""

    def load(name: str) -> list[Any]:
        path = folder / "data" / f"{name}.yaml"
        if not path.is_file():
            raise LemmaflowError(
                f"data.extra_sources names {name!r}, which is no data config. `lemmaflow train --help` lists them."
            )
        config: Any = OmegaConf.load(path)
        return [
            *(layer for parent in config.pop("defaults", []) if parent != "_self_" for layer in load(parent)),
            config,
        ]

    layers = load(source) if isinstance(source, str) else [*load("files"), source]
    if unknown := set(layers[-1]) - set(data) - {"treebank", "release"}:
        raise LemmaflowError(
            f"data.extra_sources has the unknown key {unknown.pop()!r}. A source takes the keys of data."
        )
    merged: Any = OmegaConf.create({"data": OmegaConf.merge(*layers, {"root": data["root"]})})
    resolved: Any = OmegaConf.to_container(merged.data, resolve=True, throw_on_missing=True)
    return resolved


def resolve(composed: Any, folder: Path) -> dict[str, Any]:
    config: Any = OmegaConf.to_container(composed, resolve=True, throw_on_missing=True)
    _check_values(config)
    data, hydra = config["data"], HydraConfig.get()
    if data["train"] and data["name"] in ("sample", "mwe_sample"):  # or the sample would stay as dev and test
        data["name"], data["corpus"] = data["name"].replace("sample", "files"), None
    extra = data["extra_sources"]
    data["extra_sources"] = [_extra_source(s, data, folder) for s in (extra if isinstance(extra, list) else [extra])]
    for key in ("ckpt", "init"):
        if config.get(key):
            config[key] = Path(str(config[key])).expanduser()
    if isinstance(config["allow_classes"], str):
        config["allow_classes"] = [config["allow_classes"]]
    config["output_dir"], config["sweep_dir"] = str(Path(str(config["output_dir"])).expanduser()), None
    config["overrides"] = list(hydra.overrides.task)
    if hydra.mode == RunMode.MULTIRUN:
        config["sweep_dir"] = config["output_dir"]
        config["output_dir"] = str(Path(config["output_dir"], str(hydra.sweep.subdir)))
        adaptive = not hydra.sweeper["_target_"].endswith("BasicSweeper")
        if "ddp" in str(config["trainer"]["strategy"]) and (adaptive or _sweeps_processes()):
            raise LemmaflowError(
                "DDP cannot follow an adaptive sweeper, or a sweep over trainers or devices. Run those apart."
            )
    return config


def _sweeps_processes() -> bool:
    return any(
        argument.startswith(("trainer=", "trainer.devices=", "trainer.num_nodes="))
        and "," in argument
        and "[" not in argument
        for argument in sys.argv
    )
