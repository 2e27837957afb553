"""Fetching a model file that someone has published."""

from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from lemmaflow.corpus.downloads import DownloadFailed, download, without_secrets
from lemmaflow.errors import LemmaflowError
from lemmaflow.files import atomic_write
from lemmaflow.model.stored_models import MODEL_FILE_NAME
from lemmaflow.runtime.loaded_model import LoadedModel


def name_in(url: str) -> str:
    """Returns the name that a URL's model gets by default, which is the file's. A malformed URL is refused."""
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid:
        raise LemmaflowError(
            f"{without_secrets(url)} is no valid address. Give one such as https://example.org/models/fr.lemmaflow"
        )
    return PurePosixPath(unquote(parts.path)).stem.replace(".", "_")


def fetch(url: str, folder: Path) -> bytes:
    """Returns the model file at a URL, if it loads and runs."""
    contents: list[bytes] = []
    shown = without_secrets(url)
    try:
        download(url, folder, lambda path: contents.append(path.read_bytes()))
    except DownloadFailed as cause:
        raise LemmaflowError(f"Could not fetch {shown}: {cause}. Check the address and your connection.") from None
    next(LoadedModel.from_bytes(contents[0], shown, threads=1).lemmas([["a"]]))
    return contents[0]


def store(content: bytes, folder: Path) -> None:
    """Makes a model file all that its folder holds."""
    with atomic_write(folder / MODEL_FILE_NAME) as file:
        file.write(content)
    for path in folder.iterdir():  # the checkpoint and scores of a model that was trained under this name
        if path.is_file() and path.name != MODEL_FILE_NAME:
            path.unlink()
