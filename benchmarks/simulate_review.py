"""Plays a reviewer from gold lemmas: train on 10,000 words, lemmatize the rest, correct 500 rows.

A row is corrected to its form's commonest gold lemma, and the corrections go back in as a user dictionary.
"""

import argparse
import csv
import itertools
import random
import statistics
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from lemmaflow import Lemmatizer
from lemmaflow.corpus.reading import read_labelled
from lemmaflow.evaluation.memory import TrainingMemory
from lemmaflow.formats.conllu_output import format_sentence
from lemmaflow.formats.input_file import ReadOptions, TextFile

TRAINING_WORDS, ROWS, DRAWS = 10_000, 500, 20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="an annotated corpus; its first sentences are trained on")
    parser.add_argument("--work", type=Path, default=Path("outputs/review"))
    arguments = parser.parse_args()
    work, records = arguments.work, read_labelled(arguments.corpus, ReadOptions())
    split = sum(total < TRAINING_WORDS for total in itertools.accumulate(len(r.words) for r in records)) + 1
    rest = records[split:]
    work.mkdir(parents=True, exist_ok=True)
    for name, part in (("train", records[:split]), ("rest", rest)):
        text = "".join(
            format_sentence(r.words, [lemma or "_" for lemma in r.lemmas], [""] * len(r.words)) for r in part
        )
        (work / f"{name}.conllu").write_text(text, "utf-8")
    for command in (
        ["train", "data=files", f"data.train={work}/train.conllu", f"output_dir={work}/run", "overwrite=true"],
        ["review", f"{work}/run", f"{work}/rest.conllu", "-o", f"{work}/review.csv", "--rows", str(ROWS)],
    ):
        subprocess.run([sys.executable, "-m", "lemmaflow", *command], check=True)

    gold = TrainingMemory().with_records(rest)
    lemmas = Lemmatizer.load(work / "run").lemmatize(record.words for record in rest)
    words = [
        item
        for r, found in zip(rest, lemmas, strict=True)
        for item in zip(r.words, r.lemmas, found, strict=True)
        if item[1]
    ]

    def errors(corrected: Iterable[str]) -> int:
        dictionary = {form: gold.lookup(form) for form in corrected}
        return sum(dictionary.get(form, predicted) != lemma for form, lemma, predicted in words)

    before = errors([])
    ours = before - errors(row["form"] for row in csv.DictReader(TextFile(work / "review.csv")))
    print(f"{before:,} errors in {len(words):,} words. Correcting our {ROWS} rows removes {ours:,}.")
    rng = random.Random(0)
    for name, pool in {
        "running words": [form for form, _, _ in words],
        "distinct forms": list(gold.form_counts),
    }.items():
        removed = statistics.fmean(before - errors(rng.sample(pool, ROWS)) for _ in range(DRAWS))
        print(f"{ROWS} random {name} remove {removed:,.0f} on average: ours is {ours / removed:.1f} times that.")


if __name__ == "__main__":
    main()
