"""Seeded splits: a held-out part for choosing checkpoints, and folds for cross-validation."""

import random
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

from lemmaflow.errors import LemmaflowError
from lemmaflow.text.records import Record

MAX_HELD_OUT_WORDS = 20_000
_RECORDS_IN_RUN = 500
_FEWEST_RUNS = 50
_SHARE_OF_FIRST = 0.6  # the first convention's share of a sample from several

# Records with the same group key stay in one split. None leaves a record on its own.
GroupOf = Callable[[Record], Hashable | None]


def by_lemma(record: Record) -> str | None:
    """Groups records by lemma, which keeps the entries of one lemma together, as dictionaries need.

    Expressions from a corpus get None, and stay on their own.
    """
    return None if record.attested else record.lemma


def _shuffled_groups(records: Sequence[Record], group_of: GroupOf, seed: int) -> list[list[int]]:
    groups: dict[Hashable, list[int]] = defaultdict(list)
    for index, record in enumerate(records):
        group = group_of(record)
        groups[index if group is None else (group,)].append(index)
    shuffled = list(groups.values())
    random.Random(seed).shuffle(shuffled)
    return shuffled


def _divide(records: Sequence[Record], chosen: set[int]) -> tuple[list[Record], list[Record]]:
    return (
        [record for index, record in enumerate(records) if index not in chosen],
        [record for index, record in enumerate(records) if index in chosen],
    )


def hold_out(
    records: Sequence[Record], share: float, group_of: GroupOf, seed: int
) -> tuple[list[Record], list[Record]]:
    """Splits the records into (kept, held out). The latter are whole groups with about `share` of the words."""
    groups = _shuffled_groups(records, group_of, seed)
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
    records: Sequence[Record], number: int, folds: int, group_of: GroupOf, seed: int
) -> tuple[list[Record], list[Record]]:
    """Splits the records into the training and test parts of one fold, counted from 0."""
    groups = _shuffled_groups(records, group_of, seed)
    if len(groups) < 2 * folds:
        raise LemmaflowError(
            f"The corpus is too small to split into {folds} folds: it has {len(groups)} sentences or lemmas. "
            "Lower cv.folds, or add data."
        )
    return _divide(records, {index for group in groups[number::folds] for index in group})


def sample_runs(records: Sequence[Record], words: int | None) -> tuple[list[Record], list[Record]]:
    """Returns about that many words, in runs from all over the corpus; and the rest. Corrections are always taken.

    Of several conventions the first is favoured, since the model follows it.
    """
    if not words or not records:
        return list(records), []
    by_convention: dict[str, dict[int, int]] = defaultdict(dict)
    for index, record in enumerate(records):
        by_convention[record.convention][index] = len(record.words)
    quotas = _quotas([sum(lengths.values()) for lengths in by_convention.values()], words)
    chosen = {index for index, record in enumerate(records) if record.corrected}
    for lengths, quota in zip(by_convention.values(), quotas, strict=True):
        chosen.update(_spread_runs(lengths, quota))
    rest, taken = _divide(records, chosen)
    return taken, rest


def _quotas(sizes: Sequence[int], words: int) -> list[float]:
    """Shares the words out: the first size gets its part, and the others equal parts. None gets more than it has."""
    quotas = [0.0] * len(sizes)
    quotas[0] = min(sizes[0], max(_SHARE_OF_FIRST * words, words - sum(sizes[1:])))
    smallest_first = sorted(range(1, len(sizes)), key=sizes.__getitem__)
    for served, number in enumerate(smallest_first):
        quotas[number] = min(sizes[number], (words - sum(quotas)) / (len(smallest_first) - served))
    return quotas


def _spread_runs(lengths: dict[int, int], words: float) -> list[int]:
    """Chooses runs of neighbouring records at even steps, and at least one. `lengths` has each record's words."""
    indices, share = list(lengths), words / max(sum(lengths.values()), 1)
    size = min(_RECORDS_IN_RUN, int(share * len(indices) / _FEWEST_RUNS) + 1)
    chosen: list[int] = []
    owed = 0.0
    for start in range(0, len(indices), size):
        run = indices[start : start + size]
        run_words = sum(lengths[index] for index in run)
        owed += share * run_words
        if owed >= run_words / 2:
            chosen += run
            owed -= run_words
    return chosen or indices[:1]
