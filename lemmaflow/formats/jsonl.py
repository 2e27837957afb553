"""JSON Lines."""

import json
from dataclasses import dataclass
from typing import Any

from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.base import Chunk, Document, Lemmatized, WriteOptions, Writer
from lemmaflow.formats.input_file import InputFile

NAME = "jsonl"
EXTENSIONS: tuple[str, ...] = ()
OUTPUTS: tuple[str, ...] = ("jsonl",)


def recognises(file: InputFile) -> bool:
    return False


def read(file: InputFile) -> Document:
    raise LemmaflowError(f"{file.name}: JSON Lines is written, but not read.")


@dataclass
class TokenWriter(Writer):
    """A line for each sentence, or for each expression."""

    options: WriteOptions
    holds_expressions: bool
    needs_confidence = True

    def render(self, chunk: Chunk, results: list[Lemmatized]) -> str:
        lines = []
        for result in results:
            tokens = [self._token(chunk, result, word) for word in range(len(result.lemmas))]
            lines.append(json.dumps(tokens[0] if self.holds_expressions else {"tokens": tokens}, ensure_ascii=False))
        return "".join(line + "\n" for line in lines)

    def _token(self, chunk: Chunk, result: Lemmatized, word: int) -> dict[str, Any]:
        assert result.choices is not None
        sentence, (best, *others) = result.sentence, result.choices[word]
        token: dict[str, Any] = {"form": sentence.forms[word], "lemma": best.lemma}
        token["confidence"] = round(best.probability, 4)
        if self.options.n_best > 1:
            token["alternatives"] = [{"lemma": lemma, "confidence": round(share, 4)} for lemma, share in others]
        if line := chunk.line_of(sentence, word):
            token["line"] = line
        elif cut := sentence.cut:
            token["start"] = sentence.places[word]
            token["end"] = sentence.places[word] + cut.ends[word] - cut.starts[word]
        return token


def writer(document: Document, options: WriteOptions) -> Writer:
    return TokenWriter(options, document.holds_expressions)
