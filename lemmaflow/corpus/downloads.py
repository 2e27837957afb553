"""Downloading a file, for corpora and published models alike."""

import re
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from lemmaflow.errors import LemmaflowError
from lemmaflow.files import FULL_DISK
from lemmaflow.limits import MAX_UNPACKED_BYTES

_SCRATCH = ".downloads"
_SECONDS_BEFORE_RETRIES = (1, 2)
_LONGEST_WAIT = 120  # seconds
_BLOCK_BYTES = 1 << 16
_FINAL_STATUSES = (401, 403, 404)
_URL = re.compile(r"(?P<scheme>\w+://)([^/?#\s]*@)?(?P<place>[^?#\s]*)([?#][^\s'\"]*)?")


class BadContent(Exception):
    """What came is not what was asked for. The download is tried again."""


class DownloadFailed(LemmaflowError):
    """A download has failed. The message is the cause alone, for the caller to say what was wanted."""


class NoConnection(DownloadFailed):
    """The server cannot be reached, so other downloads from it would fail too."""


def without_secrets(text: str) -> str:
    """Takes the user, the password and the query out of each URL in a text."""
    return _URL.sub(r"\g<scheme>\g<place>", text)


def download(url: str, folder: Path, keep: Callable[[Path], None]) -> None:
    """Fetches a URL to a temporary file in `folder`, and calls `keep` with it, which may raise BadContent."""
    import requests

    scratch = folder / _SCRATCH
    shutil.rmtree(scratch, ignore_errors=True)  # what a killed download has left
    try:
        scratch.mkdir(parents=True)
        for seconds in _SECONDS_BEFORE_RETRIES:
            try:
                return keep(_fetched(url, scratch / "file"))
            except (requests.RequestException, BadContent) as error:
                time.sleep(max(seconds, _asked_wait(error)))
        return keep(_fetched(url, scratch / "file"))
    except (requests.RequestException, BadContent) as error:
        raise _failure(error) from None
    except OSError as error:
        if error.errno not in FULL_DISK:
            raise
        raise LemmaflowError(f"{folder}: {error.strerror}. Free some space, or set LEMMAFLOW_CACHE.") from None
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _fetched(url: str, path: Path) -> Path:
    """Makes one attempt. It raises DownloadFailed where another would be in vain."""
    import requests
    from tqdm import tqdm

    try:
        response = requests.get(url, stream=True, timeout=60)
    except ValueError as error:
        if "SOCKS" in str(error):
            raise NoConnection("your proxy is a SOCKS proxy, which needs: pip install PySocks") from None
        raise DownloadFailed("this is no valid address") from None
    with response, path.open("wb") as file:
        if response.status_code in _FINAL_STATUSES:
            raise _failure(requests.HTTPError(response=response))
        response.raise_for_status()
        with tqdm(unit="B", unit_scale=True, leave=False, disable=None) as bar:
            for block in response.iter_content(_BLOCK_BYTES):
                if file.tell() + len(block) > MAX_UNPACKED_BYTES:  # a server that never stops would fill the disk
                    raise DownloadFailed(f"it is larger than the limit of {MAX_UNPACKED_BYTES:,} bytes")
                bar.update(file.write(block))
    return path


def _asked_wait(error: Exception) -> float:
    """Reads the seconds of a refusal's Retry-After. It raises DownloadFailed if they are too many to wait."""
    import urllib3

    seconds = 0.0
    with suppress(AttributeError, urllib3.exceptions.InvalidHeader):  # there is no answer, or no valid header
        seconds = urllib3.Retry().get_retry_after(error.response.raw) or 0  # type: ignore[attr-defined]
    if seconds > _LONGEST_WAIT:
        raise DownloadFailed(f"{_failure(error)}, and asks to wait {seconds / 60:.0f} minutes")
    return seconds


def _failure(error: Exception) -> DownloadFailed:
    """Makes an error with the cause in a few words, in place of the nested exceptions that hold the whole URL."""
    import requests

    if "CERTIFICATE_VERIFY_FAILED" in str(error):
        return NoConnection("its certificate is not trusted (behind a proxy, set REQUESTS_CA_BUNDLE to the proxy's)")
    if isinstance(error, requests.exceptions.ProxyError):
        return NoConnection("your proxy cannot be reached, or refuses the connection")
    if isinstance(error, requests.ConnectionError | requests.Timeout):
        return NoConnection("there is no connection to the server")
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return DownloadFailed(f"the server answered {error.response.status_code} {error.response.reason}")
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return DownloadFailed("the download broke off")
    return DownloadFailed(without_secrets(str(error)))
