"""What depends on a form alone is computed once, and kept in tables of bounded size."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from lemmaflow.model.model_file import SettledForms
from lemmaflow.text.arrays import Array, Arrays, ids_of, objects

_BYTES = 105_000_000
_BYTES_PER_OBJECT = 64
_FORMS_AT_ONCE = 512


class FormCache:
    """When full it starts afresh: frequent forms are back at once, and nothing is tracked for each word.

    Row 0 is unused. The next rows belong to the `settled` forms, and lack most columns.
    """

    def __init__(self, encode: Callable[[list[str]], Arrays], settled: SettledForms | None = None) -> None:
        self.encode, self.settled = encode, settled or SettledForms()
        self._rows: dict[str, int] = {}
        self._last_row = 0
        sample = encode(["a"])
        size = sum(v.size * _BYTES_PER_OBJECT if v.dtype == object else v.nbytes for v in sample.values())
        self.capacity = max(_BYTES // (size + 4 * _BYTES_PER_OBJECT), 1000)
        self._end = 1 + len(self.settled.forms) + self.capacity
        self.table = {name: np.zeros((self._end, *v.shape[1:]), v.dtype) for name, v in sample.items()}
        self._start_afresh()
        if self.settled.forms:  # a view of the table, so that the vectors are not held twice
            self.settled = replace(self.settled, vectors=self.table["vector"][1 : self._last_row + 1])

    def rows(self, words: Sequence[str], lemmas_only: bool = False) -> Array:
        """The table's row for each word. There may be no more words than `capacity`."""
        rows = ids_of(words, self._rows)
        unknown = (rows <= (0 if lemmas_only else len(self.settled.forms))).nonzero()[0]
        if not len(unknown):
            return rows
        missing = [words[place] for place in unknown.tolist()]
        forms = sorted(dict.fromkeys(missing), key=len)
        if self._last_row + len(forms) >= self._end:
            self._start_afresh()
            return self.rows(words, lemmas_only)
        for start in range(0, len(forms), _FORMS_AT_ONCE):
            self._add(forms[start : start + _FORMS_AT_ONCE])
        rows[unknown] = ids_of(missing, self._rows)
        return rows

    def _add(self, forms: list[str]) -> None:
        columns = self.encode(forms)
        first, self._last_row = self._last_row + 1, self._last_row + len(forms)
        for name, values in columns.items():
            self.table[name][first : self._last_row + 1] = values
        self._rows.update(zip(forms, range(first, self._last_row + 1), strict=True))

    def _start_afresh(self) -> None:
        self._rows = dict(zip(self.settled.forms, itertools.count(1)))
        self._last_row = len(self.settled.forms)
        if self.settled.forms:
            rows = slice(1, self._last_row + 1)
            self.table["vector"][rows] = self.settled.vectors
            self.table["settled"][rows] = objects(self.settled.lemmas)
            self.table["is_settled"][rows] = True
