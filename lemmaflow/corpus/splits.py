"""Seeded splits: a held-out part for choosing checkpoints, and folds for cross-validation."""

import random
from collections import defaultdict
from collections.abc import Sequence

from lemmaflow.errors import LemmaflowError
from lemmaflow.text.records import Record

MAX_HELD_OUT_WORDS = 20_000
_RECORDS_IN_RUN = 500


def _shuffled_groups(records: Sequence[Record], by_lemma: bool, seed: int) -> list[list[int]]:
    """With `by_lemma`, the entries of one lemma stay together, as dictionaries need."""
    groups: dict[object, list[int]] = defaultdict(list)
    for index, record in enumerate(records):
        groups[record.lemma if by_lemma and record.lemma else index].append(index)
    shuffled = list(groups.values())
    random.Random(seed).shuffle(shuffled)
    return shuffled


def _divide(records: Sequence[Record], chosen: set[int]) -> tuple[list[Record], list[Record]]:
    return (
        [record for index, record in enumerate(records) if index not in chosen],
        [record for index, record in enumerate(records) if index in chosen],
    )


def hold_out(records: Sequence[Record], share: float, by_lemma: bool, seed: int) -> tuple[list[Record], list[Record]]:
    """What is kept, and what is held out."""
    groups = _shuffled_groups(records, by_lemma, seed)
    groups = [group for group in groups if any(records[index].pairs() for index in group)]
    if len(groups) < 2:
        raise LemmaflowError(
            "The corpus is too small to split: it needs at least two labelled sentences or lemmas. "
            "Add data, or name a dev file with data.dev=FILE."
        )
    wanted = min(share * sum(len(record.words) for record in records), MAX_HELD_OUT_WORDS)
    chosen: set[int] = set()
    for group in groups[:-1]:
        chosen.update(group)
        wanted -= sum(len(records[index].words) for index in group)
        if wanted <= 0:
            break
    return _divide(records, chosen)


def fold(
    records: Sequence[Record], number: int, folds: int, by_lemma: bool, seed: int
) -> tuple[list[Record], list[Record]]:
    """The training part and the test part of one fold, counted from 0."""
    groups = _shuffled_groups(records, by_lemma, seed)
    if len(groups) < 2 * folds:
        raise LemmaflowError(
            f"The corpus is too small to split into {folds} folds: it has {len(groups)} sentences or lemmas. "
            "Lower cv.folds, or add data."
        )
    return _divide(records, {index for group in groups[number::folds] for index in group})


def sample_runs(records: Sequence[Record], words: int | None) -> tuple[list[Record], list[Record]]:
    """About that many words, in long runs from all over the corpus; and the rest. Corrections are always taken."""
    share = words / sum(len(record.words) for record in records) if words else 1.0
    size = min(_RECORDS_IN_RUN, len(records) // 50 + 1)
    is_taken = [int((run + 1) * share) > int(run * share) for run in range(len(records) // size + 1)]
    rest, taken = _divide(records, {n for n, record in enumerate(records) if is_taken[n // size] or record.corrected})
    return taken, rest
