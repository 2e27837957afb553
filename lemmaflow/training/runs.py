"""Training and evaluation from end to end."""

import importlib.util
import json
import logging
import time
from pathlib import Path
from typing import Any

import lightning

from lemmaflow.corpus.datasets import Dataset, assemble
from lemmaflow.errors import LemmaflowError
from lemmaflow.evaluation.memory import TrainingMemory
from lemmaflow.evaluation.report import write_report
from lemmaflow.evaluation.scores import mean_and_deviation
from lemmaflow.files import write_json
from lemmaflow.runtime.model_file import MODEL_FILE_NAME
from lemmaflow.training import parts, results, run_folder, tracking, udpipe
from lemmaflow.training.checkpoints import BEST, LAST, BestAndLast, read_checkpoint
from lemmaflow.training.export import export
from lemmaflow.training.module import LemmaModule
from lemmaflow.training.preparation import Config, epochs_for, prepare
from lemmaflow.training.resources import Resources
from lemmaflow.training.sources import load_resources, load_sources
from lemmaflow.training.trainers import build_trainer, is_main_process, quieten_lightning

log = logging.getLogger(__name__)

Metrics = dict[str, Any]


def train(config: Config) -> Metrics:
    """What `metrics.json` holds. Under DDP only the main process gets all of it."""
    quieten_lightning()
    build_trainer(config["trainer"], None)  # a missing GPU should not wait for the data
    sources = load_sources(config["data"])
    resources, resource_files = load_resources(config["data"], sources)
    folder, folds = Path(config["output_dir"]), config["cv"]["folds"]

    def dataset(fold: tuple[int, int] | None) -> Dataset:
        data = assemble(sources, config["seed"], fold)
        data.files += resource_files
        return data

    first = dataset((0, folds) if folds else None)
    fingerprint = run_folder.fingerprint(config, first.files)
    run_folder.claim(config, fingerprint)
    if not folds:
        return _train_once(config, first, resources, folder, fingerprint)
    finished = []
    for number in range(folds):
        done = folder / f"fold_{number}" / run_folder.METRICS
        if done.exists() and not config["overwrite"]:
            finished.append(json.loads(done.read_text("utf-8")))
        else:
            log.info("Fold %d of %d", number + 1, folds)
            finished.append(_train_once(config, dataset((number, folds)), resources, done.parent, fingerprint))
    return _combine_folds(config, finished, folder)


def _train_once(config: Config, data: Dataset, resources: Resources, folder: Path, fingerprint: str) -> Metrics:
    started = time.monotonic()
    lightning.seed_everything(config["seed"], verbose=False)
    module, batches = prepare(config, data, resources, fingerprint)
    allowed = parts.own_classes(module.bundle.architecture)
    last = folder / LAST if (folder / LAST).exists() and not config["overwrite"] else None
    if last:
        stored, checkpoint = read_checkpoint(last, allowed)
        if stored.info["fingerprint"] != fingerprint or "optimizer_states" not in checkpoint:
            raise LemmaflowError(
                f"Resuming needs a run's {LAST} and that run's command. To start from its weights, use init=."
            )
        log.info("Resuming from %s", last)
    epochs = config["trainer"]["max_epochs"] or epochs_for(config, data, batches.batches.words)
    callbacks = [*(config["callbacks"] or {}).values()] if data.dev else []
    with tracking.tracking(config, folder, "train") as logger:
        settings = {**config["trainer"], "max_epochs": epochs, **({} if data.dev else {"limit_val_batches": 0})}
        trainer = build_trainer(settings, logger, [*callbacks, BestAndLast(folder)])
        if logger and trainer.is_global_zero:
            folder.mkdir(parents=True, exist_ok=True)
            logger.log_hyperparams(json.loads(json.dumps(config, default=str)))
        if not (last and checkpoint["epoch"] + 1 >= epochs):
            trainer.fit(module, batches, ckpt_path=last, weights_only=True)
        else:
            module.on_load_checkpoint(checkpoint)
        history = module.history
        del module, batches
        best = LemmaModule.load(folder / BEST, allowed)
        best.history = history
        metrics = _finish(
            config, trainer, best, data, folder, _baselines(config, data) if trainer.is_global_zero else {}
        )
    if trainer.is_global_zero:
        try:
            export(
                best,
                folder / MODEL_FILE_NAME,
                {part: metrics[part] for part in ("dev", "test", "tests") if part in metrics},
            )
        except LemmaflowError as error:
            log.warning("%s The checkpoints and scores are kept.", error)
        metrics["seconds"] = round(time.monotonic() - started, 1)
        write_json(folder / run_folder.METRICS, metrics)  # last: it marks the run as finished
    return metrics


