"""Times models on words that are already cut and in memory, beside simplemma (on Linux).

    python benchmarks/ready_cut.py evalatin2020/train.conllu.gz ranker=RUN ranker_fast=RUN

Each measurement is a fresh process on one thread. The rounds are interleaved, and each system's best counts.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from library import MEASURE, ONE_THREAD
from reporting import parser_for, report

from lemmaflow.corpus.reading import read_labelled
from lemmaflow.formats.input_file import ReadOptions


def measure(*arguments: object) -> dict[str, Any]:
    command = [sys.executable, *map(str, (MEASURE, *arguments))]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE, env=os.environ | ONE_THREAD).stdout)


def costs(system: str, model: str, sentences: Path) -> dict[str, float]:
    started = time.time()
    start_up = measure(system, model, "start")["finished"] - started
    return measure(system, model, "speed", sentences) | {"seconds_to_start": start_up}


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("corpus", type=Path, help="Latin, as CoNLL-U")
    parser.add_argument("models", nargs="+", metavar="NAME=MODEL")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    systems = {name: ("lemmaflow", model) for name, model in (pair.split("=", 1) for pair in arguments.models)}
    systems["simplemma"] = "simplemma", "la"
    sentences = [record.words for record in read_labelled(arguments.corpus, ReadOptions(skip_malformed=True))]

    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "sentences.json")).write_text(json.dumps(sentences))
        rounds = [{name: costs(*system, path) for name, system in systems.items()} for _ in range(arguments.rounds)]
    best = {name: {key: min(one[name][key] for one in rounds) for key in rounds[0][name]} for name in systems}
    report({"words": sum(map(len, sentences)), "systems": best}, arguments.metrics)


if __name__ == "__main__":
    main()
