"""A recipe says which candidates and features a ranker was trained on. Its model file holds the whole list."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from lemmaflow.errors import LemmaflowError
from lemmaflow.heads.ranker.candidates.features import FEATURE_GROUPS, HASHED_IDS
from lemmaflow.heads.ranker.candidates.sources import GUESSES, LOOKUPS


@dataclass(frozen=True)
class Recipe:
    name: str
    sources: Sequence[str]  # functions of sources.py
    features: Sequence[str]  # functions of features.py
    hashed_ids: Sequence[str]  # the same; a new one goes last, since its place is part of its hash
    respells: bool = False  # it also reads a form as the corpus may have spelled it; see respelling.py

    def without(self, names: Collection[str]) -> "Recipe":
        """For ablations."""
        parts = {"sources": self.sources, "features": self.features, "hashed_ids": self.hashed_ids}
        known = [name for part in parts.values() for name in part]
        if unknown := set(names) - {*known, "respelling"}:
            raise LemmaflowError(f"model.head.without names {min(unknown)!r}. Choose from: {', '.join(known)}.")
        sources, features, hashed_ids = ([name for name in part if name not in names] for part in parts.values())
        return Recipe(self.name, sources, features, hashed_ids, self.respells and "respelling" not in names)

    def check(self) -> None:
        unknown = {*self.sources} - {*LOOKUPS, *GUESSES}
        unknown |= {*self.features} - {*FEATURE_GROUPS} | {*self.hashed_ids} - {*HASHED_IDS}
        if unknown:
            raise LemmaflowError(f"This model uses {min(unknown)!r}, which this lemmaflow lacks. Upgrade lemmaflow.")


# Of every file that names no recipe. Never change it.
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

# Training leaves these out unless the corpus stacks its suffixes. On Latin they only add noise.
FOR_STACKED_SUFFIXES = ("lemma_stays", "suffix_boundary")

# Of new models. It counts as released once tests/stored_formats has a released model with its name.
NEWEST = Recipe(
    "v2",
    sources=V1.sources,
    features=(
        *V1.features,
        "respelling",
        *FOR_STACKED_SUFFIXES,
    ),
    hashed_ids=V1.hashed_ids,
    respells=True,
)

RECIPES = {recipe.name: recipe for recipe in (V1, NEWEST)}


def recipe_named(name: str) -> Recipe:
    if name not in RECIPES:
        raise LemmaflowError(f"model.head.recipe={name} is unknown. Choose from: {', '.join(RECIPES)}.")
    return RECIPES[name]
