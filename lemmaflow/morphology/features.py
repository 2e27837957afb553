"""What the ranker is told about each candidate: counts from the lexicon, and hashed names to embed."""

import numpy as np

from lemmaflow.morphology import endings, evidence
from lemmaflow.morphology.arrays import LAST, TAIL, Array, Packed, find, mix
from lemmaflow.morphology.candidates import Candidates, Forms
from lemmaflow.morphology.evidence import Evidence
from lemmaflow.morphology.lexicon import Lexicon, ending_edit_keys

# Column 0 says that the form had this lemma, column 1 that the lemma is known.
COUNT_FEATURES = 51
FEATURES = COUNT_FEATURES + evidence.FEATURES
NAMES = 8


def describe(
    forms: Forms, candidates: Candidates, lexicon: Lexicon, outside: Evidence, buckets: int
) -> tuple[Array, Array]:
    """Features [candidates, FEATURES] and names [candidates, NAMES]."""
    tables, notes, rows, ids = lexicon.tables, candidates.notes, candidates.rows, candidates.ids
    strings = candidates.lemmas.tolist()
    lemmas = Packed(strings)
    shared = lemmas.shared_start(forms.packed, rows)
    removed, added = forms.packed.lengths[rows] - shared, lemmas.lengths - shared

    form_ids = forms.ids[rows]
    at, is_own = find(tables["pair_keys"], form_ids << 32 | ids)
    own_counts = (tables["pair_counts"].take(at, axis=0) * is_own[:, None]).astype(np.float32)
    by_tree = notes["tree_key"] > 0
    edits = np.where(by_tree, notes["tree_key"], ending_edit_keys(forms.packed, rows, lemmas, shared))
    at, is_known_edit = find(tables["edit_keys"], edits)
    edit_counts = tables["edit_counts"][at] * is_known_edit
    has_neighbour = notes["neighbour_shared"] > 0

    features = np.zeros((FEATURES, len(rows)), np.float32)
    features[:COUNT_FEATURES] = [
        is_own,
        *lexicon.string_features.take(ids, axis=0).T,
        *np.log1p(own_counts.T) / 2,
        *(own_counts / (lexicon.form_counts.take(form_ids, axis=0) + 0.5)).T,
        *lexicon.form_features.take(form_ids, axis=0).T,
        *endings.count_shared(tables, "lemma_tails", lemmas.tails).T[1:] / 3,
        *endings.count_shared(tables, "lemma_heads", lemmas.heads).T[1:6] / 3,
        notes["share"],
        np.log1p(notes["share"] * 1000) / 4,
        forms.ending_depths[rows] / 4,
        np.log1p(tables["ending_sizes"][forms.ending_rows])[rows] / 4,
        is_known_edit,
        np.log1p(edit_counts) / 3,
        by_tree,
        np.log1p(notes["tree_share"] * 100) / 3,
        has_neighbour,
        np.minimum(notes["neighbour_shared"], 10) / 4,
        np.minimum(notes["form_rest"], 8) / 4,
        np.minimum(notes["neighbour_rest"], 8) / 4,
        has_neighbour & (notes["form_rest"] == 0),
        has_neighbour & (notes["neighbour_rest"] == 0),
        np.minimum(removed, 8) / 4,
        np.minimum(added, 8) / 4,
        np.minimum(shared, 8) / 4,
        removed + added == 0,
        np.minimum(lemmas.lengths, 12) / 6,
    ]
    outside_ids = outside.find(strings)
    if not outside.is_empty:
        features[COUNT_FEATURES:] = outside.features(forms.evidence_ids[rows], outside_ids, notes["share"]).T

    named = [
        (edits, edit_counts > 1),
        (lemmas.ending(added), (added <= 5) & ~by_tree),
        (lemmas.ending(2), True),
        (lemmas.ending(3), True),
        (tables["usual_edit"][ids], lexicon.is_lemma[ids]),
        (tables["word_class"][ids], lexicon.is_lemma[ids]),
        (notes["neighbour_tail"] & LAST[np.minimum(notes["neighbour_rest"], TAIL)], has_neighbour & ~is_own),
        (outside.word_class[outside_ids], outside_ids > 0),
    ]
    keys = mix(np.stack([key.astype(np.uint64) for key, _ in named]), np.arange(NAMES)[:, None])
    names = ((keys >> np.uint64(32)) * np.uint64(buckets) >> np.uint64(32)).astype(np.int32)
    for column, (_, present) in zip(names, named, strict=True):
        column *= present
    return features.T, names.T
