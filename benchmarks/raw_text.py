"""Scores UDPipe 1 as lemmaflow scores itself, on a treebank's test set: from its raw text, and on its own words.

A model that is already in the work folder is not trained again.
"""

import argparse
from pathlib import Path

import peers
from ufal import udpipe

from lemmaflow.corpus.reading import read_labelled
from lemmaflow.evaluation.raw_text import running_text, text_scores
from lemmaflow.evaluation.scores import outcomes, percentage, tag_accuracies
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.formats.text_file import TextFile
from lemmaflow.text.records import Prediction, Record


def tagged(model: udpipe.Model, reader: str, text: str, scratch: Path) -> list[Record]:
    pipeline = udpipe.Pipeline(model, reader, udpipe.Pipeline.DEFAULT, udpipe.Pipeline.NONE, "conllu")
    scratch.write_text(pipeline.process(text), "utf-8")
    return read_labelled(scratch, ReadOptions())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder with train, dev and test, as .conllu.gz")
    parser.add_argument("--work", type=Path, default=Path("outputs/benchmark"))
    parser.add_argument("--epochs", type=int, default=30, help="of its tokenizer")
    parser.add_argument("--iterations", type=int, default=10, help="of its tagger")
    arguments = parser.parse_args()
    corpus, work = arguments.corpus, arguments.work
    train, dev, test = ("".join(TextFile(corpus / f"{part}.conllu.gz")) for part in ("train", "dev", "test"))
    work.mkdir(parents=True, exist_ok=True)
    if not (path := work / f"{corpus.name}.udpipe").exists():
        peers.train_udpipe(train, dev, path, f"iterations={arguments.iterations}", f"epochs={arguments.epochs}")
    model, scratch = udpipe.Model.load(str(path)), path.with_suffix(".conllu")

    gold = read_labelled(corpus / "test.conllu.gz", ReadOptions())
    scores = text_scores(gold, tagged(model, "tokenize", running_text(gold), scratch))
    words = "".join("\n".join(record.words) + "\n\n" for record in gold)
    predictions = [
        Prediction([lemma or "" for lemma in found.lemmas], [1.0] * len(found.words), list(found.gold_tags))
        for found in tagged(model, "vertical", words, scratch)
    ]
    right = [outcome.right for outcome in outcomes(gold, predictions, False)]
    scores |= {"accuracy": percentage(sum(right), len(right))} | tag_accuracies(gold, predictions)
    for name, score in scores.items():
        print(f"{name}: {score:.2f}")


if __name__ == "__main__":
    main()
