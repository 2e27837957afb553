"""CoNLL-U, and CoNLL-U Plus with its own columns. Lines are split at tabs only and kept, so that all else survives."""

import csv
import itertools
import re
import sys
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from lemmaflow.formats import sniffing
from lemmaflow.formats.base import Document, Lemmatized, Output, Segment, Sentence, WriteOptions, Writer
from lemmaflow.formats.conll.output import misc_note
from lemmaflow.formats.input_file import InputFile, Malformed
from lemmaflow.formats.lines import LineChunk, LineWriter, blocks_of_lines
from lemmaflow.text import records
from lemmaflow.text.records import Dependencies, Record, Surface
from lemmaflow.text.words import tags_of

STANDARD_COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
CUPT_COLUMNS = (*STANDARD_COLUMNS, "PARSEME:MWE")
DECLARATION = "# global.columns"
_RANGE = re.compile(r"(?P<first>\d{1,9})-(?P<last>\d{1,9})\t(?P<token>[^\t\s][^\t]*)\t")
_TEXT = re.compile(r"# *text *=")
_ID = re.compile(r"\d+(?:[-.]\d+)?")


@dataclass
class ConlluChunk(LineChunk):
    columns: tuple[str, ...]
    lemma_in_misc: tuple[str, int] | None = None
    starts_as_usual: bool = True  # with ID, FORM, LEMMA and more

    def cells(self, index: int) -> list[str]:
        """Splits a line into cells. If a lemma or a form may be last, it leaves out the line's trailing spaces."""
        return self.lines[index].rstrip("\r\n" if self.starts_as_usual else "\r\n ").split("\t")

    def sentences(self, malformed: Malformed, segment: Segment) -> list[Sentence]:
        indexes: list[int] = []
        found = [Sentence([], indexes)]
        tabs, starts_as_usual = len(self.columns) - 1, self.starts_as_usual
        for index, line in enumerate(self.lines):
            cells = line.split("\t", 2)
            if not (starts_as_usual and cells[0].isdecimal() and line.count("\t") == tabs and cells[1]):
                cells = self._id_and_form(index, malformed)
            if cells[0] == "1" or line.isspace():  # the blank line before a sentence may be missing
                found.append(Sentence([], indexes := []))
            if cells[0].isdecimal():
                indexes.append(index)
                found[-1].forms.append(cells[1])
        return [sentence for sentence in found if sentence.forms]

    def _id_and_form(self, index: int, malformed: Malformed) -> list[str]:
        """Parses any line. Only a word gets a whole number as its ID, which is 0 in a file without IDs."""
        if self.lines[index].isspace() or self.is_comment(index):
            return ["", ""]
        cells = self.cells(index)
        row = {"ID": "0"} | dict(zip(self.columns, cells, strict=False))
        if len(cells) != len(self.columns):
            cause = f"{len(cells)} tab-separated columns where {len(self.columns)} are expected"
        elif not _ID.fullmatch(row["ID"]):
            cause = f"{row['ID'][:30]!r} is not a word ID"
        elif row["ID"].isdecimal() and not row["FORM"]:
            cause = "the FORM column is empty"
        else:
            return [row["ID"], row["FORM"]]
        malformed(self.first_line + index, cause)
        return ["", ""]

    def table_of(self, sentence: Sentence) -> dict[str, Sequence[str]]:
        """Collects the cells of a sentence's words, by column name. A standard column that the file lacks is empty."""
        table = dict(zip(self.columns, zip(*map(self.cells, sentence.positions), strict=True), strict=True))
        return defaultdict(lambda: ["_"] * len(sentence.positions), table)

    def is_comment(self, index: int) -> bool:
        """Says whether a line is a comment. Where FORM comes first, `#` may also begin a word."""
        line = self.lines[index].lstrip("\ufeff")
        is_row = self.columns[0] != "ID" and line.count("\t") == len(self.columns) - 1 and not line.startswith("# ")
        return line.startswith("#") and not is_row

    def record(self, sentence: Sentence) -> Record:
        table = self.table_of(sentence)
        tags = tuple(map(tags_of, table["UPOS"], table["XPOS"], table["FEATS"]))
        lemmas = list(map(str.strip, table["LEMMA"]))
        if self.lemma_in_misc:
            lemmas = [_field(misc, *self.lemma_in_misc) or own for misc, own in zip(table["MISC"], lemmas, strict=True)]
        record = records.sentence(sentence.forms, lemmas, self.line_numbers(sentence.positions), tags)
        return replace(
            record, surface=self._surface(sentence, record.words, table["MISC"]), dependencies=_dependencies(table)
        )

    def _surface(self, sentence: Sentence, words: Sequence[str], notes: Sequence[str]) -> Surface | None:
        """Builds the tokens and spaces from range lines, `SpaceAfter` and `# text`, if the sentence has any."""
        tokens, sizes, spaces, word = [], [], [], 0
        while word < len(words):
            token, size, note = words[word], 1, notes[word]
            index = sentence.positions[word]
            if index and (found := _RANGE.match(self.lines[index - 1])):
                size = min(max(int(found["last"]) - int(found["first"]) + 1, 1), len(words) - word, 255)
                token, note = records.nfc(found["token"]) if size > 1 else token, self.lines[index - 1]
            tokens.append(token)
            sizes.append(size)
            spaces.append("SpaceAfter=No" not in note)
            word += size
        comments = self._comments(sentence.positions[0])
        if text := next((line.partition("=")[2].strip() for line in comments if _TEXT.match(line)), None):
            spaces[:-1] = _spaces_in(records.nfc(text), tokens) or spaces[:-1]
        elif all(spaces) and max(sizes) == 1:
            return None
        starts_paragraph = any(line.startswith(("# newpar", "# newdoc")) for line in comments)
        return Surface(words if len(tokens) == len(words) else tokens, bytes(sizes), bytes(spaces), starts_paragraph)

    def _comments(self, index: int) -> list[str]:
        """Collects the comments and range lines above a sentence's first word, the nearest first."""
        above = (self.lines[before].lstrip("\ufeff") for before in range(index - 1, -1, -1))
        return list(itertools.takewhile(lambda line: line.startswith("#") or _RANGE.match(line), above))


