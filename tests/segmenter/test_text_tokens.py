"""Finding runs in bulk must give what cutting each run on its own does."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lemmaflow.segmenter.run_cutting import cut_run
from lemmaflow.segmenter.text_tokens import TextCutter
from lemmaflow.segmenter.token_flags import MAY_BE_JOINED, MAY_EXPAND
from lemmaflow.text.records import Record
from lemmaflow.training.segmenter import learn_segmenter

PIECES = [
    "arma",
    "Coss",
    "virumque",
    "QUE",
    "a",
    "мир",
    "ΟΔΟΣ",
    "é",
    "ʻ",
    "ǃ",
    "e\u0301",
    "字",
    "7",
    "\u00ad",
    "\ud800",
]
TEXTS = st.lists(st.sampled_from([*PIECES, *'.,;!)"-', " ", " ", " ", "\u00a0", "\n\n"]), max_size=30).map("".join)


@pytest.fixture(scope="module")
def segmenter():
    return learn_segmenter([Record(("arma", "virum", "que", "cano"))] * 2).with_language_data(["que"], ["Coss."])


@pytest.fixture(scope="module")
def cutter(segmenter):
    return TextCutter(segmenter.tokenizer, segmenter.expander, segmenter.vocabulary, [])


@pytest.mark.parametrize("padding", ["", " " * 500], ids=["short", "long"])
@given(text=TEXTS)
def test_a_text_has_the_tokens_and_flags_of_its_runs(segmenter, cutter, padding, text):
    text += padding
    expected = [
        (form, clean, run.start() + start, run.start() + end)
        for run in re.finditer(r"\S+", text)
        for form, clean, start, end in cut_run(run[0], "A", segmenter.tokenizer, segmenter.vocabulary)
    ]
    tokens = cutter.tokens(text)
    assert list(zip(tokens.forms, tokens.cleans, tokens.starts, tokens.ends, strict=True)) == expected
    for clean, flags in zip(tokens.cleans, tokens.flags, strict=True):
        assert flags & ~(MAY_EXPAND | MAY_BE_JOINED) == cutter.facts(clean).flags()
        assert flags & MAY_EXPAND or not segmenter.expander.expansions(clean)


@given(st.lists(st.sampled_from(["arma", "que", "-", "\u00ad", "\n", "\r", " ", ".", "7"]), max_size=20).map("".join))
def test_broken_words_are_found_alike_in_short_and_long_texts(cutter, text):
    assert cutter.tokens(text) == cutter.tokens(text + " " * 500)
