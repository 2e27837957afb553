"""One message and an exit code, in place of a traceback."""

import io
import logging
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from lemmaflow.errors import LemmaflowError


@contextmanager
def plain_failures() -> Iterator[None]:
    if isinstance(sys.stdout, io.TextIOWrapper):  # users' words must print whatever the locale is
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    log = logging.getLogger("lemmaflow")
    if not log.handlers:
        log.addHandler(logging.StreamHandler())
        log.setLevel(logging.INFO if os.environ.get("LOCAL_RANK", "0") == "0" else logging.ERROR)
        log.propagate = False
    try:
        yield
        sys.stdout.flush()
    except LemmaflowError as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        sys.exit(128 + signal.SIGINT)
    except OSError as error:
        try:
            sys.stdout.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python would fail again as it flushes at exit
        if isinstance(error, BrokenPipeError):
            sys.exit(141)
        sys.exit(f"error: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}.")
    except MemoryError:
        sys.exit("error: out of memory.")
    except ModuleNotFoundError as error:
        sys.exit(f"error: {error.name} is not installed. This command needs the full install: pip install .")
