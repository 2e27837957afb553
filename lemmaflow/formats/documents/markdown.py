"""Markdown, which is read as the web page that it makes."""

import re
from collections.abc import Iterator

from lemmaflow.formats.documents.passages import Passage, whole_text
from lemmaflow.formats.documents.web_page import passages_of
from lemmaflow.formats.input_file import InputFile

# Two common extensions that the parser lacks.
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)[ \t]*\r?\n[\w-]+ ?[:=].*?\n\1[ \t]*(?:\r?\n|\Z)", re.DOTALL)
_FOOTNOTE = re.compile(r"^\[\^[^\[\]\s]+\]:[ \t]*", re.MULTILINE)
_FOOTNOTE_MARK = re.compile(r"\[\^[^\[\]\s]+\]")


def passages(file: InputFile) -> Iterator[Passage]:
    from markdown_it import MarkdownIt  # it would slow every start

    text = _FRONT_MATTER.sub("", whole_text(file.text))
    text = _FOOTNOTE_MARK.sub("", _FOOTNOTE.sub("\n", text))
    return passages_of(MarkdownIt("js-default", {"html": True}).render(text))
