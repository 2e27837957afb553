"""From a language's name, or a URL, to a stored model. A model that is already there costs no heavy import."""

import errno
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

from lemmaflow.errors import LemmaflowError
from lemmaflow.files import atomic_write, write_json
from lemmaflow.languages import catalogue
from lemmaflow.limits import MAX_UNPACKED_BYTES
from lemmaflow.model import stored_models
from lemmaflow.model.model_file import read_info
from lemmaflow.model.stored_models import MODEL_FILE_NAME
from lemmaflow.runtime.lemmatizer import Lemmatizer

log = logging.getLogger(__name__)

_REQUEST = "request.json"  # what the stored model was made from
_FIXED_KEYS = ("data", "data.treebank", "output_dir")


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
        name = name or PurePosixPath(unquote(urlsplit(language).path)).stem.replace(".", "_")
        folder = _published(language, name, force)
    else:
        folder = _trained(catalogue.choose(language, commercial), overrides, name, commercial, force)
    if catalogue.is_language(name or language):
        stored_models.stand_for_language(name or language, folder.name)
    return folder / MODEL_FILE_NAME


def _published(url: str, name: str, force: bool) -> Path:
    folder = stored_models.folder_for(name)
    with _making(folder, [url], force) as is_needed:
        if is_needed:
            _fetch(url, folder)
    return folder


def _trained(
    treebank: catalogue.Treebank, overrides: Sequence[str], name: str | None, commercial: bool, force: bool
) -> Path:
    for override in overrides:
        _check_override(override)
    folder = stored_models.folder_for(name or treebank.name)
    with _making(folder, [treebank.name, *overrides], force) as is_needed:
        if is_needed:
            from lemmaflow.get.treebank_run import train_on

            train_on(treebank, overrides, folder, commercial)
    if commercial:  # a stored model may have come with a stricter licence than the catalogue's
        catalogue.require_commercial_use(treebank, str(read_info(folder).get("licence")))
    return folder


def _check_override(override: str) -> None:
    key, has_value, _ = override.partition("=")
    if not has_value and not key.startswith("~"):
        raise LemmaflowError(f"{override!r} is no KEY=VALUE override. `get` takes one language at a time.")
    if key.lstrip("+") in _FIXED_KEYS:
        raise LemmaflowError(f"`get` sets {key} itself. Name a treebank, add --name, or use `lemmaflow train`.")


def _is_stored(folder: Path, request: list[str]) -> bool:
    """A request without overrides takes the model however it was trained. One from elsewhere is not replaced."""
    if not (folder / MODEL_FILE_NAME).is_file() or not (folder / _REQUEST).is_file():
        return False
    stored = json.loads((folder / _REQUEST).read_text("utf-8"))
    if stored[0] != request[0]:
        raise LemmaflowError(
            f"The name {folder.name} is taken by a model from {stored[0]}. Choose another with --name, or add --force."
        )
    return request in (stored, stored[:1])


@contextmanager
def _making(folder: Path, request: list[str], force: bool) -> Iterator[bool]:
    """Says whether the model must be made. A second caller waits for the first, and then finds it stored."""
    if not force and _is_stored(folder, request):
        yield False
        return
    with _cache_failures(folder), _locked(folder):
        is_needed = force or not _is_stored(folder, request)
        yield is_needed
        if is_needed:
            write_json(folder / _REQUEST, request)


@contextmanager
def _cache_failures(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT, errno.EROFS):
            raise
        remedy = "Free some space and repeat the command, or set LEMMAFLOW_CACHE to another folder."
        raise LemmaflowError(f"Could not write to {folder}: {error.strerror}. {remedy}") from None


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    folder.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder.with_name(f"{folder.name}.lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        log.info("Waiting for another process that is making this model.")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def _fetch(url: str, folder: Path) -> None:
    try:
        with urllib.request.urlopen(url, timeout=60) as response:
            content = response.read(MAX_UNPACKED_BYTES)
            if response.length:  # the bytes that were promised and have not come
                raise HTTPException("the download broke off")
    except (OSError, HTTPException, ValueError) as error:
        cause = error.reason if type(error) is urllib.error.URLError else error
        raise LemmaflowError(f"Could not fetch {url}: {cause}. Check the address and your connection.") from None
    Lemmatizer.from_bytes(content, url, threads=1).lemmatize([["a"]])  # only what loads and runs is kept
    with atomic_write(folder / MODEL_FILE_NAME) as file:
        file.write(content)
    for path in folder.iterdir():  # the checkpoint and scores of a model that was trained under this name
        if path.is_file() and path.name != MODEL_FILE_NAME:
            path.unlink()
