"""What a stored model was made from, so that `get` can tell whether it is the one asked for."""

import hashlib
import json
import os
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path, PurePath

from lemmaflow.corpus.downloads import without_secrets
from lemmaflow.errors import LemmaflowError
from lemmaflow.files import write_json
from lemmaflow.model.stored_models import MODEL_FILE_NAME

_FILE_NAME = "request.json"
_ITEM = re.compile(r"""'[^']*'|"[^"]*"|(\w+://|[^\[\]{},:'"]|:(?=\\))+""")  # of a Hydra list or mapping


@dataclass(frozen=True)
class Provenance:
    """What a model is made from. Others may see the cache, so it holds no folder's path and no URL's query."""

    source: str  # a language, a treebank, or a URL
    details: list[str] = field(default_factory=list)  # the overrides, or the hash of a URL that has a query

    @classmethod
    def of_training(cls, source: str, overrides: Sequence[str]) -> "Provenance":
        return cls(source, list(map(_described, overrides)))

    @classmethod
    def of_url(cls, url: str) -> "Provenance":
        source = without_secrets(url)
        return cls(source, [] if source == url else [hashlib.sha256(url.encode()).hexdigest()])

    @classmethod
    def stored_in(cls, folder: Path) -> "Provenance | None":
        """Reads the provenance of the model in a folder. None if no model was completed there."""
        path = folder / _FILE_NAME
        if not (folder / MODEL_FILE_NAME).is_file() or not path.is_file():
            return None
        try:
            stored = json.loads(path.read_text("utf-8"))
            if isinstance(stored, dict):
                return cls(str(stored["source"]), list(stored["details"]))
            source, *overrides = stored  # as format 2 wrote it
            return cls.of_url(source) if "://" in source else cls(source, overrides)
        except (ValueError, KeyError, TypeError):
            raise LemmaflowError(f"{path} is damaged. Add --force to make the model anew.") from None

    def write(self, folder: Path) -> None:
        write_json(folder / _FILE_NAME, asdict(self))


def shareable(text: str) -> str:
    """Returns a config's value without an absolute path's folders, and without a URL's secrets."""
    return PurePath(text).name if os.path.isabs(text) else without_secrets(text)


def _described(override: str) -> str:
    """Puts each file's name and hash in the place of its path, so that a changed file makes another model."""
    key, equals, value = override.partition("=")
    if os.path.exists(os.path.expanduser(value)):
        return key + equals + _described_item(value)
    return key + equals + _ITEM.sub(lambda item: _described_item(item[0].strip(" '\"")), without_secrets(value))


def _described_item(text: str) -> str:
    path = os.path.expanduser(text)
    if not os.path.isfile(path):
        return shareable(path)
    with open(path, "rb") as file:
        return f"{PurePath(path).name} (sha256 {hashlib.file_digest(file, 'sha256').hexdigest()})"
