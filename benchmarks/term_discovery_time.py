"""The time and memory of `terms`, beside `lemmatize --tags`, on a file of raw text and one core."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

COMMANDS = {"terms": ["-o", "terms.csv"], "lemmatize": ["--tags", "-o", "words.conllu"]}


def measure(name: str, model: Path, text: Path) -> float:
    """Prints the command's CPU seconds and peak memory, and gives the seconds."""
    command = [sys.executable, "-m", "lemmaflow", name, str(model.resolve()), str(text.resolve()), "--threads", "1"]
    with tempfile.TemporaryDirectory() as folder:
        _, status, usage = os.wait4(subprocess.Popen([*command, *COMMANDS[name]], cwd=folder).pid, 0)
    if status:
        sys.exit(f"{name} failed")
    seconds = usage.ru_utime + usage.ru_stime
    print(f"{name}: {seconds:.1f} CPU seconds, {usage.ru_maxrss / 1000:.0f} MB")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("text", type=Path)
    parser.add_argument("--memory-only", action="store_true", help="run `terms` alone")
    arguments = parser.parse_args()
    seconds = measure("terms", arguments.model, arguments.text)
    if not arguments.memory_only:
        print(f"terms takes {seconds / measure('lemmatize', arguments.model, arguments.text):.2f} times as long")


if __name__ == "__main__":
    main()
