"""Packed strings give what plain strings would."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from lemmaflow.heads.ranker.lexicon.packed import AffixCounts, BloomFilter, Packed, shared_ending


@given(st.lists(st.tuples(st.text("ab", min_size=1, max_size=20), st.text("ab", min_size=1, max_size=20)), min_size=1))
def test_packed_strings_agree_with_plain_comparison(pairs):
    def shared(a, b):
        return next((n for n, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))

    first, second = (Packed(strings) for strings in zip(*pairs, strict=True))
    assert first.shared_start(second, np.arange(len(pairs))).tolist() == [shared(a, b) for a, b in pairs]
    endings = [8 if a == b else min(shared(a[::-1], b[::-1]), 8) for a, b in pairs]
    assert shared_ending(first.tails, second.tails).tolist() == endings


words = st.lists(st.text("abé", min_size=1, max_size=10), min_size=1, max_size=8)


@given(words, words)
def test_affix_counts_agree_with_counting_strings(known, wanted):
    endings = AffixCounts.build(Packed(known).tails).log_counts(Packed(wanted).tails)
    beginnings = AffixCounts.build(Packed(known).heads).log_counts(Packed(wanted).heads)
    for row, word in enumerate(wanted):
        for size in range(1, min(len(word), 8) + 1):
            assert round(np.expm1(endings[row, size - 1])) == sum(other.endswith(word[-size:]) for other in known)
            assert round(np.expm1(beginnings[row, size - 1])) == sum(other.startswith(word[:size]) for other in known)


@given(words, st.text("ab", max_size=4))
def test_a_bloom_filter_never_denies_an_edited_string_that_it_holds(forms, ending):
    cuts = np.array([[max(len(form) - 2, 1)] for form in forms])
    bloom_filter = BloomFilter([form[:cut] + ending for form, (cut,) in zip(forms, cuts, strict=True)])
    assert bloom_filter.may_hold(
        Packed(forms).fingerprints_after_edit(cuts, Packed([ending]), np.zeros_like(cuts))
    ).all()


def test_a_bloom_filter_denies_most_other_strings():
    bloom_filter = BloomFilter([f"word{n}" for n in range(100)])
    assert bloom_filter.may_hold(Packed([f"other{n}" for n in range(1000)]).fingerprints()).mean() < 0.1
