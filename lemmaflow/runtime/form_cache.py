"""A cache of what depends on a form alone, as a table of bounded size."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from lemmaflow.text.arrays import Array, ids_of, objects

Rows = TypeVar("Rows")  # a dataclass of arrays, each with a row for each form

_BYTES_PER_OBJECT = 64
_BYTES_PER_KEY = 128
_FEWEST_ROWS = 1000
_EVICTED_SHARE = 0.125
_DECAY = 0.95  # of the counts of use, at each eviction, so that an earlier topic's words are evicted in time


@dataclass
class FormBatch(Generic[Rows]):
    forms: list[str]
    rows: Rows
    lost_letters: Array  # reading the form took out letters that its lemma may need; see `Preprocessor.whole_lemma`

    def select(self, indexes: Array) -> "FormBatch[Rows]":
        """Keeps the forms at these indexes, which are in order."""
        if len(indexes) == len(self.forms):
            return self
        rows = type(self.rows)(**{name: column[indexes] for name, column in vars(self.rows).items()})
        return FormBatch([self.forms[index] for index in indexes.tolist()], rows, self.lost_letters[indexes])


class FormCache(Generic[Rows]):
    """A table with a row for each form. When it is full, it evicts the least frequently used.

    Row 0 belongs to no form, and holds zeros.
    """

    def __init__(self, sample: Rows, size_in_bytes: int, most_rows: int = sys.maxsize) -> None:
        """Makes an empty table of at most that size. `sample` is one form's row, which shows the columns."""
        columns: dict[str, Array] = vars(sample)
        row_size = sum(v.size * _BYTES_PER_OBJECT if v.dtype == object else v.nbytes for v in columns.values())
        self.capacity = max(min(size_in_bytes // (row_size + _BYTES_PER_KEY), most_rows), _FEWEST_ROWS)
        size = 1 + self.capacity
        self.table = type(sample)(**{name: np.zeros((size, *v.shape[1:]), v.dtype) for name, v in columns.items()})
        self.lost_letters = np.zeros(size, bool)
        self._clear()

    def _clear(self) -> None:
        self._rows: dict[str, int] = {}
        self._forms = np.empty(1 + self.capacity, object)  # by row
        self._uses = np.zeros(1 + self.capacity, np.float32)  # by row: in how many calls it was asked for
        self._free = np.arange(1, 1 + self.capacity)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """Empties the cache if a change is interrupted, as by Ctrl-C in a notebook, since it may be inconsistent."""
        try:
            yield
        except BaseException:
            self._clear()
            raise

    def rows(self, words: Sequence[str], compute: Callable[[list[str]], Iterable[FormBatch[Rows]]]) -> Array:
        """Looks up the table's row for each word. There may be no more words than `capacity`.

        `compute` gets the distinct forms that miss the cache. The rows are valid until forms are next added.
        """
        rows = ids_of(words, self._rows)
        self._uses[rows] += 1
        misses = (rows == 0).nonzero()[0]
        if len(misses):
            missing = [words[index] for index in misses.tolist()]
            forms = list(dict.fromkeys(missing))
            with self._changing():
                self._make_room(len(forms), needed=rows)
                for batch in compute(forms):
                    self._store(batch)
            rows[misses] = ids_of(missing, self._rows)
        return rows

    def add(self, batch: FormBatch[Rows]) -> None:
        """Stores distinct forms that were computed elsewhere, unless the table has them already."""
        new = np.flatnonzero(ids_of(batch.forms, self._rows) == 0)[: self.capacity]
        with self._changing():
            self._make_room(len(new), needed=[])
            self._store(batch.select(new))

    def _store(self, batch: FormBatch[Rows]) -> None:
        rows, self._free = self._free[: len(batch.forms)], self._free[len(batch.forms) :]
        for name, column in vars(self.table).items():
            column[rows] = getattr(batch.rows, name)
        self.lost_letters[rows] = batch.lost_letters
        self._forms[rows], self._uses[rows] = objects(batch.forms), 1
        self._rows.update(zip(batch.forms, rows.tolist(), strict=True))

    def _make_room(self, count: int, needed: Array | list[int]) -> None:
        """Frees rows for that many forms, and evicts none of the `needed` rows."""
        if count <= len(self._free):
            return
        is_evictable = np.ones(len(self._uses), bool)
        is_evictable[0] = is_evictable[needed] = is_evictable[self._free] = False
        evictable = np.flatnonzero(is_evictable)
        evicted_count = max(count - len(self._free), int(_EVICTED_SHARE * self.capacity))
        evicted = evictable[np.argsort(self._uses[evictable], kind="stable")[:evicted_count]]
        for form in self._forms[evicted].tolist():
            del self._rows[form]
        self._uses *= _DECAY
        self._free = np.concatenate([self._free, np.sort(evicted)])