def _field(misc: str, key: str, index: int) -> str:
    """Reads one of the comma-separated fields under a key of MISC. It is empty if the cell has none."""
    value = f"|{misc}".partition(f"|{key}=")[2].partition("|")[0]
    fields = next(csv.reader([value]), [])
    return fields[index] if index < len(fields) else ""


def _dependencies(table: dict[str, Sequence[str]]) -> Dependencies | None:
    heads = table["HEAD"]
    if not all(head.isdecimal() and len(head) < 6 for head in heads):
        return None
    return Dependencies(array("I", map(int, heads)), tuple(map(sys.intern, table["DEPREL"])))


def _spaces_in(text: str, tokens: Sequence[str]) -> list[bool] | None:
    """Says for each token but the last whether a space follows it. Returns None if the text has other characters."""
    spaces, index = [], 0
    for token in tokens:
        if not text.startswith(token, index):
            return None
        index = end = index + len(token)
        while text[index : index + 1].isspace():
            index += 1
        spaces.append(index > end)
    return spaces[:-1]


def word_widths(file: InputFile) -> list[int]:
    """Counts the columns in each of the first word lines."""
    return [len(row) for row in sniffing.head_rows(file) if row[0].isdecimal() and len(row) >= 8]


def recognises(file: InputFile) -> bool:
    head, rows, widths = file.text.head, sniffing.head_rows(file), word_widths(file)
    are_numbered = sniffing.most([row[0][:1] in "#0123456789" for row in rows]) and not file.options.text_column
    if are_numbered and 2 * sum(width >= len(STANDARD_COLUMNS) for width in widths) > len(rows):
        return True
    return bool(head) and head[0].startswith(("# sent_id", DECLARATION, "# newdoc")) and bool(widths or not rows)


def has_cupt_width(file: InputFile) -> bool:
    return sniffing.most([width == len(CUPT_COLUMNS) for width in word_widths(file)])


def read(file: InputFile) -> Document:
    return read_columns(file, CUPT_COLUMNS if has_cupt_width(file) else STANDARD_COLUMNS)


def declared_columns(file: InputFile) -> tuple[str, ...]:
    """Reads the columns that `# global.columns` names, if the file has that declaration.

    It belongs in the first line, but tools put their own comments above it.
    """
    comments = itertools.takewhile(lambda line: line.isspace() or line.startswith("#"), file.text.head)
    declaration = next((line for line in comments if line.startswith(DECLARATION)), "")
    return tuple(declaration.partition("=")[2].upper().split())


