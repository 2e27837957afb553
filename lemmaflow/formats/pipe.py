"""Standard input as a dialogue. A program writes a request, pauses, and waits for the answer before it writes more.

A request ends at a blank line, or with --lines at any line, after which no more input is ready. Readers end a chunk
with each request, and the driver answers all that it has read before it reads on.
"""

import io
import itertools
import select
import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

# How long the input must be silent. The first wait is longer, since the format is told from what comes before it.
_FIRST_PAUSE_SECONDS, _PAUSE_SECONDS = 0.2, 0.005
_CHARS_REMEMBERED = 80

Item = TypeVar("Item")


class Pipe:
    """Notices the pauses of one input. A file never pauses."""

    def __init__(self, is_standard_input: bool, each_line: bool = False) -> None:
        self.is_standard_input, self._each_line = is_standard_input, each_line
        self.is_waiting = False  # all of a request has been handed out, and its writer waits for the answer
        self._seconds = _FIRST_PAUSE_SECONDS
        self._ending = ""

    def begin_dialogue(self) -> None:
        """Shortens the wait for a pause, once the format is known."""
        self._seconds = _PAUSE_SECONDS

    def pauses_after(self, text: str) -> bool:
        """Says whether a request ends with this text, which is the latest that has been read."""
        if not self.is_standard_input:
            return False
        self._ending = (self._ending + text[-_CHARS_REMEMBERED:])[-_CHARS_REMEMBERED:]
        last_line = "".join(io.StringIO(self._ending, newline="").readlines()[-1:])
        if not last_line.endswith("\n") or not (self._each_line or last_line.isspace()):
            return False
        try:
            return not select.select([sys.stdin], [], [], self._seconds)[0]
        except io.UnsupportedOperation:  # a stream in memory has all of its text
            return False
        except OSError:  # Windows cannot poll a pipe
            return True

    def hand_out(self, items: Iterable[tuple[Item, bool]]) -> Iterator[Item]:
        """Yields each item, and sets `is_waiting` to the flag beside it."""
        for item, pauses in items:
            self.is_waiting = pauses
            yield item
        self.is_waiting = False

    def requests(self, items: Iterable[Item]) -> Iterator[Iterator[Item]]:
        """Groups the input's text, lines or rows by request, lazily. A file is one request."""
        items = iter(items)
        if not self.is_standard_input:
            yield items
            return
        for first in items:
            yield self._request(first, items)

    def _request(self, first: Item, items: Iterator[Item]) -> Iterator[Item]:
        for item in itertools.chain([first], items):
            yield item
            if self.is_waiting:
                return
