"""A run's data: one or more sources, each with its training, dev and test records."""

import hashlib
import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from lemmaflow.corpus import splits
from lemmaflow.corpus.reading import read_labelled
from lemmaflow.corpus.records import Record, cut_long_sentences
from lemmaflow.corpus.text import ReadOptions
from lemmaflow.errors import LemmaflowError
from lemmaflow.files import require_file
from lemmaflow.limits import WINDOW_WORDS

log = logging.getLogger(__name__)

UNITS = ("auto", "types", "tokens")
_DEV_SHARE = 0.1
_DEV_SHARE_IN_FOLD = 0.04  # the papers' folds hold nothing out, so ours give up as little as they can


@dataclass
class EvaluationSet:
    name: str
    records: list[Record]
    ignore_case: bool = False


@dataclass
class DataSource:
    """`unit` is `types` for a dictionary, which is split by lemma, and `tokens` for expressions from a corpus."""

    name: str
    parts: dict[str, list[Record]]
    files: list[dict[str, str]]
    unit: str
    ignore_case: bool


@dataclass
class Dataset:
    train: list[Record] = field(default_factory=list)
    words: list[Record] = field(default_factory=list)  # simple words to mix in
    dev: list[EvaluationSet] = field(default_factory=list)
    tests: list[EvaluationSet] = field(default_factory=list)
    files: list[dict[str, str]] = field(default_factory=list)


def describe_file(source: str, part: str, path: Path) -> dict[str, str]:
    with require_file(path).open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    log.info("%s %s: %s (sha256 %s)", source, part, path, digest[:16])
    return {"source": source, "part": part, "path": str(path), "sha256": digest}


def load_source(
    name: str, paths: dict[str, list[Path]], options: ReadOptions, unit: str = "auto", ignore_case: bool = False
) -> DataSource:
    if unit not in UNITS:
        raise LemmaflowError(f"data.unit={unit} is unknown. Choose from: {', '.join(UNITS)}.")

    def read(part: str, path: Path) -> list[Record]:
        if part != "words":
            records = read_labelled(path, options, as_entries=unit != "auto")
            return [replace(record, attested=True) for record in records] if unit == "tokens" else records
        entries = read_labelled(path, ReadOptions(encoding=options.encoding), as_entries=True)
        return [replace(entry, kind="word") for entry in entries if not entry.is_sentence]

    files = [describe_file(name, part, path) for part, found in paths.items() for path in found]
    parts = {part: [record for path in found for record in read(part, path)] for part, found in paths.items()}
    return DataSource(name, parts, files, unit, ignore_case)


def assemble(sources: Sequence[DataSource], seed: int, fold: tuple[int, int] | None = None) -> Dataset:
    """The sources as one training set. `fold` is (number, count), for cross-validation over all of each source."""
    data = Dataset()
    for source in sources:
        parts, by_lemma = dict(source.parts), source.unit != "tokens"
        data.words += parts.pop("words", [])
        data.files += source.files
        if fold is not None:
            everything = list(cut_long_sentences((r for part in parts.values() for r in part), WINDOW_WORDS))
            parts = dict(zip(("train", "test"), splits.fold(everything, *fold, by_lemma, seed), strict=True))
        train = list(cut_long_sentences(parts.pop("train", []), WINDOW_WORDS))
        dev = parts.pop("dev", [])
        if train and not dev:
            corrections, rest = ([record for record in train if record.corrected is kind] for kind in (True, False))
            rest, dev = (
                splits.hold_out(rest, _DEV_SHARE_IN_FOLD if fold else _DEV_SHARE, by_lemma, seed) if rest else ([], [])
            )
            train = rest + corrections  # a person's corrections are all learned
        data.train += train
        if dev:
            data.dev.append(EvaluationSet(source.name, dev, source.ignore_case))
        for part, records in parts.items():
            data.tests.append(EvaluationSet(source.name + part.removeprefix("test"), records, source.ignore_case))
    return data
