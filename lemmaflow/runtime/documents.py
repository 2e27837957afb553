"""Lemmatizing a piece of a file, and writing it in the output's format."""

import itertools
import json
from dataclasses import dataclass, field
from typing import Any

from lemmaflow.corpus import conllu, tables, word_lines
from lemmaflow.corpus.records import gold_lemma
from lemmaflow.corpus.text import Malformed
from lemmaflow.runtime.lemmatizer import Lemmatizer, ScoredLemma
from lemmaflow.runtime.pieces import Job, Piece, find_sentences

Choices = list[ScoredLemma]
Word = tuple[Any, str, Choices]  # its place in the piece, its form, and its lemmas


@dataclass
class Output:
    text: str = ""
    rows: list[tuple[int, list[Any]]] = field(default_factory=list)  # for a workbook, each with its row number
    count: int = 0
    skipped: int = 0


def rank(lemmatizer: Lemmatizer, job: Job, sentences: list[list[str]], n_best: int) -> list[list[Choices]]:
    if job.expressions:
        return [[choices] for choices in lemmatizer.rank_expressions([text for (text,) in sentences], n_best)]
    return lemmatizer.rank(sentences, n_best)


def process(lemmatizer: Lemmatizer, job: Job, piece: Piece) -> Output:
    malformed = Malformed(job.name, job.skip_malformed)
    places, sentences = find_sentences(job, piece, malformed)
    if (job.kind, job.output) == ("conllu", "same"):  # the quick way, with no object for each word
        lines, lemmas = piece.content, itertools.chain.from_iterable(lemmatizer.stream(sentences))
        for place, lemma in zip(itertools.chain.from_iterable(places), lemmas, strict=True):
            lines[place] = conllu.with_lemma(lines[place], lemma, job.only_empty)
        output = Output("".join(lines))
    else:
        ranked = rank(lemmatizer, job, sentences, max(job.n_best, 1))
        words = [list(zip(*parts, strict=True)) for parts in zip(places, sentences, ranked, strict=True)]
        if job.only_empty and job.kind != "text":
            words = [[_keeping_old_lemma(job, piece, word) for word in sentence] for sentence in words]
        output = _format(job, piece, words)
    output.count, output.skipped = sum(map(len, sentences)), len(malformed.lines)
    return output


def _keeping_old_lemma(job: Job, piece: Piece, word: Word) -> Word:
    place, form, _ = word
    if job.kind == "table":
        cell = tables.cell(piece.content[place][1], job.lemma)
    else:
        cell = word_lines.cell(piece.content[place], 2 if job.kind == "conllu" else job.lemma)
    return (place, form, [ScoredLemma(cell, 1.0)]) if gold_lemma(form, cell) else word


def _format(job: Job, piece: Piece, sentences: list[list[Word]]) -> Output:
    if job.output == "jsonl":
        items = [[_as_json(job, piece, word) for word in words] for words in sentences]
        lines = [tokens[0] if job.expressions else {"tokens": tokens} for tokens in items]
        return Output("".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines))
    if job.output == "conllu":
        return Output("".join(_as_conllu(job, piece, words) for words in sentences))
    if job.kind == "table":
        rows = piece.content
        for place, _, choices in itertools.chain.from_iterable(sentences):
            rows[place] = rows[place][0], _with_lemma(job, rows[place][1][: job.columns], choices)
        delimiter, quoted = job.delimiter, job.quoted
    elif job.output == "same":
        for place, _, choices in itertools.chain.from_iterable(sentences):
            text = (line := piece.content[place]).rstrip("\r\n")
            cells = _with_lemma(job, text.split("\t"), choices)
            piece.content[place] = "\t".join(map(str, cells)) + (line[len(text) :] or "\n")
        return Output("".join(piece.content))
    else:
        rows, delimiter, quoted = [], ",", job.output == "csv"
        for words in sentences:
            rows += [(0, [form, choices[0].lemma, *_added_cells(job, choices)]) for _, form, choices in words]
            rows.append((0, []))
    if job.output == "xlsx":
        return Output(rows=rows)
    return Output(tables.format_rows((cells for _, cells in rows), delimiter, quoted))


def _added_cells(job: Job, choices: Choices) -> list[Any]:
    if not job.n_best:
        return []
    return [round(choices[0].probability, 4), " | ".join(choice.lemma for choice in choices[1:])][: job.n_best]


def _with_lemma(job: Job, cells: list[Any], choices: Choices) -> list[Any]:
    cells = cells + [""] * (job.columns - len(cells))
    cells[job.lemma] = choices[0].lemma
    return cells + _added_cells(job, choices)


def _as_json(job: Job, piece: Piece, word: Word) -> dict[str, Any]:
    place, form, (best, *others) = word
    item: dict[str, Any] = {"form": form, "lemma": best.lemma, "confidence": round(best.probability, 4)}
    if job.n_best > 1:
        item["alternatives"] = [{"lemma": lemma, "confidence": round(share, 4)} for lemma, share in others]
    if job.kind == "text":
        item |= {"start": piece.first + place[0], "end": piece.first + place[1]}
    elif job.kind == "table":
        item["line"] = piece.content[place][0]
    return item


def _as_conllu(job: Job, piece: Piece, words: list[Word]) -> str:
    places, forms, ranked = zip(*words, strict=True)
    notes = [[f"Confidence={choices[0].probability:.4f}"] if job.n_best else [] for choices in ranked]
    comment = ""
    if job.kind == "text":
        comment = f"# text = {' '.join(piece.content[places[0][0] : places[-1][1]].split())}\n"
        for note, (_, end) in zip(notes, places, strict=True):
            note += ["SpaceAfter=No"] * bool(piece.content[end : end + 1].strip())
    return comment + conllu.format_sentence(forms, [choices[0].lemma for choices in ranked], list(map("|".join, notes)))
