"""A file to read, with the user's options for it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lemmaflow.errors import error_at
from lemmaflow.formats.text_file import STANDARD_INPUT, TextFile, extension


@dataclass(frozen=True)
class ReadOptions:
    format: str | None = None
    encoding: str = "utf-8"
    skip_malformed: bool = False
    form_column: str | None = None  # a name, or a number counted from 1
    lemma_column: str | None = None
    word_tags_column: str | None = None
    sheet: str | None = None
    expressions: bool = False  # each row is an expression, also where the rows could be the words of sentences
    lines: bool = False  # each line of raw text is a sentence
    text_column: str | None = None  # each of its cells is a text
    layout: str | None = None  # of words on lines of their own; see word_order.py
    language: str | None = None  # the xml:lang to read
    labelled: bool = False  # it is read for its lemmas, and not to get them
    is_glossary: bool = False  # a list of terms to find


class Malformed:
    """Call it with a line's number and its fault. It stops there, or counts the line if the user asked to skip it."""

    def __init__(self, name: object, skip: bool) -> None:
        self.name, self.skip = name, skip
        self.lines: list[tuple[int, str]] = []

    def __call__(self, line: int, cause: str) -> None:
        if not self.skip:
            remedy = "Mend the line, or skip such lines with data.skip_malformed=true or --skip-malformed."
            raise error_at(self.name, line, f"{cause}. {remedy}")
        self.lines.append((line, cause))


class InputFile:
    def __init__(self, path: Path, options: ReadOptions) -> None:
        self.path, self.options = path, options
        self.name = "standard input" if path == STANDARD_INPUT else str(path)
        self.extension = extension(path)
        self.malformed = Malformed(self.name, options.skip_malformed)

    @cached_property
    def text(self) -> TextFile:
        """Iterate over it for the lines. `text.head` has the first ones, for recognising a format."""
        return TextFile(self.path, self.options.encoding, self.options.lines)

    @property
    def is_text(self) -> bool:
        """Whether its format has read it as text."""
        return "text" in vars(self)

    @property
    def is_waiting(self) -> bool:
        return self.is_text and self.text.is_waiting

    @property
    def byte_order_mark(self) -> str | None:
        return self.text.byte_order_mark if self.is_text else None
