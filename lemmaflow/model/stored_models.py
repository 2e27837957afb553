"""The models that `lemmaflow get` has stored, and the names that they go by. Nothing here touches the network."""

import re
import shlex
from pathlib import Path

from lemmaflow.errors import LemmaflowError
from lemmaflow.files import cache_root, write_text
from lemmaflow.languages import catalogue

MODEL_FILE_NAME = "model.lemmaflow"
_NAME = re.compile(r"\w[\w\- ]{0,80}")


def models_root() -> Path:
    return cache_root() / "models"


def folder_for(name: str) -> Path:
    if not _NAME.fullmatch(name):
        raise LemmaflowError(f"{name!r} cannot be a model's name. Give --name one of letters, digits, - and _.")
    return models_root() / name.casefold()


def is_stored(name: str) -> bool:
    return (folder_for(name) / MODEL_FILE_NAME).is_file()


def _choice_file(language: str) -> Path:
    # A code that the catalogue no longer has may still have its file.
    treebanks = catalogue.named(language)
    return models_root() / f"{treebanks[0].code if treebanks else language.casefold()}.choice"


def stand_for_language(language: str, name: str) -> None:
    """Makes all of the language's names mean this stored model from now on."""
    if chosen_for(language) != name:  # it writes only a change, so that a read-only cache still works
        write_text(_choice_file(language), name)


def chosen_for(language: str) -> str | None:
    """Returns the name of the stored model that `get` last gave for a language."""
    is_treebank = catalogue.named(language) and not catalogue.is_language(language)
    if is_treebank or not _choice_file(language).is_file():
        return None
    name = _choice_file(language).read_text("utf-8", "replace")
    return name if _NAME.fullmatch(name) and is_stored(name) else None


def stored_names() -> list[str]:
    return sorted(path.parent.name for path in models_root().glob(f"*/{MODEL_FILE_NAME}"))


def stored_path(name: str) -> Path | None:
    """Finds the model file that a name stands for, or None if none is stored.

    A language means the model that `get` last gave for it, or else that of its best stored treebank.
    """
    names = [chosen_for(name), name, *(treebank.name for treebank in catalogue.named(name))]
    prefix = f"ud_{name.casefold().replace(' ', '_')}-"  # also of a treebank that UD has since renamed or withdrawn
    names += [stored for stored in stored_names() if stored.startswith(prefix)]
    return next((folder_for(found) / MODEL_FILE_NAME for found in names if found and is_stored(found)), None)


def run_folder(path: Path) -> Path:
    """Resolves a stored model's name to its run's folder, since `get` keeps its whole run. Any other path is kept."""
    stored = stored_path(str(path)) if _NAME.fullmatch(str(path)) and not path.exists() else None
    return stored.parent if stored else path


def model_path(model: Path) -> Path:
    """Resolves a model file's path, a run's folder, or else the name of a stored model, to the model file."""
    name = str(model)
    if (model / MODEL_FILE_NAME).is_file():
        return model / MODEL_FILE_NAME
    if (model.exists() and not model.is_dir()) or not _NAME.fullmatch(name):
        return model / MODEL_FILE_NAME if model.is_dir() else model
    if stored := stored_path(name):  # also beside a folder of texts that is called fr
        return stored
    if catalogue.named(name):
        raise LemmaflowError(f"There is no model for {name} yet. Make it with: lemmaflow get {shlex.quote(name)}")
    if model.is_dir():
        return model / MODEL_FILE_NAME
    raise LemmaflowError(
        f"{name}: no such file, and no stored model.{catalogue.suggestion(name)} Give a model file's path, or make a "
        "model with: lemmaflow get LANGUAGE"
    )


def short_name(model: Path) -> str:
    """Names a model by its stored name as typed, its run's folder, or its file's name without the extension."""
    if model.name in (MODEL_FILE_NAME, "best.ckpt", "last.ckpt"):
        return model.absolute().parent.name
    return model.stem if model.is_file() else model.name
