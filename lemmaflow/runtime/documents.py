"""Lemmatizing a file: it is cut into pieces that stand alone, and each piece is turned into its output."""

import itertools
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from lemmaflow.corpus import conllu, dela, tables, word_lines
from lemmaflow.corpus.formats import Source
from lemmaflow.corpus.records import gold_lemma
from lemmaflow.corpus.text import Malformed, blocks_of_sentences
from lemmaflow.errors import LemmaflowError
from lemmaflow.runtime.lemmatizer import Lemmatizer, ScoredLemma
from lemmaflow.runtime.tokenizer import passages, tokenize

_LINES_IN_PIECE = 10_000
_ROWS_IN_PIECE = 3000


@dataclass(frozen=True)
class Job:
    """How one file is read and written. `output` is same, conllu, tsv, jsonl, csv or xlsx."""

    name: str
    kind: str  # conllu, words, text or table
    output: str
    only_empty: bool = False
    n_best: int = 0  # 0 gives no confidence
    skip_malformed: bool = False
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


@dataclass
class Output:
    text: str = ""
    rows: list[tuple[int, list[Any]]] = field(default_factory=list)  # for a workbook, each with its row number
    count: int = 0
    skipped: int = 0


def cut(source: Source, output: str, only_empty: bool, n_best: int, expressions: bool) -> tuple[Job, Iterator[Piece]]:
    """`expressions` takes each line as an expression; of a cupt file, the expressions that it marks."""
    shared: dict[str, Any] = {"name": source.malformed.name, "only_empty": only_empty, "n_best": n_best}
    shared["skip_malformed"] = source.options.skip_malformed
    if source.format == "dela" or (source.format == "cupt" and expressions):
        read = dela.read_entries if source.format == "dela" else conllu.read_marked_expressions
        rows = ((r.line, [r.text, r.lemma or "", r.pos, str(r.line)]) for r in read(source.lines, source.malformed))
        table = tables.Table(source.lines.name, [(0, ["form", "lemma", "pos", "line"])], rows, 0, 1, "\t", False)
    elif source.format in ("table", "xlsx", "pairs", "unimorph") or (expressions and source.format != "conllu"):
        table = source.table()
    elif source.format == "text":
        return Job(kind="text", output="conllu" if output == "same" else output, **shared), _passages(source)
    else:
        pieces = itertools.starmap(Piece, blocks_of_sentences(source.lines, _LINES_IN_PIECE))
        if source.format != "words":
            return Job(kind="conllu", output=output, width=source.conllu_columns, **shared), pieces
        form, lemma = source.word_columns()
        return Job(kind="words", output=output, form=form, lemma=lemma, **shared), pieces
    return _cut_table(table, "xlsx" if source.format == "xlsx" and output == "same" else output, shared)


def _passages(source: Source) -> Iterator[Piece]:
    offset = 0
    for text in passages(source.lines):
        yield Piece(offset, text)
        offset += len(text)


def _cut_table(table: tables.Table, output: str, shared: dict[str, Any]) -> tuple[Job, Iterator[Piece]]:
    first = list(itertools.islice(table.rows, _ROWS_IN_PIECE))
    width = max((len(cells) for _, cells in [*table.above[-1:], *first]), default=0)
    if table.header and table.delimiter != "\t" and table.sheet is None:
        width = len(table.header)
    lemma = width if table.lemma is None else table.lemma
    delimiter, quoted = {"tsv": ("\t", False), "csv": (",", True)}.get(output, (table.delimiter, table.quoted))
    job = Job(
        kind="table",
        output=output,
        width=width,
        form=table.form,
        lemma=lemma,
        delimiter=delimiter,
        quoted=quoted,
        sheet=table.sheet,
        **shared,
    )
    if table.header:
        table.header.extend([""] * (job.columns - len(table.header)) + job.added_columns)
        table.header[lemma] = table.header[lemma] or "lemma"
    rest = iter(lambda: list(itertools.islice(table.rows, _ROWS_IN_PIECE)), [])
    return job, itertools.chain(
        [Piece(0, table.above, is_title=True), Piece(0, first)], (Piece(0, rows) for rows in rest)
    )


def process(lemmatizer: Lemmatizer, job: Job, piece: Piece) -> Output:
    if job.kind == "table":
        return _process_rows(lemmatizer, job, piece)
    malformed = Malformed(job.name, job.skip_malformed)
    places, sentences = find_sentences(job, piece, malformed)
    count = sum(map(len, sentences))
    if job.output == "same" and (job.kind == "conllu" or not job.n_best):  # the quick way, with no object for each word
        lemmas = itertools.chain.from_iterable(lemmatizer.stream(sentences))
        lines, fill = piece.content, conllu.with_lemma if job.kind == "conllu" else None
        for place, lemma in zip(itertools.chain.from_iterable(places), lemmas, strict=True):
            lines[place] = (
                fill(lines[place], lemma, job.only_empty)
                if fill
                else _word_line(job, lines[place], [ScoredLemma(lemma, 1)])
            )
        return Output("".join(lines), count=count, skipped=len(malformed.lines))
    ranked = lemmatizer.rank(sentences, max(job.n_best, 1))
    if job.only_empty and job.kind != "text":
        column = 2 if job.kind == "conllu" else job.lemma
        for where, words, choices in zip(places, sentences, ranked, strict=True):
            kept = (
                gold_lemma(word, word_lines.cell(piece.content[place], column))
                for place, word in zip(where, words, strict=True)
            )
            choices[:] = [[ScoredLemma(old, 1.0)] if old else new for old, new in zip(kept, choices, strict=True)]
    output = _format_sentences(job, piece, places, sentences, ranked)
    output.count, output.skipped = count, len(malformed.lines)
    return output


