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
from dataclasses import dataclass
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
LEMMAFLOW = [sys.executable, "-P", "-m", "lemmaflow"]  # -P: not the one in the working folder


def read(path: Path) -> list[Record]:
    return read_labelled(path, ReadOptions(skip_malformed=True))


@dataclass(frozen=True)
class Contender:
    name: str
    system: str
    model: Path
    checkout: Path | None = None  # of another version of lemmaflow

    @property
    def is_ours(self) -> bool:
        return self.system == "lemmaflow" and self.checkout is None

    @property
    def environment(self) -> dict[str, str]:
        return ONE_THREAD | ({"PYTHONPATH": str(self.checkout.resolve())} if self.checkout else {})


def our_model(model: str, latin: Path, work: Path, checkout: Path | None = None) -> Contender:
    name = f"{model} of {checkout.name}" if checkout else model
    folder = work / name.replace(" ", "_")
    contender = Contender(name, "lemmaflow", folder / "model.lemmaflow", checkout)
    if not contender.model.exists():
        settings = [f"model={model}", "data=latin", f"data.root={latin.parent.parent}", f"output_dir={folder}"]
        subprocess.run([*LEMMAFLOW, "train", "logger=none", *settings], check=True, env=contender.environment)
    return contender


def peer(system: str, latin: Path, work: Path) -> Contender:
    model = {"spacy": work / "spacy", "udpipe": work / "udpipe.model", "simplemma": Path("la")}[system]
    files = latin / "train.conllu.gz", latin / "dev.conllu.gz"
    if system == "spacy" and not model.exists():
        train, dev = ([(record.words, record.lemmas) for record in read(path)] for path in files)
        peers.train_spacy(list(train), list(dev), model)
    if system == "udpipe" and not model.exists():
        train_text, dev_text = (gzip.decompress(path.read_bytes()).decode() for path in files)
        peers.train_udpipe(train_text, dev_text, model)
    return Contender(PEERS[system], system, model)


def measure(contender: Contender, *task: object) -> dict[str, Any]:
    script = Path(__file__).with_name("measure.py")
    command = [sys.executable, *map(str, (script, contender.system, contender.model, *task))]
    started = time.time()
    result = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE, env=contender.environment).stdout)
    return result | {"start-up": result.get("finished", 0) - started}


def time_command(model: Path, text: Path, threads: int) -> float:
    started = time.perf_counter()
    options = ["-o", str(text.with_name("lemmatized.conllu")), "--skip-malformed", "--threads", str(threads)]
    subprocess.run([*LEMMAFLOW, "lemmatize", str(model), str(text), *options], check=True, stderr=subprocess.DEVNULL)
    return time.perf_counter() - started


def costs(contender: Contender, work: Path) -> dict[str, float]:
    """Peak memory, and the seconds behind each of the table's other columns."""
    speed = measure(contender, "speed", work / "timed.json")
    found = {"words/s": speed["seconds"], "second pass": speed["seconds_again"]}
    found |= {"call": speed["seconds_for_call"], "megabytes": speed["megabytes"]}
    if contender.is_ours:
        found["raw text"] = measure(contender, "text", work / "timed.json")["seconds"]
        found["command, 1 core"] = time_command(contender.model, work / "timed.conllu", 1)
        found["command, 2 cores"] = time_command(contender.model, work / "timed.conllu", 2)
    return found | {"start-up": measure(contender, "start")["start-up"]}


def plot(rows: list[dict[str, Any]], path: Path) -> None:
    figure = Figure(figsize=(6, 3.4), layout="constrained")
    axes = figure.add_subplot(xlabel="words a second, one thread", ylabel="Latin test accuracy, %")
    axes.spines[["top", "right"]].set_visible(False)
    axes.margins(0.2)
    for row in rows:
        axes.plot(row["words/s"], row["accuracy"], "o", color="#1f6f8b" if "command, 1 core" in row else "#7b868e")
        axes.annotate(row["system"], (row["words/s"], row["accuracy"]), (4, 5), textcoords="offset points")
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
    parser.add_argument("--earlier", type=Path, help="a checkout of another lemmaflow, whose ranker becomes a peer")
    parser.add_argument("--repeats", type=int, default=3, help="the best of these counts; each is a fresh process")
    parser.add_argument("--stream", action="store_true", help="also stream ten million words through our models")
    arguments = parser.parse_args()
    latin, work, repeats = arguments.data / "corpora/latin", arguments.work, range(arguments.repeats)
    work.mkdir(parents=True, exist_ok=True)
    ours = [our_model(model, latin, work) for model in arguments.models]
    contenders = ours + ([our_model("ranker", latin, work, arguments.earlier)] if arguments.earlier else [])
    contenders += [peer(system, latin, work) for system in arguments.peers]

    timed, test = arguments.data / "evalatin2020/train.conllu.gz", read(latin / "test.conllu.gz")
    memory, sentences = TrainingMemory().with_records(read(latin / "train.conllu.gz")), [r.words for r in read(timed)]
    words = sum(map(len, sentences))
    (work / "timed.json").write_text(json.dumps(sentences))
    (work / "timed.conllu").write_bytes(gzip.decompress(timed.read_bytes()))
    (work / "test.json").write_text(json.dumps([record.words for record in test]))

    # Round after round over all systems, so that a change in the machine's speed meets each of them.
    rounds = [[costs(contender, work) for contender in contenders] for _ in repeats]
    rows = []
    for contender, *runs in zip(contenders, *rounds, strict=True):
        found = [Prediction(x, [1.0] * len(x)) for x in measure(contender, "lemmas", work / "test.json")["lemmas"]]
        scores = accuracies(tally(list(outcomes(test, found, False)), memory, False))
        best = {key: min(run[key] for run in runs) for key in runs[0]}
        row = {"system": contender.name, "accuracy": scores["accuracy"], "unseen": scores["unseen_accuracy"]}
        row |= {"peak MB": round(best.pop("megabytes")), "start-up, s": best.pop("start-up")}
        files = filter(Path.is_file, [contender.model, *contender.model.rglob("*")])
        row |= {"call, µs": round(best.pop("call") * 1e6), "file MB": sum(path.stat().st_size for path in files) / 1e6}
        rows.append(row | {rate: round(words / seconds) for rate, seconds in best.items()})
    for row in rows:
        row |= {f"x {other['system']}": row["words/s"] / other["words/s"] for other in rows[len(ours) :]}
    print(f"{words:,} words, {len({word for words in sentences for word in words}):,} distinct\n")
    print(tabulate(rows, "keys", "github", floatfmt=".2f", intfmt=","))
    plot(rows, work / "accuracy_and_speed.png")
    for contender in ours if arguments.stream else ():
        streamed = measure(contender, "stream", work / "timed.json")
        print(f"\n{contender.name}: {streamed['words']:,} words streamed with a peak of {streamed['megabytes']:.0f} MB")


if __name__ == "__main__":
    main()
