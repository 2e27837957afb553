"""What depends on a form alone is computed once, and kept in a table of bounded size."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from lemmaflow.text.arrays import Array, Arrays, ids_of, objects

# Some forms, and a row for each of them in every column.
FormBatch = tuple[list[str], Arrays]

_BYTES_PER_OBJECT = 64
_BYTES_PER_KEY = 128
_FEWEST_ROWS = 1000
_EVICTED_SHARE = 0.125
_FADING = 0.95  # each eviction multiplies the counts of use by this, so that an earlier topic's words give way


class FormCache:
    """A table with a row for each form. When it is full, the forms that were used least make room.

    Row 0 belongs to no form, and holds zeros.
    """

    def __init__(self, sample: Arrays, size_in_bytes: int) -> None:
        """Makes an empty table of about that size. `sample` is one form's row, which shows the columns."""
        row_size = sum(v.size * _BYTES_PER_OBJECT if v.dtype == object else v.nbytes for v in sample.values())
        self.capacity = max(size_in_bytes // (row_size + _BYTES_PER_KEY), _FEWEST_ROWS)
        self.table = {name: np.zeros((1 + self.capacity, *v.shape[1:]), v.dtype) for name, v in sample.items()}
        self._clear()

    def _clear(self) -> None:
        self._rows: dict[str, int] = {}
        self._forms = np.empty(1 + self.capacity, object)  # by row
        self._uses = np.zeros(1 + self.capacity, np.float32)  # by row: in how many calls it was asked for
        self._free = np.arange(1, 1 + self.capacity)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """Empties the cache if a change is cut short, as by Ctrl-C in a notebook, since its parts may then disagree."""
        try:
            yield
        except BaseException:
            self._clear()
            raise

    def rows(self, words: Sequence[str], work_out: Callable[[list[str]], Iterable[FormBatch]]) -> Array:
        """Gives the table's row for each word. There may be no more words than `capacity`.

        `work_out` gets the distinct forms that the table lacks. The rows hold until forms are next added.
        """
        rows = ids_of(words, self._rows)
        self._uses[rows] += 1
        unknown = (rows == 0).nonzero()[0]
        if len(unknown):
            missing = [words[place] for place in unknown.tolist()]
            forms = list(dict.fromkeys(missing))
            with self._changing():
                self._make_room(len(forms), needed=rows)
                for batch in work_out(forms):
                    self._store(*batch)
            rows[unknown] = ids_of(missing, self._rows)
        return rows

    def add(self, forms: list[str], columns: Arrays) -> None:
        """Stores distinct forms that were worked out elsewhere, unless the table has them already."""
        new = np.flatnonzero(ids_of(forms, self._rows) == 0)[: self.capacity]
        with self._changing():
            self._make_room(len(new), needed=[])
            self._store(*some_of((forms, columns), new))

    def _store(self, forms: list[str], columns: Arrays) -> None:
        rows, self._free = self._free[: len(forms)], self._free[len(forms) :]
        for name, column in self.table.items():
            column[rows] = columns[name]
        self._forms[rows], self._uses[rows] = objects(forms), 1
        self._rows.update(zip(forms, rows.tolist(), strict=True))

    def _make_room(self, count: int, needed: Array | list[int]) -> None:
        """Frees rows for that many forms, and leaves the `needed` rows alone."""
        if count <= len(self._free):
            return
        may_go = np.ones(len(self._uses), bool)
        may_go[0] = may_go[needed] = may_go[self._free] = False
        candidates = np.flatnonzero(may_go)
        evicted_count = max(count - len(self._free), int(_EVICTED_SHARE * self.capacity))
        evicted = candidates[np.argsort(self._uses[candidates], kind="stable")[:evicted_count]]
        for form in self._forms[evicted].tolist():
            del self._rows[form]
        self._uses *= _FADING
        self._free = np.concatenate([self._free, np.sort(evicted)])


def some_of(batch: FormBatch, places: Array) -> FormBatch:
    """Gives the batch's forms and rows at those places, which are in order."""
    forms, columns = batch
    if len(places) == len(forms):
        return batch
    return [forms[place] for place in places.tolist()], {name: column[places] for name, column in columns.items()}
