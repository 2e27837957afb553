"""Small tests on a file's first lines, which several formats use to recognise their files."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from lemmaflow.formats.input_file import InputFile


def most(flags: Sequence[object], share: float = 0.8) -> bool:
    return bool(flags) and sum(map(bool, flags)) >= share * len(flags)


def is_comment(line: str) -> bool:
    """`#` and `#tag` are words; `# a remark` is not."""
    return line.startswith("# ") and "\t" not in line and line.strip() != "#"


def head_rows(file: InputFile) -> list[list[str]]:
    """The first lines, split at tabs, without blank lines and comments."""
    lines = (line for line in file.text.head if not line.isspace() and not is_comment(line))
    return [line.rstrip("\r\n").split("\t") for line in lines]


def rows_with_two_cells(rows: Sequence[list[str]]) -> list[list[str]]:
    return [row for row in rows if len(row) > 1 and row[0].strip() and row[1].strip()]


def has_columns(file: InputFile) -> bool:
    rows = head_rows(file)
    return file.extension == ".tsv" or 2 * len(rows_with_two_cells(rows)) > len(rows)


def resemblance(form: str, lemma: str) -> float:
    return SequenceMatcher(None, form[:100].casefold(), lemma[:100].casefold()).ratio()
