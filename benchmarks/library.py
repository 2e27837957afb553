"""The headline benchmark: a library of raw Latin, from file to file, beside simplemma (on Linux).

    python benchmarks/library.py texts.txt.gz get=RUN ranker_fast=RUN

Each system is a fresh process that writes a form and its lemma on each line, and its start counts. The rounds are
interleaved, and each system's best counts.
"""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from reporting import parser_for, report

from lemmaflow.formats.text_file import TextFile

ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
MEASURE = Path(__file__).with_name("measure.py")


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float  # the peak of the largest process


def cost_of(*commands: list[object]) -> Cost:
    """Runs the commands side by side."""
    started = time.perf_counter()
    environment = os.environ | ONE_THREAD
    processes = [subprocess.Popen(list(map(str, one)), env=environment, stdout=subprocess.DEVNULL) for one in commands]
    ends = [os.wait4(process.pid, 0) for process in processes]
    if any(status for _, status, _ in ends):
        raise SystemExit(f"This has failed: {commands[0]}")
    cpu_seconds = sum(usage.ru_utime + usage.ru_stime for *_, usage in ends)
    return Cost(time.perf_counter() - started, cpu_seconds, max(usage.ru_maxrss for *_, usage in ends) * 1024 / 1e6)


def ours(model: str, text: Path, threads: int) -> list[object]:
    options = ["-o", text.with_suffix(".tsv"), "--threads", threads]
    return [sys.executable, "-P", "-m", "lemmaflow", "lemmatize", model, text, *options]


def peer(system: str, model: object, text: Path, output: str = "peer.tsv") -> list[object]:
    return [sys.executable, MEASURE, system, model, "file", text, text.with_name(output)]


def write_copies(source: Path, target: Path, copies: int) -> None:
    """Writes the text that many times. Later copies have other rare letters, so that new forms keep coming."""
    with target.open("w", encoding="utf-8") as file:
        for copy in range(copies):
            letters = "fghxybdpqv"
            swapped = str.maketrans(letters, letters[copy % len(letters) :] + letters[: copy % len(letters)])
            file.writelines(piece.translate(swapped) for piece in TextFile(source))


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("models", nargs="+", metavar="NAME=MODEL")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--copies", type=int, default=1, help="above 1, only measures the memory for that much text")
    arguments = parser.parse_args()
    models = dict(pair.split("=", 1) for pair in arguments.models)

    with tempfile.TemporaryDirectory() as folder:
        write_copies(arguments.text, text := Path(folder, "library.txt"), arguments.copies)
        if arguments.copies > 1:
            peaks = {name: cost_of(ours(model, text, 1)).megabytes for name, model in models.items()}
            report({name: {"megabytes": peak} for name, peak in peaks.items()}, arguments.metrics)
            return
        jobs = {"simplemma": [peer("simplemma", "la", text)]}
        # Two whole runs at once show how much of a second core this machine really has.
        jobs["simplemma, twice"] = [peer("simplemma", "la", text, name) for name in ("one.tsv", "two.tsv")]
        for name, model in models.items():
            jobs |= {name: [ours(model, text, 1)], f"{name}, two cores": [ours(model, text, 2)]}
        rounds = [{name: cost_of(*job) for name, job in jobs.items()} for _ in range(arguments.rounds)]
        best = {name: min((costs[name] for costs in rounds), key=lambda cost: cost.seconds) for name in jobs}
    report({name: vars(cost) for name, cost in best.items()}, arguments.metrics)


if __name__ == "__main__":
    main()
