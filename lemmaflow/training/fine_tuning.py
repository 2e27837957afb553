"""What fine-tuning takes from its checkpoint: the schedule, and a dev set that the checkpoint has not learnt."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from lemmaflow.corpus.datasets import Corpus, Splits, assemble
from lemmaflow.stored import Json, to_stored
from lemmaflow.text.records import Record
from lemmaflow.training.checkpoints import CheckpointData
from lemmaflow.training.config.composition import CONFIG_FOLDER, load_config
from lemmaflow.training.config.identity import flattened
from lemmaflow.training.config.schema import ScheduleConfig, TrainConfig, checked

log = logging.getLogger(__name__)


def fine_tuning_schedule(config: TrainConfig, older: CheckpointData) -> ScheduleConfig:
    """Returns the checkpoint's schedule, but for the keys of `model.training` that the user has set."""
    values, usual = dict(flattened(to_stored(config.model.training))), _packaged_schedule(config.model.name)
    named = {text.lstrip("+").partition("=")[0].removeprefix("model.training.") for text in config.overrides}
    own = older.schedule or _packaged_schedule(older.info.model)
    schedule: Json = {}
    for key, value in values.items():
        is_set = key in named or value != usual.get(key)
        group, _, name = key.rpartition(".")
        node = schedule.setdefault(group, {}) if group else schedule
        node[name] = value if is_set else own.get(key, value)
    return checked(schedule, ScheduleConfig, "the checkpoint's model.training.")


def _packaged_schedule(model: str) -> Json:
    """Returns the schedule of one of lemmaflow's models by dotted keys, and nothing for any other name."""
    if model not in (path.stem for path in CONFIG_FOLDER.glob("model/*.yaml")):
        return {}
    return dict(flattened(to_stored(load_config([f"model={model}"]).model.training)))


def fine_tuning_splits(
    corpora: Sequence[Corpus], older: CheckpointData, seed: int, fold: tuple[int, int] | None
) -> Splits:
    """Splits the corpora for fine-tuning.

    A corpus without a dev file gets one from its new sentences or, if most are not new, keeps the checkpoint's.
    """
    older_dev = {record.words for data in older.dev for record in data.records}

    def is_new(record: Record) -> bool:
        """Says whether the checkpoint has surely neither learnt the record nor had it in its dev set.

        A checkpoint remembers pairs, not sentences, so the record must have an unknown pair.
        """
        return record.words not in older_dev and any(pair not in older.memory.pairs for pair in record.pairs())

    trained_on = {file.sha256 for file in older.info.files if file.part == "train"}
    for file in (file for corpus in corpora for file in corpus.files):
        if file.sha256 in trained_on and (fold or file.part != "train"):
            log.warning("The checkpoint was trained on %s, so the scores on it are inflated.", file.path)
    if fold:
        return assemble(corpora, seed, fold)

    prepared, keeps_older_dev = [], False
    for corpus in corpora:
        train = corpus.parts.get("train", [])
        labelled = [record for record in train if not record.corrected]
        if not corpus.parts.get("dev") and 2 * sum(map(is_new, labelled)) < len(labelled):
            train = [record for record in train if record.corrected or record.words not in older_dev] or train
            corpus, keeps_older_dev = replace(corpus, parts=corpus.parts | {"train": train}, has_no_dev=True), True
        prepared.append(corpus)
    splits = assemble(prepared, seed, may_hold_out=is_new)
    if keeps_older_dev or not splits.dev:
        log.info("The checkpoint's own dev set is kept.")
        named = {data.name for data in splits.dev}
        splits.dev = [*(data for data in older.dev if data.name not in named), *splits.dev]
    return splits
