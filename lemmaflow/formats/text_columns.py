"""What the formats with a whole text in each row have in common: CSV, XLSX, JSON Lines and Parquet."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.base import Chunk, Document, Lemmatized, Segment, Sentence, WriteOptions
from lemmaflow.formats.input_file import InputFile, Malformed
from lemmaflow.stored import Json
from lemmaflow.text.records import Record, nfc

CHUNK_CHARS = 150_000
CHUNK_ROWS = 5000

Item = TypeVar("Item")


class TextColumnChunk(Chunk):
    """A sentence's `places` all are the index of its row."""

    @abstractmethod
    def texts(self) -> Sequence[str | None]:
        """One for each row. None is a missing value."""

    @abstractmethod
    def objects(self) -> list[Json]:
        """The rows by column name, for writing them in another format."""

    @abstractmethod
    def row_number(self, row: int) -> int: ...

    def sentences(self, malformed: Malformed, segment: Segment) -> list[Sentence]:
        cuts = ((row, cut) for row, text in enumerate(self.texts()) if text for cut in segment(text))
        return [Sentence(cut.words, [row] * len(cut.words), cut) for row, cut in cuts]

    def record(self, sentence: Sentence) -> Record:
        return Record(tuple(map(nfc, sentence.forms)), line=self.row_number(sentence.places[0]))

    def new_columns(self, results: list[Lemmatized], options: WriteOptions) -> dict[str, list[list[Any] | None]]:
        """For each row, a list with an item for each word; or None, where its text is missing."""
        texts = self.texts()
        columns: dict[str, list[Any]] = {}
        for name in new_column_names(options):
            columns[name] = [None if text is None else [] for text in texts]
            for result in results:
                columns[name][result.sentence.places[0]] += _NEW_COLUMNS[name](result)
        if options.only_empty:
            for row, values in enumerate(self.objects()):
                own = values.get("lemmas")
                if own and isinstance(own, str | list):
                    columns["lemmas"][row] = own.split() if isinstance(own, str) else own
        return columns

    def filled_objects(self, results: list[Lemmatized], options: WriteOptions) -> list[Json]:
        rows = self.objects()
        for name, values in self.new_columns(results, options).items():
            for row, value in zip(rows, values, strict=True):
                row[name] = value
        return rows


_NEW_COLUMNS: dict[str, Callable[[Lemmatized], list[Any]]] = {
    "lemmas": lambda result: result.lemmas,
    "upos": lambda result: [tags.upos or "_" for tags in result.tags or ()],
    "feats": lambda result: [tags.feats or "_" for tags in result.tags or ()],
    "confidences": lambda result: [round(best.probability, 4) for best, *_ in result.choices or ()],
}


def new_column_names(options: WriteOptions) -> list[str]:
    return ["lemmas", *(["upos", "feats"] if options.tags else []), *(["confidences"] if options.n_best else [])]


@dataclass(kw_only=True)
class TextColumnDocument(Document):
    names: list[str]  # of its columns


def find_text_column(file: InputFile, names: Sequence[str], kind: str) -> str:
    """The column that the user named, in any case if that is not ambiguous."""
    wanted, found = file.options.text_column, ", ".join(map(repr, names[:30])) or "none"
    if wanted is None:
        raise LemmaflowError(f"{file.name} is {kind}. Name its column of texts with --text-column; it has {found}.")
    matching = [wanted] if wanted in names else [name for name in names if name.casefold() == wanted.casefold()]
    if len(matching) != 1:
        raise LemmaflowError(f"{file.name}: no column is named {wanted!r}; the columns found are {found}.")
    check_not_ours(file, matching[0])
    return matching[0]


def check_not_ours(file: InputFile, column: str) -> None:
    if column.casefold() == "lemmas":
        raise LemmaflowError(f"{file.name}: the column `lemmas` is where the lemmas go. Give the texts another name.")


def runs_of_rows(file: InputFile, rows: Iterable[Item], size: Callable[[Item], int]) -> Iterator[list[Item]]:
    """Of a bounded number of rows and characters."""
    run: list[Item] = []
    characters = 0
    for row in rows:
        run.append(row)
        characters += size(row)
        if characters > CHUNK_CHARS or len(run) == CHUNK_ROWS or file.is_waiting:
            yield run
            run, characters = [], 0
    if run:
        yield run
