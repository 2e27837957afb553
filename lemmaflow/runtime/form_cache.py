"""What depends on a form alone is computed once, and kept in tables of bounded size."""

from collections.abc import Callable, Sequence

import numpy as np

from lemmaflow.morphology.arrays import Array, Arrays, ids_of

_BYTES = 150_000_000
_BYTES_PER_OBJECT = 64
_FORMS_AT_ONCE = 512


class FormCache:
    """When full it starts afresh: frequent forms are back at once, and nothing is tracked for each word."""

    def __init__(self, encode: Callable[[list[str]], Arrays]) -> None:
        self._encode = encode
        self._rows: dict[str, int] = {}  # row 0 is unused
        sample = encode(["a"])
        size = sum(v.size * _BYTES_PER_OBJECT if v.dtype == object else v.nbytes for v in sample.values())
        self.capacity = max(_BYTES // (size + 4 * _BYTES_PER_OBJECT), 1000)
        self.table = {name: np.empty((self.capacity + 1, *v.shape[1:]), v.dtype) for name, v in sample.items()}

    def share_with_forks(self) -> None:
        from lemmaflow.runtime.shared_forms import SharedForms

        self._encode = SharedForms(self._encode, self.capacity)

    def rows(self, words: Sequence[str]) -> Array:
        """The table's row for each word. There may be no more words than `capacity`."""
        rows = ids_of(words, self._rows)
        unknown = np.flatnonzero(rows == 0)
        missing = [words[place] for place in unknown.tolist()]
        forms = sorted(dict.fromkeys(missing), key=len)
        if len(self._rows) + len(forms) > self.capacity:
            self._rows.clear()
            return self.rows(words)
        for start in range(0, len(forms), _FORMS_AT_ONCE):
            batch, first = forms[start : start + _FORMS_AT_ONCE], len(self._rows) + 1
            for name, values in self._encode(batch).items():
                self.table[name][first : first + len(batch)] = values
            self._rows.update(zip(batch, range(first, first + len(batch)), strict=True))
        rows[unknown] = ids_of(missing, self._rows)
        return rows
