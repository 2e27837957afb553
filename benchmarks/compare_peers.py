"""Trains lemmaflow, spaCy and UDPipe 1 on the same Latin files, and measures them beside simplemma (on Linux).

Models already in the work folder are not trained again. Run it on an idle machine.
"""

import argparse
import gzip
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import peers
from matplotlib.figure import Figure
from tabulate import tabulate

from lemmaflow.corpus.reading import read_labelled
from lemmaflow.evaluation.memory import TrainingMemory
from lemmaflow.evaluation.scores import accuracies, outcomes, tally
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.text.records import Prediction, Record

ONE_THREAD = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
PEERS = {"spacy": "spaCy", "udpipe": "UDPipe 1", "simplemma": "simplemma"}
LEMMAFLOW = [sys.executable, "-m", "lemmaflow"]


def read(path: Path) -> list[Record]:
    return read_labelled(path, ReadOptions(skip_malformed=True))


def train_missing(latin: Path, work: Path, models: list[str], others: list[str]) -> dict[str, tuple[str, Path]]:
    """Each contender's system and model."""
    train, dev = latin / "train.conllu.gz", latin / "dev.conllu.gz"
    for model in models:
        if not (work / model / "model.lemmaflow").exists():
            files = [f"data.{part}={latin / part}.conllu.gz" for part in ("train", "dev", "test")]
            subprocess.run(
                [*LEMMAFLOW, "train", f"model={model}", "data=latin_files", *files, f"output_dir={work / model}"],
                check=True,
            )
    if "spacy" in others and not (work / "spacy").exists():
        peers.train_spacy(
            [(r.words, r.lemmas) for r in read(train)], [(r.words, r.lemmas) for r in read(dev)], work / "spacy"
        )
    if "udpipe" in others and not (work / "udpipe.model").exists():
        peers.train_udpipe(
            gzip.decompress(train.read_bytes()).decode(),
            gzip.decompress(dev.read_bytes()).decode(),
            work / "udpipe.model",
        )
    ours = {model: ("lemmaflow", work / model / "model.lemmaflow") for model in models}
    theirs = {"spacy": work / "spacy", "udpipe": work / "udpipe.model", "simplemma": Path("la")}
    return ours | {PEERS[system]: (system, theirs[system]) for system in others}


def measure(*arguments: object) -> dict[str, Any]:
    command = [sys.executable, str(Path(__file__).with_name("measure.py")), *map(str, arguments)]
    started = time.time()
    result = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE, env=ONE_THREAD).stdout)
    return result | {"start-up": result.get("finished", 0) - started}


def time_command(model: Path, text: Path, threads: int) -> float:
    started = time.perf_counter()
    options = ["-o", str(text.with_name("lemmatized.conllu")), "--skip-malformed", "--threads", str(threads)]
    subprocess.run([*LEMMAFLOW, "lemmatize", str(model), str(text), *options], check=True, stderr=subprocess.DEVNULL)
    return time.perf_counter() - started


def costs(system: str, model: Path, work: Path) -> dict[str, float]:
    """Peak memory, and the seconds behind each of the table's other columns."""
    speed = measure(system, model, "speed", work / "timed.json")
    found = {"words/s": speed["seconds"], "second pass": speed["seconds_again"], "megabytes": speed["megabytes"]}
    if system == "lemmaflow":
        found["raw text"] = measure(system, model, "text", work / "timed.json")["seconds"]
    for threads in (1, 2) if system == "lemmaflow" else ():
        found[f"command, {threads} core{'s' * (threads > 1)}"] = time_command(model, work / "timed.conllu", threads)
    return found | {"start-up": measure(system, model, "start")["start-up"]}


def plot(rows: list[dict[str, Any]], path: Path) -> None:
    figure = Figure(figsize=(6, 3.4), layout="constrained")
    axes = figure.add_subplot(xlabel="words a second, one thread", ylabel="Latin test accuracy, %")
    axes.spines[["top", "right"]].set_visible(False)
    axes.margins(0.2)
    for row in rows:
        axes.plot(row["words/s"], row["accuracy"], "o", color="#1f6f8b" if "command, 1 core" in row else "#7b868e")
        axes.annotate(row["system"], (row["words/s"], row["accuracy"]), (0, 8), textcoords="offset points", ha="center")
    axes.set_xlim(left=0)
    figure.savefig(path, dpi=130)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--data", type=Path, required=True, help="a folder with corpora/latin and evalatin2020, as .conllu.gz"
    )
    parser.add_argument("--work", type=Path, default=Path("outputs/benchmark"))
    parser.add_argument("--models", nargs="+", default=["ranker", "ranker_fast"])
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=list(PEERS))
    parser.add_argument("--repeats", type=int, default=3, help="the best of these counts; each is a fresh process")
    parser.add_argument("--stream", action="store_true", help="also stream ten million words through the last model")
    arguments = parser.parse_args()
    latin, work, repeats = arguments.data / "corpora/latin", arguments.work, range(arguments.repeats)
    work.mkdir(parents=True, exist_ok=True)
    contenders = train_missing(latin, work, arguments.models, arguments.peers)

    timed, test = arguments.data / "evalatin2020/train.conllu.gz", read(latin / "test.conllu.gz")
    memory, sentences = TrainingMemory().with_records(read(latin / "train.conllu.gz")), [r.words for r in read(timed)]
    words = sum(map(len, sentences))
    (work / "timed.json").write_text(json.dumps(sentences))
    (work / "timed.conllu").write_bytes(gzip.decompress(timed.read_bytes()))
    (work / "test.json").write_text(json.dumps([record.words for record in test]))

    # Round after round over all systems, so that a change in the machine's speed meets each of them.
    rounds = [[costs(*contender, work) for contender in contenders.values()] for _ in repeats]
    rows = []
    for (name, (system, model)), *runs in zip(contenders.items(), *rounds, strict=True):
        found = [Prediction(x, [1.0] * len(x)) for x in measure(system, model, "lemmas", work / "test.json")["lemmas"]]
        scores = accuracies(tally(list(outcomes(test, found, False)), memory, False))
        best = {key: min(run[key] for run in runs) for key in runs[0]}
        row = {"system": name, "accuracy": scores["accuracy"], "unseen": scores["unseen_accuracy"]}
        row |= {"peak MB": round(best.pop("megabytes")), "start-up, s": best.pop("start-up")}
        row["file MB"] = sum(path.stat().st_size for path in [model, *model.rglob("*")] if path.is_file()) / 1e6
        rows.append(row | {rate: round(words / seconds) for rate, seconds in best.items()})
    for row in rows:
        row |= {f"x {peer['system']}": row["words/s"] / peer["words/s"] for peer in rows[len(arguments.models) :]}
    print(f"{words:,} words, {len({word for words in sentences for word in words}):,} distinct\n")
    print(tabulate(rows, "keys", "github", floatfmt=".2f", intfmt=","))
    plot(rows, work / "accuracy_and_speed.png")
    if arguments.stream:
        streamed = measure(*contenders[arguments.models[-1]], "stream", work / "timed.json")
        print(f"\n{streamed['words']:,} words streamed with a peak of {streamed['megabytes']:.0f} MB")


if __name__ == "__main__":
    main()
