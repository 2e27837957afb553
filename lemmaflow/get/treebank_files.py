"""Finding or fetching the treebanks of a plan, and checking them before any training."""

import itertools
import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from lemmaflow.corpus.datasets import can_derive_expressions
from lemmaflow.corpus.downloads import DownloadFailed, NoConnection
from lemmaflow.corpus.named import NamedCorpus, files_at_hand, locate, stated_licence
from lemmaflow.corpus.reading import read_start
from lemmaflow.errors import LemmaflowError
from lemmaflow.files import atomic_write, cache_folder
from lemmaflow.get.plan import Plan
from lemmaflow.languages.catalogue import LOWEST_SOUND_SHARE, LOWEST_USABLE_SHARE, Treebank
from lemmaflow.text.records import Record

log = logging.getLogger(__name__)

_MAX_FURTHER_WORDS = 600_000  # in all; each is downloaded, read and counted
_MAX_TRAINING_BYTES = 150_000_000  # of one treebank, which is one to two million words
_SENTENCES_CHECKED = 1_000  # of each file
_LINES_IN_RUN = 10_000


@dataclass(frozen=True)
class TreebankFiles:
    treebank: Treebank
    parts: dict[str, list[Path]]
    licence: str
    has_dependencies: bool


def gather(plan: Plan, corpus: NamedCorpus, root: str | None) -> list[TreebankFiles]:
    """Returns the treebanks to learn from, the leading one first. `corpus` says where the default is found.

    Any other that cannot be had is named and left out. If the default cannot be fetched, the best one at hand leads.
    """
    corpus = replace(corpus, licence="")
    others = {treebank: _corpus_of(treebank, plan.default, corpus) for treebank in plan.further}
    # A mirror of the default alone has no address for the others.
    may_download = plan.default.name in str(corpus.archive)
    leading = plan.default
    try:
        parts = locate(corpus, root)
    except DownloadFailed as failure:
        at_hand = [treebank for treebank, other in others.items() if files_at_hand(other, root)]
        if not at_hand:
            raise
        leading, may_download = at_hand[0], False
        log.warning("%s\n%s takes its place.", failure, leading.name)
        parts = files_at_hand(others.pop(leading), root)
    return [_checked(plan, leading, parts, LOWEST_USABLE_SHARE), *_further(plan, others, root, may_download)]


def _further(
    plan: Plan, corpora: dict[Treebank, NamedCorpus], root: str | None, may_download: bool
) -> list[TreebankFiles]:
    found, missing, room = [], [], _MAX_FURTHER_WORDS
    for treebank, corpus in corpora.items():
        if treebank.words > room:
            continue
        try:
            if parts := locate(corpus, root) if may_download else files_at_hand(corpus, root):
                found.append(_checked(plan, treebank, parts, LOWEST_SOUND_SHARE))
                room -= treebank.words
            else:
                missing.append(treebank.name)
        except LemmaflowError as error:
            may_download &= not isinstance(error, NoConnection)
            log.warning("%s is left out. %s", treebank.name, error)
    if missing:
        log.warning("Could not fetch these, so they are left out: %s. --force tries again.", ", ".join(missing))
    return found


def _corpus_of(treebank: Treebank, default: Treebank, corpus: NamedCorpus) -> NamedCorpus:
    """Returns where a treebank is found, which is beside the default."""
    origin, archive = (str(address).replace(default.name, treebank.name) for address in (corpus.origin, corpus.archive))
    return replace(corpus, folder=f"ud/{treebank.name}", origin=origin, archive=archive)


def _checked(plan: Plan, treebank: Treebank, parts: dict[str, list[Path]], lowest_share: float) -> TreebankFiles:
    """Checks the licence and the lemmas that a treebank's files really have, whatever the catalogue says."""
    everything = [path for paths in parts.values() for path in paths]
    licence = stated_licence(everything[0].parent) or treebank.licence or "not stated"
    plan.check_licence(treebank.name, licence)
    if _size(parts.get("train", [])) < max(_size(parts.get("test", [])), 1):  # it is mostly a test set
        parts = {"train": everything}
    sentences = [record for path in parts["train"] for record in read_start(path, _SENTENCES_CHECKED).records]
    if (share := _lemma_share(sentences)) < lowest_share:
        raise LemmaflowError(
            f"{treebank.name} has lemmas for {share:.0%} of its words, which is too few to learn from. "
            f"`lemmaflow languages {treebank.code}` lists the language's treebanks."
        )
    if _size(parts["train"]) > _MAX_TRAINING_BYTES and all(path.suffix == ".conllu" for path in parts["train"]):
        parts = parts | {"train": [_thinned(parts["train"], cache_folder("data") / f"{treebank.name}-part.conllu")]}
    return TreebankFiles(treebank, parts, licence, can_derive_expressions(sentences))


def _size(paths: Sequence[Path]) -> int:
    return sum(path.stat().st_size for path in paths)


def _lemma_share(records: Sequence[Record]) -> float:
    """Computes the share of words with a lemma. Marks do not count, since some treebanks lemmatize only those."""
    words = sum(any(map(str.isalpha, word)) for record in records for word in record.words)
    labelled = sum(any(map(str.isalpha, form)) for record in records for form, _ in record.pairs())
    return labelled / max(words, 1)


def _thinned(paths: Sequence[Path], target: Path) -> Path:
    """Writes runs of sentences from all over a very large treebank, so that reading it stays within bounds."""
    share, seen = _MAX_TRAINING_BYTES / _size(paths), 0
    with atomic_write(target) as output:
        for path in paths:
            with path.open("rb") as lines:
                while run := b"".join(itertools.islice(lines, _LINES_IN_RUN)):
                    rest_of_sentence = itertools.takewhile(bytes.strip, lines)
                    run += b"".join(rest_of_sentence)
                    if output.tell() <= share * seen:
                        output.write(run + b"\n")
                    seen += len(run)
    return target
