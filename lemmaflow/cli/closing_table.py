"""What a run prints when it ends."""

from pathlib import Path
from typing import Any

from tabulate import tabulate

_ROWS = {
    "": "all",
    "seen_": "seen forms",
    "unseen_": "unseen forms",
    "ambiguous_": "ambiguous forms",
    "unseen_lemma_": "unseen lemmas",
    "word_": "words in expressions",
    "unrestricted_": "all, without the restriction",
    "lookup_": "baseline: lookup",
    "copy_": "baseline: copy the form",
    "word_by_word_": "baseline: word by word",
    "udpipe_iob_": "baseline: UDPipe with IOB tags",
}


def print_results(metrics: dict[str, Any], folder: Path) -> None:
    columns = {name: metrics[name] for name in ("dev", "test") if name in metrics and f"{name}s" not in metrics}
    columns |= {f"{part} {name}": found for part in ("dev", "test") for name, found in metrics.get(f"{part}s", {}).items()}

    def shown(column: str, group: str) -> str:
        accuracy, count = columns[column].get(f"{group}accuracy"), columns[column].get(f"{group}count")
        if accuracy is None:
            return ""
        deviation = metrics.get(f"{column}_deviation", {}).get(f"{group}accuracy")
        return f"{accuracy:.2f}" + (f" ± {deviation:.2f}" if deviation is not None else "") + (f" of {count:,}" if count else "")

    rows = [[label, *(shown(column, group) for column in columns)] for group, label in _ROWS.items()]
    print("\n" + tabulate([row for row in rows if any(row[1:])], ["accuracy, %", *columns], disable_numparse=True) + "\n")
    for path in sorted(folder.iterdir()):
        if not path.name.startswith("."):
            print(f"  {path}")
