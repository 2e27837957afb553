"""What the ranker is told about each candidate. A recipe names the feature groups and hashed ids that a model uses.

A feature group gives an array for each of its columns, with a number of about 0 to 3 for each candidate. A hashed id
gives a key, which the network embeds, and whether the candidate has one. Stored models were trained on exactly what
these functions give. Never change or rename a released one; add another.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lemmaflow.heads.ranker.candidates.listed_facts import ListedFacts
from lemmaflow.heads.ranker.candidates.proposals import Candidates, Forms
from lemmaflow.heads.ranker.lexicon.boundaries import POSITIONS
from lemmaflow.heads.ranker.lexicon.packed import Packed, bucket, last, mix, pair_keys
from lemmaflow.heads.ranker.lexicon.tables import ending_edit_keys
from lemmaflow.text.arrays import Array


class Facts:
    """What features are computed from. Each array here has an item for each candidate."""

    def __init__(self, forms: Forms, candidates: Candidates, convention: int = 0) -> None:
        self.convention = convention
        self.forms, self.lexicon, self.evidence = forms, forms.lexicon, forms.evidence
        self.origin = candidates.origin
        self.rows = rows = candidates.rows  # its form is forms.strings[row]
        self.lemmas: list[str] = candidates.lemmas.tolist()
        self.packed = Packed(self.lemmas)
        self.form_ids, self.lemma_ids = forms.ids[rows], candidates.ids  # in the lexicon
        self.form_evidence_ids, self.lemma_evidence_ids = forms.in_evidence.keys[rows], forms.evidence.keys(self.lemmas)

        # The characters that the form and the lemma share at their start, and how many follow those in each.
        self.shared = self.packed.shared_start(forms.packed, rows)
        self.removed = forms.packed.lengths[rows] - self.shared
        self.added = self.packed.lengths - self.shared

        self.is_known = self.lexicon.is_lemma[self.lemma_ids]
        self.pair_counts = _floats(self.lexicon.pairs.of(pair_keys(self.form_ids, self.lemma_ids)))  # by Position
        self.is_own: Array = self.pair_counts.sum(axis=0) > 0
        self.by_tree = self.origin.tree_key > 0
        self.by_neighbour = self.origin.neighbour_shared > 0
        self.ending_edits = ending_edit_keys(forms.packed, rows, self.packed, self.shared)
        self.edit_keys = np.where(self.by_tree, self.origin.tree_key, self.ending_edits)
        self.edit_counts = self.lexicon.edits.of(self.edit_keys)

    @cached_property
    def listed(self) -> ListedFacts:
        """Looks up what the word lists say of the candidates. Only a model with word lists may ask."""
        return ListedFacts(self.forms, self.rows, self.lemmas, self.ending_edits, self.origin.rule_share)


def _floats(counts: Array) -> Array:
    """Turns counts with a row for each candidate into floats with a row for each column."""
    return np.ascontiguousarray(counts.T, np.float32)


Columns = Iterable[Array]
HashedId = tuple[Array, Array | bool]


@dataclass(frozen=True)
class FeatureGroup:
    columns: tuple[str, ...]
    compute: Callable[[Facts], Columns]
    needs_evidence: bool


FEATURE_GROUPS: dict[str, FeatureGroup] = {}
HASHED_IDS: dict[str, Callable[[Facts], HashedId]] = {}
_POSITIONS = ("on_its_own", "first_in_expression", "later_in_expression")


def feature_group(*columns: str, needs_evidence: bool = False) -> Callable[[Callable[[Facts], Columns]], FeatureGroup]:
    """Registers a feature group under its own name. One that `needs_evidence` is all 0 in a model without any."""

    def register(compute: Callable[[Facts], Columns]) -> FeatureGroup:
        return FEATURE_GROUPS.setdefault(compute.__name__, FeatureGroup(columns, compute, needs_evidence))

    return register


def hashed_id(compute: Callable[[Facts], HashedId]) -> Callable[[Facts], HashedId]:
    return HASHED_IDS.setdefault(compute.__name__, compute)


@feature_group("is_own")
def own_lemma(facts: Facts) -> Columns:
    """Says whether the form had this lemma in training."""
    return [facts.is_own]


@feature_group("is_known", *_POSITIONS, "distinct_forms")
def known_lemma(facts: Facts) -> Columns:
    """Says whether training had the candidate as a lemma, how often, and for how many forms."""
    counts = facts.lexicon.counts
    times = _floats(counts.as_lemma.take(facts.lemma_ids, axis=0))
    return [facts.is_known, *np.log1p(times) / 2, np.log1p(_floats(counts.distinct_forms[facts.lemma_ids]))]


@feature_group("count", "own_lemma_share")
def lemma_as_form(facts: Facts) -> Columns:
    """Says how often the candidate itself stood in the text, and how often it then was its own lemma."""
    counts = facts.lexicon.counts
    times = _floats(counts.as_form.take(facts.lemma_ids, axis=0)).sum(axis=0)
    return [np.log1p(times) / 2, _floats(counts.own_lemma[facts.lemma_ids]) / np.maximum(times, 1)]


@feature_group("none", "first", "other")
def lemma_capitals(facts: Facts) -> Columns:
    """Gives the shares of the ways in which the corpus capitalised this lemma."""
    times = _floats(facts.lexicon.counts.capitals.take(facts.lemma_ids, axis=0))
    return times / (times.sum(axis=0) + 0.5)


@feature_group(*_POSITIONS)
def pair_count(facts: Facts) -> Columns:
    """Says how often the form had this lemma."""
    return np.log1p(facts.pair_counts) / 2


@feature_group(*_POSITIONS)
def pair_share(facts: Facts) -> Columns:
    """Gives the share of the form's occurrences that had this lemma."""
    return facts.pair_counts / (_floats(facts.lexicon.counts.as_form.take(facts.form_ids, axis=0)) + 0.5)


