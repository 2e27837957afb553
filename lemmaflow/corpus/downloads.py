"""Downloading a file, for corpora and published models alike."""

import logging
import re
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from lemmaflow.errors import LemmaflowError
from lemmaflow.files import FULL_DISK
from lemmaflow.limits import MAX_UNPACKED_BYTES

_SCRATCH = ".downloads"
_RETRIES = 2
_FINAL_STATUSES = (401, 403, 404)
_URL = re.compile(r"(?P<scheme>\w+://)([^/?#\s]*@)?(?P<place>[^?#\s]*)([?#][^\s'\"]*)?")


class BadContent(ValueError):
    """What came is not what was asked for. pooch tries again after a ValueError."""


class DownloadFailed(LemmaflowError):
    """A download has failed. The message is the cause alone, for the caller to say what was wanted."""


class NoConnection(DownloadFailed):
    """The server cannot be reached, so other downloads from it would fail too."""


def without_secrets(text: str) -> str:
    """Takes the user, the password and the query out of each URL in a text."""
    return _URL.sub(r"\g<scheme>\g<place>", text)


def download(url: str, folder: Path, keep: Callable[[Path], None]) -> None:
    """Fetches a URL to a temporary file in `folder`, and calls `keep` with it, which may raise BadContent."""
    import pooch
    import requests

    def attempt(url: str, path: str, owner: pooch.Pooch) -> None:
        fetch = pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), chunk_size=1 << 16, timeout=60)
        try:
            with open(path, "wb") as file:
                fetch(url, _LimitedFile(file), owner)
        except requests.HTTPError as error:
            if error.response is not None and error.response.status_code in _FINAL_STATUSES:
                raise _failure(error) from None
            raise
        except ValueError:
            raise DownloadFailed("this is no valid address") from None
        keep(Path(path))

    pooch.get_logger().setLevel(logging.WARNING)
    source = pooch.create(folder / _SCRATCH, "", registry={"file": None}, urls={"file": url}, retry_if_failed=_RETRIES)
    shutil.rmtree(folder / _SCRATCH, ignore_errors=True)  # what a killed download has left
    try:
        source.fetch("file", downloader=attempt)
    except (requests.RequestException, BadContent) as error:
        raise _failure(error) from None
    except OSError as error:
        if error.errno not in FULL_DISK:
            raise
        raise LemmaflowError(f"{folder}: {error.strerror}. Free some space, or set LEMMAFLOW_CACHE.") from None
    finally:
        shutil.rmtree(folder / _SCRATCH, ignore_errors=True)


def _failure(error: Exception) -> DownloadFailed:
    """Gives an error with the cause in a few words, in place of the nested exceptions that hold the whole URL."""
    import requests

    if isinstance(error, requests.ConnectionError | requests.Timeout):
        return NoConnection("there is no connection to the server")
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return DownloadFailed(f"the server answered {error.response.status_code} {error.response.reason}")
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return DownloadFailed("the download broke off")
    return DownloadFailed(without_secrets(str(error)))


class _LimitedFile:
    """A file with a limit on its size, which keeps a server that never stops from filling the disk."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.flush = file.flush

    def write(self, chunk: bytes) -> None:
        if self._file.tell() + len(chunk) > MAX_UNPACKED_BYTES:
            raise DownloadFailed(f"it is larger than the limit of {MAX_UNPACKED_BYTES:,} bytes")
        self._file.write(chunk)
