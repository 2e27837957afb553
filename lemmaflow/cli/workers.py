"""Processing pieces in order, in this process and in others. Much of the work is Python's, so threads would not do."""

import itertools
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
from lemmaflow.runtime.documents import Output, process
from lemmaflow.runtime.lemmatizer import Lemmatizer, share_cache_with_forks
from lemmaflow.runtime.pieces import Job, Piece

_lemmatizer: Lemmatizer  # of a worker process


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _start(lemmatizer: Lemmatizer) -> None:
    global _lemmatizer
    _lemmatizer = lemmatizer
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process answers Ctrl-C

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()


def _process(job: Job, piece: Piece) -> Output:
    return process(_lemmatizer, job, piece)


class Workers:
    def __init__(self, lemmatizer: Lemmatizer, count: int) -> None:
        self._lemmatizer, self._count = lemmatizer, count
        self._pool: ProcessPoolExecutor | None = None

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def map(self, job: Job, pieces: Iterator[Piece]) -> Iterator[Output]:
        first = list(itertools.islice(pieces, 3))
        if self._count == 1 or len(first) < 3:
            yield from (process(self._lemmatizer, job, piece) for piece in itertools.chain(first, pieces))
            return
        if self._pool is None:
            # A fork inherits the loaded model. It is safe here, as a one-thread lemmatizer starts no thread.
            context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
            if context.get_start_method() == "fork":
                share_cache_with_forks(self._lemmatizer)
            self._pool = ProcessPoolExecutor(self._count, context, _start, (self._lemmatizer,))
        pending: deque[Future[Output]] = deque()
        try:
            for piece in itertools.chain(first, pieces):
                pending.append(self._pool.submit(_process, job, piece))
                if len(pending) > 2 * self._count:
                    yield pending.popleft().result()
            yield from (future.result() for future in pending)
        except BrokenProcessPool:
            raise LemmaflowError(
                "A worker process was killed, perhaps for lack of memory. Try fewer --threads."
            ) from None
