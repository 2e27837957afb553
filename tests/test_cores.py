"""Sharing the preparation of a run among the cores."""

import os
import sys

import pytest

from lemmaflow import LemmaflowError
from lemmaflow.workers import map_on_cores


@pytest.mark.parametrize("cores", [1, 2])
def test_the_answers_come_in_order(cores):
    assert map_on_cores(lambda number: number**2, range(7), cores) == [0, 1, 4, 9, 16, 25, 36]
    assert map_on_cores(str, [], cores) == []


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks safely")
def test_other_processes_do_the_work():
    assert len(set(map_on_cores(lambda _: os.getpid(), range(6), 2)) - {os.getpid()}) == 2


def test_an_error_reaches_the_caller():
    def work(number):
        if number == 4:
            raise LemmaflowError("a bad word list")

    with pytest.raises(LemmaflowError, match="a bad word list"):
        map_on_cores(work, range(6), 2)