def read_columns(file: InputFile, columns: tuple[str, ...]) -> Document:
    def writer(document: Document, options: WriteOptions) -> Writer:
        wanted = STANDARD_COLUMNS if options.to == "conllu" else columns
        needed = ("LEMMA", "UPOS", "FEATS") if options.tags else ("LEMMA",)
        wanted += tuple(name for name in needed if name not in wanted)
        return ConlluWriter(columns, wanted, declares=options.to == "conllup" and not declared_columns(file))

    in_misc, starts_as_usual = file.options.lemma_in_misc, columns[:-1][:3] == STANDARD_COLUMNS[:3]
    chunks = (ConlluChunk(first, lines, columns, in_misc, starts_as_usual) for first, lines in blocks_of_lines(file))
    return Document(file, chunks, write_back=writer, own_outputs=("conllu", "conllup"))


@dataclass
class ConlluWriter(LineWriter):
    """Writes CoNLL-U back. Where `wanted` are other columns than the file's, every row is rearranged."""

    columns: tuple[str, ...]
    wanted: tuple[str, ...]
    declares: bool = False  # it adds the line that names the columns
    keeps_mark_on_standard_output = True
    missing_line_end = ""
    shows_confidence = False

    def fill(self, cells: list[str], line: int, result: Lemmatized, word: int) -> list[str]:
        new = {} if word in result.kept else {"LEMMA": result.lemmas[word]}
        row = dict(zip(self.columns, cells, strict=True))
        if result.tags and not (word in result.kept and row.get("UPOS", "_") != "_"):
            new |= {"UPOS": result.tags[word].upos or row.get("UPOS", "_"), "FEATS": result.tags[word].feats or "_"}
        return self._rearranged({"ID": str(word + 1)} | row | new)

    def _rearranged(self, row: dict[str, str]) -> list[str]:
        """Orders a row's cells by the `wanted` columns. The values of the other columns go into MISC."""
        others = [name for name in self.columns if name not in self.wanted and row[name].strip() not in ("", "_", "*")]
        if others:
            own = [] if row.get("MISC", "_") == "_" else [row["MISC"]]
            row["MISC"] = "|".join([*own, *(misc_note(name, row[name].strip()) for name in others)])
        return [row.get(name, "_") for name in self.wanted]

    def _rearrange_other_lines(self, chunk: "ConlluChunk", results: list[Lemmatized]) -> None:
        words = {index for result in results for index in result.sentence.positions}
        for index, line in enumerate(chunk.lines):
            line_end, cells = line[len(line.rstrip("\r\n")) :], chunk.cells(index)
            if line.startswith(DECLARATION):
                is_standard = self.wanted == STANDARD_COLUMNS
                chunk.lines[index] = "" if is_standard else f"{DECLARATION} = {' '.join(self.wanted)}{line_end}"
            elif index not in words and len(cells) == len(self.columns) > 1 and not chunk.is_comment(index):
                row = dict(zip(self.columns, cells, strict=True))
                chunk.lines[index] = "\t".join(self._rearranged(row)) + line_end

    def render(self, chunk: LineChunk, results: list[Lemmatized]) -> str:
        assert isinstance(chunk, ConlluChunk)
        if self.wanted != self.columns:
            self._rearrange_other_lines(chunk, results)
        is_usual = self.wanted == self.columns and chunk.starts_as_usual
        if not is_usual or any(result.kept or result.tags for result in results):
            return super().render(chunk, results)
        lines = chunk.lines  # only LEMMA changes; skipping `fill` saves over a third of the command's time
        indexes = itertools.chain.from_iterable(result.sentence.positions for result in results)
        lemmas = itertools.chain.from_iterable(result.lemmas for result in results)
        for index, lemma in zip(indexes, lemmas, strict=True):
            number, form, _, rest = lines[index].split("\t", 3)
            lines[index] = f"{number}\t{form}\t{lemma}\t{rest}"
        return "".join(lines)

    def save(self, output: Output, document: Document, parts: Iterable[str]) -> None:
        if self.declares and output.is_empty:
            output.write(f"{DECLARATION} = {' '.join(self.wanted)}\n")
        super().save(output, document, parts)
