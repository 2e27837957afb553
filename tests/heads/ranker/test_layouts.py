import pytest
from hypothesis import given
from hypothesis import strategies as st

from lemmaflow.heads.ranker.expressions.layouts import align, lay_out
from lemmaflow.text.records import expression, plain_separator

phrases = st.from_regex(r"[ab]{1,4}([ '-][ab]{1,4}){0,3}", fullmatch=True)


@pytest.mark.slow
@given(phrases, phrases)
def test_any_pair_of_expressions_can_be_aligned_and_laid_out_again(form, lemma):
    record = expression(form, lemma)
    assert plain_separator(lay_out(record, *align(record))) == lemma


def test_alignment_finds_merges_moves_and_drops():
    assert align(expression("néo-classiques", "néoclassique")) == (("néo", "classique"), ((0, ""), (0, None)))
    assert align(expression("pruskie błękity", "błękit pruski")) == (("pruski", "błękit"), ((1, None), (-1, None)))
    assert align(expression("na grúpaí stiúrtha", "grúpa stiúrtha"))[0] == (None, "grúpa", "stiúrtha")
