"""TEI editions. `passages` finds their running text, and `marking` writes results back into the tree."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.base import Document, Lemmatized, Output, WriteOptions, Writer
from lemmaflow.formats.input_file import InputFile
from lemmaflow.formats.tei.chunks import Mark, TeiChunk, marks_of

if TYPE_CHECKING:
    from lemmaflow.formats.tei.passages import TeiPassage

log = logging.getLogger(__name__)

_CHUNK_CHARS = 100_000
_STARTS_AS_DOCUMENT = re.compile(r"\s*<(\?xml|!DOCTYPE|html\b|TEI\b|teiCorpus\b|text[\s>])", re.IGNORECASE)
_SIGN_OF_TEI = re.compile(r"www\.tei-c\.org/ns|<(app|choice|hi|l|lb|note|pb|w)(\s[^<>]*)?/?>")


def recognises(file: InputFile) -> bool:
    """Says whether the file is a whole document of markup, so that `read` can refuse what is not TEI."""
    if file.extension == ".tsv":  # its first word may be a tag
        return False
    start = "".join(file.text.head[:200])[:100_000].lstrip()
    return bool(_STARTS_AS_DOCUMENT.match(start) or (start.startswith("<") and _SIGN_OF_TEI.search(start)))


def read(file: InputFile) -> Document:
    from lemmaflow.formats.tei.parsing import parse  # lxml would slow every start
    from lemmaflow.formats.tei.passages import find_passages

    tree = parse(file)
    passages = find_passages(tree.getroot(), file)

    def writer(document: Document, options: WriteOptions) -> Writer:
        may_clash = options.tags and not options.only_empty
        return TeiWriter(_attribute_for_tags(file, tree) if may_clash else None, (tree, passages))

    return Document(file, _chunks(passages), write_back=writer)


def _attribute_for_tags(file: InputFile, tree: Any) -> str | None:
    """Chooses a free attribute for our tags, if the edition has its own in `pos` or `msd`."""
    taken = {name for word in tree.iter("{*}w", "{*}pc") for name in word.attrib}
    if taken.isdisjoint(("pos", "msd")):
        return None
    if not (free := [name for name in ("msd", "n") if name not in taken]):
        cause = "its words have tags of their own, and TEI has no free attribute left for ours."
        raise LemmaflowError(f"{file.name}: {cause} Add --only-empty to fill the gaps, or --to conllu.")
    log.warning("%s has tags of its own, so ours go into the attribute %r.", file.name, free[0])
    return free[0]


def _chunks(passages: list["TeiPassage"]) -> Iterator[TeiChunk]:
    first = size = 0
    for number, passage in enumerate(passages, 1):
        size += len(passage.content.text)
        if size > _CHUNK_CHARS or number == len(passages):
            yield TeiChunk(first, [found.content for found in passages[first:number]])
            first, size = number, 0


@dataclass
class TeiWriter(Writer):
    tag_attribute: str | None
    edition: Any = None  # the tree and its passages
    shows_confidence = False

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickles the writer without the edition, which stays in the main process."""
        return TeiWriter, (self.tag_attribute,)

    def render(self, chunk: TeiChunk, results: list[Lemmatized]) -> dict[int, list[Mark]]:
        """Collects the marks to write, by the number of their passage."""
        marks: dict[int, list[Mark]] = defaultdict(list)
        for result in results:
            marks[chunk.first + result.sentence.positions[0]] += marks_of(result, self.tag_attribute)
        return marks

    def save(self, output: Output, document: Document, parts: Iterable[dict[int, list[Mark]]]) -> None:
        from lemmaflow.formats.tei.marking import mark_up
        from lemmaflow.formats.tei.parsing import serialize

        tree, passages = self.edition
        if not output.is_empty:
            raise LemmaflowError(f"{document.file.name}: XML cannot follow other output. Name a folder with -o.")
        marks = {number: found for part in parts for number, found in part.items()}
        # From the end, so that the offsets of the text before each change stay as they were found.
        for number in sorted(marks, key=lambda number: passages[number].order, reverse=True):
            mark_up(passages[number], marks.pop(number))
        output.write(serialize(tree))
