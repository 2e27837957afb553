"""Scores models on text of another kind than they were trained on, beside simplemma.

    python benchmarks/elsewhere.py fr ../shared/data/elsewhere/french/test.conllu.gz runs/french

Treebanks differ in their conventions, so only nouns, verbs and adjectives count, by the file's own tags. Case is
ignored, and in Latin also u for v and i for j.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import simplemma

from lemmaflow import Lemmatizer
from lemmaflow.corpus.reading import read_labelled
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.text.records import Record

_SCORED = ("NOUN", "VERB", "ADJ")
_SAME_LETTERS = {"la": str.maketrans("vj", "ui")}


def are_right(gold: Sequence[Record], lemmas: Sequence[Sequence[str]], language: str) -> list[bool]:
    """Gives an item for each scored word."""

    def key(lemma: str) -> str:
        return lemma.lower().translate(_SAME_LETTERS.get(language, {}))

    return [
        key(lemma) == key(wanted)
        for record, found in zip(gold, lemmas, strict=True)
        for wanted, tags, lemma in zip(record.lemmas, record.gold_tags, found, strict=True)
        if wanted and tags.upos in _SCORED
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("language", help="its code, for simplemma")
    parser.add_argument("file", type=Path, help="CoNLL-U with lemmas and UPOS")
    parser.add_argument("models", nargs="+")
    arguments = parser.parse_args()

    gold = read_labelled(arguments.file, ReadOptions())
    sentences = [record.words for record in gold]
    lemmas = {"simplemma": [[simplemma.lemmatize(word, arguments.language) for word in words] for words in sentences]}
    lemmas |= {model: Lemmatizer.load(model, threads=1).lemmatize(sentences) for model in arguments.models}
    for name, found in lemmas.items():
        right = are_right(gold, found, arguments.language)
        print(f"{100 * sum(right) / len(right):6.2f}% of {len(right):,}  {name}")


if __name__ == "__main__":
    main()