@feature_group(*_POSITIONS)
def form_count(facts: Facts) -> Columns:
    """Says how often training had the form."""
    return np.log1p(_floats(facts.lexicon.counts.as_form.take(facts.form_ids, axis=0))) / 2


@feature_group(*"2345678")
def lemmas_ending_alike(facts: Facts) -> Columns:
    """Says how many known lemmas share the candidate's last 2 to 8 characters."""
    return facts.lexicon.lemma_endings.log_counts(facts.packed.tails).T[1:] / 3


@feature_group(*"23456")
def lemmas_beginning_alike(facts: Facts) -> Columns:
    """Says how many known lemmas share the candidate's first 2 to 6 characters."""
    return facts.lexicon.lemma_beginnings.log_counts(facts.packed.heads).T[1:6] / 3


@feature_group("share", "log_share")
def ending_rule(facts: Facts) -> Columns:
    """Gives the share of the forms with this form's ending that take the rule that gave the candidate."""
    return [facts.origin.rule_share, np.log1p(facts.origin.rule_share * 1000) / 4]


@feature_group("length", "count")
def form_ending(facts: Facts) -> Columns:
    """The length and count of the form's longest known ending, which show how far to trust `ending_rule`."""
    sizes = facts.lexicon.endings.sizes[facts.forms.ending_rows]
    return [facts.forms.ending_lengths[facts.rows] / 4, np.log1p(sizes)[facts.rows] / 4]


@feature_group("is_known", "count")
def known_edit(facts: Facts) -> Columns:
    """Says how many training pairs have the same edit."""
    return [facts.edit_counts > 0, np.log1p(facts.edit_counts) / 3]


@feature_group("found", "share")
def edit_tree(facts: Facts) -> Columns:
    """Says whether an edit tree gave the candidate, and how often that tree is right where it fits."""
    return [facts.by_tree, np.log1p(facts.origin.tree_share * 100) / 3]


