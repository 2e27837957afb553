"""How many terms `find` gets, and how long it takes beside `lemmatize`.

Each inflected form of a set of expressions is placed in a treebank sentence, and all of the set's lemmas are the
glossary. With --timed, both commands also run on a million words, with 100,000 forms of a dictionary as the glossary.
"""

import itertools
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from reporting import parser_for, report

from lemmaflow import Lemmatizer
from lemmaflow.corpus.reading import read_labelled
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.text.records import Record

WORDS, TERMS, SHOWN = 1_000_000, 100_000, 30


def read(path: Path) -> list[Record]:
    return read_labelled(path, ReadOptions())


def recall(lemmatizer: Lemmatizer, sentences: list[str], expressions: list[Record]) -> dict[str, float]:
    rng, glossary = random.Random(0), [str(record.lemma) for record in expressions]
    inflected = [record for record in expressions if record.text.lower() != str(record.lemma).lower()]
    hosts, texts, spans = rng.choices(sentences, k=len(inflected)), [], []
    for host, record in zip(hosts, inflected, strict=True):
        start = rng.choice([0, *(place + 1 for place, letter in enumerate(host) if letter == " ")])
        texts.append(f"{host[:start]}{record.text} {host[start:]}")
        spans.append((record.lemma, start, start + len(record.text)))
    found = lemmatizer.find_terms(texts, glossary)
    right = sum(span in {(m.term, m.start, m.end) for m in own} for span, own in zip(spans, found, strict=True))

    hosts = list(dict.fromkeys(hosts))
    found = lemmatizer.find_terms(hosts, glossary)
    others = [f"{text[m.start : m.end]} ({m.term})" for text, own in zip(hosts, found, strict=True) for m in own]
    print(f"{len(others)} hits in the {len(hosts):,} sentences without the forms, such as:")
    print("; ".join(rng.sample(others, min(SHOWN, len(others)))))
    return {"forms": len(spans), "found": 100 * right / len(spans), "sentences": len(hosts), "other_hits": len(others)}


def timed(model: Path, sentences: list[str], dictionary: list[Record]) -> None:
    sizes = itertools.accumulate(len(text.split()) for text in itertools.cycle(sentences))
    count = next(number for number, size in enumerate(sizes, 1) if size >= WORDS)
    terms = list(dict.fromkeys(record.text for record in dictionary))[:TERMS]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "text.txt").write_text("\n\n".join(itertools.islice(itertools.cycle(sentences), count)), "utf-8")
        Path(folder, "terms.txt").write_text("\n".join(terms), "utf-8")
        commands = {"lemmatize": "text.txt -o text.conllu", "find": "terms.txt text.txt -o hits.csv"}
        for threads in ("1", "2"):
            seconds = {}
            for name, files in commands.items():
                command = [sys.executable, "-m", "lemmaflow", name, str(model.resolve()), *files.split()]
                started = time.perf_counter()
                subprocess.run([*command, "--threads", threads], cwd=folder, check=True, stderr=subprocess.DEVNULL)
                seconds[name] = time.perf_counter() - started
            ratio = seconds["find"] / seconds["lemmatize"]
            print(
                f"--threads {threads}, {len(terms):,} terms: find {seconds['find']:.1f} s, {ratio:.2f} times lemmatize"
            )


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("treebank", type=Path, nargs="+", help="CoNLL-U files; the first one's sentences get the forms")
    parser.add_argument("--expressions", type=Path, nargs="*", default=[], help="each in a folder of its name")
    parser.add_argument("--timed", type=Path, metavar="DICTIONARY")
    arguments = parser.parse_args()
    sentences = [[record.shown.text for record in read(path)] for path in arguments.treebank]
    lemmatizer = Lemmatizer.load(arguments.model, threads=1)
    figures = {path.parent.name: recall(lemmatizer, sentences[0], read(path)) for path in arguments.expressions}
    report(figures, arguments.metrics)
    if arguments.timed:
        timed(arguments.model, list(itertools.chain(*sentences)), read(arguments.timed))


if __name__ == "__main__":
    main()
