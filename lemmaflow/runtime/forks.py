"""A lock that a forked child never inherits while it is held."""

import os
import threading
import weakref

_locks: weakref.WeakSet["ForkSafeLock"] = weakref.WeakSet()
_held: list["ForkSafeLock"] = []
_forking = threading.Lock()


class ForkSafeLock:
    """A lock that makes a fork wait until it is free, since no other thread lives on in the child to free it."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        with _forking:
            _locks.add(self)

    def __enter__(self) -> None:
        with _forking:  # lets a waiting fork go first, or a busy thread could retake the lock again and again
            pass
        self.lock.acquire()

    def __exit__(self, *_: object) -> None:
        self.lock.release()


def _before_fork() -> None:
    _forking.acquire()
    for guard in list(_locks):
        guard.lock.acquire()
        _held.append(guard)


def _after_fork() -> None:
    while _held:
        _held.pop().lock.release()
    _forking.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork)
