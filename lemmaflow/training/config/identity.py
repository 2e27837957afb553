"""Whether one run may continue another: the same data and model, wherever and however long they run."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from lemmaflow.corpus.datasets import DataFile
from lemmaflow.stored import to_stored
from lemmaflow.training.config.schema import TrainConfig

# A hash for each setting, and for the files of each part. Checkpoints hold it, so it shows no path.
RunIdentity = dict[str, str]

# The keys that say where data lies. Runs are compared by the files' contents instead.
_LOCATION_KEYS = {
    *("name", "train", "dev", "test", "words", "raw_text", "headwords", "dictionary", "tagger"),
    *("extra_sources", "root", "corpus", "stand_in", "treebank", "release", "licence"),
}


def identity_of(config: TrainConfig, files: Sequence[DataFile]) -> RunIdentity:
    main, *extra = ({k: v for k, v in vars(source).items() if k not in _LOCATION_KEYS} for source in config.sources)
    settings = {key: value for key, value in to_stored(config).items() if key in ("model", "embeddings", "seed", "cv")}
    settings |= {"data": main, "data.extra_sources": dict(enumerate(extra, 1))}
    by_part = defaultdict(list)
    for file in files:
        by_part[f"the {file.part} files"].append((file.source, file.sha256))
    values = dict(flattened(settings)) | by_part
    values.pop("embeddings.vectors.path", None)
    return {key: hashlib.sha256(str(value).encode()).hexdigest()[:16] for key, value in values.items()}


def differences(ours: RunIdentity, theirs: RunIdentity) -> list[str]:
    """Returns what keeps one run from continuing the other."""
    return sorted(key for key in ours.keys() | theirs.keys() if ours.get(key) != theirs.get(key))


def flattened(node: dict[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yields the values of nested mappings by their dotted keys."""
    for key, value in node.items():
        if isinstance(value, dict):
            yield from flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
