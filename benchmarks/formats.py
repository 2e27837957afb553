"""Time and memory of `lemmaflow lemmatize` as files grow: python formats.py MODEL CORPUS [--words 100000 1000000]

CORPUS is any file that lemmaflow reads. Its sentences are repeated up to each size and written in each format. One
process on one core lemmatizes each file, and GNU time gives its CPU seconds and its peak resident memory.
"""

import argparse
import itertools
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import escape

from tabulate import tabulate

from lemmaflow.corpus.reading import read_records
from lemmaflow.formats.input_file import ReadOptions

Words = tuple[str, ...]
TEI_START, TEI_END = '<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body>\n', "</body></text></TEI>\n"


@dataclass(frozen=True)
class Shape:
    """A file is its `start`, its sentences, and its `end`."""

    extension: str
    start: str
    sentence: Callable[[Words], str]
    end: str = ""


def each_word(pattern: str, words: Words) -> str:
    return "".join(pattern.format(escape(word)) for word in words)


SHAPES = {
    "tei-words": Shape(".xml", TEI_START, lambda words: f"<s>{each_word('<w>{}</w> ', words)}</s>\n", TEI_END),
    "tei-text": Shape(".xml", TEI_START, lambda words: f"<p>{each_word('{} ', words)}</p>\n", TEI_END),
    # The hardest case for TEI: all words stand in one text node.
    "tei-one-paragraph": Shape(".xml", f"{TEI_START}<p>", lambda words: each_word("{} ", words), f"</p>{TEI_END}"),
    "vertical": Shape(".vrt", "<doc>\n", lambda words: "<s>\n" + each_word("{}\t_\t_\n", words) + "</s>\n", "</doc>\n"),
    "conllup": Shape(
        ".conllup", "# global.columns = FORM LEMMA UPOS\n", lambda words: each_word("{}\t_\t_\n", words) + "\n"
    ),
}


def repeated(sentences: Iterable[Words], size: int) -> Iterator[Words]:
    for words in itertools.cycle(sentences):
        yield words[:size]
        size -= len(words)
        if size <= 0:
            return


def measure(model: str, source: Path) -> list[float]:
    """CPU seconds and peak megabytes."""
    report = source.with_name("time.txt")
    command = [sys.executable, "-m", "lemmaflow", "lemmatize", model, str(source), "--threads", "1"]
    subprocess.run(["/usr/bin/time", "-f", "%U %S %M", "-o", report, *command], stdout=subprocess.DEVNULL, check=True)
    user, system, kilobytes = map(float, report.read_text().split())
    return [round(user + system, 1), round(kilobytes / 1000)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--words", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES))
    arguments = parser.parse_args()
    sentences = [record.words for record in read_records(arguments.corpus, ReadOptions()).records]
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for name, size in itertools.product(arguments.shapes, arguments.words):
            shape = SHAPES[name]
            source = Path(folder, "input" + shape.extension)
            body = "".join(map(shape.sentence, repeated(sentences, size)))
            source.write_text(shape.start + body + shape.end, "utf-8")
            rows.append([name, size, *measure(arguments.model, source)])
    print(tabulate(rows, ["format", "words", "CPU seconds", "peak MB"], "github", intfmt=","))


if __name__ == "__main__":
    main()
