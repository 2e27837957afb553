"""Scores a system on a named corpus's own test set, and on text of another kind.

    python benchmarks/accuracy.py french fr SYSTEM --data DATA

SYSTEM is a lemmaflow model, `simplemma`, `spacy:PIPELINE`, or `udpipe`, which is first trained on the corpus. Lemmas
are plain, as in `get`. Treebanks differ in their conventions. So in the other text only nouns, verbs and adjectives
count, by the file's own tags. Case is ignored there, and in Latin also u for v and i for j.
"""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import headwords
import measure
import peers
from reporting import parser_for, report

from lemmaflow import Lemmatizer
from lemmaflow.corpus.reading import read_labelled
from lemmaflow.evaluation.scores import outcomes, percentage
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.text.records import Prediction, Record
from lemmaflow.training import load_config
from lemmaflow.training.sources import load_corpora

_SCORED = ("NOUN", "VERB", "ADJ")
_SAME_LETTERS = {"la": str.maketrans("vj", "ui")}


def at_home(gold: Sequence[Record], lemmatize: measure.Lemmatize) -> float | None:
    found = [Prediction(lemmas, [1.0] * len(lemmas)) for lemmas in lemmatize([list(r.words) for r in gold])]
    right = [outcome.right for outcome in outcomes(gold, found, False)]
    return percentage(sum(right), len(right))


def elsewhere(gold: Sequence[Record], lemmatize: measure.Lemmatize, language: str) -> float | None:
    def key(lemma: str) -> str:
        return lemma.lower().translate(_SAME_LETTERS.get(language, {}))

    right = [
        key(lemma) == key(wanted)
        for record, found in zip(gold, lemmatize([list(r.words) for r in gold]), strict=True)
        for wanted, tags, lemma in zip(record.lemmas, record.gold_tags, found, strict=True)
        if wanted and tags.upos in _SCORED
    ]
    return percentage(sum(right), len(right))


def classes_elsewhere(gold: Sequence[Record], model: Lemmatizer) -> float | None:
    right = [
        word.upos == tags.upos
        for record, words in zip(gold, model.analyze([r.words for r in gold]), strict=True)
        for tags, word in zip(record.gold_tags, words, strict=True)
        if tags.upos in _SCORED
    ]
    return percentage(sum(right), len(right))


def load(system: str, language: str, parts: dict[str, list[Record]]) -> measure.Lemmatize:
    if system != "udpipe":
        return headwords.load(system, language)
    with tempfile.TemporaryDirectory() as folder:
        peers.train_udpipe(parts["train"], parts["dev"], path := Path(folder, "udpipe.model"))
        return measure.load_udpipe(str(path))


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("corpus", help="a choice of data=")
    parser.add_argument("language", help="its code")
    parser.add_argument("system")
    parser.add_argument("--data", type=Path, required=True, help="a folder with corpora/ and elsewhere/")
    arguments = parser.parse_args()

    config = load_config([f"data={arguments.corpus}", f"data.root={arguments.data}", "data.plain_lemmas=true"])
    parts = load_corpora(config.sources)[0].parts
    other_text = read_labelled(arguments.data / "elsewhere" / arguments.corpus / "test.conllu.gz", ReadOptions())
    lemmatize = load(arguments.system, arguments.language, parts)
    figures = {
        "home": at_home(parts["test"], lemmatize),
        "elsewhere": elsewhere(other_text, lemmatize, arguments.language),
    }
    if Path(arguments.system).exists():
        figures["classes_elsewhere"] = classes_elsewhere(other_text, Lemmatizer.load(arguments.system, threads=1))
    report(figures, arguments.metrics)


if __name__ == "__main__":
    main()
