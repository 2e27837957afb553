"""A recipe says which candidates and features a ranker was trained on. Its model file holds the whole list."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from lemmaflow.errors import LemmaflowError
from lemmaflow.heads.ranker.candidates import listed_features, listed_sources  # noqa: F401  (they register names)
from lemmaflow.heads.ranker.candidates.features import FEATURE_GROUPS, HASHED_IDS
from lemmaflow.heads.ranker.candidates.proposals import FILTERS, GUESSES, LOOKUPS


@dataclass(frozen=True)
class Recipe:
    """The names of registered functions, in the order in which they run."""

    name: str
    sources: Sequence[str]
    features: Sequence[str]
    hashed_ids: Sequence[str]  # a new one goes last, since its index is part of its hash
    filters: Sequence[str] = ()

    @property
    def names(self) -> list[str]:
        return [*self.sources, *self.filters, *self.features, *self.hashed_ids]

    @property
    def respells(self) -> bool:
        """Says whether a form also gets the candidates of its other spellings; see respelling.py."""
        return "respelling" in self.features

    def without(self, names: Collection[str]) -> "Recipe":
        """Leaves these names out, and ignores those that the recipe does not have."""
        parts = (self.sources, self.features, self.hashed_ids, self.filters)
        return Recipe(self.name, *([name for name in part if name not in names] for part in parts))

    def plus(self, other: "Recipe") -> "Recipe":
        """Appends the names of another recipe. They go last, so that fine-tuning can add them to any model."""
        new = other.without(self.names)
        return replace(
            self,
            sources=(*self.sources, *new.sources),
            features=(*self.features, *new.features),
            hashed_ids=(*self.hashed_ids, *new.hashed_ids),
            filters=(*self.filters, *new.filters),
        )

    def with_word_lists(self) -> "Recipe":
        return self.plus(WORD_LIST_RECIPES.get(self.name, FOR_WORD_LISTS))

    def check(self) -> None:
        if unknown := set(self.names) - {*LOOKUPS, *GUESSES, *FILTERS, *FEATURE_GROUPS, *HASHED_IDS}:
            raise LemmaflowError(f"This model uses {min(unknown)!r}, which this lemmaflow lacks. Upgrade lemmaflow.")


# Training leaves these out unless the corpus stacks its suffixes. On Latin they only add noise.
FOR_STACKED_SUFFIXES = ("lemma_stays", "suffix_boundary")

# The recipe of new models. It counts as released once tests/stored_formats has a released model with its name.
NEWEST = Recipe(
    "v4",
    sources=("own_lemmas", "dictionary", "endings", "edit_trees", "related_neighbours"),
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
        "respelling",
        *FOR_STACKED_SUFFIXES,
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

# What a model gains when it first gets word lists.
FOR_WORD_LISTS = Recipe(
    "word lists",
    sources=("listed_lemmas", "last_parts", "listed_starts"),
    features=(
        "listed_form",
        "listed_pair",
        "listed_headword",
        "lemma_frequency",
        "paradigm",
        "listed_part",
        "listed_as_typed",
    ),
    hashed_ids=("after_listed_start", "listed_class"),
    filters=("only_real_words", "own_accents"),
)
FOR_CONVENTIONS = Recipe("conventions", sources=(), features=("own_convention",), hashed_ids=())

RECIPES = {NEWEST.name: NEWEST}
WORD_LIST_RECIPES: dict[str, Recipe] = {}  # what stands for FOR_WORD_LISTS in each earlier recipe


def recipe_named(name: str) -> Recipe:
    if name not in RECIPES:
        raise LemmaflowError(f"model.head.recipe={name} is unknown. Choose from: {', '.join(sorted(RECIPES))}.")
    return RECIPES[name]
