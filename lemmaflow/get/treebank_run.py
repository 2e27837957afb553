"""The training run behind `lemmaflow get`."""

import itertools
import logging
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import lightning
from omegaconf import OmegaConf
from tqdm import tqdm

from lemmaflow.corpus.datasets import can_derive_expressions
from lemmaflow.corpus.named import NamedCorpus, locate, stated_licence
from lemmaflow.corpus.reading import records_of
from lemmaflow.errors import LemmaflowError, Terminated
from lemmaflow.formats.registry import open_document
from lemmaflow.languages.catalogue import FEWEST_USEFUL_WORDS, Treebank, allows_commercial_use, require_commercial_use
from lemmaflow.model.stored_models import MODEL_FILE_NAME
from lemmaflow.segmenter.segmenter import DEFAULT_SEGMENT
from lemmaflow.training.checkpoints import LAST
from lemmaflow.training.config.composition import CONFIG_FOLDER, load_config
from lemmaflow.training.config.overrides import explained, quote_paths
from lemmaflow.training.config.schema import SourceConfig
from lemmaflow.training.runs import jobs
from lemmaflow.training.sources import files_of, read_options

log = logging.getLogger(__name__)

_MAX_WORDS = 250_000
_CONVENTIONS = ("enclitics", "abbreviations", "same_letters")


def train_on(treebank: Treebank, overrides: Sequence[str], folder: Path, commercial: bool) -> None:
    """The run replaces what `folder` holds once it is complete, and resumes if it was interrupted."""
    defaults = ["data=ud", f"data.treebank={treebank.name}", f"data.max_words={_MAX_WORDS}", "logger=none"]
    defaults += ["trainer.enable_progress_bar=false", "overwrite=true"]
    with explained("train"):
        config = load_config(quote_paths([*defaults, *overrides, f"output_dir={folder}"]))
    if config.cv.folds or "ddp" in str(config.trainer.strategy):
        raise LemmaflowError("`get` trains one model in one process. For folds or DDP, use: lemmaflow train data=ud")
    _add_conventions(config.data, treebank)
    _find_files(config.data, treebank)
    if not any("data.derive_expressions=" in text for text in overrides):
        config.data.derive_expressions = _has_dependencies(config.data)
    licence = str(config.data.licence)
    log.info("%s, release %s. Licence: %s.", treebank.name, config.data.release, licence)
    if commercial:
        require_commercial_use(treebank, licence)
    elif not allows_commercial_use(licence):
        log.warning("%s is not known to allow commercial use. --commercial looks for a treebank that does.", licence)
    try:
        with _only_warnings():
            metrics = jobs.train(config, [_Progress()])
    except Terminated as stop:
        stop.remedy = "To resume, repeat the command."
        raise
    (folder / LAST).unlink(missing_ok=True)
    if not (folder / MODEL_FILE_NAME).is_file():
        raise LemmaflowError(f"The run in {folder} could not export its model.")
    if metrics["training_words"] < FEWEST_USEFUL_WORDS:
        log.warning(
            "%s gave only %d words to learn from. Expect many errors on new text.",
            treebank.name,
            metrics["training_words"],
        )


def _add_conventions(source: SourceConfig, treebank: Treebank) -> None:
    """From a data config that is named for the language, such as latin_files."""
    path = CONFIG_FOLDER / "data" / f"{treebank.language.lower()}_files.yaml"
    conventions: Any = OmegaConf.to_container(OmegaConf.load(path)) if path.is_file() else {}
    for key in _CONVENTIONS:
        setattr(source, key, getattr(source, key) or conventions.get(key, []))


def _find_files(source: SourceConfig, treebank: Treebank) -> None:
    """A treebank that is mostly a test set is learnt whole, and scored on a part that is held out."""
    files = locate(replace(NamedCorpus(**source.corpus), licence=""), source.root) if source.corpus else {}
    sizes = {part: sum(path.stat().st_size for path in paths) for part, paths in files.items()}
    everything = [str(path) for paths in files.values() for path in paths]
    stated = stated_licence(Path(everything[0]).parent) if everything else None
    source.licence = stated or treebank.licence
    if everything and not source.train and ("train" not in sizes or sizes["train"] < sizes.get("test", 0)):
        source.train, source.corpus = everything, None


def _has_dependencies(source: SourceConfig) -> bool:
    """By the first sentences of each training file."""
    options = read_options(source)
    documents = (open_document(path, options) for path in files_of(source, testing=False).get("train", []))
    starts = (list(itertools.islice(records_of(document, DEFAULT_SEGMENT), 200)) for document in documents)
    return any(map(can_derive_expressions, starts))


@contextmanager
def _only_warnings() -> Iterator[None]:
    logger = logging.getLogger("lemmaflow")
    level = logger.level
    logger.setLevel(max(level, logging.WARNING))
    try:
        yield
    finally:
        logger.setLevel(level)


class _Progress(lightning.Callback):
    """One bar for all epochs."""

    def on_train_start(self, trainer: lightning.Trainer, module: Any) -> None:
        self._bar = tqdm(
            desc="Training",
            total=trainer.estimated_stepping_batches,
            initial=trainer.global_step,
            bar_format="{desc} {percentage:3.0f}% |{bar}| {remaining} left",
            smoothing=0,
            mininterval=0.2 if sys.stderr.isatty() else 15,
            maxinterval=15,
        )

    def on_train_batch_end(self, trainer: lightning.Trainer, *_: Any, **__: Any) -> None:
        self._bar.update(trainer.global_step - self._bar.n)

    def on_train_end(self, trainer: lightning.Trainer, module: Any) -> None:
        self._bar.close()

    def on_exception(self, trainer: lightning.Trainer, module: Any, exception: BaseException) -> None:
        if hasattr(self, "_bar"):
            self._bar.close()
