"""A pool of worker processes that answers tasks in order. Threads would not do, since the work holds the GIL.

Each worker has a pipe of its own and shares no queue, so one that dies at any moment cannot make the command hang.
"""

import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any

from lemmaflow.errors import STOP_SIGNALS, WorkerKilled

_MOST_WORKERS_ON_WINDOWS = 61
_TASKS_WORTH_A_POOL = 3
_MOST_FORKS = 8  # in training, where each takes some hundreds of MB

Work = Callable[[Any], Any]  # it reaches each worker once, with the models that it holds


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def attempt(work: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return work(*arguments)
    except Exception as error:
        return error


def _serve(pipe: Connection, work: Work) -> None:
    logging.getLogger("lemmaflow").setLevel(logging.ERROR)  # or each worker would repeat a warning
    for number in STOP_SIGNALS:  # the main process answers Ctrl-C and a closed terminal
        signal.signal(number, signal.SIG_DFL if number == signal.SIGTERM else signal.SIG_IGN)
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        while True:
            pipe.send(attempt(work, pipe.recv()))
    except (EOFError, OSError):  # the main process has gone
        os._exit(1)


@contextmanager
def _signals_held() -> Iterator[None]:
    """Blocks the stop signals, since a new worker must not get one before it has set its own handlers."""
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
        remedy = "Try fewer --threads, or in training a lower trainer.threads."
        raise WorkerKilled(f"A worker process was killed, perhaps for lack of memory. {remedy}") from None


class Workers:
    """Answers each task with the work's result, or with the exception that it raised.

    The processes start only once several tasks wait. Until then, the work is done in this one.
    """

    def __init__(self, work: Work, count: int) -> None:
        self._work = work
        self._count = min(count, _MOST_WORKERS_ON_WINDOWS) if sys.platform == "win32" else count
        self._processes: dict[Any, BaseProcess] = {}  # by our end of its pipe
        self._unsent: deque[Any] = deque()
        self._busy: dict[Any, int] = {}  # by pipe: the number of its worker's task
        self._answers: dict[int, Any] = {}  # by that number, until they are taken
        self._sent = self._taken = 0

    def close(self) -> None:
        """Kills the workers. That is safe, since they write no file, and one may be deadlocked on a dead one's lock."""
        for worker in self._processes.values():
            worker.kill()
        for pipe, worker in self._processes.items():
            worker.join()
            pipe.close()

    def submit(self, task: Any) -> None:
        self._unsent.append(task)
        if not self._processes and self._count > 1 and len(self._unsent) >= _TASKS_WORTH_A_POOL:
            self._start()
        while self._processes and self._unsent:
            self._send(self._unsent.popleft())

    def take(self) -> Any:
        """Waits for the answer to the oldest task."""
        if not self._processes:
            return attempt(self._work, self._unsent.popleft())
        while self._taken not in self._answers:
            self._receive()
        self._taken += 1
        return self._answers.pop(self._taken - 1)

    def _send(self, task: Any) -> None:
        """Waits for an idle worker. Sending to a busy one could fill both pipes, and deadlock."""
        while len(self._busy) == self._count:
            self._receive()
        pipe = next(pipe for pipe in self._processes if pipe not in self._busy)
        with _deaths_as_errors():
            pipe.send(task)
        self._busy[pipe] = self._sent
        self._sent += 1

    def _receive(self) -> None:
        """Waits for any worker, and stores its answer. A dead worker's pipe is ready too, and reading it fails."""
        ready: list[Any] = wait(list(self._processes))
        for pipe in ready:
            with _deaths_as_errors():
                answer = pipe.recv()
            self._answers[self._busy.pop(pipe)] = answer

    def _start(self) -> None:
        # A fork inherits the loaded models. That is safe, since a model with one thread starts no others.
        context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        with _signals_held():
            for _ in range(self._count):
                ours, theirs = context.Pipe()
                worker = context.Process(target=_serve, args=(theirs, self._work), daemon=True)
                worker.start()
                theirs.close()
                self._processes[ours] = worker


def map_on_cores(work: Work, tasks: Sequence[Any], cores: int) -> list[Any]:
    """Does the tasks in forked processes. Where a process would have to start afresh, it does them in this one."""
    can_fork = sys.platform == "linux" and not multiprocessing.current_process().daemon
    with closing(Workers(work, min(cores, len(tasks), _MOST_FORKS) if can_fork else 1)) as workers:
        for task in tasks:
            workers.submit(task)
        answers = [workers.take() for _ in tasks]
    if error := next((answer for answer in answers if isinstance(answer, Exception)), None):
        raise error
    return answers
