"""What plain lemmatizing needs of every word: its vector, and its lemma if its form settles that.

Such a brief row is a fifth of a whole one, so many more forms fit. Only the other forms need their whole rows too.
"""

import itertools
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from lemmaflow.model.model_file import SettledForms
from lemmaflow.runtime.form_cache import FormBatch, FormCache, some_of
from lemmaflow.runtime.predictor import Predictor
from lemmaflow.text.arrays import Array, Arrays, ids_of, objects

_BYTES = 62_000_000
_COLUMNS = ("vector", "settled", "is_settled", "may_be_foreign")


class BriefCache:
    """A cache of brief rows, one for each form.

    It takes a form from the model's `stored` ones if it can, and has the predictor work it out otherwise.
    """

    def __init__(self, predictor: Predictor, stored: SettledForms) -> None:
        self._predictor, self._stored = predictor, stored
        self._cache = FormCache({name: predictor.cache.table[name][:1] for name in _COLUMNS}, _BYTES)
        self.table, self.capacity = self._cache.table, self._cache.capacity

    def rows(self, words: Sequence[str]) -> Array:
        """Gives each word's row in `table`."""
        return self._cache.rows(words, self._work_out)

    @cached_property
    def _stored_ids(self) -> dict[str, int]:
        return dict(zip(self._stored.forms, itertools.count(1)))

    def _work_out(self, forms: list[str]) -> Iterator[FormBatch]:
        ids = ids_of(forms, self._stored_ids)
        is_stored = ids > 0
        if is_stored.any():
            yield objects(forms)[is_stored].tolist(), self._stored_columns(ids[is_stored] - 1)
        for batch in self._predictor.encoder.batches(objects(forms)[~is_stored].tolist()):
            _, columns = batch
            self._predictor.cache.add(*some_of(batch, np.flatnonzero(~columns["is_settled"])))
            yield batch

    def _stored_columns(self, places: Array) -> Arrays:
        return {
            "vector": self._stored.vectors[places],
            "settled": objects([self._stored.lemmas[place] for place in places.tolist()]),
            "is_settled": np.ones(len(places), bool),
            "may_be_foreign": np.zeros(len(places), bool),
        }
