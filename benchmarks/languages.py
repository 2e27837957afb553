"""How many sentences of a mixed table go to the right model.

python benchmarks/languages.py MODEL=DEV.conllu MODEL=DEV.conllu ...
"""

from pathlib import Path

from reporting import parser_for, report

from lemmaflow import Lemmatizer
from lemmaflow.corpus.reading import read_labelled
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.tasks.languages import Model, Models

FEWEST_WORDS = 5


def sentences(path: Path) -> list[str]:
    """Gives the text of those with enough words. Marks and numbers count, as they do in a treebank."""
    return [record.shown.text for record in read_labelled(path, ReadOptions()) if len(record.words) >= FEWEST_WORDS]


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("pairs", nargs="+", metavar="MODEL=DEV")
    arguments = parser.parse_args()
    pairs = [pair.split("=") for pair in arguments.pairs]
    models = Models([Model(Lemmatizer.load(model, threads=1), model) for model, _ in pairs])
    texts = [sentences(Path(dev)) for _, dev in pairs]
    right = sum(models.choose(own).count(number) for number, own in enumerate(texts))
    count = sum(map(len, texts))
    report({"sentences": count, "routed_rightly": 100 * right / count}, arguments.metrics)


if __name__ == "__main__":
    main()
