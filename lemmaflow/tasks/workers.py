"""Processing chunks in order, in this process and in others. Much of the work is Python's, so threads would not do.

Each worker has a pipe of its own and shares no queue, so one that dies at any moment cannot make the command hang.
"""

import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any

from lemmaflow.errors import STOP_SIGNALS, WorkerKilled
from lemmaflow.formats.base import Chunk, Document
from lemmaflow.runtime.lemmatizer import Lemmatizer
from lemmaflow.tasks.languages import Models

_MOST_WORKERS_ON_WINDOWS = 61
_CHUNKS_WORTH_A_POOL = 3

# What is done with a chunk, given the lemmatizer and the job. It reaches each worker once; the job comes each time.
Work = Callable[[Any, Any, Chunk], Any]


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _serve(pipe: Connection, lemmatizer: Lemmatizer | Models, work: Work) -> None:
    """Runs a worker for its whole life. It answers each chunk with its result, or with the error that it raised."""
    logging.getLogger("lemmaflow").setLevel(logging.ERROR)  # or each worker would repeat a warning
    for number in STOP_SIGNALS:  # the main process answers Ctrl-C and a closed terminal
        signal.signal(number, signal.SIG_DFL if number == signal.SIGTERM else signal.SIG_IGN)
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        while True:
            job, chunk = pipe.recv()
            try:
                answer = work(lemmatizer, job, chunk)
            except Exception as error:
                answer = error
            pipe.send(answer)
    except (EOFError, OSError):  # the main process has gone
        os._exit(1)


@contextmanager
def _signals_held() -> Iterator[None]:
    """Holds the stop signals back, since a new worker must not get one before it has set its own handlers."""
    earlier = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS) if sys.platform != "win32" else None
    try:
        yield
    finally:
        if earlier is not None:
            signal.pthread_sigmask(signal.SIG_SETMASK, earlier)


@contextmanager
def _deaths_as_errors() -> Iterator[None]:
    try:
        yield
    except (EOFError, OSError):
        raise WorkerKilled("A worker process was killed, perhaps for lack of memory. Try fewer --threads.") from None


class Workers:
    def __init__(self, lemmatizer: Lemmatizer | Models, count: int, work: Work) -> None:
        self._lemmatizer, self._work = lemmatizer, work
        self._count = min(count, _MOST_WORKERS_ON_WINDOWS) if sys.platform == "win32" else count
        self._processes: dict[Any, BaseProcess] = {}  # by our end of its pipe
        self._busy: dict[Any, int] = {}  # the number of the chunk that each has
        self._answers: dict[int, Any] = {}  # by that number, until it is their turn
        self._sent = self._given = 0

    def close(self) -> None:
        """Kills the workers, which is safe since they write no file. One may be waiting for a dead one's lock."""
        for worker in self._processes.values():
            worker.kill()
        for pipe, worker in self._processes.items():
            worker.join()
            pipe.close()

    def map(self, job: Any, document: Document) -> Iterator[Any]:
        """Gives the work's result for each chunk of a document, in order.

        When the input pauses, all that has been read is answered before any more is read.
        """
        while self._busy:  # workers may still have the chunks of a file that failed
            self._receive()
        self._answers, self._given = {}, self._sent
        held: list[Chunk] = []  # too few yet to be worth other processes
        for number, chunk in enumerate(document.chunks):
            held.append(chunk)
            if self._count > 1 and (self._given < self._sent or len(held) == _CHUNKS_WORTH_A_POOL):
                while held:
                    self._send(job, held.pop(0))
            may_warn = number == 0 and document.holds_expressions and not self._lemmatizer.knows_expressions
            if self._count == 1 or document.file.is_waiting or may_warn:
                yield from self._finish(job, held)
            while self._given in self._answers or self._sent - self._given > 2 * self._count:
                yield self._next_answer()
        yield from self._finish(job, held)

    def _finish(self, job: Any, held: list[Chunk]) -> Iterator[Any]:
        while self._given < self._sent:
            yield self._next_answer()
        while held:
            yield self._work(self._lemmatizer, job, held.pop(0))

    def _send(self, job: Any, chunk: Chunk) -> None:
        """Sends a chunk to an idle worker. One that was sending its answer would wait for us, and we for it."""
        if not self._processes:
            self._start()
        while len(self._busy) == self._count:
            self._receive()
        pipe = next(pipe for pipe in self._processes if pipe not in self._busy)
        with _deaths_as_errors():
            pipe.send((job, chunk))
        self._busy[pipe] = self._sent
        self._sent += 1

    def _receive(self) -> None:
        """Waits for any worker, and stores its answer. A dead worker's pipe is ready too, and reading it fails."""
        ready: list[Any] = wait(list(self._processes))
        for pipe in ready:
            with _deaths_as_errors():
                answer = pipe.recv()
            self._answers[self._busy.pop(pipe)] = answer

    def _next_answer(self) -> Any:
        while self._given not in self._answers:
            self._receive()
        answer = self._answers.pop(self._given)
        self._given += 1
        if isinstance(answer, Exception):
            raise answer
        return answer

    def _start(self) -> None:
        # A fork inherits the loaded model. It is safe here, as a one-thread lemmatizer starts no thread.
        context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        with _signals_held():
            for _ in range(self._count):
                ours, theirs = context.Pipe()
                worker = context.Process(target=_serve, args=(theirs, self._lemmatizer, self._work), daemon=True)
                worker.start()
                theirs.close()
                self._processes[ours] = worker
