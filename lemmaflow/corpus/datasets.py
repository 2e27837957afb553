"""A run's data: one or more sources, each with its training, dev and test records."""

import hashlib
import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from lemmaflow.corpus import splits
from lemmaflow.corpus.reading import read_labelled
from lemmaflow.errors import LemmaflowError
from lemmaflow.files import require_file
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.limits import WINDOW_WORDS
from lemmaflow.text.loose_keys import without_accents
from lemmaflow.text.records import Record, cut_long_sentences

log = logging.getLogger(__name__)

UNITS = ("auto", "types", "tokens")
_DEV_SHARE = 0.1
_DEV_SHARE_IN_FOLD = 0.04  # the papers' folds hold nothing out, so ours give up as little as they can
_NGRAM = 6  # words
_SHORTEST_SENTENCE = 4  # shorter ones recur by chance
_VARIANTS = str.maketrans("vj", "ui")


@dataclass(frozen=True)
class DataFile:
    """What a model and its scores say of a file. Others may see them, so the file's folder is left out."""

    source: str
    part: str
    path: str  # the file's name
    sha256: str


@dataclass
class EvaluationSet:
    name: str
    records: list[Record]
    ignore_case: bool = False
    convention: str = ""


@dataclass
class Corpus:
    """One source's records, by part."""

    name: str
    parts: dict[str, list[Record]]
    files: list[DataFile]
    ignore_case: bool = False
    has_no_dev: bool = False  # it has no dev file, and none is to be held out from its training part
    convention: str = ""
    group_of: splits.GroupOf = splits.by_lemma


@dataclass
class Splits:
    train: list[Record] = field(default_factory=list)
    words: list[Record] = field(default_factory=list)  # simple words to mix in
    dev: list[EvaluationSet] = field(default_factory=list)
    tests: list[EvaluationSet] = field(default_factory=list)


def describe_file(source: str, part: str, path: Path) -> DataFile:
    with require_file(path).open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    log.info("%s %s: %s (sha256 %s)", source, part, path, digest[:16])
    return DataFile(source, part, path.name, digest)


def load_corpus(
    name: str, paths: dict[str, list[Path]], options: ReadOptions, unit: str = "auto", convention: str = ""
) -> Corpus:
    """Reads a source's files. `unit` is `types` for a dictionary, and `tokens` for expressions from a corpus."""
    if unit not in UNITS:
        raise LemmaflowError(f"data.unit={unit} is unknown. Choose from: {', '.join(UNITS)}.")

    def read(part: str, path: Path) -> list[Record]:
        if part != "words":
            records = read_labelled(path, options, as_entries=unit != "auto")
            records = [replace(record, convention=convention) if record.is_sentence else record for record in records]
            return [replace(record, attested=True) for record in records] if unit == "tokens" else records
        entries = read_labelled(path, ReadOptions(encoding=options.encoding), as_entries=True)
        return [replace(entry, kind="word") for entry in entries if not entry.is_sentence]

    files = [describe_file(name, part, path) for part, found in paths.items() for path in found]
    parts = {part: [record for path in found for record in read(part, path)] for part, found in paths.items()}
    return Corpus(name, parts, files, convention=convention)


def deriving_expressions(corpus: Corpus) -> Corpus:
    """Marks the corpus's sentences, so that pairs are derived from those that end up in the training split."""
    if not can_derive_expressions(corpus.parts["train"]):
        raise LemmaflowError(
            f"data.derive_expressions needs CoNLL-U with UPOS, HEAD and DEPREL, and {corpus.name} has no sentence with "
            "them and a noun. Leave the key out, or add a treebank of the language under data.extra_sources."
        )
    parts = {part: [replace(r, yields_expressions=True) for r in records] for part, records in corpus.parts.items()}
    return replace(corpus, parts=parts)


def can_derive_expressions(records: Sequence[Record]) -> bool:
    return any(record.dependencies and any(tags.upos == "NOUN" for tags in record.gold_tags) for record in records)


def assemble(
    corpora: Sequence[Corpus],
    seed: int,
    fold: tuple[int, int] | None = None,
    may_hold_out: Callable[[Record], bool] = lambda record: True,
) -> Splits:
    """Joins the corpora into one training set, with the dev and test sets of each.

    `fold` is (number, count), for cross-validation over all of each corpus.
    """
    data, by_corpus = Splits(), []
    for corpus in corpora:
        parts, group_of = dict(corpus.parts), corpus.group_of
        data.words += parts.pop("words", [])
        if fold is not None:
            everything = list(cut_long_sentences((r for part in parts.values() for r in part), WINDOW_WORDS))
            parts = dict(zip(("train", "test"), splits.fold(everything, *fold, group_of, seed), strict=True))
        train = list(cut_long_sentences(parts.pop("train", []), WINDOW_WORDS))
        dev = parts.pop("dev", [])
        if not dev and not corpus.has_no_dev:
            free: list[Record] = []
            learned: list[Record] = []
            for record in train:  # a person's corrections are all learned
                (free if may_hold_out(record) and not record.corrected else learned).append(record)
            if free:
                free, dev = splits.hold_out(free, _DEV_SHARE_IN_FOLD if fold else _DEV_SHARE, group_of, seed)
            train = free + learned
        scoring = corpus.ignore_case, corpus.convention
        own_dev = [EvaluationSet(corpus.name, dev, *scoring)] if dev else []
        own_tests = [EvaluationSet(corpus.name + part.removeprefix("test"), parts[part], *scoring) for part in parts]
        data.dev += own_dev
        data.tests += own_tests
        by_corpus.append((corpus, train, [*own_dev, *own_tests]))
    for corpus, train, _ in by_corpus:
        of_others = [scored for other, _, sets in by_corpus if other is not corpus for scored in sets]
        data.train += without_scored_sentences(train, of_others, corpus.name)
    return data


def without_scored_sentences(records: list[Record], sets: Sequence[EvaluationSet], name: str) -> list[Record]:
    """Drops the sentences that these dev or test sets have.

    Corrections are kept. This keeps one source's test data from leaking into training through another.
    """
    if not sets or not any(record.is_sentence for record in records):
        return records
    scored = {ngram for data in sets for record in data.records for ngram in _ngrams(record)}
    kept = [record for record in records if record.corrected or not _shares_a_third(record, scored)]
    if left_out := len(records) - len(kept):
        log.warning("%s: %d sentences are left out, since a dev or test set of this run has them.", name, left_out)
    return kept


def _shares_a_third(record: Record, ngrams: set[int]) -> bool:
    found = [ngram in ngrams for ngram in _ngrams(record)] if ngrams else []
    return any(found) and 3 * sum(found) >= len(found)


def _ngrams(record: Record) -> Iterator[int]:
    # N-grams are compared, since two editions may punctuate a text and end its sentences differently.
    words = [without_accents(word.lower()).translate(_VARIANTS) for word in record.words if word.isalpha()]
    if record.is_sentence and len(words) >= _SHORTEST_SENTENCE:
        for start in range(max(len(words) - _NGRAM, 0) + 1):
            yield hash(tuple(words[start : start + _NGRAM]))
