"""One message and an exit code, in place of a traceback."""

import io
import logging
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from lemmaflow.errors import LemmaflowError, Terminated
from lemmaflow.files import FULL_DISK


def _terminate(signal_number: int, _: object) -> None:
    raise Terminated(signal_number)


@contextmanager
def _signals_as_exceptions() -> Iterator[None]:
    """Not KeyboardInterrupt, which Lightning would turn into exit code 1. A launcher's own handlers stay."""
    usual = {signal.SIGINT: signal.default_int_handler, signal.SIGTERM: signal.SIG_DFL}
    is_main = threading.current_thread() is threading.main_thread()
    replaced = [number for number, handler in usual.items() if is_main and signal.getsignal(number) == handler]
    for number in replaced:
        signal.signal(number, _terminate)
    try:
        yield
    finally:
        for number in replaced:
            signal.signal(number, usual[number])  # type: ignore[arg-type]


def _prepare_standard_output() -> None:
    if not isinstance(sys.stdout, io.TextIOWrapper):
        return
    if isinstance(sys.stdout.buffer, io.RawIOBase):  # with PYTHONUNBUFFERED, a short write would lose the rest unseen
        sys.stdout = open(sys.stdout.fileno(), "w", buffering=1, closefd=False)
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")


@contextmanager
def plain_failures() -> Iterator[None]:
    _prepare_standard_output()
    log = logging.getLogger("lemmaflow")
    if not log.handlers:
        log.addHandler(logging.StreamHandler())
        log.setLevel(logging.INFO if os.environ.get("LOCAL_RANK", "0") == "0" else logging.ERROR)
        log.propagate = False
    try:
        with _signals_as_exceptions():
            yield
        sys.stdout.flush()
    except LemmaflowError as error:
        sys.exit(f"error: {error}")
    except Terminated as stop:
        cause = "Interrupted." if stop.signal_number == signal.SIGINT else "Terminated."
        print(f"{cause} {stop.remedy}".strip(), file=sys.stderr)
        sys.exit(128 + stop.signal_number)
    except OSError as error:
        try:
            sys.stdout.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python would fail again as it flushes at exit
        if isinstance(error, BrokenPipeError):
            sys.exit(141)
        remedy = " Free some space, or write elsewhere." if error.errno in FULL_DISK else ""
        sys.exit(f"error: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}.{remedy}")
    except MemoryError:
        sys.exit("error: out of memory.")
    except ModuleNotFoundError as error:
        sys.exit(f"error: {error.name} is not installed. This command needs the full install: pip install .")
