"""The sample that data.max_words takes."""

import random
from collections import Counter

import pytest

from lemmaflow.corpus.splits import sample_runs
from lemmaflow.text.records import Record


def sentences(words, convention=""):
    lengths, records = random.Random(words), []
    while words > 0:
        records.append(Record(("a",) * lengths.randint(1, 25), line=len(records), convention=convention))
        words -= len(records[-1].words)
    return records


@pytest.mark.parametrize("words", [100, 1000, 3000, 5000, 100_000])
def test_a_sample_has_about_the_words_asked_for_from_all_over_the_corpus(words):
    corpus = sentences(165_000)
    taken, rest = sample_runs(corpus, words)
    assert sum(len(record.words) for record in taken) == pytest.approx(words, rel=0.03, abs=15)
    assert taken[0].line < len(corpus) / 4
    assert taken[-1].line > len(corpus) * 3 / 4
    assert len(taken) + len(rest) == len(corpus)


def test_a_sample_is_never_empty_and_a_small_corpus_is_taken_whole():
    long_ones = [Record(("a",) * 500)] * 3
    assert sample_runs(long_ones, 100) == (long_ones[:1], long_ones[1:])
    assert sample_runs(long_ones, 1500) == sample_runs(long_ones, None) == (long_ones, [])


@pytest.mark.parametrize(
    ("sizes", "expected"),
    [
        ((40_000, 1_000, 30_000, 30_000), (15_000, 1_000, 4_500, 4_500)),
        ((40_000, 2_000), (23_000, 2_000)),
        ((5_000, 60_000), (5_000, 20_000)),
    ],
)
def test_the_first_convention_is_favoured_and_the_others_share_the_rest(sizes, expected):
    corpus = [record for number, size in enumerate(sizes) for record in sentences(size, str(number))]
    taken = Counter(record.convention for record in sample_runs(corpus, 25_000)[0] for _ in record.words)
    assert tuple(taken.values()) == pytest.approx(expected, rel=0.03)
