"""A recipe says which candidates and features a ranker was trained on. Its model file holds the whole list."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from lemmaflow.errors import LemmaflowError
from lemmaflow.heads.ranker.candidates import listed_features  # noqa: F401  (it adds to the two tables below)
from lemmaflow.heads.ranker.candidates.features import FEATURE_GROUPS, HASHED_IDS
from lemmaflow.heads.ranker.candidates.sources import GUESSES, LOOKUPS


@dataclass(frozen=True)
class Recipe:
    name: str
    sources: Sequence[str]  # functions of sources.py
    features: Sequence[str]  # functions of features.py
    hashed_ids: Sequence[str]  # the same; a new one goes last, since its place is part of its hash
    respells: bool = False  # it also reads a form as the corpus may have spelled it; see respelling.py
    keeps_irregular_edits: bool = True  # as rules for other words; see lexicon/builder.py
    invents_lemmas: bool = True  # also for a form that the word lists have; otherwise that gets only real words
    compacts_dictionary: bool = False  # the user's goes into the word lists, and not into the evidence tables
    has_expression_priors: bool = False  # derived pairs leave a form's prior in running text alone

    def without(self, names: Collection[str]) -> "Recipe":
        """Gives the recipe without these sources, features and hashed ids, for ablations.

        It refuses an unknown name.
        """
        parts = {"sources": self.sources, "features": self.features, "hashed_ids": self.hashed_ids}
        known = [name for part in parts.values() for name in part]
        if unknown := set(names) - {*known, "respelling"}:
            raise LemmaflowError(f"model.head.without names {min(unknown)!r}. Choose from: {', '.join(known)}.")
        sources, features, hashed_ids = ([name for name in part if name not in names] for part in parts.values())
        respells = self.respells and "respelling" not in names
        return replace(self, sources=sources, features=features, hashed_ids=hashed_ids, respells=respells)

    def lacking(self, names: Collection[str]) -> "Recipe":
        """Gives the recipe without these names, and ignores those that it does not have."""
        return self.without({*names} & {*self.sources, *self.features, *self.hashed_ids})

    def with_word_lists(self) -> "Recipe":
        """Gives the recipe with the sources, features and hashed ids that read the word lists.

        They go last, so that fine-tuning can add them to any model.
        """
        if {*_LISTED_SOURCES, *_LISTED_FEATURES} & {*self.sources, *self.features}:
            return self
        return replace(
            self,
            sources=(*self.sources, *_LISTED_SOURCES),
            features=(*self.features, *_LISTED_FEATURES),
            hashed_ids=(*self.hashed_ids, *_LISTED_IDS),
        )

    def check(self) -> None:
        unknown = {*self.sources} - {*LOOKUPS, *GUESSES}
        unknown |= {*self.features} - {*FEATURE_GROUPS} | {*self.hashed_ids} - {*HASHED_IDS}
        if unknown:
            raise LemmaflowError(f"This model uses {min(unknown)!r}, which this lemmaflow lacks. Upgrade lemmaflow.")


_LISTED_SOURCES = ("listed_lemmas", "listed_ends", "listed_starts")
_LISTED_FEATURES = (
    "listed_form",
    "listed_pair",
    "listed_headword",
    "lemma_frequency",
    "paradigm",
    "listed_part",
    "listed_as_typed",
)
_LISTED_IDS = ("after_listed_start", "listed_class")

# The recipe of every file that names none. Never change it.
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

V2 = Recipe(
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

# The recipe of new models. It counts as released once tests/stored_formats has a released model with its name.
NEWEST = replace(
    V2,
    name="v3",
    sources=("own_lemmas", "dictionary", "endings", "edit_trees", "related_neighbours"),
    keeps_irregular_edits=False,
    compacts_dictionary=True,
    has_expression_priors=True,
)

RECIPES = {recipe.name: recipe for recipe in (V1, V2, NEWEST)}


def recipe_named(name: str) -> Recipe:
    if name not in RECIPES:
        raise LemmaflowError(f"model.head.recipe={name} is unknown. Choose from: {', '.join(RECIPES)}.")
    return RECIPES[name]
