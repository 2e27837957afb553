"""A run's folder: whether it may be written, and whether there is something to resume."""

import hashlib
import json
from pathlib import Path
from typing import Any

import yaml

from lemmaflow.errors import LemmaflowError
from lemmaflow.evaluation.comparison import METRICS, OUTCOMES
from lemmaflow.files import atomic_write, require_file, write_text
from lemmaflow.runtime.model_file import MODEL_FILE_NAME
from lemmaflow.training.checkpoints import BEST, LAST
from lemmaflow.training.trainers import is_main_process

CONFIG, REPORT = "config.yaml", "report.html"
_RESULTS = (METRICS, BEST, LAST, MODEL_FILE_NAME, REPORT, OUTCOMES, "test_predictions*")


def fingerprint(config: dict[str, Any], files: list[dict[str, str]]) -> str:
    """Equal for runs that may continue each other: the same data and model, wherever and however long they run."""
    data = {key: value for key, value in config["data"].items() if not isinstance(value, str | list | dict)}
    settings = [config["model"], config["embeddings"], config["seed"], config["cv"], bool(config["init"]), data]
    return hashlib.sha256(
        json.dumps([settings, [file["sha256"] for file in files]], sort_keys=True).encode()
    ).hexdigest()


def claim(config: dict[str, Any], run: str | None) -> None:
    """Refuses a folder that holds another run's work, unless asked. `run` is the fingerprint; evaluation has none."""
    folder, resume = Path(config["output_dir"]), config.get("resume")
    if folder.exists() and not folder.is_dir():
        raise LemmaflowError(f"output_dir={folder} is a file. Name a folder.")
    if not is_main_process():
        return
    if config["overwrite"]:
        for pattern in _RESULTS if run else (METRICS,):
            for path in [*folder.glob(pattern), *folder.glob(f"fold_*/{pattern}")]:
                if not (config.get("init") and path.samefile(config["init"])):
                    path.unlink()
    elif (folder / METRICS).exists() and not resume:
        remedy = "Choose another output_dir, or add overwrite=true" + (", or resume=true to train on." if run else ".")
        raise LemmaflowError(f"{folder} holds a finished run. {remedy}")
    elif _has_work(folder) and _stored_fingerprint(folder) != run:
        raise LemmaflowError(
            f"{folder} holds a run with other data or settings. To resume it, repeat its command (see its {CONFIG}). "
            "Otherwise choose another output_dir, or add overwrite=true."
        )
    if isinstance(resume, str):
        _bring_in(Path(resume).expanduser(), folder)
    for leftover in [*folder.glob(".*.partial"), *folder.glob("fold_*/.*.partial")]:
        leftover.unlink()
    plain = json.loads(json.dumps({**config, "fingerprint": run}, default=str))
    write_text(folder / CONFIG, yaml.safe_dump(plain, allow_unicode=True, sort_keys=False))


def _has_work(folder: Path) -> bool:
    return any(folder.glob("*.ckpt")) or any(folder.glob("fold_*/*.ckpt"))


def _stored_fingerprint(folder: Path) -> str | None:
    try:
        return yaml.safe_load((folder / CONFIG).read_text("utf-8"))["fingerprint"]
    except (OSError, ValueError, LookupError, TypeError, yaml.YAMLError):
        return ""


def _bring_in(last: Path, folder: Path) -> None:
    last = require_file(last / LAST if last.is_dir() else last)
    if last.resolve() != (folder / LAST).resolve():
        best = last.with_name(BEST)
        for name, source in ((BEST, best if best.is_file() else last), (LAST, last)):
            with atomic_write(folder / name) as file:
                file.write(source.read_bytes())
