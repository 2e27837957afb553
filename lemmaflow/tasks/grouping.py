"""A table of term variants, with one row for each lemma."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.formats.registry import open_document
from lemmaflow.runtime.lemmatizer import Lemmatizer
from lemmaflow.tasks.inputs import FoundFile, Skipped
from lemmaflow.text.records import plain_separator, tidy


class Group(NamedTuple):
    lemma: str
    variants: str
    count: int  # type: ignore[assignment]  # of rows; the field hides tuple's method


def group_variants(
    lemmatizer: Lemmatizer, files: Sequence[FoundFile], options: ReadOptions, skipped: Skipped
) -> list[Group]:
    """Groups the terms of the files by their lemma, the largest group first.

    Lemmas that differ only in capitals or in the kind of hyphen are one, spelled as that of the commonest variant.
    """
    counts: Counter[str] = Counter()
    for file in files:
        try:
            counts.update(_variants(lemmatizer, file, options))
        except (LemmaflowError, PermissionError) as error:
            skipped.note(file, error)
    variants = [variant for variant, _ in counts.most_common() if variant]
    members: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for variant, lemma in zip(variants, lemmatizer.lemmatize_expressions(variants), strict=True):
        members[plain_separator(lemma).casefold()].append((variant, lemma))
    groups = [
        Group(own[0][1], " | ".join(variant for variant, _ in own), sum(counts[variant] for variant, _ in own))
        for own in members.values()
    ]
    return sorted(groups, key=lambda group: -group.count)


def _variants(lemmatizer: Lemmatizer, file: FoundFile, options: ReadOptions) -> list[str]:
    document = open_document(file.path, replace(options, expressions=True))
    if not document.holds_expressions:
        raise LemmaflowError(f"{document.file.name} is running text, and --group takes a table or a list of terms.")
    rows = (row for chunk in document.chunks for row in chunk.sentences(document.file.malformed, lemmatizer.segment))
    return [tidy(row.forms[0]) for row in rows]
