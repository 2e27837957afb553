"""From forms to their described candidates: all of the ranker's work that needs neither a network nor a sentence."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lemmaflow.heads.ranker.candidates import sources
from lemmaflow.heads.ranker.candidates.features import Facts, FeatureSet
from lemmaflow.heads.ranker.candidates.proposals import FILTERS, GUESSES, LOOKUPS, Candidates, Forms, merge
from lemmaflow.heads.ranker.candidates.recipes import Recipe
from lemmaflow.heads.ranker.candidates.respelling import Respeller
from lemmaflow.heads.ranker.lexicon.knowledge import RankerKnowledge
from lemmaflow.heads.ranker.lexicon.tables import Position
from lemmaflow.heads.ranker.lexicon.word_lists import Listed
from lemmaflow.text import casing, literals
from lemmaflow.text.alphabet import Alphabet
from lemmaflow.text.arrays import Array, Arrays, rank_in_group
from lemmaflow.text.casing import CASINGS
from lemmaflow.text.loose_keys import LooseKeys

MAX_CHARACTERS = 32  # the encoder reads the end of a longer word; edits still see all of it
_RARE_EDIT = 10  # distinct training pairs
_COMMON_WORD = 4.0  # on the Zipf scale
_MARKED_CONSONANT = re.compile("[b-df-hj-np-tv-xz][\u0300-\u036f]")
_SHORT_WITH_CAPITAL_S = re.compile("[A-Z]{2,3}S")
_WORD = re.compile(r"(?:[^\W\d_]|[\u0300-\u036f'-])+")


@dataclass
class CandidateBatch:
    """The described candidates, with a row for each form. An unused slot has no lemma and allows no casing."""

    lemmas: Array  # [forms, candidates], folded
    features: Array  # [forms, candidates, columns]
    hashed_ids: Array  # [forms, candidates, ids]
    casings: Array  # [forms, candidates, CASINGS]: which ones each candidate may take
    characters: Array
    lengths: Array
    shapes: Array
    is_new: Array  # neither training nor the dictionary had the form
    is_acronym: Array  # see `_acronyms`
    is_ambiguous: Array  # training or the word lists show several lemmas for it, or for its other spellings
    is_listed_exception: Array  # [forms, candidates]; see `_listed_exceptions`

    def inputs(self) -> Arrays:
        """Lists the network's inputs, under the names that heads and stored graphs know them by."""
        return {
            "characters": self.characters,
            "lengths": self.lengths,
            "shapes": self.shapes,
            "features": self.features,
            "names": self.hashed_ids,
            "casings": self.casings,
        }


