"""How long `vocabulary` takes beside `lemmatize --tags`, on the same raw text."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path


def timed(*arguments: object) -> tuple[float, float]:
    """Gives a command's seconds by the clock, and those of the CPU in all of its processes."""
    before = os.times()
    subprocess.run([sys.executable, "-m", "lemmaflow", *map(str, arguments)], check=True)
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return after.elapsed - before.elapsed, cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="one that has tags")
    parser.add_argument("text")
    parser.add_argument("--threads", default="1")
    arguments = parser.parse_args()
    common = arguments.model, arguments.text, "--threads", arguments.threads
    with tempfile.TemporaryDirectory() as folder:
        peer = timed("lemmatize", *common, "--tags", "-o", Path(folder, "words.tsv"))
        own = timed("vocabulary", *common, "-o", Path(folder, "words.csv"))
    for kind, seconds, peer_seconds in zip(("by the clock", "of CPU"), own, peer, strict=True):
        print(f"{seconds:.1f} s {kind}, against {peer_seconds:.1f} s: {seconds / peer_seconds:.2f} times")


if __name__ == "__main__":
    main()
