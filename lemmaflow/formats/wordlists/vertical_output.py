"""A new vertical file, from an input of another format."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any
from xml.sax.saxutils import escape, quoteattr

from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.base import Chunk, Document, Lemmatized, Output, WriteOptions, Writer
from lemmaflow.formats.free_columns import added_cells
from lemmaflow.formats.passed_cells import PassedCells
from lemmaflow.formats.tables.table import free_name

_BREAKS = {"\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}
_NOT_IN_NAME = re.compile(r"[^\w.-]|^(?=[\d.-])")


def _tag(element: str, attributes: Iterable[tuple[str, str]]) -> str:
    named: dict[str, str] = {}
    for heading, text in attributes:
        named[free_name(_NOT_IN_NAME.sub("_", heading), named)] = text
    return f"<{element}" + "".join(f" {name}={quoteattr(text)}" for name, text in named.items()) + ">\n"


class NewVerticalWriter(Writer):
    """Writes word, part of speech and lemma, and then any other columns. Each file, or row of texts, is a `<doc>`."""

    blank_answer = "<s>\n</s>\n"

    def __init__(self, document: Document, options: WriteOptions) -> None:
        self._passed, self._options = PassedCells(document, options), options

    def render(self, chunk: Any, results: list[Lemmatized]) -> str:
        if not self._passed.of_texts:
            return "".join(self._sentence(chunk, result) for result in results)
        sentences = defaultdict(list)
        for result in results:
            sentences[result.sentence.positions[0]].append(self._sentence(chunk, result))
        lines = []
        for row, cells in enumerate(self._passed.of_rows(chunk)):
            if cells or sentences[row]:
                start = _tag("doc", [("id", f"{self._passed.name}:{chunk.lines[row]}"), *cells.items()])
                lines += [start, *sentences[row], "</doc>\n"]
        return "".join(lines)

    def _sentence(self, chunk: Chunk, result: Lemmatized) -> str:
        place = chunk.where(result.sentence)
        lines = [_tag("s", [("place", place)]) if place else "<s>\n"]
        for word in result.words:
            added = added_cells(result, word, self._options)
            upos, *more = added if result.tags else ["_", *added]
            ours = (
                " ".join(str(text).split()) for text in (result.sentence.forms[word], upos, result.lemmas[word], *more)
            )
            passed = (escape(text, _BREAKS) or "_" for text in self._passed.of_word(chunk, result, word).values())
            lines.append("\t".join([*map(escape, ours), *passed]) + "\n")
        return "".join(lines) + "</s>\n"

    def save(self, output: Output, document: Document, parts: Iterable[str]) -> None:
        start, end = ("", "") if self._passed.of_texts else (_tag("doc", [("id", self._passed.name)]), "</doc>\n")
        output.write(start)
        try:
            super().save(output, document, parts)
        except LemmaflowError:  # other files may follow in the same output
            output.write(end)
            raise
        output.write(end)
