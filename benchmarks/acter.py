"""The ACTER corpus of annotated terms: a folder LANGUAGE/DOMAIN has texts.jsonl.gz and terms.tsv.gz."""

import argparse
import gzip
import json
import pickle
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from lemmaflow.runtime.loaded_model import LoadedModel
from lemmaflow.terms.collection import Collection
from lemmaflow.terms.discovery import collect_texts

TUNING, TEST = ("corp", "equi", "wind"), "htfl"
KNOWN_TERMS = 200


@dataclass
class Domain:
    language: str
    name: str
    model: LoadedModel
    texts: list[str]
    collection: Collection
    gold: set[str]  # terms and names, in lower case and not lemmatized
    names: set[str]

    def __str__(self) -> str:
        return f"{self.language} {self.name}"

    def scores(self, found: Iterable[str], ignored: frozenset[str] = frozenset()) -> tuple[float, float, float]:
        """Gives precision, recall and F1."""
        given, gold = {form.lower() for form in found} - ignored, self.gold - ignored
        right = 100 * len(given & gold)
        return right / max(len(given), 1), right / len(gold), 2 * right / (len(given) + len(gold))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("acter", type=Path)
    parser.add_argument("models", nargs="+", metavar="LANGUAGE=MODEL")
    parser.add_argument("--cache", type=Path, help="a folder that keeps the tagged texts for the next run")


def read_domains(arguments: argparse.Namespace, names: Iterable[str]) -> list[Domain]:
    domains = []
    for language, path in (pair.split("=") for pair in arguments.models):
        model = LoadedModel.load(Path(path), threads=1)
        for name in names:
            folder = arguments.acter / language / name
            with gzip.open(folder / "texts.jsonl.gz", "rt", encoding="utf-8") as file:
                texts = [json.loads(line)["text"] for line in file]
            with gzip.open(folder / "terms.tsv.gz", "rt", encoding="utf-8") as file:
                labels = dict(line.rstrip("\n").lower().split("\t") for line in file)
            named = {term for term, label in labels.items() if label == "named_entity"}
            cached = arguments.cache and arguments.cache / f"{name}-{zlib.crc32(repr(model.info).encode())}.pickle"
            domains.append(Domain(language, name, model, texts, _tagged(model, texts, cached), set(labels), named))
    return domains


def _tagged(model: LoadedModel, texts: list[str], cached: Path | None) -> Collection:
    if cached and cached.exists():
        return pickle.loads(cached.read_bytes())
    collection = collect_texts(model, texts)
    if cached:
        cached.parent.mkdir(parents=True, exist_ok=True)
        cached.write_bytes(pickle.dumps(collection))
    return collection
