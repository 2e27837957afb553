"""Lets forked workers use each other's work on forms, which is most of the work on a new text."""

import mmap
import multiprocessing
import pickle
from collections.abc import Callable

import numpy as np

from lemmaflow.morphology.arrays import Array, Arrays, ids_of

_JOURNAL_BYTES = 20_000_000


def _column(like: Array, rows: int) -> Array:
    if like.dtype == object:
        return np.empty((rows, *like.shape[1:]), object)
    return np.frombuffer(mmap.mmap(-1, rows * like[0].nbytes), like.dtype).reshape(rows, *like.shape[1:])


class SharedForms:
    """Stands in for `encode`; make it before forking. It keeps the first `capacity` forms that any worker meets.

    Numbers lie in shared memory. Strings cannot, so each worker copies them from a journal that only grows.
    """

    def __init__(self, encode: Callable[[list[str]], Arrays], capacity: int) -> None:
        self._encode, self._capacity = encode, capacity
        self._table = {name: _column(values, capacity + 1) for name, values in encode(["a"]).items()}
        self._lock, self._journal = multiprocessing.get_context("fork").Lock(), mmap.mmap(-1, _JOURNAL_BYTES)
        self._rows: dict[str, int] = {}  # row 0 is unused
        self._last_row = 0

    def __call__(self, forms: list[str]) -> Arrays:
        with self._lock:
            self._catch_up()
        rows = ids_of(forms, self._rows)
        found = {name: column.take(rows, axis=0) for name, column in self._table.items()}
        if missing := [forms[place] for place in np.flatnonzero(rows == 0).tolist()]:
            encoded = self._encode(missing)
            self._publish(missing, encoded)
            for name, values in encoded.items():
                found[name][rows == 0] = values
        return found

    def _catch_up(self) -> None:
        while self._journal[self._journal.tell()]:  # the unwritten part is all zeros
            self._append(*pickle.load(self._journal))

    def _append(self, forms: list[str], columns: Arrays) -> None:
        first, self._last_row = self._last_row + 1, self._last_row + len(forms)
        for name, values in columns.items():
            self._table[name][first : self._last_row + 1] = values
        self._rows.update(zip(forms, range(first, self._last_row + 1), strict=True))

    def _publish(self, forms: list[str], encoded: Arrays) -> None:
        if self._last_row + len(forms) > self._capacity:
            return
        entry = pickle.dumps((forms, {name: values for name, values in encoded.items() if values.dtype == object}))
        with self._lock:
            self._catch_up()
            if self._last_row + len(forms) <= self._capacity and self._journal.tell() + len(entry) < _JOURNAL_BYTES:
                self._append(forms, encoded)
                self._journal.write(entry)
