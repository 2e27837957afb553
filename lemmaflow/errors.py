"""Faults that the user can mend. Commands print them as one message, without a traceback."""

import importlib
from types import ModuleType


class LemmaflowError(Exception):
    """Bad input or a bad setting. The message gives the cause and the remedy."""


def error_at(file: object, line: int, message: str) -> LemmaflowError:
    return LemmaflowError(f"{file}, line {line}: {message}")


def import_extra(module: str, extra: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError:
        raise LemmaflowError(
            f"{module} is not installed. In a checkout of lemmaflow, run: pip install '.[{extra}]'"
        ) from None
