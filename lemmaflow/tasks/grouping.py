"""A table of term variants, with one row for each lemma."""

from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.base import Document
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.formats.listings import Listing, by_language
from lemmaflow.formats.registry import open_document
from lemmaflow.runtime.loaded_model import LoadedModel
from lemmaflow.tasks.driver import Driver
from lemmaflow.tasks.jobs import EachFile, Job, ParsedChunk
from lemmaflow.text.records import plain_separator, tidy

_HEADER = ("lemma", "variants", "count")


class _VariantsJob(Job[Counter[tuple[str, str]]]):
    """Counts the rows that have each variant, by language."""

    cuts_expressions = False

    def open(self, path: Path, options: ReadOptions, model: LoadedModel) -> Document:
        document = open_document(path, replace(options, expressions=True))
        if not document.holds_expressions:
            raise LemmaflowError(f"{document.file.name} is running text, and --group takes a table or a list of terms.")
        return document

    def run(self, parsed: ParsedChunk) -> Counter[tuple[str, str]]:
        return Counter((language.name, tidy(row.forms[0])) for language, rows in parsed.by_language for row in rows)


def group_variants(driver: Driver) -> Listing:
    """Groups the terms of the files by their lemma, the largest group first."""
    counts: Counter[tuple[str, str]] = Counter()
    driver.run(_VariantsJob(), EachFile(counts.update))
    variants = driver.router.by_language(counts)
    rows = {name: _groups(language.model, variants[name]) for name, language in driver.router.languages.items()}
    return by_language(_HEADER, rows)


def _groups(model: LoadedModel, counts: Counter[str]) -> list[tuple[str, str, int]]:
    """Lemmas that differ only in capitals or hyphens are one, spelled as that of the commonest variant."""
    variants = [variant for variant, _ in counts.most_common() if variant]
    model.warn_of_expressions(variants)
    members: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for variant, (best,) in zip(variants, model.rank_entries(variants, 1), strict=True):
        members[plain_separator(best.lemma).casefold()].append((variant, best.lemma))
    groups = [
        (own[0][1], " | ".join(variant for variant, _ in own), sum(counts[variant] for variant, _ in own))
        for own in members.values()
    ]
    return sorted(groups, key=lambda group: -group[2])
