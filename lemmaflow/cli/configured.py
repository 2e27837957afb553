"""`train` and `evaluate`, the commands that Hydra configures."""

import difflib
import importlib.util
import logging
import os
import re
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from hydra.core.hydra_config import HydraConfig

from lemmaflow.cli.failures import plain_failures
from lemmaflow.errors import LemmaflowError
from lemmaflow.training.composition import CONFIG_FOLDER, resolve
from lemmaflow.training.config import EvaluateConfig, JobConfig, TrainConfig

log = logging.getLogger(__name__)

_TEXT_KEYS = re.compile(
    r"\+{0,2}(ckpt|init|resume|output_dir|embeddings\.vectors\.path|data\.(train|dev|test|words|root|tagger|dictionary"
    r"|headwords|raw_text|sheet|form_column|lemma_column|word_tags_column))"
)


def quote_paths(arguments: list[str]) -> list[str]:
    """Hydra's grammar stumbles over `=`, accents and brackets, so any ordinary path is quoted for it."""
    from hydra.core.override_parser.types import Quote, QuotedString

    def quoted(text: str) -> str:
        return QuotedString(re.sub(r"(\\*)\$\{", r"\1\1\\${", text), Quote.single).with_quotes()

    def rewrite(argument: str) -> str:
        key, _, value = argument.partition("=")
        if (
            not _TEXT_KEYS.fullmatch(key)
            or value in ("", "null")
            or (key == "resume" and value.lower() in ("true", "false"))
        ):
            return argument
        if not os.path.exists(os.path.expanduser(value)):
            if value[0] == value[-1] in "'\"" or (value.startswith("${") or "${" in value and key == "output_dir"):
                return argument
            if value[0] + value[-1] == "[]":
                return (
                    argument
                    if "'" in value or '"' in value
                    else f"{key}=[{','.join(quoted(v.strip()) for v in value[1:-1].split(','))}]"
                )
            if sweeping and key != "output_dir":
                return f"{key}={','.join(map(quoted, value.split(',')))}"
        return f"{key}={quoted(os.path.expanduser(value))}"

    sweeping = "-m" in arguments or "--multirun" in arguments
    return [rewrite(argument) for argument in arguments]


def _explain(error: Exception, name: str) -> str:
    """Hydra's advice on an unknown key is to add it with `+`, which would hide the misspelling."""
    message = str(error).split("Config search path")[0].split("    full_key")[0].strip()
    if unknown := re.match(r"Could not override '([^']+)'", message):
        known = re.findall(
            r"(?m)^\s*([a-z_]+):", "\n".join(path.read_text("utf-8") for path in CONFIG_FOLDER.rglob("*.yaml"))
        )
        close = difflib.get_close_matches(re.split(r"[./]", unknown[1])[-1], set(known), 1)
        hint = f" Did you mean {close[0]!r}?" if close and not unknown[1].endswith(close[0]) else ""
        return f"Unknown config key {unknown[1]!r}.{hint} `lemmaflow {name} --cfg job` lists the keys."
    # A key that another one refers to is named in the first line, and any other after it.
    if missing := re.search(r"(?s)Missing mandatory value(?:: (?=\w+\.)|.*full_key: )(\S+)", str(error)):
        return f"{missing[1]} is not set. Add {missing[1]}=... to the command."
    return " ".join(message.replace("\n\t", ", ").replace(":,", ":").split())


@contextmanager
def _explained(name: str) -> Iterator[None]:
    from hydra.errors import HydraException
    from omegaconf.errors import OmegaConfBaseException
    from yaml import YAMLError

    try:
        yield
    except (HydraException, OmegaConfBaseException, YAMLError) as error:
        raise LemmaflowError(_explain(error, name)) from None


def _check_ddp_sweep(config: JobConfig) -> None:
    if not config.sweep_dir or "ddp" not in str(config.trainer.strategy):
        return
    is_adaptive = not HydraConfig.get().sweeper["_target_"].endswith("BasicSweeper")
    swept = [text for text in sys.argv if "," in text and "[" not in text]
    if is_adaptive or any(text.startswith(("trainer=", "trainer.devices=", "trainer.num_nodes=")) for text in swept):
        raise LemmaflowError(
            "DDP cannot follow an adaptive sweeper, or a sweep over trainers or devices. Run those apart."
        )


def _repeats_another_job(config: JobConfig) -> bool:
    """An ablation that takes away what is not there. A sweep leaves it out."""
    has_word_tags = any(source.tagger or source.word_tags_column for source in config.sources)
    if HydraConfig.get().runtime.choices.get("ablation") != "no_word_tags" or has_word_tags:
        return False
    log.warning(
        "ablation=no_word_tags %s: the data has no word tags, so it is the same model as ablation=none. "
        "Add data.tagger=FILE or data.word_tags_column=NAME.",
        "is left out" if config.sweep_dir else "changes nothing",
    )
    return bool(config.sweep_dir)


def run_job(name: str, composed: Any) -> float | None:
    """One job of a sweep, or the only one. Returns the dev score, for sweepers."""
    config = resolve(composed, TrainConfig if name == "train" else EvaluateConfig)
    _check_ddp_sweep(config)
    if _repeats_another_job(config):
        return None
    from lemmaflow.cli.closing_table import print_results
    from lemmaflow.training import runs, trainers

    metrics = getattr(runs, name)(config)
    if trainers.is_main_process():
        print_results(metrics, config.folder)
    return metrics.get("dev", {}).get("accuracy")


def _main(name: str, skipped: int) -> None:
    """`skipped` counts the leading arguments that are not Hydra's."""
    import hydra

    os.environ["HYDRA_FULL_ERROR"] = "1"  # Hydra then hands its errors on, and does not print them
    # torch's idle threads spin a hundred times as long by default, which stalls training beside any other work.
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")
    # In the environment, so that DDP's other processes agree on the folder.
    os.environ.setdefault("LEMMAFLOW_RUN", f"{time.strftime('%Y-%m-%d_%H-%M-%S')}_{uuid.uuid4().hex[:4]}")
    # Windows runs a command as a ZIP application, whose module DDP could not start again.
    if skipped and getattr(sys.modules["__main__"].__spec__, "name", None) == "__main__":
        sys.modules["__main__"].__spec__ = importlib.util.find_spec("lemmaflow.__main__")
    typed = sys.argv[: 1 + skipped] + quote_paths(sys.argv[1 + skipped :])

    def job(composed: Any) -> float | None:
        sys.argv = typed  # DDP starts its other processes from these
        with plain_failures(), _explained(name):  # here too, or Hydra would add a message of its own
            return run_job(name, composed)

    sys.argv = [typed[0], *typed[1 + skipped :]]
    entry: Callable[[], Any] = hydra.main(str(CONFIG_FOLDER), name, version_base="1.3")(job)
    with _explained(name):
        entry()


def train(skipped: int = 0) -> None:
    with plain_failures():
        _main("train", skipped)


def evaluate(skipped: int = 0) -> None:
    with plain_failures():
        _main("evaluate", skipped)
