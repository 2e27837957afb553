"""Processing chunks in order, in this process and in others. Much of the work is Python's, so threads would not do."""

import functools
import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any

from lemmaflow.errors import WorkerKilled
from lemmaflow.formats.base import Chunk, Document
from lemmaflow.runtime.lemmatizer import Lemmatizer
from lemmaflow.tasks.documents import process

_MOST_WORKERS_ON_WINDOWS = 61
_CHUNKS_WORTH_A_POOL = 3

# What is done with a chunk. It reaches each worker once, and the job comes with every chunk.
Work = Callable[[Lemmatizer, Any, Chunk], Any]

_work: Callable[[Any, Chunk], Any]  # of a worker process


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _start(lemmatizer: Lemmatizer, work: Work) -> None:
    global _work
    _work = functools.partial(work, lemmatizer)
    logging.getLogger("lemmaflow").setLevel(logging.ERROR)  # or each worker would repeat a warning
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process answers Ctrl-C
    signal.signal(signal.SIGTERM, signal.SIG_DFL)

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()


def _process(job: Any, chunk: Chunk) -> Any:
    return _work(job, chunk)


class Workers:
    def __init__(self, lemmatizer: Lemmatizer, count: int, work: Work = process) -> None:
        self._lemmatizer, self._work = lemmatizer, work
        self._count = min(count, _MOST_WORKERS_ON_WINDOWS) if sys.platform == "win32" else count
        self._pool: ProcessPoolExecutor | None = None

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def map(self, job: Any, document: Document) -> Iterator[Any]:
        """All that has been read is answered before a waiting input is read on."""
        held: list[Chunk] = []  # too few yet to be worth other processes
        pending: deque[Future[Any]] = deque()
        try:
            for number, chunk in enumerate(document.chunks):
                held.append(chunk)
                if self._count > 1 and (pending or len(held) == _CHUNKS_WORTH_A_POOL):
                    pending += (self._started().submit(_process, job, chunk) for chunk in held)
                    held = []
                may_warn = number == 0 and document.holds_expressions and not self._lemmatizer.knows_expressions
                if self._count == 1 or document.file.is_waiting or may_warn:
                    yield from self._finish(job, held, pending)
                while len(pending) > 2 * self._count:
                    yield pending.popleft().result()
            yield from self._finish(job, held, pending)
        except BrokenProcessPool:
            cause = "A worker process was killed, perhaps for lack of memory."
            raise WorkerKilled(f"{cause} Try fewer --threads.") from None

    def _finish(self, job: Any, held: list[Chunk], pending: deque[Future[Any]]) -> Iterator[Any]:
        while pending:
            yield pending.popleft().result()
        while held:
            yield self._work(self._lemmatizer, job, held.pop(0))

    def _started(self) -> ProcessPoolExecutor:
        if self._pool is None:
            # A fork inherits the loaded model. It is safe here, as a one-thread lemmatizer starts no thread.
            context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
            if context.get_start_method() == "fork":
                self._lemmatizer.share_cache_with_forks()
            self._pool = ProcessPoolExecutor(self._count, context, _start, (self._lemmatizer, self._work))
        return self._pool
