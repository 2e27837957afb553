"""A file to read, with the user's options for it and the caller's wishes for its columns."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lemmaflow.errors import error_at
from lemmaflow.formats.pipe import Pipe
from lemmaflow.formats.text_file import STANDARD_INPUT, TextFile, extension, utf8_or

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ReadOptions:
    """The user's flags."""

    format: str | None = None
    encoding: str = "utf-8"
    code_page: str | None = None  # for a file that is not UTF-8: the usual one of the model's language
    skip_malformed: bool = False
    form_column: str | None = None  # a name, or a number counted from 1
    lemma_column: str | None = None
    word_tags_column: str | None = None
    text_column: str | None = None  # each of its cells is a text
    header_row: int | None = None  # counted from 1; 0 says that there is none
    quoting: str | None = None  # of tab-separated text: csv or none
    sheet: str | None = None
    expressions: bool = False  # each row is an expression, also where the rows could be the words of sentences
    lines: bool = False  # each line of raw text is a sentence
    layout: str | None = None  # of words on lines of their own; see word_order.py
    language: str | None = None  # the xml:lang to read
    lemma_in_misc: tuple[str, int] | None = None  # a key of CoNLL-U's MISC, and the index of its field with the lemma

    @property
    def column(self) -> str | None:
        """Names the column to read, if the user has chosen one."""
        return self.text_column or self.form_column

    @property
    def lemma_is_numbered(self) -> bool:
        return bool(self.lemma_column and self.lemma_column.isdecimal())


FORM_NAMES = ("form", "forms", "wordform", "word form", "expression", "mwe", "term", "word", "token", "phrase")


@dataclass(frozen=True)
class ColumnSpec:
    """What a caller wants of a file's columns, where the user has named none."""

    names: tuple[str, ...] = FORM_NAMES  # the headings of the column to read, the best first
    remedy: str = (
        "Give the name or number of the column of words or terms with --form-column, or of texts with --text-column."
    )
    column_flag: str = "--form-column"
    header_flag: str = "--header-row"
    needs_header: bool = True  # or else a spreadsheet without one is read from its first column
    reads_lemmas: bool = False  # they stand beside the forms
    is_one_list: bool = False  # without a header, a second column is an error, since either could be meant
    reads_all_text: bool = False  # text in another column is an error, since it would be passed over


FORMS = ColumnSpec()


class Malformed:
    """Handles a file's malformed lines. Call it with a line's number and its fault.

    It raises an error, or only notes the line if the user asked to skip such lines.
    """

    def __init__(self, name: object, skip: bool) -> None:
        self.name, self.skip = name, skip
        self.lines: list[tuple[int, str]] = []

    def __call__(self, line: int, cause: str) -> None:
        if not self.skip:
            remedy = "Mend the line, or skip such lines with data.skip_malformed=true or --skip-malformed."
            raise error_at(self.name, line, f"{cause}. {remedy}")
        self.lines.append((line, cause))


class InputFile:
    def __init__(self, path: Path, options: ReadOptions, spec: ColumnSpec = FORMS) -> None:
        self.path, self.options, self.spec = path, options, spec
        self.name = "standard input" if path == STANDARD_INPUT else str(path)
        self.extension, self.encoding = extension(path), options.encoding
        self.malformed = Malformed(self.name, options.skip_malformed)
        self.knows: Callable[[str], bool] | None = None  # whether the model knows a word, which shows its language

    @cached_property
    def text(self) -> TextFile:
        """Opens the file as text. Iterate over it for the lines; `text.head` has the first, to recognise a format."""
        code_page = self.options.code_page
        # XML names its own encoding, and a pipe has the console's code page, which is another.
        if code_page and self.options.encoding == "utf-8" and self.path.is_file() and self.extension != ".xml":
            self.encoding = utf8_or(code_page, self.path)
        text = TextFile(self.path, self.encoding, self.options.lines)
        if self.encoding != self.options.encoding and not text.byte_order_mark:
            log.info("%s is read as %s.", self.name, self.encoding)
        return text

    @property
    def is_text(self) -> bool:
        """Says whether its format has read it as text."""
        return "text" in vars(self)

    @property
    def pipe(self) -> Pipe:
        return self.text.pipe if self.is_text else Pipe(is_standard_input=False)

    @property
    def byte_order_mark(self) -> str | None:
        return self.text.byte_order_mark if self.is_text else None
