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
from lemmaflow.evaluation.comparison import METRICS, find_runs
from lemmaflow.evaluation.memory import TrainingMemory
from lemmaflow.evaluation.report import write_report
from lemmaflow.evaluation.scores import mean_and_deviation
from lemmaflow.files import write_json
from lemmaflow.model.stored_models import MODEL_FILE_NAME, run_folder
from lemmaflow.stored import Json, to_stored
from lemmaflow.training.checkpoints import BEST, LAST, BestAndLast, Checkpoint, read_checkpoint
from lemmaflow.training.config.identity import differences
from lemmaflow.training.config.schema import EvaluateConfig, JobConfig, TrainConfig
from lemmaflow.training.datamodules import LemmaDataModule, data_module, scoring_loader
from lemmaflow.training.module import LemmaModule
from lemmaflow.training.parts import Architecture
from lemmaflow.training.pretrained import udpipe
from lemmaflow.training.runs import results, tracking
from lemmaflow.training.runs.run_folder import REPORT, RunFolder, fold_name, last_checkpoint_path, plain_config
from lemmaflow.training.runs.sheet_changes import sheet_changes
from lemmaflow.training.runs.trainers import build_trainer, is_main_process, quieten_lightning
from lemmaflow.training.sources import load_corpora

log = logging.getLogger(__name__)


def train(config: TrainConfig, callbacks: Sequence[lightning.Callback] = ()) -> Json:
    """Trains a model, and returns what `metrics.json` holds. Under DDP only the main process gets all of it."""
    quieten_lightning()
    # Neither a missing GPU nor a missing key should wait for the data.
    build_trainer(config.trainer, config.folder)
    tracking.check_login(config)
    data, folds = data_module(config, config.data), config.cv.folds or 0
    config.model.training = data.schedule  # so that config.yaml shows the one that is used
    # What cannot work is refused before the folder is touched.
    tests = (data.for_fold(0, folds) if folds else data).splits.tests
    if isinstance(config.resume, str):
        _last_checkpoint(data, last_checkpoint_path(config.resume))
    folder = RunFolder(config, data.identity, {BEST, LAST, MODEL_FILE_NAME, *results.test_files(tests)}, folds)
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
    folds, name = data.config.cv.folds or 0, fold_name(number)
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
    if differences(data.identity, last.data.identity) or "optimizer_states" not in last.state:
        raise LemmaflowError(
            f"Resuming needs a run's {LAST}, and that run's command and version of lemmaflow. "
            "To start from its weights, use init=."
        )
    last.data.architecture.word_encoder = architecture.word_encoder  # a checkpoint does not say where its folder is
    return last


def _train_once(
    data: LemmaDataModule, run: RunFolder, extra_callbacks: Sequence[lightning.Callback] = (), fold: str = ""
) -> Json:
    started, config, folder = time.monotonic(), data.config, run.work / fold
    lightning.seed_everything(config.seed, verbose=False)
    last = _last_checkpoint(data, folder / LAST) if run.may_resume() and (folder / LAST).exists() else None
    if last:
        log.info("Resuming from %s", last.path)
        data.resumed = last.data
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
        if not trainer.is_global_zero:
            return metrics
        _export(best, folder, metrics)
    if data.start and (corrections := [r for r in splits.train if r.corrected]):
        before = LemmaModule.load(data.start.path, config.allow_classes).predictor()
        metrics["sheet_changes"] = sheet_changes(config.sources, corrections, before, best.cpu().eval().predictor())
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
    module.results = []
    if sets := [*splits.dev, *splits.tests]:
        trainer.test(module, scoring_loader(sets), verbose=False)
    scored = module.results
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
            results.write_outcomes(folder, tests[0], module.data.memory)
        shown = next(iter([*tests, *dev]), None)
        scored_words, ignore_case = (shown.outcomes, shown.data.ignore_case) if shown else ([], False)
        write_report(folder / REPORT, metrics, scored_words, module.data.memory, ignore_case)
    return metrics


