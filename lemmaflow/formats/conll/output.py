"""New CoNLL-U, from an input of another format."""

import itertools
import re
from collections.abc import Iterable, Sequence
from typing import Any

from lemmaflow.formats.base import Chunk, Document, Lemmatized, Output, WriteOptions, Writer
from lemmaflow.formats.passed_cells import PassedCells
from lemmaflow.text.words import CutSentence, ScoredLemma, Tags

_NO_TAGS = Tags()
_NO_SPACE = "SpaceAfter=No"
_COMMENT_ESCAPES = str.maketrans({"\\": r"\\", "\r": r"\r", "\n": r"\n"})
_ESCAPES = _COMMENT_ESCAPES | str.maketrans({"|": r"\p", " ": r"\s", "\t": r"\t"})
_BREAK = re.compile(r"[\t\r\n]+")


def _line(number: object, form: str, lemma: str = "_", tags: Tags = _NO_TAGS, note: str = "") -> str:
    return f"{number}\t{form}\t{lemma}\t{tags.upos or '_'}\t_\t{tags.feats or '_'}\t_\t_\t_\t{note or '_'}\n"


def format_sentence(words: Sequence[str], lemmas: Sequence[str], notes: Sequence[str]) -> str:
    rows = enumerate(zip(words, lemmas, notes, strict=True), 1)
    return "".join(_line(number, word, lemma, note=note) for number, (word, lemma, note) in rows) + "\n"


class NewConlluWriter(Writer):
    """Writes new CoNLL-U. A table's other columns go into MISC, or into comments if they belong to a whole text."""

    blank_answer = "\n"

    def __init__(self, document: Document, options: WriteOptions) -> None:
        self._passed = PassedCells(document, options)

    def render(self, chunk: Any, results: list[Lemmatized]) -> list[str]:
        rows = dict(enumerate(self._passed.of_rows(chunk))) if self._passed.of_texts else {}
        sentences = []
        for result in results:
            comments, row = result.labels(chunk), result.sentence.positions[0]
            if (cells := rows.pop(row, None)) is not None:
                comments["newdoc id"] = f"{self._passed.name}:{chunk.lines[row]}"
                comments |= {f"meta::{_as_name(name)}": text for name, text in cells.items()}
            lines = (f"# {name} = {text.translate(_COMMENT_ESCAPES)}\n" for name, text in comments.items())
            sentences.append("".join(lines) + _format(result, self._notes(chunk, result)))
        return sentences

    def _notes(self, chunk: Chunk, result: Lemmatized) -> list[str]:
        notes = list(map(_confidence_note, result.choices or ())) or [""] * len(result.lemmas)
        for word in result.words if result.sentence.cut is None else ():
            cells = self._passed.of_word(chunk, result, word).items()
            own = (misc_note(_as_name(name), text) for name, text in cells if text not in ("", "_"))
            notes[word] = "|".join(filter(None, [notes[word], *own]))
        return notes

    def save(self, output: Output, document: Document, parts: Iterable[list[str]]) -> None:
        for sentences in parts:
            numbered = enumerate(sentences, output.sentences + 1)
            output.write("".join(f"# sent_id = {n}\n{text}" if text[0] == "#" else text for n, text in numbered))
            output.sentences += len(sentences)


def misc_note(name: str, value: str) -> str:
    """Formats an attribute for the MISC column, with the escapes that UD has for it."""
    return f"{name}={value.translate(_ESCAPES)}"


def _as_name(heading: str) -> str:
    return re.sub(r"[\s=|]", "_", heading)


def _confidence_note(choices: Sequence[ScoredLemma]) -> str:
    best, *others = choices
    alternatives = "|" + misc_note("Alternatives", ",".join(other.lemma for other in others)) if others else ""
    return f"Confidence={best.probability:.4f}{alternatives}"


def _format(result: Lemmatized, notes: list[str]) -> str:
    forms, cut = result.sentence.forms, result.sentence.cut
    tags = result.tags or [_NO_TAGS] * len(forms)
    if cut is None:
        # A spreadsheet's cell may hold a tab or a line break, which would break the columns.
        forms, lemmas = ([_BREAK.sub(" ", text) for text in texts] for texts in (forms, result.lemmas))
        return "".join(map(_line, range(1, len(forms) + 1), forms, lemmas, tags, notes)) + "\n"
    spaces, range_lines = cut.spaces_after(), {}
    text = _text_of(cut, spaces)
    for first, size, token in cut.contractions:
        note = "" if spaces[first + size - 1] else _NO_SPACE
        range_lines[first] = _line(f"{first + 1}-{first + size}", token, note=note)
        spaces[first : first + size] = [True] * size  # the range line has the note
    for word, is_spaced in enumerate(spaces):
        if not is_spaced:
            notes[word] = f"{notes[word]}|{_NO_SPACE}".lstrip("|")
    lines = list(map(_line, itertools.count(1), forms, result.lemmas, tags, notes))
    for first, line in range_lines.items():
        lines[first] = line + lines[first]
    return f"# text = {text}\n{''.join(lines)}\n"


def _text_of(cut: CutSentence, spaces: list[bool]) -> str:
    """Rebuilds the sentence as a reader sees it. `spaces` says for each word whether one follows."""
    pieces = [word + " " if is_spaced else word for word, is_spaced in zip(cut.words, spaces, strict=True)]
    for first, size, token in reversed(cut.contractions):
        pieces[first : first + size] = [token + " " * spaces[first + size - 1]]
    return "".join(pieces).rstrip(" ")