def _baselines(config: Config, data: Dataset) -> results.Baselines:
    baselines: results.Baselines = {}
    expressions = [record for record in data.train if not record.is_sentence]
    if expressions and config["data"]["tagger"]:
        baselines["udpipe_word_by_word"] = udpipe.Tagger(Path(config["data"]["tagger"]).expanduser()).lemmatize
    if expressions and config["model"]["udpipe_baseline"] and importlib.util.find_spec("ufal"):
        try:
            baselines["udpipe_iob"] = udpipe.train_iob_baseline(expressions, data.words).lemmatize
        except LemmaflowError as error:
            log.warning("No UDPipe baseline: %s", error)
    return baselines


def _finish(
    config: Config,
    trainer: lightning.Trainer,
    module: LemmaModule,
    data: Dataset,
    folder: Path,
    baselines: results.Baselines,
) -> Metrics:
    scored = results.score_sets(trainer, module, [*data.dev, *data.tests])
    dev, tests = scored[: len(data.dev)], scored[len(data.dev) :]
    metrics = {key: module.bundle.info[key] for key in ("model", "data", "seed")}
    metrics |= {**results.summarize(dev, tests), "world_size": trainer.world_size, "files": data.files}
    metrics |= {"history": module.history, "overrides": config["overrides"]}
    if trainer.is_global_zero:
        for result in scored:
            results.complete_scores(result, module, baselines)
        results.log_results(trainer.logger, dev, tests)
        results.write_predictions(folder, tests)
        if tests:
            write_json(folder / run_folder.OUTCOMES, results.paired_outcomes(tests[0]))
        shown = [*tests, *dev][:1]
        scored_words = [outcome for result in shown for outcome in result.outcomes()]
        ignore_case = any(result.data.ignore_case for result in shown)
        write_report(folder / run_folder.REPORT, metrics, scored_words, module.bundle.memory, ignore_case)
    return metrics


def _combine_folds(config: Config, folds: list[Metrics], folder: Path) -> Metrics:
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
        write_report(folder / run_folder.REPORT, metrics, [], TrainingMemory(), False)
        write_json(folder / run_folder.METRICS, metrics)
    return metrics


def evaluate(config: Config) -> Metrics:
    quieten_lightning()
    module = LemmaModule.load(config["ckpt"], config["allow_classes"])
    bundle, codec = module.bundle, module.bundle.frontend.codec
    for option in ("beam", "restrict"):
        if config[option] is not None:
            if option not in codec.options:
                raise LemmaflowError(f"{option}= does not apply to a model with the {codec.name} head.")
            codec.options[option] = config[option]
    data = assemble(load_sources(config["data"], testing=True), seed=0)
    if not data.tests:
        if config["data"]["corpus"] or config["data"]["train"] or config["data"]["dev"]:
            raise LemmaflowError(f"data={config['data']['name']} has no test file. Name one: data.test=FILE")
        data = Dataset(dev=bundle.dev, tests=bundle.tests, files=bundle.info["files"])
    if not data.tests and not data.dev:
        raise LemmaflowError("This checkpoint's run had no test set. Name one: data.test=FILE or data=NAME")
    folder = Path(config["output_dir"])
    run_folder.claim(config, None)
    with tracking.tracking(config, folder, "evaluate") as logger:
        trainer = build_trainer(config["trainer"], logger)
        metrics = _finish(config, trainer, module, data, folder, {})
    if trainer.is_global_zero:
        write_json(folder / run_folder.METRICS, metrics)
    return metrics
