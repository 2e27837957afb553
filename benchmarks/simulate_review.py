"""Plays a reviewer from gold lemmas.

By default it trains on 10,000 words, lemmatizes the rest, and corrects 500 rows as a user dictionary. With --fine-tune
it corrects 150 rows for a model that you have, trains it on that sheet alone, and counts what becomes of other words.
"""

import argparse
import csv
import itertools
import random
import statistics
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from lemmaflow import Lemmatizer
from lemmaflow.corpus.reading import read_labelled
from lemmaflow.evaluation.memory import TrainingMemory
from lemmaflow.formats.conll.output import format_sentence
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.text.occurrences import Occurrence
from lemmaflow.text.records import Record

TRAINING_WORDS, ROWS, DRAWS = 10_000, 500, 20
FINE_TUNING_ROWS = 150
Row = dict[str, str]


def lemmaflow(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", "lemmaflow", *map(str, arguments)], check=True)


def write_conllu(path: Path, records: Sequence[Record]) -> Path:
    sentences = (format_sentence(r.words, [lemma or "_" for lemma in r.lemmas], [""] * len(r.words)) for r in records)
    path.write_text("".join(sentences), "utf-8")
    return path


def review(model: Path, records: Sequence[Record], work: Path) -> list[Row]:
    sheet = work / "review.csv"
    sheet.unlink(missing_ok=True)
    lemmaflow("review", model, write_conllu(work / "text.conllu", records), "-o", sheet, "--rows", ROWS)
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def lemmatized(model: Path, records: Sequence[Record]) -> list[tuple[str, str, str]]:
    """Returns the form, the gold lemma and the model's lemma of each labelled word."""
    found = Lemmatizer.load(model).lemmatize(record.words for record in records)
    words = (zip(r.words, r.lemmas, lemmas, strict=True) for r, lemmas in zip(records, found, strict=True))
    return [(form, gold, lemma) for form, gold, lemma in itertools.chain.from_iterable(words) if gold]


def as_dictionary(records: Sequence[Record], work: Path) -> None:
    split = sum(total < TRAINING_WORDS for total in itertools.accumulate(len(r.words) for r in records)) + 1
    train, rest = write_conllu(work / "train.conllu", records[:split]), records[split:]
    lemmaflow("train", "data=files", f"data.train={train}", f"output_dir={work}/run", "overwrite=true")
    gold, words = TrainingMemory().with_records(rest), lemmatized(work / "run", rest)

    def errors(corrected: Iterable[str]) -> int:
        dictionary = {form: gold.lookup(form) for form in corrected}
        return sum(dictionary.get(form, predicted) != lemma for form, lemma, predicted in words)

    before = errors([])
    ours = before - errors(row["form"] for row in review(work / "run", rest, work))
    print(f"{before:,} errors in {len(words):,} words. Correcting our {ROWS} rows removes {ours:,}.")
    rng = random.Random(0)
    for name, pool in {
        "running words": [form for form, _, _ in words],
        "distinct forms": list(gold.form_counts),
    }.items():
        removed = statistics.fmean(before - errors(rng.sample(pool, ROWS)) for _ in range(DRAWS))
        print(f"{ROWS} random {name} remove {removed:,.0f} on average: ours is {ours / removed:.1f} times that.")


def alike(lemma: str, gold: str) -> bool:
    """Says whether two lemmas differ only as treebanks do: in case, u and v, or i and j."""
    plain = str.maketrans("vj", "ui")
    return lemma.lower().translate(plain) == gold.lower().translate(plain)


def corrected_rows(rows: Sequence[Row], records: Sequence[Record]) -> list[Row]:
    """Returns the rows whose proposal is wrong, each with its form's commonest gold lemma or its occurrence's."""
    by_form = TrainingMemory().with_records(records)
    by_context = {str(Occurrence.at(r.words, n)): lemma for r in records for n, lemma in enumerate(r.lemmas)}
    golds = [by_context[row["context"]] if row["only_here"] else by_form.lookup(row["form"]) for row in rows]
    return [
        row | {"correction": gold}
        for row, gold in zip(rows, golds, strict=True)
        if gold and not alike(row["lemma"], gold)
    ]


def by_fine_tuning(model: Path, records: Sequence[Record], work: Path) -> None:
    rows = corrected_rows(review(model, records, work)[:FINE_TUNING_ROWS], records)
    with (work / "corrected.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    data = ["data=files", f"data.train={work}/corrected.csv"]
    lemmaflow("train", f"init={model}", *data, "logger=none", f"output_dir={work}/tuned", "overwrite=true")

    forms = {row["form"] for row in rows}
    mended, broken = Counter[str](), Counter[str]()
    both = zip(lemmatized(model, records), lemmatized(work / "tuned", records), strict=True)
    for (form, gold, before), (_, _, after) in both:
        if form not in forms and alike(before, gold) != alike(after, gold):
            (mended if alike(after, gold) else broken)[f"{form}: {before} to {after}"] += 1
    print(f"{len(rows)} corrections. Of the other words, {mended.total()} are mended and {broken.total()} broken.")
    print("Broken:", "; ".join(broken) or "none")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="an annotated corpus")
    parser.add_argument("--fine-tune", type=Path, metavar="RUN", help="the folder of a run that has not seen it")
    parser.add_argument("--work", type=Path, default=Path("outputs/review"))
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    records = read_labelled(arguments.corpus, ReadOptions())
    if arguments.fine_tune:
        by_fine_tuning(arguments.fine_tune, records, arguments.work)
    else:
        as_dictionary(records, arguments.work)


if __name__ == "__main__":
    main()
