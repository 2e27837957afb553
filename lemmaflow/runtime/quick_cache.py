"""The quick path's cache. It keeps only a form's vector and settled lemma, so five times as many forms fit."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lemmaflow.heads.settling import SettlingRows
from lemmaflow.model.model_file import SettledForms
from lemmaflow.runtime.form_cache import FormBatch, FormCache
from lemmaflow.runtime.predictor import Predictor
from lemmaflow.text.arrays import Array, ids_of, objects
from lemmaflow.text.records import nfc

_BYTES = 58_000_000


@dataclass
class QuickRows:
    form: Array  # as the model reads it
    vector: Array
    lemma: Array  # it holds only if the form is settled
    is_settled: Array

    @classmethod
    def of(cls, rows: SettlingRows) -> "QuickRows":
        return cls(rows.form, rows.vector, rows.lemma, rows.is_settled)


class QuickCache(FormCache[QuickRows]):
    """On a miss, it takes a form from those that the model file has `stored`, or else from the predictor's encoder."""

    def __init__(self, predictor: Predictor, stored: SettledForms) -> None:
        super().__init__(QuickRows.of(predictor.encoder.encode(["a"]).rows), _BYTES)
        self._predictor, self._stored = predictor, stored

    def look_up(self, words: Sequence[str]) -> Array:
        """Returns each word's row in `table`."""
        return self.rows(words, self._compute)

    @cached_property
    def _stored_ids(self) -> dict[str, int]:
        return dict(zip(self._stored.forms, itertools.count(1)))

    def _compute(self, forms: list[str]) -> Iterator[FormBatch[QuickRows]]:
        ids = ids_of(forms, self._stored_ids)
        is_stored = ids > 0
        if is_stored.any():
            yield self._stored_batch(objects(forms)[is_stored].tolist(), ids[is_stored] - 1)
        for batch in self._predictor.encoder.batches(objects(forms)[~is_stored].tolist()):
            self._predictor.cache.add(batch.select(np.flatnonzero(~batch.rows.is_settled)))  # they need full rows
            yield FormBatch(batch.forms, QuickRows.of(batch.rows), batch.lost_letters)

    def _stored_batch(self, forms: list[str], indexes: Array) -> FormBatch[QuickRows]:
        lemmas = objects([self._stored.lemmas[index] for index in indexes.tolist()])
        as_read = objects([self._predictor.preprocessor.spelling.read(nfc(form)) for form in forms])
        rows = QuickRows(as_read, self._stored.vectors[indexes], lemmas, is_settled=np.ones(len(forms), bool))
        return FormBatch(forms, rows, lost_letters=np.zeros(len(forms), bool))
