"""From a language's name, or a URL, to a stored model. A model that is already there costs no heavy import."""

import json
import logging
import urllib.error
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from filelock import FileLock, Timeout

from lemmaflow.corpus import catalogue
from lemmaflow.errors import LemmaflowError
from lemmaflow.files import atomic_write, write_json
from lemmaflow.limits import MAX_UNPACKED_BYTES
from lemmaflow.runtime import stored_models
from lemmaflow.runtime.lemmatizer import Lemmatizer
from lemmaflow.runtime.stored_models import MODEL_FILE_NAME

log = logging.getLogger(__name__)

_REQUEST = "request.json"  # what the stored model was made from


def get_model(
    language: str,
    overrides: Sequence[str] = (),
    *,
    name: str | None = None,
    commercial: bool = False,
    force: bool = False,
) -> Path:
    """The path of the model for a language or a treebank, which is fetched and trained if it is not stored yet.

    `language` may also be the URL of a model file. `overrides` are those of `lemmaflow train`. `commercial` chooses
    among the treebanks whose licence allows commercial use. `force` makes a stored model anew.
    """
    if isinstance(overrides, str):
        raise TypeError('Expected a list of overrides, as in get_model("fr", ["model=ranker_fast"]).')
    if urlsplit(language).scheme in ("http", "https"):
        if overrides or commercial:
            raise LemmaflowError("A published model is fetched as it is, so it takes no overrides and no --commercial.")
        folder = stored_models.folder_for(name or PurePosixPath(unquote(urlsplit(language).path)).stem)
        with _making(folder, [language], force) as is_needed:
            if is_needed:
                _fetch(language, folder)
        return folder / MODEL_FILE_NAME

    treebank = catalogue.choose(language, commercial)
    folder = stored_models.folder_for(name or treebank.name)
    with _making(folder, [treebank.name, *overrides], force) as is_needed:
        if is_needed:
            from lemmaflow.training.treebank_run import train_on

            train_on(treebank, overrides, folder, commercial)
    if not name and len(catalogue.named(language)) > 1:
        stored_models.stand_for_language(treebank)
    return folder / MODEL_FILE_NAME


def _is_stored(folder: Path, request: list[str]) -> bool:
    """A request without overrides takes the model however it was trained."""
    if not (folder / MODEL_FILE_NAME).is_file() or not (folder / _REQUEST).is_file():
        return False
    stored = json.loads((folder / _REQUEST).read_text("utf-8"))
    return request in (stored, stored[:1])


@contextmanager
def _making(folder: Path, request: list[str], force: bool) -> Iterator[bool]:
    """Says whether the model must be made. A second caller waits for the first, and then finds it stored."""
    if not force and _is_stored(folder, request):
        yield False
        return
    folder.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder.with_name(f"{folder.name}.lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        log.info("Waiting for another process that is making this model.")
        lock.acquire()
    try:
        is_needed = force or not _is_stored(folder, request)
        yield is_needed
        if is_needed:
            write_json(folder / _REQUEST, request)
    finally:
        lock.release()


def _fetch(url: str, folder: Path) -> None:
    try:
        with urllib.request.urlopen(url, timeout=60) as response:
            content = response.read(MAX_UNPACKED_BYTES)
    except (OSError, HTTPException, ValueError) as error:
        cause = error.reason if type(error) is urllib.error.URLError else error
        raise LemmaflowError(f"Could not fetch {url}: {cause}. Check the address and your connection.") from None
    Lemmatizer(content, url, 1, {}).lemmatize([["a"]])  # only what loads and runs is kept
    with atomic_write(folder / MODEL_FILE_NAME) as file:
        file.write(content)
