"""Whether one run may continue another: the same data and model, wherever and however long they run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from lemmaflow.corpus.datasets import DataFile
from lemmaflow.stored import Json, to_stored
from lemmaflow.training.config.schema import LOCATION_KEYS, JobConfig


@dataclass
class RunIdentity:
    settings: Json  # by dotted key
    files: list[str] | None  # their hashes. Format 1 kept them in the checkpoint alone

    @classmethod
    def of(cls, config: JobConfig, files: Sequence[DataFile]) -> "RunIdentity":
        plain = to_stored(config)
        plain["data"]["extra_sources"] = list(map(to_stored, config.sources[1:]))
        return cls(_settings(plain), [file.sha256 for file in files])

    @classmethod
    def from_config_file(cls, stored: Json) -> "RunIdentity":
        return cls(**stored["identity"]) if "identity" in stored else cls(_settings(stored), None)

    def differences(self, stored: "RunIdentity") -> list[str]:
        """What keeps this run from continuing that one."""
        keys = self.settings.keys() | stored.settings.keys()
        if stored.files is None:  # an older lemmaflow had other keys
            keys = self.settings.keys() & stored.settings.keys()
        changed = sorted(key for key in keys if not _same(self.settings.get(key), stored.settings.get(key)))
        return changed + (["the contents of the files"] if stored.files not in (None, self.files) else [])


def _same(first: object, second: object) -> bool:
    return first == second or str(first) == str(second)  # a column's number may be stored as text


def _settings(config: Json) -> Json:
    sources = [config["data"], *config["data"]["extra_sources"]]
    read_as = [{key: value for key, value in source.items() if key not in LOCATION_KEYS} for source in sources]
    settings = {key: config.get(key) for key in ("model", "embeddings", "seed", "cv")}
    settings |= {"init": bool(config.get("init")), "data": read_as[0]}
    settings["data.extra_sources"] = dict(enumerate(read_as[1:], 1))
    return dict(_flattened(settings))


def _flattened(node: dict[Any, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in node.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
