"""A dev set for fine-tuning. Sentences that the checkpoint was trained on would inflate its score."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from lemmaflow.corpus.datasets import Corpus, Splits, assemble
from lemmaflow.text.records import Record
from lemmaflow.training.checkpoints import CheckpointData

log = logging.getLogger(__name__)


def fine_tuning_splits(
    corpora: Sequence[Corpus], older: CheckpointData, seed: int, fold: tuple[int, int] | None
) -> Splits:
    """A corpus without a dev file gets one from its new sentences or, if most are not new, keeps the checkpoint's."""
    older_dev = {record.words for data in older.dev for record in data.records}

    def is_new(record: Record) -> bool:
        """A checkpoint remembers pairs, not sentences. One with an unknown pair it has surely not learnt."""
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
