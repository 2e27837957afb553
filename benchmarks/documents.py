"""Measures tables of texts (on Linux): Parquet rows against one file, memory as the rows grow, and Dask workers.

The rows are a treebank's sentences, repeated as often as it takes. Run it on an idle machine with two cores or more.
"""

import argparse
import gzip
import itertools
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import dask.dataframe
import pandas
from dask.distributed import Client, LocalCluster
from tabulate import tabulate

from lemmaflow.integrations import lemmatize_batch

ONE_THREAD = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
# The command reports its own peak: the one that the system gives a parent counts what the parent held at the start.
COMMAND = "import measure; from lemmaflow.cli.main import main; main(); print(measure.peak_megabytes())"
PARTITIONS = 16


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float


def read_sentences(treebank: Path) -> list[str]:
    with (gzip.open if treebank.suffix == ".gz" else open)(treebank, "rt", encoding="utf-8") as file:
        sentences = [line.partition("=")[2].strip() for line in file if line.startswith("# text =")]
    if not sentences:
        sys.exit(f"{treebank} has no `# text` lines. Name a treebank with raw text.")
    return sentences


def table_of(sentences: list[str], rows: int) -> pandas.DataFrame:
    return pandas.DataFrame({"id": range(rows), "body": list(itertools.islice(itertools.cycle(sentences), rows))})


def run_command(model: Path, *arguments: object) -> Cost:
    """Of `lemmaflow lemmatize` in one process, with its start-up."""
    command = [sys.executable, "-c", COMMAND, "lemmatize", str(model), *map(str, arguments), "--threads", "1"]
    before, started = os.times(), time.perf_counter()
    result = subprocess.run(command, check=True, stdout=subprocess.PIPE, env=ONE_THREAD, cwd=Path(__file__).parent)
    seconds, after = time.perf_counter() - started, os.times()
    cpu_seconds = after.children_user + after.children_system - before.children_user - before.children_system
    return Cost(seconds, cpu_seconds, float(result.stdout))


def run_parquet(model: Path, table: Path) -> Cost:
    return run_command(model, table, "--text-column", "body", "-o", table.with_name("lemmatized.parquet"))


def run_dask(model: Path, table: pandas.DataFrame, workers: int) -> tuple[float, list[list[str]]]:
    """The seconds and the lemmas. The cluster is up, and its workers have loaded the model, before the clock starts."""
    with (
        LocalCluster(n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        client.run(lemmatize_batch, table[:1], model, "body")
        parts = dask.dataframe.from_pandas(table, npartitions=PARTITIONS)
        lemmatized = parts.map_partitions(lemmatize_batch, model, "body", meta=table[:0].assign(lemmas=None))
        started = time.perf_counter()
        found = lemmatized.compute()
        return time.perf_counter() - started, found["lemmas"].tolist()


def compare_commands(model: Path, sentences: list[str], sizes: tuple[int, int], repeats: int, work: Path) -> None:
    rows, many_rows = sizes
    text, small, large = work / "text.txt", work / "rows.parquet", work / "many_rows.parquet"
    table = table_of(sentences, rows)
    text.write_text("\n\n".join(table["body"]) + "\n", "utf-8")  # as paragraphs, so both are cut alike
    table.to_parquet(small)
    table_of(sentences, many_rows).to_parquet(large)
    # Round after round over both, so that a change in the machine's speed meets each of them.
    rounds = [(run_command(model, text, "-o", work / "text.tsv"), run_parquet(model, small)) for _ in range(repeats)]
    as_file, as_rows = (min(costs, key=lambda cost: cost.seconds) for costs in zip(*rounds, strict=True))
    as_many = run_parquet(model, large)
    costs = [("one file", rows, as_file), ("Parquet", rows, as_rows), ("Parquet", many_rows, as_many)]
    lines = [(name, size, cost.seconds, cost.cpu_seconds, round(cost.megabytes)) for name, size, cost in costs]
    print(tabulate(lines, ["input", "sentences", "s", "CPU s", "peak MB"], "github", floatfmt=".2f", intfmt=","))
    by_clock, by_cpu = as_file.seconds / as_rows.seconds, as_file.cpu_seconds / as_rows.cpu_seconds
    print(f"\nParquet rows run at {by_clock:.0%} of the rate of one file ({by_cpu:.0%} by CPU time).")
    print(f"{many_rows:,} rows take {as_many.megabytes / as_rows.megabytes:.2f} times the memory of {rows:,}.")


def compare_workers(model: Path, table: pandas.DataFrame, repeats: int) -> None:
    seconds: dict[int, list[float]] = {1: [], 2: []}
    expected = None
    for _, workers in itertools.product(range(repeats), seconds):
        taken, lemmas = run_dask(model, table, workers)
        seconds[workers].append(taken)
        expected = expected or lemmas
        if lemmas != expected:
            sys.exit(f"A run with {workers} Dask workers gave other lemmas than the first.")
    one, two = min(seconds[1]), min(seconds[2])
    print(
        f"Two Dask workers give the same lemmas as one, at {one / two:.2f} times the rate ({two:.2f} s, {one:.2f} s)."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="a model file, or its run's folder")
    parser.add_argument("treebank", type=Path, help="CoNLL-U with `# text` lines, gzipped or not")
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--many-rows", type=int, default=1_000_000, help="for the second peak of memory")
    parser.add_argument("--repeats", type=int, default=3, help="the best of these counts; each has fresh processes")
    parser.add_argument("--work", type=Path, default=Path("outputs/benchmark_documents"))
    arguments = parser.parse_args()
    model, work, sentences = arguments.model.resolve(), arguments.work.resolve(), read_sentences(arguments.treebank)
    work.mkdir(parents=True, exist_ok=True)
    print(f"{len(set(sentences)):,} distinct sentences\n")
    compare_commands(model, sentences, (arguments.rows, arguments.many_rows), arguments.repeats, work)
    compare_workers(model, table_of(sentences, arguments.rows), arguments.repeats)


if __name__ == "__main__":
    main()
