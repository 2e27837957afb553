"""Lets forked workers use each other's work on forms, which is most of the work on a new text."""

import mmap
import multiprocessing
import pickle
from collections.abc import Callable, Sequence

import numpy as np

from lemmaflow.model.model_file import SettledForms
from lemmaflow.runtime.form_cache import FormCache
from lemmaflow.text.arrays import Array, Arrays

_JOURNAL_BYTES = 20_000_000


def _shared(column: Array) -> Array:
    if column.dtype == object:
        return column
    return np.frombuffer(mmap.mmap(-1, column.nbytes), column.dtype).reshape(column.shape)


class SharedFormCache(FormCache):
    """Make it before forking. Once it is full, each worker goes on with a table of its own.

    Numbers lie in shared memory. Strings cannot, so each worker copies them from a journal that only grows.
    """

    def __init__(self, encode: Callable[[list[str]], Arrays], settled: SettledForms | None = None) -> None:
        self._own_table: Arrays | None = None
        super().__init__(encode, settled)
        self._own_table, self.table = self.table, {name: _shared(column) for name, column in self.table.items()}
        super()._start_afresh()
        self._lock, self._journal = multiprocessing.get_context("fork").Lock(), mmap.mmap(-1, _JOURNAL_BYTES)

    def rows(self, words: Sequence[str], lemmas_only: bool = False) -> Array:
        if self.table is not self._own_table:
            with self._lock:
                self._catch_up()
        return super().rows(words, lemmas_only)

    def _catch_up(self) -> None:
        while self._journal[self._journal.tell()]:  # the unwritten part is all zeros
            super()._add(*pickle.load(self._journal))

    def _add(self, forms: list[str], columns: Arrays) -> bool:
        if self.table is self._own_table:
            return super()._add(forms, columns)
        entry = pickle.dumps((forms, {name: values for name, values in columns.items() if values.dtype == object}))
        with self._lock:
            self._catch_up()
            if fits := self._journal.tell() + len(entry) < _JOURNAL_BYTES and super()._add(forms, columns):
                self._journal.write(entry)
        return fits

    def _start_afresh(self) -> None:
        self.table = self._own_table or self.table
        super()._start_afresh()
