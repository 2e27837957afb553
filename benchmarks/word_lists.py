"""What word lists add to a model's start, in time and memory (on Linux).

    python benchmarks/word_lists.py runs/polish_without runs/polish_with

Each start is a fresh process that lemmatizes one sentence. The best of seven interleaved rounds counts.
"""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path

_ROUNDS = 7


def start(model: str) -> tuple[float, float]:
    """Gives the seconds until the first lemma, and the peak of memory in MB."""
    started = time.time()
    command = [sys.executable, Path(__file__).with_name("measure.py"), "lemmaflow", model, "start"]
    result = json.loads(subprocess.run(list(map(str, command)), capture_output=True, check=True).stdout)
    return result["finished"] - started, result["megabytes"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("models", nargs=2, metavar="MODEL", help="one without word lists, and one with them")
    models = parser.parse_args().models
    rounds = [[start(model) for model in models] for _ in range(_ROUNDS)]
    (seconds, megabytes), (with_lists, megabytes_with_lists) = map(min, zip(*rounds, strict=True))
    print(f"start: {seconds:.2f} s without, {with_lists:.2f} s with ({with_lists / seconds:.2f} times)")
    print(f"memory: {megabytes:.0f} MB without, {megabytes_with_lists:.0f} MB with")


if __name__ == "__main__":
    main()
