"""New CoNLL-U, from an input of another format."""

import logging
import re
from collections.abc import Iterable, Sequence

from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.base import Chunk, Document, Lemmatized, Output, WriteOptions, Writer
from lemmaflow.text.words import Tags

log = logging.getLogger(__name__)

_NO_TAGS = Tags()
_BREAK = re.compile(r"[\t\r\n]+")


def _line(number: object, form: str, lemma: str = "_", tags: Tags = _NO_TAGS, note: str = "") -> str:
    return f"{number}\t{form}\t{lemma}\t{tags.upos or '_'}\t_\t{tags.feats or '_'}\t_\t_\t_\t{note or '_'}\n"


def format_sentence(words: Sequence[str], lemmas: Sequence[str], notes: Sequence[str]) -> str:
    rows = enumerate(zip(words, lemmas, notes, strict=True), 1)
    return "".join(_line(number, word, lemma, note=note) for number, (word, lemma, note) in rows) + "\n"


class NewConlluWriter(Writer):
    shows_confidence = shows_tags = True

    @classmethod
    def of(cls, document: Document, options: WriteOptions) -> "NewConlluWriter":
        if document.holds_expressions:
            remedy = "Choose --to tsv, csv, xlsx or jsonl."
            if document.format in ("table", "xlsx") and not document.file.options.expressions:
                remedy += " If its rows are the words of a text, add --layout text."
            raise LemmaflowError(f"{document.file.name} holds expressions, which CoNLL-U cannot. {remedy}")
        if options.n_best > 1:
            log.warning("CoNLL-U has no place for alternatives. To get them, add --to tsv or --to jsonl.")
        return cls()

    def render(self, chunk: Chunk, results: list[Lemmatized]) -> list[str]:
        return list(map(_format, results))

    def save(self, output: Output, document: Document, parts: Iterable[list[str]]) -> None:
        for sentences in parts:
            numbered = enumerate(sentences, output.sentences + 1)
            output.write("".join(f"# sent_id = {n}\n{text}" if text[0] == "#" else text for n, text in numbered))
            output.sentences += len(sentences)


def _format(result: Lemmatized) -> str:
    forms, cut = result.sentence.forms, result.sentence.cut
    tags = result.tags or [_NO_TAGS] * len(forms)
    notes = [f"Confidence={best.probability:.4f}" for best, *_ in result.choices or ()] or [""] * len(forms)
    if cut is None:
        # A spreadsheet's cell may hold a tab or a line break, which would break the columns.
        forms, lemmas = ([_BREAK.sub(" ", text) for text in texts] for texts in (forms, result.lemmas))
        return "".join(map(_line, range(1, len(forms) + 1), forms, lemmas, tags, notes)) + "\n"
    text, lines = "", []
    for first, size, token in cut.tokens():
        has_space = cut.has_space_after(first + size - 1)
        text += token + " " * has_space
        space_note = "" if has_space else "SpaceAfter=No"
        if size > 1:
            lines.append(_line(f"{first + 1}-{first + size}", token, note=space_note))
        elif space_note:
            notes[first] = f"{notes[first]}|{space_note}".lstrip("|")
        lines += (_line(n + 1, forms[n], result.lemmas[n], tags[n], notes[n]) for n in range(first, first + size))
    return f"# text = {text.rstrip(' ')}\n{''.join(lines)}\n"
