"""Where in its file a word stands."""

from lemmaflow.formats.base import Sentence, Shape
from lemmaflow.formats.documents.raw_text import TextChunk, line_ends
from lemmaflow.tasks.jobs import ParsedChunk
from lemmaflow.terms.term import Place


def place_of(parsed: ParsedChunk, sentence: Sentence, word: int = 0) -> Place:
    """Locates a word. A file is one document, or has one in each row of its column of texts."""
    record, cut = parsed.chunk.record(sentence), sentence.cut
    line = record.line if record else 0
    if record and record.word_lines:
        line = record.word_lines[word]
    elif record and cut and isinstance(parsed.chunk, TextChunk):
        line += line_ends(cut.text[cut.starts[0] : cut.starts[word]])
    text = line if parsed.shape is Shape.TEXTS else 0
    return Place(parsed.file_name, text, line or None, parsed.chunk.where(sentence, word) or None)
