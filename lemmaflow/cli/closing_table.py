"""What a run and a sweep print when they end."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hydra.experimental.callback import Callback
from tabulate import tabulate

from lemmaflow.evaluation.comparison import runs_below, varied_settings
from lemmaflow.evaluation.scores import LABELS, TEXT_LABELS, score_columns
from lemmaflow.stored import Json

_MAIN_GROUPS = ("", "unseen_")


def _print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    print(tabulate(rows, header, disable_numparse=True), end="\n\n")


def _accuracy(metrics: Json, column: str, group: str) -> str:
    """Returns one group's accuracy on one set, with its deviation over folds and the number scored."""
    scores = score_columns(metrics).get(column, {})
    if (accuracy := scores.get(f"{group}accuracy")) is None:
        return ""
    deviation, count = metrics.get(f"{column}_deviation", {}).get(f"{group}accuracy"), scores.get(f"{group}count")
    shown = f"{accuracy:.2f}" if deviation is None else f"{accuracy:.2f} ± {deviation:.2f}"
    return f"{shown} of {count:,}" if count else shown


def _print_side_by_side(header: Sequence[str], runs: Sequence[tuple[list[str], Json]], parts: Sequence[str]) -> None:
    """Prints a row for each run: its names, and its accuracy on all and on unseen forms of its first sets."""
    cells = [(part, group) for part in parts if any(part in metrics for _, metrics in runs) for group in _MAIN_GROUPS]
    rows = []
    for names, metrics in runs:
        first_sets = {key: value for key, value in metrics.items() if key not in ("devs", "tests")}
        rows.append([*names, *(_accuracy(first_sets, *cell) for cell in cells)])
    _print_table([*header, *(f"{part}: {LABELS[group]}" for part, group in cells)], rows)


def print_results(metrics: Json, folder: Path) -> None:
    columns = score_columns(metrics)
    rows = [[label, *(_accuracy(metrics, column, group) for column in columns)] for group, label in LABELS.items()]
    for key, label in TEXT_LABELS.items():
        rows.append([label, *(f"{scores[key]:.2f}" if scores.get(key) else "" for scores in columns.values())])
    print()
    _print_table(["accuracy, %", *columns], [row for row in rows if any(row[1:])])
    if folds := metrics.get("folds"):
        _print_side_by_side(["fold"], [([f"fold_{n}"], fold) for n, fold in enumerate(folds)], ["test"])
    if changes := metrics.get("sheet_changes"):
        print(
            f"Of the {changes['words']:,} words in the sheet's contexts, {changes['changed']:,} changed their lemma, "
            f"{changes['changed_without_correction']:,} of them without a correction of their own.\n"
        )
        if sample := changes["sample"]:
            _print_table(list(sample[0]), [list(change.values()) for change in sample])
    for path in sorted(folder.iterdir()):
        if not path.name.startswith("."):
            print(f"  {path}")


class SweepTable(Callback):
    """Ends a sweep with a row for each job, named by what was varied. `conf/shared.yaml` gives it to Hydra."""

    def on_multirun_end(self, config: Any, **_: Any) -> None:
        from lemmaflow.training.runs.trainers import is_main_process

        if is_main_process() and (runs := runs_below(Path(config.hydra.sweep.dir).expanduser())):
            varied = varied_settings([run.metrics["overrides"] for run in runs])
            rows = [([run.folder.name, name], run.metrics) for run, name in zip(runs, varied, strict=True)]
            print()
            _print_side_by_side(["job", "varied"], rows, ["dev", "test"])