@feature_group("found", "shared", "form_rest", "neighbour_rest", "form_is_its_start", "is_start_of_form")
def neighbour(facts: Facts) -> Columns:
    """Says whether a known word that begins like the form has this lemma, and how alike the two are."""
    origin = facts.origin
    return [
        facts.by_neighbour,
        np.minimum(origin.neighbour_shared, 10) / 4,
        np.minimum(origin.form_rest, 8) / 4,
        np.minimum(origin.neighbour_rest, 8) / 4,
        facts.by_neighbour & (origin.form_rest == 0),
        facts.by_neighbour & (origin.neighbour_rest == 0),
    ]


@feature_group("removed", "added", "shared", "is_form", "lemma_length")
def edit_size(facts: Facts) -> Columns:
    """Says how much of the form changes."""
    return [
        np.minimum(facts.removed, 8) / 4,
        np.minimum(facts.added, 8) / 4,
        np.minimum(facts.shared, 8) / 4,
        facts.removed + facts.added == 0,
        np.minimum(facts.packed.lengths, 12) / 6,
    ]


@feature_group("has_form", "has_pair", "shares_a_lemma", "is_headword", "has_lemma_as_form", needs_evidence=True)
def dictionary(facts: Facts) -> Columns:
    """Looks up what the user's simple words and headwords say of the form and of the candidate."""
    evidence, candidate = facts.evidence, facts.lemma_evidence_ids
    of_forms, of_candidates = facts.forms.in_evidence.readings, evidence.readings(candidate)
    return [
        of_forms.counts[facts.rows] > 0,
        of_forms.look_up(facts.rows, candidate),
        of_forms.overlap(of_candidates, facts.rows),
        evidence.is_headword[candidate],
        of_candidates.counts > 0,
    ]


@feature_group("lemma_count", "form_count", "support", needs_evidence=True)
def raw_text(facts: Facts) -> Columns:
    """Says how often the user's raw text has the candidate and the form, and how many other words it explains."""
    evidence = facts.evidence
    form_counts = evidence.raw_counts[facts.form_evidence_ids]
    support = evidence.raw_support[facts.lemma_evidence_ids] - facts.origin.rule_share * (form_counts > 0)
    return [
        np.log1p(evidence.raw_counts[facts.lemma_evidence_ids]) / 2,
        np.log1p(form_counts) / 2,
        np.log1p(np.maximum(support, 0)),
    ]


@feature_group("is_respelled", "has_respelling", "typed_count")
def respelling(facts: Facts) -> Columns:
    """Says whether the candidate comes from a respelling of the form, and how often training had the form as typed."""
    forms = facts.forms
    typed = forms.typed_rows[facts.rows]
    times = facts.lexicon.counts.as_form.take(forms.ids[typed], axis=0).sum(axis=1)
    return [forms.is_respelled[facts.rows], np.bincount(forms.typed_rows)[typed] > 1, np.log1p(times) / 2]


@feature_group("share", "log_share", "by_length")
def lemma_stays(facts: Facts) -> Columns:
    """How often a form that ends like the candidate is its own lemma. If rarely, the candidate has a suffix."""
    endings = facts.lexicon.endings
    rows, lengths = endings.longest_known(facts.packed.tails)
    stays = (endings.shares[rows].astype(np.float32) * (endings.rules[rows] == 0)).sum(axis=1)
    return [stays * 2, np.log1p(stays * 100) / 3, lengths / 4 * (2 * stays - 1)]


@feature_group(
    *(f"log_share_{n}" for n in range(5)),
    *(f"count_{n}" for n in range(1, 5)),
    *("share_1", "share_2", "share_in_stem_1", "share_in_stem_2"),
)
def suffix_boundary(facts: Facts) -> Columns:
    """Says how often an ending begins where the candidate's stem ends, by the characters around that position.

    It also gives the highest such share of any position within the candidate's stem.
    """
    assert facts.lexicon.boundaries is not None
    shares, counts = facts.lexicon.boundaries.of(facts.forms.packed)
    boundary = np.minimum(facts.removed, POSITIONS - 1)
    at_boundary = shares[:, facts.rows, boundary]
    leaves_a_stem = np.arange(POSITIONS) < facts.forms.packed.lengths[:, None] - 2
    padded = np.pad(shares[1:3] * leaves_a_stem, [(0, 0), (0, 0), (0, 1)])
    highest_from = np.maximum.accumulate(padded[:, :, ::-1], axis=2)[:, :, ::-1]
    in_stem = highest_from[:, facts.rows, boundary + 1]
    return [*np.log1p(at_boundary * 30) / 2, *counts[1:, facts.rows, boundary] / 4, *at_boundary[1:3] * 2, *in_stem * 2]


