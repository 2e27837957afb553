"""Cutting a file to lemmatize into pieces that stand alone, and finding the words in a piece."""

import itertools
import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from lemmaflow.corpus import conllu, dela, tables, word_lines
from lemmaflow.corpus.formats import Source
from lemmaflow.corpus.reading import resemblance
from lemmaflow.corpus.text import Malformed, blocks_of_sentences
from lemmaflow.runtime.tokenizer import passages, tokenize

log = logging.getLogger(__name__)

_LINES_IN_PIECE = 10_000
_ROWS_IN_PIECE = 3000
_PAIRS_SAMPLED = 50


@dataclass(frozen=True)
class Job:
    """How one file is read and written. `output` is same, conllu, tsv, jsonl, csv or xlsx."""

    name: str
    output: str
    only_empty: bool
    n_best: int  # 0 gives no confidence
    skip_malformed: bool
    kind: str = "table"  # or conllu, words or text
    expressions: bool = False
    width: int = 0  # the input's columns
    form: int = 0
    lemma: int = 1
    delimiter: str = ","
    quoted: bool = True
    sheet: str | None = None

    @property
    def columns(self) -> int:
        """With the one for lemmas, which may be new."""
        return max(self.width, self.lemma + 1)

    @property
    def added_columns(self) -> list[str]:
        return ["confidence", "alternatives"][: self.n_best]


@dataclass
class Piece:
    first: int  # its first line or, for raw text, character
    content: Any
    is_title: bool = False  # rows above a table's data, which are passed on


def cut(source: Source, output: str, only_empty: bool, n_best: int, expressions: bool) -> tuple[Job, Iterator[Piece]]:
    """`expressions` takes each line as an expression; of a cupt file, the expressions that it marks."""
    job = Job(str(source.malformed.name), output, only_empty, n_best, source.options.skip_malformed)
    if source.format == "dela" or (source.format == "cupt" and expressions):
        read = dela.read_entries if source.format == "dela" else conllu.read_marked_expressions
        rows = ((r.line, [r.text, r.lemma or "", r.pos, str(r.line)]) for r in read(source.lines, source.malformed))
        table = tables.Table(source.lines.name, [(0, ["form", "lemma", "pos", "line"])], rows, 0, 1, "\t", False)
        return _cut_table(source, table, job, expressions)
    if source.format in ("table", "xlsx", "pairs", "unimorph") or (expressions and source.format != "conllu"):
        return _cut_table(source, source.table(), job, expressions or source.format == "unimorph")
    if source.format == "text":
        return replace(job, kind="text", output="conllu" if output == "same" else output), _passages(source)
    pieces = itertools.starmap(Piece, blocks_of_sentences(source.lines, _LINES_IN_PIECE))
    if source.format != "words":
        return replace(job, kind="conllu", width=source.conllu_columns), pieces
    form, lemma = source.word_columns()
    if output == "same":
        lemma = _column_to_fill(source, [line.split("\t") for line in source.lines.head], form, lemma)
    return replace(job, kind="words", form=form, lemma=lemma), pieces


def _passages(source: Source) -> Iterator[Piece]:
    offset = 0
    for text in passages(source.lines):
        yield Piece(offset, text)
        offset += len(text)


def _column_to_fill(source: Source, rows: Sequence[list[str]], form: int, lemma: int) -> int:
    """A column that nobody named is overwritten only if it holds lemmas or nothing."""
    pairs = [(tables.cell(row, form), old) for row in rows if (old := tables.cell(row, lemma)) not in ("", "_")]
    alike = [resemblance(*pair) >= 0.5 for pair in pairs[:_PAIRS_SAMPLED]]
    if source.header or source.options.lemma_column or 3 * sum(alike) >= len(alike):
        return lemma
    log.warning(
        "%s: column %d does not look like lemmas, so they get a new column. To replace it, add --lemma-column %d.",
        *(source.malformed.name, lemma + 1, lemma + 1),
    )
    return max(map(len, rows))


def _cut_table(source: Source, table: tables.Table, job: Job, expressions: bool) -> tuple[Job, Iterator[Piece]]:
    blocks = tables.blocks_of_rows(table.rows, _ROWS_IN_PIECE)
    first = next(blocks, [])
    width = max((len(cells) for _, cells in [*table.above[-1:], *first]), default=0)
    if table.header and table.delimiter != "\t" and table.sheet is None:
        width = len(table.header)
    lemma = width if table.lemma is None else table.lemma
    if not table.header:
        lemma = _column_to_fill(source, [cells for _, cells in first], table.form, lemma)
    output = "xlsx" if source.format == "xlsx" and job.output == "same" else job.output
    delimiter, quoted = {"tsv": ("\t", False), "csv": (",", True)}.get(output, (table.delimiter, table.quoted))
    job = replace(
        job,
        output=output,
        expressions=expressions or not tables.are_sentences(tables.filled_runs(first), table.form),
        width=width,
        form=table.form,
        lemma=lemma,
        delimiter=delimiter,
        quoted=quoted,
        sheet=table.sheet,
    )
    if table.header:
        table.header.extend([""] * (job.columns - len(table.header)) + job.added_columns)
        named = source.options.lemma_column
        table.header[lemma] = table.header[lemma] or (named if named and not named.isdecimal() else "lemma")
    pieces = (Piece(0, rows) for rows in itertools.chain([first], blocks))
    return job, itertools.chain([Piece(0, table.above, is_title=True)], pieces)


def find_sentences(job: Job, piece: Piece, malformed: Malformed) -> tuple[list[list[Any]], list[list[str]]]:
    """Where each sentence's words are (lines, rows, or spans of raw text), and the words.

    An expression comes as a sentence of one word.
    """
    if job.kind == "text":
        spans = tokenize(piece.content)
        return spans, [[piece.content[start:end] for start, end in sentence] for sentence in spans]
    if job.kind == "conllu":
        found = list(conllu.find_words(piece.content, piece.first, job.width, malformed))
    elif job.kind == "words":
        found = list(word_lines.find_words(piece.content, piece.first, job.form, malformed))
    else:
        found = [] if piece.is_title else list(_find_in_rows(job, piece.content, malformed))
    return [places for places, _ in found], [words for _, words in found]


def _find_in_rows(job: Job, rows: list[tables.Row], malformed: Malformed) -> Iterator[tuple[list[int], list[str]]]:
    for run in tables.filled_runs([(place, cells) for place, (_, cells) in enumerate(rows)]):
        forms = {}
        for place, cells in run:
            if any(map(str.strip, cells[job.width :])):
                malformed(rows[place][0], "more cells than the table has columns; is a quote missing?")
            elif form := tables.cell(cells, job.form):
                forms[place] = form
        if job.expressions:
            yield from (([place], [form]) for place, form in forms.items())
        elif forms:
            yield list(forms), list(forms.values())
