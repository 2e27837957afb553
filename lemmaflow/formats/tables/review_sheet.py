"""The columns of the sheet that `lemmaflow review` writes, and that a person fills in."""

from collections.abc import Sequence

COLUMNS = ["form", "lemma", "alternatives", "context", "correction", "count", "expected_errors", "only_here"]


def is_ticked(cell: str) -> bool:
    """Says whether a person has answered yes in a cell such as `only_here`."""
    return cell.strip().casefold() not in ("", "no", "n", "false", "0")


def is_review_header(row: Sequence[str]) -> bool:
    return {"form", "lemma", "alternatives", "correction"} <= set(map(str.strip, row))
