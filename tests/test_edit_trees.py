import json

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from lemmaflow.corpus.records import expression, plain_separator
from lemmaflow.morphology.alignment import align, lay_out
from lemmaflow.morphology.arrays import Packed, shared_ending
from lemmaflow.morphology.edit_trees import TreeIndex, apply_tree, build_tree, tree_from_lists

any_text = st.text(min_size=1, max_size=12)
overlapping = st.text("ab", min_size=1, max_size=7)


@given(any_text | overlapping, any_text | overlapping, st.integers(1, 2))
def test_a_tree_gives_back_its_lemma_also_after_json(form, lemma, shortest):
    tree = tree_from_lists(json.loads(json.dumps(build_tree(form, lemma, shortest))))
    assert apply_tree(tree, form) == lemma


def test_the_papers_trees_apply_to_other_words():
    assert apply_tree(build_tree("sang", "sing"), "rang") == "ring"
    assert apply_tree(build_tree("achieving", "achieve"), "making") == "make"
    assert apply_tree(build_tree("sang", "sing"), "achieving") is None


def test_a_tree_never_gives_an_empty_lemma():
    assert apply_tree(build_tree("cats", "cat"), "s") is None


@given(st.lists(st.tuples(overlapping, overlapping), max_size=30), st.lists(st.text("abż", max_size=12), max_size=10))
def test_the_index_agrees_with_trying_every_tree(pairs, others):
    trees, forms = [build_tree(*pair) for pair in pairs] * 5, [*others, *(form for form, _ in pairs)]
    fits = [[apply_tree(tree, form) is not None for tree in trees] for form in forms]
    index = TreeIndex(trees)
    assert index.unpack(index.bits(forms)).tolist() == fits
    assert np.transpose(index.applicable(forms)).tolist() == np.argwhere(fits).tolist()


@given(st.lists(st.tuples(st.text("ab", min_size=1, max_size=20), st.text("ab", min_size=1, max_size=20)), min_size=1))
def test_packed_strings_agree_with_plain_comparison(pairs):
    def shared(a, b):
        return next((n for n, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))

    first, second = (Packed(strings) for strings in zip(*pairs, strict=True))
    assert first.shared_start(second, np.arange(len(pairs))).tolist() == [shared(a, b) for a, b in pairs]
    endings = [8 if a == b else min(shared(a[::-1], b[::-1]), 8) for a, b in pairs]
    assert shared_ending(first.tails, second.tails).tolist() == endings


phrases = st.from_regex(r"[ab]{1,4}([ '-][ab]{1,4}){0,3}", fullmatch=True)


@given(phrases, phrases)
def test_any_pair_of_expressions_can_be_aligned_and_laid_out_again(form, lemma):
    record = expression(form, lemma)
    assert plain_separator(lay_out(record, *align(record))) == lemma


def test_alignment_finds_merges_moves_and_drops():
    assert align(expression("néo-classiques", "néoclassique")) == (("néo", "classique"), ((0, ""), (0, None)))
    assert align(expression("pruskie błękity", "błękit pruski")) == (("pruski", "błękit"), ((1, None), (-1, None)))
    assert align(expression("na grúpaí stiúrtha", "grúpa stiúrtha"))[0] == (None, "grúpa", "stiúrtha")
