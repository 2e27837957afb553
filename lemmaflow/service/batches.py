"""Joining the requests that wait for the same work, since one large call is much faster than many small ones."""

import asyncio
from collections.abc import Callable, Hashable, Sequence
from typing import Any

_CHARS_IN_BATCH = 50_000  # so that a short request is not tied to a long one
_CHARS_WORTH_A_THREAD = 6000  # less is done in some hundredths of a second, and changing threads would add to that

# From texts or terms to an answer for each.
Work = Callable[[list[Any]], list[Any]]


class Batches:
    """Runs one batch at a time, and a large one in a thread, so that the event loop goes on taking requests."""

    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self._waiting: dict[Hashable, _Batch] = {}

    async def run(
        self, kind: Hashable, work: Work, items: Sequence[str | None], terms: Sequence[str] = ()
    ) -> list[Any]:
        """Runs `work(items)` in a batch. Requests of one `kind` must bring the same work, which may index `terms`."""
        size = _size(items)
        batch = self._waiting.get(kind)
        if batch is None or batch.size + size > _CHARS_IN_BATCH:
            batch = self._waiting[kind] = _Batch(_size(terms))
            batch.answers = asyncio.create_task(self._in_turn(kind, work, batch))
        first = len(batch.items)
        batch.items += items
        batch.size += size
        answers = await asyncio.shield(batch.answers)  # other requests wait for it too
        return answers[first : first + len(items)]

    async def _in_turn(self, kind: Hashable, work: Work, batch: "_Batch") -> list[Any]:
        async with self._turn:
            if self._waiting.get(kind) is batch:
                del self._waiting[kind]
            if batch.size < _CHARS_WORTH_A_THREAD:
                return work(batch.items)
            return await asyncio.to_thread(work, batch.items)


def _size(items: Sequence[str | None]) -> int:
    return sum(len(item or "") + 1 for item in items)


class _Batch:
    answers: asyncio.Task[list[Any]]

    def __init__(self, size: int) -> None:
        self.items: list[str | None] = []
        self.size = size