def _combine_folds(config: JobConfig, folds: list[Json], folder: Path) -> Json:
    metrics = {key: folds[0][key] for key in ("model", "data", "seed", "world_size", "files", "overrides")}
    for part in [part for part in ("test", "dev") if all(part in fold for fold in folds)]:
        metrics[part], metrics[f"{part}_deviation"] = mean_and_deviation([fold[part] for fold in folds])
    if "tests" in folds[0]:
        metrics["tests"] = {
            name: mean_and_deviation([fold["tests"][name] for fold in folds])[0] for name in folds[0]["tests"]
        }
    metrics["folds"] = folds
    if is_main_process():
        with tracking.tracking(config, folder, "summary") as logger:
            overall = {part: metrics[part] for part in ("test", "test_deviation")}
            by_fold = {f"{fold_name(number)}/test": fold["test"] for number, fold in enumerate(folds)}
            tracking.log_scores(logger, overall | by_fold)
        write_report(folder / REPORT, metrics, [], TrainingMemory(), False)
        write_json(folder / METRICS, metrics)
    return metrics


def evaluate(config: EvaluateConfig) -> Json:
    """Scores a checkpoint, or that of each fold of a cross-validation, and returns what `metrics.json` holds."""
    quieten_lightning()
    tracking.check_login(config)
    path = run_folder(Path(config.ckpt).expanduser())
    has_folds = (path / fold_name(0)).is_dir() and not (path / BEST).exists()
    folds = len(find_runs(path)[0].metrics.get("folds", [])) if has_folds else 0
    names = list(map(fold_name, range(folds))) or [""]
    module = _load_for_decoding(path / names[0], config)
    named = _named_test_sets(config)
    if named and folds:
        _refuse_learnt_files(named[1], module)
    splits = named[0] if named else _own_sets(module)[0]
    folder, scores = RunFolder(config, None, results.test_files(splits.tests), folds), []
    with folder.claimed():
        for name in names:
            module = module if name == names[0] else _load_for_decoding(path / name, config)
            with tracking.tracking(config, folder.work / name, "evaluate", name) as logger:
                trainer = build_trainer(config.trainer, folder.work / name, logger)
                scores.append(_finish(config, trainer, module, *(named or _own_sets(module)), folder.work / name, {}))
            if trainer.is_global_zero:
                write_json(folder.work / name / METRICS, scores[-1])
        return _combine_folds(config, scores, folder.work) if folds else scores[0]


def _load_for_decoding(path: Path, config: EvaluateConfig) -> LemmaModule:
    module = LemmaModule.load(path, config.allow_classes)
    for option, value in {"beam": config.beam, "restrict": config.restrict}.items():
        if value is not None:
            codec = module.data.preprocessor.codec
            if not hasattr(codec.options, option):
                raise LemmaflowError(f"{option}= does not apply to a model with the {codec.name} head.")
            module.data.preprocessor = replace(module.data.preprocessor, codec=codec.with_options(**{option: value}))
    return module


def _named_test_sets(config: EvaluateConfig) -> tuple[Splits, list[DataFile]] | None:
    corpora = load_corpora(config.sources, testing=True)
    if (splits := assemble(corpora, seed=0)).tests:
        return splits, [file for corpus in corpora for file in corpus.files]
    if config.data.corpus or config.data.train or config.data.dev:
        raise LemmaflowError(f"data={config.data.name} has no test file. Name one: data.test=FILE")
    return None


def _own_sets(module: LemmaModule) -> tuple[Splits, list[DataFile]]:
    if not module.data.tests and not module.data.dev:
        raise LemmaflowError("This checkpoint's run had no test set. Name one: data.test=FILE or data=NAME")
    return Splits(dev=module.data.dev, tests=module.data.tests), module.data.info.files


def _refuse_learnt_files(tests: Sequence[DataFile], fold: LemmaModule) -> None:
    # Folds are cut from all of a run's files, so each fold has learnt most of that run's test file.
    learnt = {file.sha256 for file in fold.data.info.files}
    for file in tests:
        if file.sha256 in learnt:
            remedy = "Leave the data keys out to score each fold on its own test part, or name another file."
            raise LemmaflowError(f"The folds were trained on most of {file.path}. {remedy}")
