"""Markdown, which is read as the web page that it makes."""

import re
from collections.abc import Iterator

from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.documents.passages import Passage, whole_text
from lemmaflow.formats.documents.web_page import passages_of
from lemmaflow.formats.input_file import InputFile

# Two common extensions that the parser lacks.
_FRONT_MATTER = re.compile(
    r"\A(---|\+\+\+)[ \t]*\r?\n[\w-]+ ?[:=].*\n"
    r"(?:(?:[\w-]+ ?[:=].*|[ \t#\[\]].*|- .*|\r?)\n)*?"  # further keys and what belongs to them, but no prose
    r"\1[ \t]*(?:\r?\n|\Z)"
)
_FOOTNOTE = re.compile(r"^\[\^[^\[\]\s]+\]:[ \t]*", re.MULTILINE)
_FOOTNOTE_MARK = re.compile(r"\[\^[^\[\]\s]+\]")
_DEEPEST = 40  # levels of lists, quotations or brackets


def passages(file: InputFile) -> Iterator[Passage]:
    from markdown_it import MarkdownIt  # it would slow every start

    text = _FRONT_MATTER.sub("", whole_text(file.text))
    text = _FOOTNOTE_MARK.sub("", _FOOTNOTE.sub("\n", text))
    parser = MarkdownIt("js-default", {"html": True, "maxNesting": _DEEPEST})
    parser.disable("code")  # indented text may be prose
    blocks = parser.parse(text, references := dict[str, object]())
    if any(block.level >= _DEEPEST - 1 for block in blocks):  # the parser would drop what lies deeper
        raise LemmaflowError(f"{file.name} nests lists or quotations too deeply. Add --format text.")
    return passages_of(parser.renderer.render(blocks, parser.options, references))
