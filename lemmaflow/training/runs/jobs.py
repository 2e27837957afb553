"""Training and evaluation from end to end."""

import gc
import importlib.util
import json
import logging
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import lightning

from lemmaflow.corpus.datasets import DataFile, Splits, assemble
from lemmaflow.errors import LemmaflowError, Terminated
from lemmaflow.evaluation.memory import TrainingMemory
from lemmaflow.evaluation.report import write_report
from lemmaflow.evaluation.scores import mean_and_deviation
from lemmaflow.files import write_json
from lemmaflow.model.stored_models import MODEL_FILE_NAME
from lemmaflow.stored import Json, to_stored
from lemmaflow.training.checkpoints import BEST, LAST, BestAndLast, Checkpoint, read_checkpoint
from lemmaflow.training.config.schema import EvaluateConfig, JobConfig, TrainConfig
from lemmaflow.training.datamodules import LemmaDataModule, TokenDataModule, TypeDataModule
from lemmaflow.training.module import LemmaModule
from lemmaflow.training.parts import Architecture
from lemmaflow.training.pretrained import udpipe
from lemmaflow.training.runs import results, tracking
from lemmaflow.training.runs.run_folder import METRICS, OUTCOMES, REPORT, RunFolder, plain_config
from lemmaflow.training.runs.trainers import build_trainer, is_main_process, quieten_lightning
from lemmaflow.training.sources import load_corpora

log = logging.getLogger(__name__)


def train(config: TrainConfig, callbacks: Sequence[lightning.Callback] = ()) -> Json:
    """What `metrics.json` holds. Under DDP only the main process gets all of it."""
    quieten_lightning()
    # Neither a missing GPU nor a missing key should wait for the data.
    build_trainer(config.trainer, config.folder)
    tracking.check_login(config)
    data = TypeDataModule(config) if config.data.unit == "types" else TokenDataModule(config)
    folds, folder = config.cv.folds, RunFolder(config, data.identity)
    _ = (data.for_fold(0, folds) if folds else data).splits  # a corpus too small to split should leave no folder
    try:
        with folder.claimed():
            if not folds:
                return _train_once(data, folder, callbacks)
            return _combine_folds(config, [_fold(data, number, folder) for number in range(folds)], folder.work)
    except Terminated as stop:
        place = "" if any(text.startswith("output_dir=") for text in config.overrides) else " with output_dir={}"
        stop.remedy = f"To resume, repeat the command{place.format(config.sweep_dir or config.output_dir)}."
        raise


def _fold(data: LemmaDataModule, number: int, folder: RunFolder) -> Json:
    folds, name = data.config.cv.folds or 0, f"fold_{number}"
    if folder.may_resume() and (folder.work / name / METRICS).exists():
        return json.loads((folder.work / name / METRICS).read_text("utf-8"))
    log.info("Fold %d of %d", number + 1, folds)
    gc.collect()  # Lightning's objects refer to each other, and would keep the last fold's tables in memory
    return _train_once(data.for_fold(number, folds), folder, fold=name)


def _last_checkpoint(data: LemmaDataModule, path: Path) -> Checkpoint:
    config = data.config
    architecture = (
        data.start.data.architecture if data.start else Architecture.from_config(config.model, config.embeddings)
    )
    last = read_checkpoint(path, architecture.own_classes)
    if last.data.identity:
        is_this_run = not data.identity.differences(last.data.identity)
    else:  # format 1
        hashes = [file.sha256 for file in data.loaded.files]
        is_this_run = (
            last.data.info.seed == config.seed and [f.sha256 for f in last.data.info.files][-len(hashes) :] == hashes
        )
    if not is_this_run or "optimizer_states" not in last.state:
        raise LemmaflowError(
            f"Resuming needs a run's {LAST} and that run's command. To start from its weights, use init=."
        )
    log.info("Resuming from %s", path)
    return last


def _train_once(
    data: LemmaDataModule, run_folder: RunFolder, extra_callbacks: Sequence[lightning.Callback] = (), fold: str = ""
) -> Json:
    started, config, folder = time.monotonic(), data.config, run_folder.work / fold
    lightning.seed_everything(config.seed, verbose=False)
    last = _last_checkpoint(data, folder / LAST) if run_folder.may_resume() and (folder / LAST).exists() else None
    data.resumed = last.data if last else None
    data.setup("fit")
    module = LemmaModule()
    module.prepare_for(data)
    splits, epochs = data.splits, config.trainer.max_epochs or data.epochs
    callbacks = [*(config.callbacks or {}).values()] if splits.dev else []
    callbacks += [BestAndLast(folder), *extra_callbacks]

    with tracking.tracking(config, folder, "train", fold) as logger:
        changes = {"max_epochs": epochs} | ({} if splits.dev else {"limit_val_batches": 0})
        trainer = build_trainer(config.trainer, folder, logger, callbacks, **changes)
        if logger and trainer.is_global_zero:
            folder.mkdir(parents=True, exist_ok=True)
            logger.log_hyperparams(plain_config(config))
        if last and last.state["epoch"] + 1 >= epochs:
            module.on_load_checkpoint(last.state)
        else:
            trainer.fit(module, data, ckpt_path=last.path if last else None, weights_only=True)
        best = LemmaModule.load(folder / BEST, module.data.architecture.own_classes)
        best.history, best.frozen = module.history, module.frozen
        baselines = _baselines(config, splits) if trainer.is_global_zero else {}
        metrics = _finish(config, trainer, best, splits, data.loaded.files, folder, baselines)
        if trainer.is_global_zero:
            _export(best, folder, metrics)
    if trainer.is_global_zero:
        metrics["seconds"] = round(time.monotonic() - started, 1)
        write_json(folder / METRICS, metrics)  # last: it marks the run as finished
    return metrics


