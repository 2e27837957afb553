"""Damages the text of a treebank in one way at a time, and scores a model on it against the undamaged words."""

import argparse
import html
import itertools
import random
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from html.entities import codepoint2name
from pathlib import Path

from tabulate import tabulate

from lemmaflow import Lemmatizer
from lemmaflow.corpus.reading import read_labelled
from lemmaflow.evaluation.raw_text import running_text, text_scores
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.model.model_file import ModelFile, read_model_bytes
from lemmaflow.runtime.loaded_model import LoadedModel
from lemmaflow.runtime.onnx_stages import OnnxStages
from lemmaflow.segmenter.tidying.edits import Edit, EditedText
from lemmaflow.text.records import Record, Surface
from lemmaflow.training.segmenter import learn_segmenter

Damage = Callable[[str, random.Random], Iterator[Edit]]

WORD = r"(?<![^\s(])[^\W\d_]+(?=[.,;:!?)]?(?:\s|$))"
LINK = "https://example.org/a_page?id=1"
TAGS = [(f"<{name}>", f"</{name}>") for name in ("b", "i", "em", "strong")]
TAGS += [(f'<a href="{LINK}">', "</a>"), ("<span class='new'>", "</span>")]
MARKS = [*((mark, mark) for mark in ("*", "**", "_", "__", "`", "~~")), ("[", f"]({LINK})")]


def around(word: re.Match[str], marks: tuple[str, str]) -> list[Edit]:
    return [Edit(word.start(), word.start(), marks[0]), Edit(word.end(), word.end(), marks[1])]


def no_damage(text: str, rng: random.Random) -> Iterator[Edit]:
    return iter(())


def tags(text: str, rng: random.Random) -> Iterator[Edit]:
    """Puts a tenth of the words in tags, and writes paragraph ends and a twentieth of the spaces as tags."""
    for found in re.finditer(rf"{WORD}| ?\n\n| ", text):
        if "\n" in found[0]:
            yield Edit(*found.span(), "</p><p>")
        elif found[0] != " " and rng.random() < 0.1:
            yield from around(found, rng.choice(TAGS))
        elif found[0] == " " and rng.random() < 0.05:
            yield Edit(*found.span(), rng.choice(["<br>", "<br />"]))


def entities(text: str, rng: random.Random) -> Iterator[Edit]:
    """Escapes HTML's own characters, all beyond ASCII, and a twentieth of the spaces."""
    for place, character in enumerate(text):
        if not character.isascii():
            yield Edit(place, place + 1, f"&{codepoint2name.get(ord(character), f'#{ord(character)}')};")
        elif character in "<>&\"'":
            yield Edit(place, place + 1, html.escape(character))
        elif character == " " and rng.random() < 0.05:
            yield Edit(place, place + 1, "&nbsp;")


def markdown(text: str, rng: random.Random) -> Iterator[Edit]:
    """Marks a tenth of the words."""
    for word in re.finditer(WORD, text):
        if rng.random() < 0.1:
            yield from around(word, rng.choice(MARKS))


def missing_spaces(text: str, rng: random.Random) -> Iterator[Edit]:
    """Leaves out the space after a third of the full stops."""
    return (Edit(*space.span(), "") for space in re.finditer(r"(?<=\.) (?=\S)", text) if rng.random() < 1 / 3)


DAMAGES: list[Damage] = [no_damage, tags, entities, markdown, missing_spaces]


def scores(lemmatizer: Lemmatizer, gold: list[Record], damage: Damage) -> list[float]:
    """Gives the F1 of lemmas, words and sentences."""
    text = running_text(gold)
    damaged = EditedText(text, list(damage(text, random.Random(0))))
    cuts = lemmatizer.segment(damaged.text)
    system = [
        Record(tuple(cut.words), lemmas=tuple(lemmas), surface=Surface.of(cut))
        for cut, lemmas in zip(cuts, lemmatizer.lemmatize(cut.words for cut in cuts), strict=True)
    ]
    for cut in cuts:
        damaged.restore(cut)
    found = text_scores(gold, system, cuts=cuts)
    return [found[f"text_{name}_f1"] for name in ("lemma", "word", "sentence")]


def first_words(records: list[Record], words: int | None) -> list[Record]:
    sizes = itertools.accumulate(len(record.words) for record in records)
    return [record for record, size in zip(records, sizes, strict=True) if words is None or size <= words]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("treebank", type=Path, help="a dev set in CoNLL-U")
    parser.add_argument("--segmenter-from", type=Path, help="a treebank to learn another segmenter from")
    parser.add_argument("--words", type=int, help="how many of that treebank's words to learn from")
    arguments = parser.parse_args()
    model = ModelFile.parse(read_model_bytes(arguments.model), str(arguments.model))
    if arguments.segmenter_from:
        sample = first_words(read_labelled(arguments.segmenter_from, ReadOptions()), arguments.words)
        model = replace(model, preprocessor=replace(model.preprocessor, segmenter=learn_segmenter(sample)))
    lemmatizer = Lemmatizer(LoadedModel(model, OnnxStages(model.graphs, 1)))
    gold = read_labelled(arguments.treebank, ReadOptions())
    rows = [[damage.__name__.replace("_", " "), *scores(lemmatizer, gold, damage)] for damage in DAMAGES]
    print(tabulate(rows, ["Damage", "Lemma F1", "Word F1", "Sentence F1"], "pipe", floatfmt=".2f"))


if __name__ == "__main__":
    main()