def find_sentences(job: Job, piece: Piece, malformed: Malformed) -> tuple[list[list[Any]], list[list[str]]]:
    """Where each sentence's words are (lines, or spans of raw text), and the words."""
    if job.kind == "text":
        spans = tokenize(piece.content)
        return spans, [[piece.content[start:end] for start, end in sentence] for sentence in spans]
    if job.kind == "conllu":
        found = list(conllu.find_words(piece.content, piece.first, job.width, malformed))
    else:
        found = list(word_lines.find_words(piece.content, piece.first, job.form, malformed))
    return [places for places, _ in found], [words for _, words in found]


def _added_cells(job: Job, choices: Sequence[ScoredLemma]) -> list[Any]:
    alternatives = " | ".join(choice.lemma for choice in choices[1:])
    return [round(choices[0].probability, 4), alternatives][: job.n_best]


def _with_lemma(job: Job, cells: list[Any], choices: Sequence[ScoredLemma]) -> list[Any]:
    cells = cells + [""] * (job.columns - len(cells))
    if not (job.only_empty and gold_lemma(cells[job.form].strip(), cells[job.lemma].strip())):
        cells[job.lemma] = choices[0].lemma
    return cells + _added_cells(job, choices)


def _word_line(job: Job, line: str, choices: Sequence[ScoredLemma]) -> str:
    text = line.rstrip("\r\n")
    return "\t".join(map(str, _with_lemma(job, text.split("\t"), choices))) + (line[len(text) :] or "\n")


def _as_json(job: Job, form: str, choices: Sequence[ScoredLemma]) -> dict[str, Any]:
    item: dict[str, Any] = {"form": form, "lemma": choices[0].lemma, "confidence": round(choices[0].probability, 4)}
    if job.n_best > 1:
        item["alternatives"] = [{"lemma": lemma, "confidence": round(share, 4)} for lemma, share in choices[1:]]
    return item


def _format_sentences(
    job: Job, piece: Piece, places: list[list[Any]], sentences: list[list[str]], ranked: list[list[list[ScoredLemma]]]
) -> Output:
    parts, rows = [], []
    for where, words, choices in zip(places, sentences, ranked, strict=True):
        if job.output == "same":
            for place, found in zip(where, choices, strict=True):
                piece.content[place] = _word_line(job, piece.content[place], found)
        elif job.output == "jsonl":
            tokens = [_as_json(job, word, found) for word, found in zip(words, choices, strict=True)]
            if job.kind == "text":
                for token, (start, end) in zip(tokens, where, strict=True):
                    token |= {"start": piece.first + start, "end": piece.first + end}
            parts.append(json.dumps({"tokens": tokens}, ensure_ascii=False) + "\n")
        elif job.output == "conllu":
            notes = [[f"Confidence={found[0].probability:.4f}"] if job.n_best else [] for found in choices]
            if job.kind == "text":
                parts.append(f"# text = {' '.join(piece.content[where[0][0] : where[-1][1]].split())}\n")
                for note, (_, end) in zip(notes, where, strict=True):
                    note += ["SpaceAfter=No"] * bool(piece.content[end : end + 1].strip())
            parts.append(
                conllu.format_sentence(words, [found[0].lemma for found in choices], ["|".join(note) for note in notes])
            )
        else:
            rows += [
                [word, found[0].lemma, *_added_cells(job, found)] for word, found in zip(words, choices, strict=True)
            ] + [[]]
    if job.output == "xlsx":
        return Output(rows=[(0, row) for row in rows])
    return Output(
        "".join(piece.content if job.output == "same" else parts) + tables.format_rows(rows, quoted=job.output == "csv")
    )


def _process_rows(lemmatizer: Lemmatizer, job: Job, piece: Piece) -> Output:
    if job.output == "conllu":
        raise LemmaflowError(
            f"{job.name} holds expressions, which CoNLL-U cannot. Choose --to tsv, csv, xlsx or jsonl."
        )
    malformed = Malformed(job.name, job.skip_malformed)
    rows = dict(enumerate(piece.content))
    wanted = [] if piece.is_title else [n for n, (_, cells) in rows.items() if tables.cell(cells, job.form)]
    for n in [n for n in wanted if any(map(str.strip, rows[n][1][job.width :]))]:
        malformed(rows[n][0], "more cells than the table has columns; is a quote missing?")
        wanted.remove(n)
    forms = [tables.cell(rows[n][1], job.form) for n in wanted]
    ranked = lemmatizer.rank_expressions(forms, max(job.n_best, 1))
    output = Output(count=len(wanted), skipped=len(malformed.lines))
    for n, choices in zip(wanted, ranked, strict=True):
        rows[n] = rows[n][0], _with_lemma(job, rows[n][1][: job.columns], choices)
    if job.output == "jsonl":
        items = (
            _as_json(job, form, choices) | {"lemma": rows[n][1][job.lemma], "line": rows[n][0]}
            for n, form, choices in zip(wanted, forms, ranked, strict=True)
        )
        output.text = "".join(json.dumps(item, ensure_ascii=False) + "\n" for item in items)
    elif job.output == "xlsx":
        output.rows = list(rows.values())
    else:
        output.text = tables.format_rows((cells for _, cells in rows.values()), job.delimiter, job.quoted)
    return output
