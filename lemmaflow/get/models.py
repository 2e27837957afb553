"""From a language's name, or a URL, to a stored model. A model that is already there costs no heavy import."""

import errno
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from filelock import AcquireReturnProxy, FileLock, Timeout

from lemmaflow.errors import LemmaflowError
from lemmaflow.files import FULL_DISK
from lemmaflow.get import published
from lemmaflow.get.plan import Plan
from lemmaflow.get.provenance import Provenance
from lemmaflow.languages import catalogue
from lemmaflow.model import stored_models
from lemmaflow.model.model_file import read_info
from lemmaflow.model.stored_models import MODEL_FILE_NAME

log = logging.getLogger(__name__)

_FIXED_KEYS = ("data", "data.treebank", "data.commercial", "output_dir")


def get_model(
    language: str,
    overrides: Sequence[str] = (),
    *,
    name: str | None = None,
    commercial: bool = False,
    force: bool = False,
) -> Path:
    """Returns the path of the model for a language or a treebank, which is trained if it is not stored yet.

    `language` may also be the URL of a model file. `overrides` are those of `lemmaflow train`. `commercial` takes only
    the treebanks and word lists whose licence allows commercial use. `force` makes a stored model anew.
    """
    if isinstance(overrides, str):
        raise TypeError('Expected a list of overrides, as in get_model("fr", ["model=ranker_fast"]).')
    if "://" in language:
        if overrides or commercial:
            raise LemmaflowError("A published model is fetched as it is, so it takes no overrides and no --commercial.")
        name_in_url = published.name_in(language)
        name = name or name_in_url
        folder = _published(language, _folder_named(name, force), force)
    else:
        plan = Plan.for_name(language, commercial)
        folder = _trained(plan, overrides, _folder_named(name, force) if name else None, force)
    if catalogue.is_language(name or language):
        stored_models.stand_for_language(name or language, folder.name)
    return folder / MODEL_FILE_NAME


def _folder_named(name: str, force: bool) -> Path:
    """Returns the folder for a name that the user or a URL gave, unless the name already means another model."""
    folder = stored_models.folder_for(name)
    meant = stored_models.stored_path(name)
    if meant and meant.parent != folder and not force:
        raise _name_taken(name, f"the model {meant.parent.name}")
    return folder


def _name_taken(name: str, model: str) -> LemmaflowError:
    return LemmaflowError(f"The name {name} is taken by {model}. Choose another with --name, or add --force.")


def _published(url: str, folder: Path, force: bool) -> Path:
    provenance = Provenance.of_url(url)
    with _making(folder, provenance, force) as is_needed:
        if is_needed:
            content = published.fetch(url, folder)
            # Another query may be a new token for the same file, or may choose another file.
            if not force and Provenance.stored_in(folder) and content != (folder / MODEL_FILE_NAME).read_bytes():
                raise _name_taken(folder.name, f"another model from {provenance.source}")
            published.store(content, folder)
    return folder


def _trained(plan: Plan, overrides: Sequence[str], named_folder: Path | None, force: bool) -> Path:
    for override in overrides:
        _check_override(override)
    provenance = Provenance.of_training(plan.name, overrides)
    if plan.leaves_out_word_lists:
        provenance = replace(provenance, details=[*provenance.details, "--commercial"])
    folder = named_folder or stored_models.folder_for(plan.name)
    with _making(folder, provenance, force) as is_needed:
        if is_needed:
            from lemmaflow.get.treebank_run import train_on

            train_on(plan, overrides, folder)
    if plan.commercial:  # a stored model may have come with a stricter licence than the catalogue's
        info = read_info(folder)
        for treebank in info.get("treebanks") or [{"name": info["treebank"], "licence": info["licence"]}]:
            plan.check_licence(treebank["name"], str(treebank["licence"]))
    return folder


def _check_override(override: str) -> None:
    key, has_value, _ = override.partition("=")
    if not has_value and not key.startswith("~"):
        raise LemmaflowError(f"{override!r} is no KEY=VALUE override. `get` takes one language at a time.")
    if key.lstrip("+") in _FIXED_KEYS:
        remedy = "Name a treebank, add --name or --commercial, or use `lemmaflow train`."
        raise LemmaflowError(f"`get` sets {key} itself. {remedy}")


def _is_stored(folder: Path, provenance: Provenance) -> bool:
    """Says whether the folder has the model asked for. One from another source is not to be replaced."""
    stored = Provenance.stored_in(folder)
    if stored and stored.source != provenance.source:
        raise _name_taken(folder.name, f"a model from {stored.source}")
    return stored is not None and provenance.details in ([], stored.details)  # without details, any will do


@contextmanager
def _making(folder: Path, provenance: Provenance, force: bool) -> Iterator[bool]:
    """Says whether the model must be made. A second caller waits for the first, and then finds it stored."""
    if not force and _is_stored(folder, provenance):
        yield False
        return
    try:
        with _locked(folder):
            is_needed = force or not _is_stored(folder, provenance)
            yield is_needed
            if is_needed:
                provenance.write(folder)
    except OSError as error:
        if error.errno not in (*FULL_DISK, errno.EROFS):
            raise
        remedy = "Free some space and repeat the command, or set LEMMAFLOW_CACHE to another folder."
        raise LemmaflowError(f"Could not write to {folder}: {error.strerror}. {remedy}") from None


def _locked(folder: Path) -> AcquireReturnProxy:
    folder.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder.with_name(f"{folder.name}.lock"))
    try:
        return lock.acquire(blocking=False)
    except Timeout:
        log.info("Waiting for another process that is making this model.")
        return lock.acquire()
