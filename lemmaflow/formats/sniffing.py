"""Small tests on a file's first lines, which several formats use to recognise their files."""

import itertools
import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from lemmaflow.formats.input_file import InputFile
from lemmaflow.formats.tables.table import cell

# A space, a closing tag or a sentence's punctuation; scripts without spaces have only the last.
RUNNING_TEXT = re.compile(r"\s|\w</\w+>|\w\w[.,!?;]$|\w\W?[。，、！？।॥፡-፧၊။។།]")
# What no entry of a list has: four words, or a sentence's punctuation beside several.
_PROSE = re.compile(r"(?<!\S)(?:\S+ +){3}\S|\w[,;:.!?] +\w\w| \S*\w\w ?[.!?…]|\w\w[。，、！？।॥፡-፧၊။។།]")
ANKI_HEADER = re.compile(r"#(?:separator|html|columns|tags|deck|notetype|(?:tags|deck|notetype|guid) column):")
LEAST_LIKENESS = 0.3  # of a column of lemmas
_ROWS_COMPARED = 300
_FEATURE = re.compile(r"\w[=:|;]\w")


def most(flags: Sequence[object], share: float = 0.8) -> bool:
    return bool(flags) and sum(map(bool, flags)) >= share * len(flags)


def is_comment(line: str) -> bool:
    """Says whether a line is a comment, as `# a remark` and `#html:true` are. `#` and `#tag` are words."""
    return line.startswith("# ") and "\t" not in line and line.strip() != "#" or bool(ANKI_HEADER.match(line))


def has_prose(lines: Iterable[str]) -> bool:
    """Says whether any line is prose, and so no word of a list, whatever the other lines are."""
    others = itertools.filterfalse(str.isalpha, map(str.strip, lines))
    return any(_PROSE.search(line.partition("\t")[0]) for line in others if not is_comment(line))


def head_rows(file: InputFile) -> list[list[str]]:
    """Splits the first lines at tabs, without blank lines and comments."""
    lines = (line for line in file.text.head if not line.isspace() and not is_comment(line))
    return [line.rstrip("\r\n").split("\t") for line in lines]


def most_have_two_cells(rows: Sequence[list[str]]) -> bool:
    return 2 * sum(bool(cell(row, 0) and cell(row, 1)) for row in rows) > len(rows)


def has_columns(file: InputFile) -> bool:
    return file.extension == ".tsv" or most_have_two_cells(head_rows(file))


def resemblance(form: str, lemma: str) -> float:
    return SequenceMatcher(None, form[:100].casefold(), lemma[:100].casefold()).ratio()


def likeness(rows: Sequence[list[str]], form: int, column: int) -> float:
    """Measures the share of a column's cells that look like lemmas of the forms."""
    words = [row for row in rows[:_ROWS_COMPARED] if any(map(str.isalpha, cell(row, form)))]
    return sum(resemblance(cell(row, form), cell(row, column)) >= 0.5 for row in words) / max(len(words), 1)


def annotation_columns(rows: Sequence[list[str]], form: int) -> set[int]:
    """Finds the columns without a name whose cells look like the lemmas or the tags of the forms."""
    found = set()
    for column in range(max(map(len, rows[:_ROWS_COMPARED]), default=0)):
        filled = [row for row in rows[:_ROWS_COMPARED] if any(map(str.isalpha, cell(row, column)))]
        are_tags = [cell(row, column).isupper() or _FEATURE.search(cell(row, column)) for row in filled]
        if most(are_tags) or likeness(filled, form, column) >= 0.5:
            found.add(column)
    return found


def look_swapped(pairs: Sequence[tuple[str, str]]) -> bool:
    """Says whether the pairs are lemmas with their forms, and not the other way round.

    A lemma has many forms and a form few lemmas; where neither repeats, forms tend to be the longer.
    """
    distinct = {(form.casefold(), lemma.casefold()) for form, lemma in pairs}
    extra_forms = len(distinct) - len({lemma for _, lemma in distinct})
    extra_lemmas = len(distinct) - len({form for form, _ in distinct})
    if extra_lemmas >= 3 and extra_lemmas > 2 * extra_forms:
        return True
    longer = sum(len(lemma) > len(form) for form, lemma in distinct)
    shorter = sum(len(lemma) < len(form) for form, lemma in distinct)
    return extra_lemmas >= extra_forms and longer >= 4 and longer > 2 * shorter