@dataclass
class CandidateGenerator:
    knowledge: RankerKnowledge
    recipe: Recipe
    features: FeatureSet
    alphabet: Alphabet
    loose_keys: LooseKeys
    limit: int  # of candidates for each form
    convention: int = 0

    def __post_init__(self) -> None:
        self.lexicon, self.casing = self.knowledge.corpus, self.knowledge.casing

    def build(self, typed: Sequence[str], draws: Array | None = None) -> CandidateBatch:
        """Proposes and describes the candidates of each form.

        Training gives a random number for each form in `draws`. It hides some forms from the dictionaries, as real ones
        have gaps.
        """
        folded = self.casing.fold_all(typed)
        odd = self._odd_rows(folded)
        forms = Forms(folded, self.knowledge, self._respellings(folded, odd))
        if draws is not None:
            forms.hide_entries(draws)
        candidates, literal_lemmas = self._propose(typed, forms, odd)
        facts = Facts(forms, candidates, self.convention)
        candidates = replace(candidates, rows=forms.typed_rows[candidates.rows])
        shapes = np.array([casing.shape(form) for form in typed])
        slots = candidates.rows * self.limit + rank_in_group(candidates.rows)

        def by_form(flat: Array) -> Array:
            grid = np.zeros((len(typed) * self.limit, *flat.shape[1:]), flat.dtype)
            grid[slots] = flat
            return grid.reshape(len(typed), self.limit, *flat.shape[1:])

        characters, lengths = self.alphabet.encode([form[-MAX_CHARACTERS:] for form in folded])
        return CandidateBatch(
            lemmas=by_form(candidates.lemmas),
            features=by_form(self.features.features(facts)),
            hashed_ids=by_form(self.features.hashed_ids(facts)),
            casings=by_form(self._casings(typed, shapes, candidates, literal_lemmas)),
            characters=characters,
            lengths=lengths,
            shapes=shapes,
            is_new=((forms.ids == 0) & ~forms.in_evidence.is_form)[: len(typed)],
            is_acronym=self._acronyms(typed, facts),
            is_ambiguous=self._lemma_counts(facts) > 1,
            is_listed_exception=by_form(self._listed_exceptions(facts)),
        )

    def _acronyms(self, typed: Sequence[str], facts: Facts) -> Array:
        """Says which forms only look like plurals, as `AWS` does. Training has too few of them to teach that.

        Lookup tables have `aws` for `aw` too, so with three letters it is not enough to be listed as a form.
        """
        if not self.knowledge.has_dictionary:
            return np.zeros(len(typed), bool)
        is_acronym = np.array([bool(_SHORT_WITH_CAPITAL_S.fullmatch(form)) for form in typed])
        listed = facts.listed
        is_word = (facts.form_ids > 0) | (listed.form_as_headword > 0) | (listed.form_frequency > _COMMON_WORD)
        is_word |= (listed.form_flags > 0) & (facts.forms.packed.lengths[facts.rows] > 3)
        is_acronym[facts.forms.typed_rows[facts.rows[is_word]]] = False
        return is_acronym

    def _listed_exceptions(self, facts: Facts) -> Array:
        """Says which candidates a full dictionary gives an unseen common word, by an edit that training hardly had."""
        if not self.knowledge.word_lists:
            return np.zeros(len(facts.rows), bool)
        wanted = (Listed.BY_FULL_DICTIONARY | Listed.IN_LOWER_CASE).value
        is_listed = (facts.listed.pair & wanted == wanted) & (facts.removed + facts.added > 0)
        may_be_name = facts.listed.form_flags & Listed.WITH_CAPITAL.value > 0
        is_unseen = self.lexicon.counts.as_form[facts.form_ids, Position.ON_ITS_OWN] == 0
        return is_listed & is_unseen & ~may_be_name & (facts.edit_counts < _RARE_EDIT)

    def _lemma_counts(self, facts: Facts) -> Array:
        """Counts for each form as typed how many lemmas training or the word lists show for it."""
        forms = facts.forms
        counts = np.bincount(forms.typed_rows, forms.in_corpus.readings.counts)
        if self.knowledge.word_lists:
            counts += np.bincount(forms.typed_rows[facts.rows], facts.listed.is_likely & ~facts.is_own)
        return counts

    @cached_property
    def _respeller(self) -> Respeller:
        return Respeller(self.lexicon, self.loose_keys)

    def _respellings(self, folded: Sequence[str], odd: set[int]) -> list[tuple[int, str]]:
        if not self.recipe.respells:
            return []
        rows = [row for row, form in enumerate(folded) if row not in odd or self._is_word(form)]
        return [(rows[index], text) for index, text in self._respeller.respellings([folded[row] for row in rows])]

    def _is_word(self, form: str) -> bool:
        return bool(_WORD.fullmatch(form)) and not self.alphabet.unknown_in(form)

    def _odd_rows(self, folded: Sequence[str]) -> set[int]:
        """Finds the rows of the few forms that have anything but known letters."""
        odd = {row for row, form in enumerate(folded) if not form.isalpha()}
        if self.alphabet.unknown_in("".join(folded)):
            odd |= {row for row, form in enumerate(folded) if self.alphabet.unknown_in(form)}
        return odd

    def spell(self, form: str, lemma: str, way: int) -> str:
        """Spells a folded lemma in one of the `CASINGS`."""
        return self.casing.spell(lemma, way, form, self.lexicon.spelling_of.get(lemma))

    def _must_survive(self, text: str) -> tuple[list[str], list[str]]:
        """Finds the digits and the foreign letters, which a guessed lemma must keep."""
        foreign = self.alphabet.unknown_in(text)
        if foreign and self.recipe.respells:  # endings move the accents of vowels, but Łódź keeps its last letter
            foreign += _MARKED_CONSONANT.findall(text)
        return literals.DIGITS.findall(text), foreign

    def _propose(self, typed: Sequence[str], forms: Forms, odd: set[int]) -> tuple[Candidates, dict[int, str]]:
        """Returns the candidates and, by row, the lemma of each number or address, for which nothing is guessed."""
        fallback, literal_lemmas, protected = list(forms.strings), {}, {}
        for row in odd:
            if kind := literals.literal_kind(typed[row]):
                literal_lemmas[row] = literals.rewrite(typed[row], self.lexicon.rewritings.get(kind))
                fallback[row] = self.casing.fold(literal_lemmas[row])
            elif any(surviving := self._must_survive(forms.strings[row])):
                protected[row] = surviving
        is_literal, is_protected = np.zeros((2, len(forms.strings)), bool)
        is_literal[list(literal_lemmas)] = True
        is_protected[list(protected)] = True

        named = self.recipe.sources
        proposals = [LOOKUPS[name](forms, self.limit) for name in named if name in LOOKUPS]
        proposals.append(sources.fallback(forms, fallback))
        for guesses in (GUESSES[name](forms, self.limit) for name in named if name in GUESSES):
            allowed = ~is_literal[guesses.rows]
            for index in np.flatnonzero(is_protected[guesses.rows]).tolist():
                allowed[index] = self._must_survive(guesses.lemmas[index]) == protected[guesses.rows[index]]
            proposals.append(guesses if allowed.all() else guesses.where(allowed))
        merged = merge(proposals, forms, self.limit)
        for name in self.recipe.filters:
            merged = FILTERS[name](merged, forms)
        return merged, literal_lemmas

    def _casings(self, typed: Sequence[str], shapes: Array, found: Candidates, literal_lemmas: dict[int, str]) -> Array:
        """Says which casings each candidate may have, as [candidates, casings]. No two of them spell the same."""
        allowed = np.zeros((len(found.rows), len(CASINGS)), bool)
        allowed[:, casing.IN_LOWER] = True
        allowed[:, casing.IN_TITLE] = shapes[found.rows] != casing.UNCASED
        with_unknown_capitals = {
            row
            for row in np.flatnonzero((shapes != casing.LOWER) & (shapes != casing.UNCASED)).tolist()
            if self.alphabet.unknown_in(self.casing.fold("".join(filter(str.isupper, typed[row]))))
        }
        unusual = (shapes == casing.UPPER) | (shapes == casing.MIXED)
        unusual |= (shapes == casing.LOWER) & np.array([not form[0].islower() for form in typed])
        unusual[[*with_unknown_capitals, *literal_lemmas]] = True
        for index in np.flatnonzero(unusual[found.rows] | self.lexicon.has_spelling[found.ids]).tolist():
            row = int(found.rows[index])
            spellings = [self.spell(typed[row], found.lemmas[index], way) for way in CASINGS]
            allowed[index] = [spellings.index(text) == way for way, text in enumerate(spellings)]
            wanted = spellings[casing.AS_FORM] if row in with_unknown_capitals else None
            if row in literal_lemmas and not self.lexicon.is_lemma[found.ids[index]]:
                wanted = literal_lemmas[row]
            if wanted in spellings:
                allowed[index] &= [text == wanted for text in spellings]
        return allowed
