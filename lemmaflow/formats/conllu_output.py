"""New CoNLL-U, from an input of another format."""

import logging
from collections.abc import Sequence

from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.base import Chunk, Document, Lemmatized, WriteOptions, Writer

log = logging.getLogger(__name__)


def format_sentence(words: Sequence[str], lemmas: Sequence[str], notes: Sequence[str]) -> str:
    rows = enumerate(zip(words, lemmas, notes, strict=True), 1)
    return "".join(f"{n}\t{word}\t{lemma}\t_\t_\t_\t_\t_\t_\t{note or '_'}\n" for n, (word, lemma, note) in rows) + "\n"


class NewConlluWriter(Writer):
    @classmethod
    def of(cls, document: Document, options: WriteOptions) -> "NewConlluWriter":
        if document.holds_expressions:
            remedy = "Choose --to tsv, csv, xlsx or jsonl."
            raise LemmaflowError(f"{document.file.name} holds expressions, which CoNLL-U cannot. {remedy}")
        if options.n_best > 1:
            log.warning("CoNLL-U has no place for alternatives. To get them, add --to tsv or --to jsonl.")
        return cls()

    def render(self, chunk: Chunk, results: list[Lemmatized]) -> str:
        return "".join(map(_format, results))


def _format(result: Lemmatized) -> str:
    forms, cut = result.sentence.forms, result.sentence.cut
    notes: list[list[str]] = [[] for _ in forms]
    for note, choices in zip(notes, result.choices or (), strict=False):
        note.append(f"Confidence={choices[0].probability:.4f}")
    comment = ""
    if cut:
        comment = f"# text = {' '.join(cut.text[cut.starts[0] : cut.ends[-1]].split())}\n"
        for note, end in zip(notes, cut.ends, strict=True):
            if cut.text[end : end + 1].strip():
                note.append("SpaceAfter=No")
    return comment + format_sentence(forms, result.lemmas, ["|".join(note) for note in notes])