def _export(module: LemmaModule, folder: Path, metrics: Json) -> None:
    try:
        module.export(folder / MODEL_FILE_NAME, {p: metrics[p] for p in ("dev", "test", "tests") if p in metrics})
    except LemmaflowError as error:
        log.warning("%s The checkpoints and scores are kept, and `lemmaflow lemmatize` takes a checkpoint too.", error)


def _baselines(config: TrainConfig, splits: Splits) -> results.Baselines:
    baselines: results.Baselines = {}
    expressions = [record for record in splits.train if not record.is_sentence]
    if expressions and config.data.tagger:
        baselines["udpipe_word_by_word"] = udpipe.Tagger(Path(config.data.tagger).expanduser()).lemmatize
    if expressions and config.model.udpipe_baseline and importlib.util.find_spec("ufal"):
        try:
            baselines["udpipe_iob"] = udpipe.train_iob_baseline(expressions, splits.words).lemmatize
        except LemmaflowError as error:
            log.warning("No UDPipe baseline: %s", error)
    return baselines


def _finish(
    config: JobConfig,
    trainer: lightning.Trainer,
    module: LemmaModule,
    splits: Splits,
    files: Sequence[DataFile],
    folder: Path,
    baselines: results.Baselines,
) -> Json:
    scored = results.score_sets(trainer, module, [*splits.dev, *splits.tests])
    dev, tests, info = scored[: len(splits.dev)], scored[len(splits.dev) :], module.data.info
    metrics: Json = {"model": info.model, "data": info.data, "seed": info.seed, **results.summarize(dev, tests)}
    metrics |= {
        "world_size": trainer.world_size,
        "files": list(map(to_stored, files)),
        "training_words": info.training_words,
    }
    metrics |= {"history": module.history, "overrides": config.overrides}
    if trainer.is_global_zero:
        for result in scored:
            results.complete_scores(result, module, baselines)
        results.log_results(trainer.logger, dev, tests)
        results.write_predictions(folder, tests)
        if tests:
            write_json(folder / OUTCOMES, results.paired_outcomes(tests[0]))
        shown = next(iter([*tests, *dev]), None)
        scored_words, ignore_case = (shown.outcomes, shown.data.ignore_case) if shown else ([], False)
        write_report(folder / REPORT, metrics, scored_words, module.data.memory, ignore_case)
    return metrics


def _combine_folds(config: TrainConfig, folds: list[Json], folder: Path) -> Json:
    metrics = {key: folds[0][key] for key in ("model", "data", "seed", "world_size", "files", "overrides")}
    for part in ("test", "dev"):
        metrics[part], metrics[f"{part}_deviation"] = mean_and_deviation([fold[part] for fold in folds])
    if "tests" in folds[0]:
        metrics["tests"] = {
            name: mean_and_deviation([fold["tests"][name] for fold in folds])[0] for name in folds[0]["tests"]
        }
    metrics["folds"] = folds
    if is_main_process():
        with tracking.tracking(config, folder, "summary") as logger:
            by_fold = {f"fold_{number}/test": fold["test"] for number, fold in enumerate(folds)}
            tracking.log_scores(
                logger, {"test": metrics["test"], "test_deviation": metrics["test_deviation"], **by_fold}
            )
        write_report(folder / REPORT, metrics, [], TrainingMemory(), False)
        write_json(folder / METRICS, metrics)
    return metrics


def evaluate(config: EvaluateConfig) -> Json:
    quieten_lightning()
    tracking.check_login(config)
    module = LemmaModule.load(Path(config.ckpt).expanduser(), config.allow_classes)
    stored, codec = module.data, module.data.preprocessor.codec
    for option, value in {"beam": config.beam, "restrict": config.restrict}.items():
        if value is not None:
            if not hasattr(codec.options, option):
                raise LemmaflowError(f"{option}= does not apply to a model with the {codec.name} head.")
            stored.preprocessor = replace(stored.preprocessor, codec=codec.with_options(**{option: value}))
    corpora = load_corpora(config.sources, testing=True)
    splits, files = assemble(corpora, seed=0), [file for corpus in corpora for file in corpus.files]
    if not splits.tests:
        if config.data.corpus or config.data.train or config.data.dev:
            raise LemmaflowError(f"data={config.data.name} has no test file. Name one: data.test=FILE")
        splits, files = Splits(dev=stored.dev, tests=stored.tests), stored.info.files
    if not splits.tests and not splits.dev:
        raise LemmaflowError("This checkpoint's run had no test set. Name one: data.test=FILE or data=NAME")
    folder = RunFolder(config, None)
    with folder.claimed():
        with tracking.tracking(config, folder.work, "evaluate") as logger:
            trainer = build_trainer(config.trainer, folder.work, logger)
            metrics = _finish(config, trainer, module, splits, files, folder.work, {})
        if trainer.is_global_zero:
            write_json(folder.work / METRICS, metrics)
    return metrics
