"""Processing chunks in order, in this process and in others. Much of the work is Python's, so threads would not do."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.base import Chunk, Document
from lemmaflow.runtime.documents import Job, Rendered, process
from lemmaflow.runtime.lemmatizer import Lemmatizer, share_cache_with_forks

_MOST_WORKERS_ON_WINDOWS = 61
_CHUNKS_WORTH_A_POOL = 3

_lemmatizer: Lemmatizer  # of a worker process


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _start(lemmatizer: Lemmatizer) -> None:
    global _lemmatizer
    _lemmatizer = lemmatizer
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process answers Ctrl-C
    signal.signal(signal.SIGTERM, signal.SIG_DFL)

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()


def _process(job: Job, chunk: Chunk) -> Rendered:
    return process(_lemmatizer, job, chunk)


class Workers:
    def __init__(self, lemmatizer: Lemmatizer, count: int) -> None:
        self._lemmatizer = lemmatizer
        self._count = min(count, _MOST_WORKERS_ON_WINDOWS) if sys.platform == "win32" else count
        self._pool: ProcessPoolExecutor | None = None

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def map(self, job: Job, document: Document) -> Iterator[Rendered]:
        """All that has been read is answered before a waiting input is read on."""
        held: list[Chunk] = []  # too few yet to be worth other processes
        pending: deque[Future[Rendered]] = deque()
        try:
            for chunk in document.chunks:
                held.append(chunk)
                if self._count > 1 and (pending or len(held) == _CHUNKS_WORTH_A_POOL):
                    pending += (self._started().submit(_process, job, chunk) for chunk in held)
                    held = []
                if self._count == 1 or document.file.is_waiting:
                    yield from self._finish(job, held, pending)
                while len(pending) > 2 * self._count:
                    yield pending.popleft().result()
            yield from self._finish(job, held, pending)
        except BrokenProcessPool:
            cause = "A worker process was killed, perhaps for lack of memory."
            raise LemmaflowError(f"{cause} Try fewer --threads.") from None

    def _finish(self, job: Job, held: list[Chunk], pending: deque[Future[Rendered]]) -> Iterator[Rendered]:
        while pending:
            yield pending.popleft().result()
        while held:
            yield process(self._lemmatizer, job, held.pop(0))

    def _started(self) -> ProcessPoolExecutor:
        if self._pool is None:
            # A fork inherits the loaded model. It is safe here, as a one-thread lemmatizer starts no thread.
            context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
            if context.get_start_method() == "fork":
                share_cache_with_forks(self._lemmatizer)
            self._pool = ProcessPoolExecutor(self._count, context, _start, (self._lemmatizer,))
        return self._pool
