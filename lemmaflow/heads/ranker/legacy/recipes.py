"""The recipes of earlier releases, and the sources that only they name. Importing this module registers both."""

from dataclasses import replace

from lemmaflow.heads.ranker.candidates.listed_sources import as_compounds
from lemmaflow.heads.ranker.candidates.proposals import Candidates, Forms, guess
from lemmaflow.heads.ranker.candidates.recipes import FOR_WORD_LISTS, RECIPES, WORD_LIST_RECIPES, Recipe
from lemmaflow.heads.ranker.candidates.sources import neighbours

guess(neighbours)  # today's recipe filters them


@guess
def listed_ends(forms: Forms, limit: int) -> Candidates:
    return as_compounds(forms, longest_start=12)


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
V3 = replace(V2, name="v3", sources=(*V1.sources[:-1], "related_neighbours"))
V3_WORD_LISTS = replace(
    FOR_WORD_LISTS.without(["own_accents"]), sources=("listed_lemmas", "listed_ends", "listed_starts")
)

RECIPES.update({recipe.name: recipe for recipe in (V1, V2, V3)})
WORD_LIST_RECIPES.update(dict.fromkeys(["v1", "v2", "v3"], V3_WORD_LISTS))
