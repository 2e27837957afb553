"""Faults that the user can mend. Commands print them as one message, without a traceback."""

import importlib
import signal
from types import ModuleType

# Ctrl-C, a request to end, and a closed terminal, which Windows does not signal.
STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


class LemmaflowError(Exception):
    """Bad input or a bad setting. The message gives the cause and the remedy."""


class NotText(LemmaflowError):
    """A file is a picture, a sound or the like, and no text. In a folder of texts it is passed over."""


class WorkerKilled(LemmaflowError):
    """It ends the whole command, since the worker may have held a lock that the next file would wait for."""


class Terminated(BaseException):
    """One of the `STOP_SIGNALS` has come. As an exception it lets files be closed and cleaned up on the way out."""

    def __init__(self, signal_number: int) -> None:
        self.signal_number = signal_number
        self.remedy = ""


def error_at(file: object, line: int, message: str) -> LemmaflowError:
    return LemmaflowError(f"{file}, line {line}: {message}")


def no_words_in(file: object) -> LemmaflowError:
    return LemmaflowError(f"{file} has no words. Check that it is the right file, and was saved whole.")


def import_extra(module: str, extra: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError:
        raise LemmaflowError(
            f"{module} is not installed. In a checkout of lemmaflow, run: pip install '.[{extra}]'"
        ) from None
