"""What a run prints when it ends."""

from pathlib import Path

from tabulate import tabulate

from lemmaflow.evaluation.scores import LABELS, TEXT_LABELS, score_columns
from lemmaflow.stored import Json


def print_results(metrics: Json, folder: Path) -> None:
    columns = score_columns(metrics)

    def shown(column: str, group: str) -> str:
        accuracy, count = columns[column].get(f"{group}accuracy"), columns[column].get(f"{group}count")
        if accuracy is None:
            return ""
        deviation = metrics.get(f"{column}_deviation", {}).get(f"{group}accuracy")
        return (
            f"{accuracy:.2f}"
            + (f" ± {deviation:.2f}" if deviation is not None else "")
            + (f" of {count:,}" if count else "")
        )

    rows = [[label, *(shown(column, group) for column in columns)] for group, label in LABELS.items()]
    for key, label in TEXT_LABELS.items():
        rows.append([label, *(f"{scores[key]:.2f}" if scores.get(key) else "" for scores in columns.values())])
    print(
        "\n" + tabulate([row for row in rows if any(row[1:])], ["accuracy, %", *columns], disable_numparse=True) + "\n"
    )
    for path in sorted(folder.iterdir()):
        if not path.name.startswith("."):
            print(f"  {path}")
