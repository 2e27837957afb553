"""The training run behind `lemmaflow get`."""

import logging
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import lightning
import yaml
from tqdm import tqdm

from lemmaflow.corpus.named import NamedCorpus
from lemmaflow.errors import LemmaflowError, Terminated
from lemmaflow.files import write_text
from lemmaflow.get.plan import Plan
from lemmaflow.get.provenance import Provenance, shareable
from lemmaflow.get.treebank_files import TreebankFiles, gather
from lemmaflow.languages.catalogue import FEWEST_USEFUL_WORDS, allows_commercial_use
from lemmaflow.languages.word_lists.sources import sources_for
from lemmaflow.model.stored_models import MODEL_FILE_NAME
from lemmaflow.training.checkpoints import LAST
from lemmaflow.training.config.composition import load_config
from lemmaflow.training.config.overrides import explained, quote_paths
from lemmaflow.training.config.schema import SourceConfig, TrainConfig
from lemmaflow.training.runs import jobs
from lemmaflow.training.runs.run_folder import CONFIG

log = logging.getLogger(__name__)

_MAX_WORDS = 250_000
_NOT_COMMERCIAL = "%s is not known to allow commercial use. --commercial takes only what does."


def train_on(plan: Plan, overrides: Sequence[str], folder: Path) -> None:
    """Trains a plan's model. It replaces what `folder` holds once it is complete, and resumes if it was interrupted."""
    config = configure(plan, overrides, folder)
    logger = logging.getLogger("lemmaflow")
    level = logger.level
    logger.setLevel(max(level, logging.WARNING))  # the progress bar takes the place of the run's notes
    try:
        metrics = jobs.train(config, [_Progress()])
    except Terminated as stop:
        stop.remedy = "To resume, repeat the command."
        raise
    finally:
        logger.setLevel(level)
    (folder / LAST).unlink(missing_ok=True)
    settings = _without_folders(yaml.safe_load((folder / CONFIG).read_text("utf-8")))
    write_text(folder / CONFIG, yaml.safe_dump(settings, allow_unicode=True, sort_keys=False))
    if not (folder / MODEL_FILE_NAME).is_file():
        raise LemmaflowError(f"The run in {folder} could not export its model.")
    if (words := metrics["training_words"]) < FEWEST_USEFUL_WORDS:
        log.warning("There were only %d words to learn from. Expect many errors on new text.", words)


def configure(plan: Plan, overrides: Sequence[str], folder: Path) -> TrainConfig:
    """Fetches a plan's treebanks, says what they are, and returns the config that trains on them."""
    config = _compose(plan, overrides, folder)
    data = config.data
    if not data.corpus:
        raise LemmaflowError("`get` needs data.corpus. For your own files, use: lemmaflow train data=files")
    leading, *further = gather(plan, NamedCorpus(**data.corpus), data.root)
    data.name = data.treebank = leading.treebank.name
    data.licence, data.corpus = leading.licence, None
    for part, paths in leading.parts.items():
        setattr(data, part, getattr(data, part) or list(map(str, paths)))
    for key, value in plan.default.settings.items():
        setattr(data, key, getattr(data, key) or value)
    if not any("data.derive_expressions=" in override for override in overrides):
        data.derive_expressions = leading.has_dependencies
    config.sources += [_further_source(data, files) for files in further]
    config.overrides = Provenance.of_training(plan.name, config.overrides).details

    for files in (leading, *further):
        log.info("%s, release %s. Licence: %s.", files.treebank.name, data.release, files.licence)
        if not allows_commercial_use(files.licence):
            log.warning(_NOT_COMMERCIAL, files.licence)
    for source in sources_for(data.word_lists, data.commercial) if data.word_lists else ():
        if not source.allows_commercial_use:
            log.warning(_NOT_COMMERCIAL, f"The word list of {source.name}")
    if not plan.word_lists and not data.word_lists:
        which = "that allows commercial use " if plan.leaves_out_word_lists else ""
        log.info("No word list %scovers %s, so the model learns from treebanks alone.", which, data.treebank)
    return config


def _compose(plan: Plan, overrides: Sequence[str], folder: Path) -> TrainConfig:
    defaults = [
        "model=ranker_small",
        "data=ud",
        f"data.treebank={plan.default.name}",
        f"data.max_words={_MAX_WORDS}",
        "data.plain_lemmas=true",
        f"data.word_lists={repr(plan.word_lists) if plan.word_lists else 'null'}",
        f"data.commercial={plan.commercial}",
        "logger=none",
        "trainer.enable_progress_bar=false",
        "overwrite=true",
    ]
    with explained("train"):
        config = load_config(quote_paths([*defaults, *overrides, f"output_dir={folder}"]))
    if config.cv.folds or "ddp" in str(config.trainer.strategy):
        raise LemmaflowError("`get` trains one model in one process. For folds or DDP, use: lemmaflow train data=ud")
    return config


def _further_source(leading: SourceConfig, files: TreebankFiles) -> SourceConfig:
    """Returns a source that is only learnt from, in a convention of its own."""
    return replace(
        leading,
        name=files.treebank.name,
        treebank=files.treebank.name,
        licence=files.licence,
        train=list(map(str, files.parts["train"])),
        dev=[],
        test=None,
        words=None,
        convention=None,
        derive_expressions=False,
        extra_sources=[],
    )


def _without_folders(setting: Any) -> Any:
    if isinstance(setting, dict):
        return {key: _without_folders(value) for key, value in setting.items()}
    if isinstance(setting, list):
        return list(map(_without_folders, setting))
    return shareable(setting) if isinstance(setting, str) else setting


class _Progress(lightning.Callback):
    """Shows the steps, and one progress bar for all epochs. It is made just before the first step."""

    def __init__(self) -> None:
        self._bar: Any = None
        print("1/4 Reading the treebanks and word lists", file=sys.stderr)

    def on_fit_start(self, trainer: lightning.Trainer, module: Any) -> None:
        print("2/4 Finding each word's candidate lemmas", file=sys.stderr)

    def on_train_start(self, trainer: lightning.Trainer, module: Any) -> None:
        self._bar = tqdm(
            desc="3/4 Training",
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
        print("4/4 Scoring the model and writing its file", file=sys.stderr)

    def on_exception(self, trainer: lightning.Trainer, module: Any, exception: BaseException) -> None:
        if self._bar is not None:
            self._bar.close()
