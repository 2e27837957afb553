"""`lemmaflow compare`."""

import logging
import sys
from argparse import Namespace

from tabulate import tabulate

from lemmaflow.errors import LemmaflowError
from lemmaflow.evaluation.comparison import compare_groups, compare_pair, different_data, find_runs, tabulate_runs
from lemmaflow.formats.tables.delimited import format_rows
from lemmaflow.model.stored_models import run_folder

log = logging.getLogger(__name__)


def _number(key: str, value: float | None) -> str:
    decimals = 0 if key.endswith("count") else 4 if key == "calibration_error" else 2
    return "" if value is None else f"{value:.{decimals}f}"


def run(arguments: Namespace) -> None:
    runs = [found for path in arguments.runs for found in find_runs(run_folder(path))]
    keys = arguments.metric or ["accuracy", "unseen_accuracy", "lookup_accuracy"]
    table = tabulate_runs(runs, arguments.split)
    shown = [found for found in runs if any(found.scores(arguments.split))]
    for left_out in (found for found in runs if found not in shown):
        log.warning("%s is left out: it has no %s set. Try the other --split.", left_out.folder, arguments.split)
    if groups := different_data(shown, arguments.split):
        folders = "; ".join(", ".join(map(str, group)) for group in groups)
        log.warning(
            "These runs were scored on different %s data, so their scores do not compare: %s.", arguments.split, folders
        )
    known = {key for _, _, means, _ in table for key in means}
    if unknown := set(keys) - known:
        raise LemmaflowError(f"No run has the metric {unknown.pop()!r}. Choose from: {', '.join(sorted(known))}.")
    header = ["model", "data", "settings", "n"]
    rows = [
        ([*names, str(count)], [(_number(key, means.get(key)), _number(key, deviations.get(key))) for key in keys])
        for names, count, means, deviations in table
    ]
    if arguments.format == "csv":
        header += [name for key in keys for name in (key, f"{key}_deviation")]
        print(format_rows([header, *([*names, *(n for pair in pairs for n in pair)] for names, pairs in rows)]), end="")
    else:
        cells = [[*names, *(" ± ".join(filter(None, pair)) for pair in pairs)] for names, pairs in rows]
        if arguments.format == "markdown":
            cells = [[text.translate({ord(c): f"\\{c}" for c in "|<[*`"}) for text in row] for row in cells]
        style = "github" if arguments.format == "markdown" else "simple"
        print(tabulate(cells, header + keys, style, disable_numparse=True))
    is_pair = len(shown) == 2 and arguments.split == "test"
    tests: list[str] = []
    for key in arguments.metric or keys[:1]:
        tests += [compare_pair(shown[0], shown[1], key)] if is_pair else compare_groups(shown, arguments.split, key)
    if tests:
        print("", *dict.fromkeys(tests), sep="\n", file=sys.stderr if arguments.format == "csv" else sys.stdout)
