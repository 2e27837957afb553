"""The user's own columns, on their way into CoNLL-U or a vertical file, which are no tables."""

from lemmaflow.formats.base import Chunk, Document, Lemmatized, Shape, WriteOptions
from lemmaflow.formats.tables.filling import Filling
from lemmaflow.formats.tables.table import as_text
from lemmaflow.formats.tables.texts import TextsChunk


class PassedCells:
    def __init__(self, document: Document, options: WriteOptions) -> None:
        self.name = document.title or document.file.path.name
        self.of_texts = document.shape is Shape.TEXTS
        self._word_columns = document.other_columns()
        self._filling = Filling(document, options)  # it refuses a value that has no text
        if self.of_texts and document.table:
            self._filling.names, self._text_column = document.table.names, document.table.form

    def of_word(self, chunk: Chunk, result: Lemmatized, word: int) -> dict[str, str]:
        """Collects the cells beside a word, by their column's name."""
        if not self._word_columns:
            return {}
        cells = [*map(as_text, chunk.other_cells(result.sentence.positions[word])), *[""] * len(self._word_columns)]
        return dict(zip(self._word_columns, cells, strict=False))

    def of_rows(self, chunk: TextsChunk) -> list[dict[str, str]]:
        """Collects the filled cells beside each text, by their column's name."""
        rows = []
        for row in chunk.rows:
            cells = enumerate(zip(self._filling.names, self._filling.converted(row, as_text), strict=False))
            rows.append({name: text for column, (name, text) in cells if text and column != self._text_column})
        return rows
