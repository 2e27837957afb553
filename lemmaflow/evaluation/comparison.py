"""Runs side by side: grouped by their settings, averaged over seeds and folds."""

import json
import re
import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from lemmaflow.errors import LemmaflowError
from lemmaflow.evaluation.scores import Scores, mean_and_deviation
from lemmaflow.evaluation.significance import groups_p_value, paired_p_value
from lemmaflow.stored import Json

METRICS, OUTCOMES = "metrics.json", "outcomes.json"
# Overrides that do not make a run another experiment, or that have a column of their own.
_INCIDENTAL = re.compile(r"\+*(seed|output_dir|overwrite|resume|logger(\..*)?|model|data|trainer\.threads)=")


@dataclass
class Run:
    folder: Path
    metrics: Json

    def scores(self, split: str) -> Iterator[tuple[str, Scores]]:
        """Yields the scores of each fold and set, with the set's name."""
        for run in self.metrics.get("folds", [self.metrics]):
            yield from run.get(f"{split}s", {run["data"]: run[split]} if split in run else {}).items()

    def scored_on(self, split: str) -> list[str]:
        """Returns hashes of what it was scored on."""
        runs = self.metrics.get("folds", [self.metrics])
        return [digest for run in runs for digest in run.get("scored_on", {}).get(split, {}).values()]

    def outcomes(self) -> list[Json]:
        folders = [self.folder / f"fold_{n}" for n in range(len(self.metrics.get("folds", [])))] or [self.folder]
        return [_read(folder / OUTCOMES, "right") for folder in folders if (folder / OUTCOMES).exists()]


def _read(path: Path, key: str) -> Json:
    try:
        content = json.loads(path.read_text("utf-8"))
        content[key]
    except (ValueError, LookupError, TypeError):
        raise LemmaflowError(f"{path} was not written by lemmaflow, or is damaged.") from None
    return content


def runs_below(folder: Path) -> list[Run]:
    """Returns the finished run in a folder, or else those in the folders below it."""
    if (folder / METRICS).exists():
        return [Run(folder, _read(folder / METRICS, "overrides"))]
    children = sorted(filter(Path.is_dir, folder.glob("*")), key=lambda child: (len(child.name), child.name))
    return [run for child in children if not child.name.startswith("fold_") for run in runs_below(child)]


def find_runs(path: Path) -> list[Run]:
    if runs := runs_below(path.parent if path.name == METRICS else path):
        return runs
    raise LemmaflowError(f"{path} holds no finished run (no {METRICS}). Name the output_dir of a run or a sweep.")


def own_settings(metrics: Json) -> list[str]:
    return [text for text in metrics["overrides"] if not _INCIDENTAL.match(text)]


def varied_settings(settings: Sequence[Sequence[str]]) -> list[str]:
    """Names each run by those of its overrides that not all runs have."""
    common = set.intersection(*map(set, settings))
    return [" ".join(sorted(set(own) - common)) for own in settings]


def tabulate_runs(runs: Sequence[Run], split: str) -> list[tuple[list[str], int, Scores, Scores]]:
    """Builds a row for each experiment: its model, data and settings, and its scores' means and deviations."""
    settings = varied_settings([own_settings(run.metrics) for run in runs])
    groups: dict[tuple[str, ...], list[Scores]] = defaultdict(list)
    for run, own in zip(runs, settings, strict=True):
        for name, scores in run.scores(split):
            groups[run.metrics["model"], name, own].append(scores)
    if not groups:
        raise LemmaflowError(f"None of these runs has a {split} set. Try the other --split.")
    return [(list(key), len(found), *mean_and_deviation(found)) for key, found in groups.items()]


def different_data(runs: Sequence[Run], split: str) -> list[list[Path]]:
    """Groups the runs' folders by the data that they were scored on.

    It gives nothing unless the data differ, and a reader could take them for one and the same.
    """
    groups: dict[tuple[str, ...], list[Path]] = defaultdict(list)
    for run in runs:
        groups[tuple(run.scored_on(split))].append(run.folder)
    names = {run.metrics["data"] for run in runs}
    is_plain_to_see = len(groups) <= len(names) and len(runs) > 2  # as in a sweep over corpora
    return [] if len(groups) == 1 or is_plain_to_see else list(groups.values())


def compare_pair(first: Run, second: Run, metric: str) -> str:
    """Tests the difference of two runs in one metric on their first test set, or says why that cannot be done."""
    ours, theirs = first.outcomes(), second.outcomes()
    if not ours or [part["test_set"] for part in ours] != [part["test_set"] for part in theirs]:
        return "No significance test: the two runs were not scored on the same test set."
    group = metric.removesuffix("accuracy")
    if any(f"{group}right" not in part for part in (*ours, *theirs)):
        return f"No significance test of {metric}: these runs have not kept it for each sentence."
    if group and [part[f"{group}count"] for part in ours] != [part[f"{group}count"] for part in theirs]:
        return f"No significance test of {metric}: the two runs count different words for it."
    right = [[count for part in parts for count in part[f"{group}right"]] for parts in (ours, theirs)]
    name, _ = next(first.scores("test"))
    return (
        f"{name}, {metric}: {first.folder} has {sum(right[0]):,} right and {second.folder} has {sum(right[1]):,}: "
        f"p = {paired_p_value(*right):.2g} (paired permutation test over {len(right[0]):,} sentences or expressions)."
    )


def compare_groups(runs: Sequence[Run], split: str, metric: str) -> list[str]:
    """Tests each experiment's seeds against the first one's on the same corpus, or says why that cannot be done."""
    groups: dict[tuple[str, str], list[Run]] = defaultdict(list)
    for run in runs:
        groups[run.metrics["data"], " ".join([run.metrics["model"], *sorted(own_settings(run.metrics))])].append(run)
    firsts: dict[str, tuple[str, list[Run]]] = {}
    lines = []
    for (data, name), group in groups.items():
        first_name, first = firsts.setdefault(data, (name, group))
        if group is not first:
            common = set(first_name.split()[1:]) & set(name.split()[1:])
            names = (" ".join(word for word in text.split() if word not in common) for text in (name, first_name))
            lines.append(f"{data}, {metric}: {' against '.join(names)}: {_test_of_seeds(group, first, split, metric)}")
    if not lines and len(runs) > 2:
        return ["No significance test: that needs two runs, or two groups of seeds with other settings on one corpus."]
    return lines


def _test_of_seeds(ours: Sequence[Run], theirs: Sequence[Run], split: str, metric: str) -> str:
    if len({tuple(run.scored_on(split)) for run in (*ours, *theirs)}) > 1:
        return f"no test, since these runs were not all scored on the same {split} set."
    if any(run.metrics[split].get(metric) is None for run in (*ours, *theirs)):
        return "no test, since not all of these runs have that score."
    scores = [
        list({run.metrics["seed"]: run.metrics[split][metric] for run in group}.values()) for group in (ours, theirs)
    ]
    if min(map(len, scores)) < 2:
        return "no test, since each side needs two seeds or more. Train with: -m seed=0,1,2"
    if max(len(set(group)) for group in scores) == 1:
        return "no test, since the seeds' scores do not vary."
    difference = statistics.fmean(scores[0]) - statistics.fmean(scores[1])
    sizes = f"{len(scores[0])} and {len(scores[1])} seeds"
    return f"{difference:+.2f} points, p = {groups_p_value(*scores):.2g} (Welch's t-test over {sizes})."
