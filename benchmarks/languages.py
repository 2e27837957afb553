"""How many sentences of a mixed table go to the right model.

python benchmarks/languages.py MODEL=DEV.conllu MODEL=DEV.conllu ...
"""

from pathlib import Path

from reporting import parser_for, report

from lemmaflow.corpus.reading import read_labelled
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.runtime.loaded_model import LoadedModel
from lemmaflow.tasks.routing import Language, Router

FEWEST_WORDS = 5


def sentences(path: Path) -> list[str]:
    """Gives the text of those with enough words. Marks and numbers count, as they do in a treebank."""
    return [record.shown.text for record in read_labelled(path, ReadOptions()) if len(record.words) >= FEWEST_WORDS]


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("pairs", nargs="+", metavar="MODEL=DEV")
    arguments = parser.parse_args()
    pairs = [pair.split("=") for pair in arguments.pairs]
    router = Router([Language(model, LoadedModel.load(Path(model), threads=1)) for model, _ in pairs])
    texts = [sentences(Path(dev)) for _, dev in pairs]
    right = sum(router.choose(own).count(name) for name, own in zip(router.languages, texts, strict=True))
    count = sum(map(len, texts))
    report({"sentences": count, "routed_rightly": 100 * right / count}, arguments.metrics)


if __name__ == "__main__":
    main()
