"""What depends on a form alone is computed once, and kept in tables of bounded size."""

from collections.abc import Callable, Sequence

import numpy as np

from lemmaflow.text.arrays import Array, Arrays, ids_of

_BYTES = 150_000_000
_BYTES_PER_OBJECT = 64
_FORMS_AT_ONCE = 512


class FormCache:
    """When full it starts afresh: frequent forms are back at once, and nothing is tracked for each word."""

    def __init__(self, encode: Callable[[list[str]], Arrays]) -> None:
        self.encode = encode
        self._rows: dict[str, int] = {}  # row 0 is unused
        self._last_row = 0
        sample = encode(["a"])
        size = sum(v.size * _BYTES_PER_OBJECT if v.dtype == object else v.nbytes for v in sample.values())
        self.capacity = max(_BYTES // (size + 4 * _BYTES_PER_OBJECT), 1000)
        self.table = {name: np.empty((self.capacity + 1, *v.shape[1:]), v.dtype) for name, v in sample.items()}

    def rows(self, words: Sequence[str]) -> Array:
        """The table's row for each word. There may be no more words than `capacity`."""
        rows = ids_of(words, self._rows)
        unknown = np.flatnonzero(rows == 0)
        missing = [words[place] for place in unknown.tolist()]
        forms = sorted(dict.fromkeys(missing), key=len)
        batches = (forms[start : start + _FORMS_AT_ONCE] for start in range(0, len(forms), _FORMS_AT_ONCE))
        if not (self._has_room(forms) and all(self._add(batch, self.encode(batch)) for batch in batches)):
            self._start_afresh()
            return self.rows(words)
        rows[unknown] = ids_of(missing, self._rows)
        return rows

    def _has_room(self, forms: list[str]) -> bool:
        return self._last_row + len(forms) <= self.capacity

    def _add(self, forms: list[str], columns: Arrays) -> bool:
        """False if they do not fit."""
        if not self._has_room(forms):
            return False
        first, self._last_row = self._last_row + 1, self._last_row + len(forms)
        for name, values in columns.items():
            self.table[name][first : self._last_row + 1] = values
        self._rows.update(zip(forms, range(first, self._last_row + 1), strict=True))
        return True

    def _start_afresh(self) -> None:
        self._rows.clear()
        self._last_row = 0