@feature_group("pair_count", "pair_share", "form_count", "is_known", "lemma_count")
def own_convention(facts: Facts) -> Columns:
    """How often the wanted convention had the pair, the form and the lemma, in a model of several corpora."""
    counts, own = facts.lexicon.by_convention, facts.convention
    assert counts is not None
    pair = counts.pairs.of(pair_keys(facts.form_ids, facts.lemma_ids))[:, own]
    form, lemma = counts.as_form[facts.form_ids, own], counts.as_lemma[facts.lemma_ids, own]
    return [np.log1p(pair) / 2, pair / (form + 0.5), np.log1p(form) / 2, lemma > 0, np.log1p(lemma) / 2]


@hashed_id
def edit(facts: Facts) -> HashedId:
    return facts.edit_keys, facts.edit_counts > 1


@hashed_id
def added_ending(facts: Facts) -> HashedId:
    return facts.packed.ending(facts.added), (facts.added <= 5) & ~facts.by_tree


@hashed_id
def last_two_characters(facts: Facts) -> HashedId:
    return facts.packed.ending(2), True


@hashed_id
def last_three_characters(facts: Facts) -> HashedId:
    return facts.packed.ending(3), True


@hashed_id
def inflection_class(facts: Facts) -> HashedId:
    return facts.lexicon.usual_edit[facts.lemma_ids], facts.is_known


@hashed_id
def word_class(facts: Facts) -> HashedId:
    return facts.lexicon.word_class[facts.lemma_ids], facts.is_known


@hashed_id
def neighbour_ending(facts: Facts) -> HashedId:
    return last(facts.origin.neighbour_tail, facts.origin.neighbour_rest), facts.by_neighbour & ~facts.is_own


@hashed_id
def dictionary_class(facts: Facts) -> HashedId:
    return facts.evidence.word_class[facts.lemma_evidence_ids], facts.lemma_evidence_ids > 0


class FeatureSet:
    """The feature groups and hashed ids of one model, in its order."""

    def __init__(self, groups: Sequence[str], hashed_ids: Sequence[str], buckets: int) -> None:
        self._groups = {name: FEATURE_GROUPS[name] for name in groups}
        self._hashed_ids = [HASHED_IDS[name] for name in hashed_ids]
        self._buckets = buckets
        self.column_names = [f"{name}.{column}" for name, group in self._groups.items() for column in group.columns]

    def features(self, facts: Facts) -> Array:
        """Computes the features of all groups, as [candidates, columns]."""
        values = np.zeros((len(self.column_names), len(facts.rows)), np.float32)
        start = 0
        for name, group in self._groups.items():
            if not (group.needs_evidence and facts.evidence.is_empty):
                columns = list(group.compute(facts))
                assert len(columns) == len(group.columns), f"{name} must give an array for each of {group.columns}"
                for number, column in enumerate(columns, start):
                    values[number] = column
            start += len(group.columns)
        return values.T

    def hashed_ids(self, facts: Facts) -> Array:
        """Computes the hashed ids, as [candidates, ids]. 0 stands for none."""
        found = [compute(facts) for compute in self._hashed_ids]
        keys = np.stack([key.astype(np.uint64) for key, _ in found])
        ids = bucket(mix(keys, np.arange(len(found))[:, None]), self._buckets)
        for column, (_, present) in zip(ids, found, strict=True):
            column *= present
        return ids.T
