"""Candidate lemmas, and how those of several sources become a short list for each form."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields

import numpy as np

from lemmaflow.heads.ranker.lexicon.knowledge import RankerKnowledge
from lemmaflow.heads.ranker.lexicon.packed import Packed, mix
from lemmaflow.knowledge.store import Lookup
from lemmaflow.text.arrays import Array, ids_of, objects, rank_in_group

CERTAIN = 15.0  # the priority of a candidate that is always kept
_RESPELLING_PENALTY = 1.0
_HIDDEN_IN_EVIDENCE, _HIDDEN_IN_WORD_LISTS = 0.25, 0.08


class Forms:
    """Folded forms, and what each of the model's stores has on them.

    The forms as typed come first, and then their respellings. `typed_rows` maps each string to its form as typed.
    """

    def __init__(
        self, strings: list[str], knowledge: RankerKnowledge, respellings: Sequence[tuple[int, str]] = ()
    ) -> None:
        self.typed_rows = np.array([*range(len(strings)), *(row for row, _ in respellings)], np.int64)
        self.is_respelled = np.arange(len(self.typed_rows)) >= len(strings)
        self.strings = strings = [*strings, *(text for _, text in respellings)]
        self.lexicon, self.evidence, self.word_lists = knowledge.corpus, knowledge.evidence, knowledge.word_lists
        self.packed = Packed(strings)
        self.in_corpus, self.in_evidence = Lookup(self.lexicon, strings), Lookup(self.evidence, strings)
        self.ids = self.in_corpus.keys
        self.ending_rows, self.ending_lengths = self.lexicon.endings.longest_known(self.packed.tails)
        if self.word_lists:
            self.in_lists = Lookup(self.word_lists, strings)

    def hide_entries(self, draws: Array) -> None:
        """Takes some forms out of the dictionaries. `draws` has a random number below 1 for each form as typed."""
        draws = draws[self.typed_rows]
        is_hidden = (draws < _HIDDEN_IN_EVIDENCE) & self.in_evidence.is_form
        self.in_evidence.keys[is_hidden] = 0
        self.in_evidence.readings = self.in_evidence.readings.without(is_hidden)
        if self.word_lists:
            self.in_lists.readings = self.in_lists.readings.without(draws < _HIDDEN_IN_WORD_LISTS)


def _none(dtype: type) -> Array:
    return field(default_factory=lambda: np.zeros(0, dtype))


@dataclass
class Origin:
    """What their sources knew of some candidates. A source leaves empty what it does not know; `merge` puts 0 there."""

    rule_share: Array = _none(np.float32)
    tree_key: Array = _none(np.uint64)
    tree_share: Array = _none(np.float32)
    neighbour_shared: Array = _none(np.int64)
    form_rest: Array = _none(np.int64)
    neighbour_rest: Array = _none(np.int64)
    neighbour_tail: Array = _none(np.uint64)
    listed_end: Array = _none(np.int64)  # its length
    after_listed_start: Array = _none(np.int64)  # how many characters follow it

    def known(self) -> dict[str, Array]:
        return {name: values for name, values in vars(self).items() if len(values)}


@dataclass
class Candidates:
    """The candidates of many forms, in one flat list."""

    rows: Array  # whose candidate each one is
    lemmas: Array  # folded strings
    ids: Array  # in the lexicon
    priority: Array  # it only decides which candidates are kept; the network does the ranking
    origin: Origin = field(default_factory=Origin)

    @classmethod
    def of(cls, forms: Forms, rows: Array, lemmas: list[str], priority: Array, **origin: Array) -> "Candidates":
        return cls(rows, objects(lemmas), ids_of(lemmas, forms.lexicon.ids), priority, Origin(**origin))

    def where(self, kept: Array) -> "Candidates":
        origin = Origin(**{name: values[kept] for name, values in self.origin.known().items()})
        return Candidates(self.rows[kept], self.lemmas[kept], self.ids[kept], self.priority[kept], origin)


# A source takes the forms, and about how many candidates a form can keep.
Source = Callable[[Forms, int], Candidates]
Filter = Callable[[Candidates, Forms], Candidates]

# Recipes name these functions, so a released one must never change. Add another instead.
LOOKUPS: dict[str, Source] = {}
GUESSES: dict[str, Source] = {}
FILTERS: dict[str, Filter] = {}


def lookup(source: Source) -> Source:
    """Registers a source whose candidates hold for the very form, and so are trusted for numbers and addresses too."""
    return LOOKUPS.setdefault(source.__name__, source)


def guess(source: Source) -> Source:
    """Registers a source that generalises from other words."""
    return GUESSES.setdefault(source.__name__, source)


def candidate_filter(keep: Filter) -> Filter:
    """Registers a function that drops some of the merged candidates."""
    return FILTERS.setdefault(keep.__name__, keep)


def merge(proposals: Sequence[Candidates], forms: Forms, limit: int) -> Candidates:
    """Merges the proposals into at most `limit` distinct lemmas for each form as typed, by form and then priority."""
    spellings = np.concatenate([part.rows for part in proposals])
    rows = forms.typed_rows[spellings]
    lemmas = np.concatenate([part.lemmas for part in proposals])
    ids = np.concatenate([part.ids for part in proposals])
    priority = np.concatenate([part.priority for part in proposals])
    priority -= _RESPELLING_PENALTY * forms.is_respelled[spellings]
    # Whole numbers, so that the order does not depend on a form's row in the batch.
    order = np.argsort(rows * 4096 - np.rint(priority * 100).astype(np.int64), kind="stable")
    # hash() differs between processes, but only its equality is used.
    keys = mix(np.fromiter(map(hash, lemmas.tolist()), np.int64, len(rows)), rows)
    _, first, groups = np.unique(keys[order], return_index=True, return_inverse=True)
    first.sort()
    first = first[rank_in_group(rows[order[first]]) < limit]
    kept = order[first]

    # Each proposal's index among the kept candidates. All that were dropped share the index after the last.
    slot_of_group = np.full(len(rows), len(kept))
    slot_of_group[groups[first]] = np.arange(len(kept))
    slots = np.empty(len(rows), np.int64)
    slots[order] = slot_of_group[groups]
    return Candidates(
        spellings[kept], lemmas[kept], ids[kept], priority[kept], _joint_origin(proposals, slots, len(kept))
    )


def _joint_origin(proposals: Sequence[Candidates], slots: Array, count: int) -> Origin:
    nothing = Origin()
    columns = {fact.name: np.zeros(count + 1, getattr(nothing, fact.name).dtype) for fact in fields(Origin)}
    start = 0
    for part in proposals:
        if known := part.origin.known():
            rising = np.argsort((part.priority * 100).astype(np.int16), kind="stable")  # the highest is written last
            for name, values in known.items():
                columns[name][slots[start + rising]] = values[rising]
        start += len(part.rows)
    return Origin(**{name: values[:count] for name, values in columns.items()})
