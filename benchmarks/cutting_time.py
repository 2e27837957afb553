"""Times how a model cuts raw text: against ICU's word breaker, and for ten times as much of some hard texts."""

import argparse
import gc
import time
from collections.abc import Callable
from pathlib import Path

from icu4py.breakers import WordBreaker
from tabulate import tabulate

from lemmaflow import Lemmatizer
from lemmaflow.formats.text_file import TextFile

REPEATED = [
    "<",
    "&",
    "_",
    "*a ",
    "<b>a ",
    "<a b=",
    "<!--",
    "&amp;",
    "[a](",
    "`a",
    "a.b",
    ")",
    ":)",
    "1. a\n",
    "du pain ",
]
CHUNK = 100_000  # characters, as the commands read them


def seconds(cut: Callable[[str], object], texts: list[str]) -> float:
    gc.collect()
    start = time.process_time()
    for text in texts:
        cut(text)
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("--text", type=Path, help="a file of running text")
    parser.add_argument("--characters", type=int, default=1_000_000, help="of the longer version of each hard text")
    arguments = parser.parse_args()
    segment = Lemmatizer.load(arguments.model).segment
    segment("A start.")

    if arguments.text:
        text = "".join(TextFile(arguments.text))
        chunks = [text[start : start + CHUNK] for start in range(0, len(text), CHUNK)]
        ours, icu = seconds(segment, chunks), seconds(lambda chunk: list(WordBreaker(chunk, "und")), chunks)
        print(f"{arguments.text.name}: {ours:.1f} s, which is {ours / icu:.1f} times ICU's\n")
    rows = []
    for piece in REPEATED:
        repeats = arguments.characters // len(piece)
        short, long = seconds(segment, [piece * (repeats // 10)]), seconds(segment, [piece * repeats])
        rows.append([repr(piece), long, long / short])
    print(tabulate(rows, ["Repeated", "CPU seconds", "Times those of a tenth"], "pipe", floatfmt=".1f"))


if __name__ == "__main__":
    main()
