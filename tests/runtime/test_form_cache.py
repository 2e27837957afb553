"""The bounded table of forms, and the segmenter's cache."""

from dataclasses import dataclass
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lemmaflow.runtime.form_cache import FormBatch, FormCache
from lemmaflow.segmenter.caching import cached


@dataclass
class Rows:
    value: np.ndarray


def batch_of(forms):
    return FormBatch(forms, Rows(np.array(list(map(int, forms)), int)), np.zeros(len(forms), bool))


class Numbers:
    """A smallest cache of forms that are numbers. A form's row holds its value."""

    def __init__(self):
        self.cache, self.worked_out = FormCache(Rows(np.zeros(1, int)), size_in_bytes=1), []

    def _work_out(self, forms):
        self.worked_out += forms
        yield batch_of(forms)

    def look_up(self, numbers):
        return self.cache.table.value[self.cache.rows(list(map(str, numbers)), self._work_out)].tolist()


def test_a_frequent_form_is_worked_out_once_while_rare_ones_come_and_go():
    numbers = Numbers()
    for start in range(100, 10_000, 100):
        numbers.look_up([7] * (start % 300 == 100) + list(range(start, start + 100)))
    numbers.look_up([7, 100])
    assert numbers.worked_out.count("7") == 1
    assert numbers.worked_out.count("100") == 2


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.tuples(st.booleans(), st.integers(1, 2000), st.sampled_from([0, 1, 400, 999, 1000])), max_size=12))
def test_each_form_gets_its_own_row_however_full_the_table_is(calls):
    numbers = Numbers()
    for is_added, start, count in calls:
        wanted = list(range(start, start + count))
        if is_added:
            numbers.cache.add(batch_of(list(map(str, wanted))))
        assert numbers.look_up(wanted) == wanted
    assert numbers.cache.table.value[0] == 0


def test_a_cache_still_works_after_an_interrupt_in_the_middle_of_a_change():
    def interrupted(forms):
        rows = mock.Mock()
        type(rows).value = mock.PropertyMock(side_effect=KeyboardInterrupt)
        yield FormBatch(forms, rows, None)

    numbers = Numbers()
    numbers.look_up(range(1000))
    with pytest.raises(KeyboardInterrupt):
        numbers.cache.rows(["1000", "1001"], interrupted)
    for start in (2000, 3000):
        assert numbers.look_up(range(start, start + 1000)) == list(range(start, start + 1000))


def test_the_segmenters_cache_keeps_what_keeps_coming_and_no_long_text():
    computed = []
    length = cached(lambda text: computed.append(text) or len(text), size=10)
    for number in range(100):
        assert [length(text) for text in ("often", str(number), "x" * 100)] == [5, len(str(number)), 100]
    assert length("0") == 1
    assert [computed.count(text) for text in ("often", "0", "x" * 100)] == [1, 2, 100]
