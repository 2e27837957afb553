"""The recipes of earlier releases, and the sources that only they name. Importing this module registers both."""

from dataclasses import replace

from lemmaflow.heads.ranker.candidates.proposals import guess
from lemmaflow.heads.ranker.candidates.recipes import RECIPES, Recipe
from lemmaflow.heads.ranker.candidates.sources import neighbours

guess(neighbours)  # today's recipe filters them

V1 = Recipe(
    "v1",
    sources=("own_lemmas", "dictionary", "endings", "edit_trees", "neighbours"),
    features=(
        "own_lemma",
        "known_lemma",
        "lemma_as_form",
        "lemma_capitals",
        "pair_count",
        "pair_share",
        "form_count",
        "lemmas_ending_alike",
        "lemmas_beginning_alike",
        "ending_rule",
        "form_ending",
        "known_edit",
        "edit_tree",
        "neighbour",
        "edit_size",
        "dictionary",
        "raw_text",
    ),
    hashed_ids=(
        "edit",
        "added_ending",
        "last_two_characters",
        "last_three_characters",
        "inflection_class",
        "word_class",
        "neighbour_ending",
        "dictionary_class",
    ),
)
V2 = replace(V1, name="v2", features=(*V1.features, "respelling", "lemma_stays", "suffix_boundary"))

RECIPES.update({recipe.name: recipe for recipe in (V1, V2)})
