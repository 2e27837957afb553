"""How many sentences of a mixed table go to the right model, and how many a single model takes for foreign.

python benchmarks/languages.py MODEL=DEV.conllu MODEL=DEV.conllu ...
"""

import argparse
from pathlib import Path

from tabulate import tabulate

from lemmaflow import Lemmatizer
from lemmaflow.corpus.reading import read_labelled
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.tasks.languages import Model, Models

FEWEST_WORDS = 5


def sentences(path: Path) -> list[str]:
    """Gives the text of those with enough words. Marks and numbers count, as they do in a treebank."""
    return [record.shown.text for record in read_labelled(path, ReadOptions()) if len(record.words) >= FEWEST_WORDS]


def foreign_share(lemmatizer: Lemmatizer, texts: list[str]) -> float:
    assert lemmatizer.familiarity is not None
    words = [[word for cut in lemmatizer.segment(text) for word in cut.words if word.isalpha()] for text in texts]
    return 100 * sum(lemmatizer.familiarity.look_foreign(words)) / len(texts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", nargs="+", metavar="MODEL=DEV")
    pairs = [pair.split("=") for pair in parser.parse_args().pairs]
    models = Models([Model(Lemmatizer.load(model, threads=1), model) for model, _ in pairs])
    texts = [sentences(Path(dev)) for _, dev in pairs]
    right = [models.choose(own).count(number) for number, own in enumerate(texts)]
    rows = [
        [model.language, len(own), 100 * count / len(own), *(foreign_share(model.lemmatizer, one) for one in texts)]
        for model, own, count in zip(models.members, texts, right, strict=True)
    ]
    rows.append(["all", sum(map(len, texts)), 100 * sum(right) / sum(map(len, texts))])
    header = ["Model", "Sentences", "Routed rightly", *(f"Foreign in set {n + 1}" for n in range(len(texts)))]
    print(tabulate(rows, header, "pipe", floatfmt=".2f"))


if __name__ == "__main__":
    main()
