"""Telling which format a file has, by its name and its first lines."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from lemmaflow.corpus import conllu, dela, tables, word_lines
from lemmaflow.corpus.text import Malformed, ReadOptions, TextFile, extension
from lemmaflow.errors import LemmaflowError

FORMATS = ("conllu", "cupt", "words", "text", "table", "pairs", "xlsx", "dela", "unimorph")
UNSUPPORTED_EXTENSIONS = (".xls", ".ods", ".numbers", ".doc", ".docx", ".pdf", ".zip")
_BY_EXTENSION = {".cupt": "cupt", ".csv": "table", ".dlf": "dela", ".dlc": "dela"}
_UNIMORPH_FEATURES = re.compile(r"(N|V|ADJ|V\.[A-Z]+)(;\S+)+")

# A space or a sentence's punctuation; scripts without spaces have only the latter.
_RUNNING_TEXT = re.compile(r"\s|\w\w[.,!?;]$|\w\W?[。，、！？।॥፡-፧၊။។།]")


@dataclass
class Source:
    """An open file and its format. `pairs` is a tab-separated table without a header."""

    path: Path
    format: str
    options: ReadOptions
    malformed: Malformed
    file: TextFile | None
    header: list[str] = field(default_factory=list)  # these two are known once `table` has run
    is_review_sheet: bool = False

    @property
    def lines(self) -> TextFile:
        assert self.file is not None, "a workbook has no lines"
        return self.file

    @property
    def conllu_columns(self) -> int:
        return conllu.CUPT_COLUMNS if self.format == "cupt" else conllu.CONLLU_COLUMNS

    def word_columns(self) -> tuple[int, int]:
        """Where a word-per-line file has its forms and its lemmas."""
        table = tables.open_delimited(self.lines, self.options, header_optional=True)
        return table.form, table.form + 1 if table.lemma is None else table.lemma

    def table(self) -> tables.Table:
        if self.format == "xlsx":
            table = tables.open_workbook(self.path, self.options)
        else:
            table = tables.open_delimited(self.lines, self.options, header_optional=self.format != "table")
        self.header, self.is_review_sheet = table.header, table.correction is not None
        if self.format == "unimorph":
            table.form, table.lemma = 1, 0
        return table


def open_source(path: Path, options: ReadOptions) -> Source:
    if options.format not in (None, *FORMATS):
        raise LemmaflowError(f"Unknown format {options.format!r}. Choose from: {', '.join(FORMATS)}.")
    if extension(path) in UNSUPPORTED_EXTENSIONS:
        raise LemmaflowError(f"{path}: lemmaflow does not read {extension(path)} files. Save it as .xlsx or as text.")
    if options.format == "xlsx" or extension(path) in (".xlsx", ".xlsm"):
        return Source(path, "xlsx", options, Malformed(path, options.skip_malformed), None)
    file = TextFile(path, options.encoding)
    if file.head and tables.is_review_header(re.split(r'[",;\t]', file.head[0])):
        options = replace(options, format="table")
    found = options.format or _BY_EXTENSION.get(extension(path)) or _sniff(file.head, extension(path), options)
    if file.head and file.head[0].startswith("# global.columns") and not options.form_column:
        conllu.check_declared_columns(file.name, file.head[0])
    return Source(path, found, options, Malformed(file.name, options.skip_malformed), file)


def _most(flags: Sequence[object], share: float = 0.8) -> bool:
    return bool(flags) and sum(map(bool, flags)) >= share * len(flags)


def _sniff(head: Sequence[str], suffix: str, options: ReadOptions) -> str:
    rows = [line.rstrip("\r\n").split("\t") for line in head if not line.isspace() and not word_lines.is_comment(line)]
    numbered = [len(row) for row in rows if row[0].isdecimal() and len(row) >= 8]
    if suffix == ".conllu" or _most([row[0][:1] in "#0123456789" for row in rows]) and 2 * len(numbered) > len(rows):
        return "cupt" if _most([width == conllu.CUPT_COLUMNS for width in numbered]) else "conllu"
    if head and head[0].startswith(("# sent_id", "# global.columns", "# newdoc")) and (numbered or not rows):
        return "conllu"
    if _has_header(head, suffix, options):
        return "table"
    tabbed = [row for row in rows if len(row) > 1 and row[0].strip() and row[1].strip()]
    if 2 * len(tabbed) > len(rows) or suffix == ".tsv":
        return _sniff_columns(rows, tabbed, options)
    entries = [dela.ENTRY.match(line) for line in head if dela.is_entry_line(line)]
    if _most([entry and entry[3].isupper() and entry[2][:1] != " " for entry in entries]):
        return "dela"
    # A line or two could be either; as text, "Hello!" at least comes apart.
    single_words = [not _RUNNING_TEXT.search(next(filter(str.strip, row)).strip()) for row in rows]
    return "words" if _most(single_words, 0.9) else "text"


def _has_header(head: Sequence[str], suffix: str, options: ReadOptions) -> bool:
    rows = tables.sniff_rows(head, delimiter := tables.find_delimiter(head, options))
    if tables.find_header(rows, options, need_lemma=True) is not None:
        return True
    if options.form_column and not options.form_column.isdecimal():
        return True
    # "form" alone could be a word of the text, unless it stands above the data and is not its own lemma.
    at = tables.find_header(rows, options)
    if at is not None and delimiter != "\t" and suffix != ".tsv":
        below = [len(row) == len(rows[at]) > 1 for row in rows[at + 1 :] if row]
        return _most(below) and not any(text.startswith(" ") for text in rows[at])  # prose has a space after a comma
    if at is None or suffix != ".tsv":
        return False
    widths = tables.filled_widths(rows)
    is_pair = len(rows[at]) > 1 and rows[at][0].lower().startswith(rows[at][1].lower())
    return not is_pair and all(width < widths[at] for width in widths[:at])


def _sniff_columns(rows: Sequence[list[str]], tabbed: Sequence[list[str]], options: ReadOptions) -> str:
    has_features = _most([len(row) == 3 and _UNIMORPH_FEATURES.fullmatch(row[2].strip()) for row in rows])
    if has_features and not options.form_column and len({row[0] for row in tabbed}) < len({row[1] for row in tabbed}):
        return "unimorph"
    form = int(options.form_column) - 1 if options.form_column and options.form_column.isdecimal() else 0
    return "pairs" if _most([" " in tables.cell(row, form) for row in rows], 0.2) else "words"
