import json

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from lemmaflow.text.edit_trees import TreeIndex, apply_tree, build_tree, tree_from_lists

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
