"""One message and an exit code, in place of a traceback."""

import io
import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from lemmaflow.errors import STOP_SIGNALS, LemmaflowError, Terminated
from lemmaflow.files import FULL_DISK

_SECONDS_TO_CLEAN_UP = 2


@contextmanager
def _signals_as_exceptions() -> Iterator[None]:
    """Turns the signals that stop a command into `Terminated`. A launcher's own handlers stay.

    KeyboardInterrupt would not do, since Lightning would turn it into exit code 1.
    """
    stopped_at: list[float] = []

    def terminate(signal_number: int, _: object) -> None:
        """Raises `Terminated`. A second signal must not cut the cleaning up short, unless that takes long."""
        if not stopped_at or time.monotonic() > stopped_at[-1] + _SECONDS_TO_CLEAN_UP:
            stopped_at.append(time.monotonic())
            raise Terminated(signal_number)

    is_main = threading.current_thread() is threading.main_thread()
    usual = (signal.default_int_handler, signal.SIG_DFL)
    replaced = {n: signal.signal(n, terminate) for n in STOP_SIGNALS if is_main and signal.getsignal(n) in usual}
    try:
        yield
    finally:
        for number, handler in replaced.items():
            signal.signal(number, signal.SIG_IGN if stopped_at and _is_program() else handler)


def _is_program() -> bool:
    """Says whether the process ends with the command. A program that calls the command captures its messages."""
    return sys.stderr is sys.__stderr__


def _drop_standard_output() -> None:
    """Points standard output at the null device, if the process ends with the command.

    Python flushes it at exit, which would fail again, or wait for a reader that has stopped.
    """
    if _is_program():
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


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
        _drop_standard_output()
        with suppress(OSError):  # the terminal may have closed
            print(f"{cause} {stop.remedy}".strip(), file=sys.stderr)
        sys.exit(128 + stop.signal_number)
    except OSError as error:
        try:
            sys.stdout.flush()
        except OSError:
            _drop_standard_output()
        if isinstance(error, BrokenPipeError):
            sys.exit(141)
        remedy = " Free some space, or write elsewhere." if error.errno in FULL_DISK else ""
        sys.exit(f"error: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}.{remedy}")
    except MemoryError:
        sys.exit("error: out of memory.")
    except ModuleNotFoundError as error:
        sys.exit(f"error: {error.name} is not installed. This command needs the full install: pip install .")
