"""Candidate lemmas, and how those of several sources become a short list for each form."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields

import numpy as np

from lemmaflow.heads.ranker.lexicon.evidence import Evidence
from lemmaflow.heads.ranker.lexicon.packed import Packed, mix
from lemmaflow.heads.ranker.lexicon.tables import Lexicon
from lemmaflow.heads.ranker.lexicon.word_lists import WordLists
from lemmaflow.text.arrays import Array, ids_of, rank_in_group

CERTAIN = 15.0  # the priority of a candidate that always gets a place
_RESPELLING_PENALTY = 1.0
_HIDDEN_IN_EVIDENCE, _HIDDEN_IN_WORD_LISTS = 0.25, 0.08


class Forms:
    """Folded forms, and what a lexicon, the outside evidence and the word lists know of them.

    After the forms as typed come their respellings. `typed_rows` says whose reading each string is.
    """

    def __init__(
        self,
        strings: list[str],
        lexicon: Lexicon,
        evidence: Evidence,
        word_lists: WordLists | None = None,
        respellings: Sequence[tuple[int, str]] = (),
    ) -> None:
        self.typed_rows = np.array([*range(len(strings)), *(row for row, _ in respellings)], np.int64)
        self.is_respelled = np.arange(len(self.typed_rows)) >= len(strings)
        self.strings = strings = [*strings, *(text for _, text in respellings)]
        self.lexicon, self.evidence, self.word_lists = lexicon, evidence, word_lists
        self.packed = Packed(strings)
        self.ids = ids_of(strings, lexicon.ids)
        self.evidence_ids = evidence.find(strings)
        self.ending_rows, self.ending_lengths = lexicon.endings.longest_known(self.packed.tails)
        self.is_listed: Array = evidence.lemmas[self.evidence_ids, 0] > 0
        if word_lists:
            self.hashes = word_lists.hashes(strings)
            self.readings = word_lists.readings(self.hashes)

    def hide_entries(self, draws: Array) -> None:
        """Takes some forms out of the dictionaries. `draws` has a random number below 1 for each form as typed."""
        draws = draws[self.typed_rows]
        self.evidence_ids[(draws < _HIDDEN_IN_EVIDENCE) & self.is_listed] = 0
        if self.word_lists:
            self.readings.headwords[draws < _HIDDEN_IN_WORD_LISTS] = 0
            self.readings.listed[draws < _HIDDEN_IN_WORD_LISTS] = 0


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
    priority: Array  # it only decides which candidates get a place; the network does the ranking
    origin: Origin = field(default_factory=Origin)

    def where(self, kept: Array) -> "Candidates":
        origin = Origin(**{name: values[kept] for name, values in self.origin.known().items()})
        return Candidates(self.rows[kept], self.lemmas[kept], self.ids[kept], self.priority[kept], origin)


def merge(proposals: Sequence[Candidates], forms: Forms, limit: int) -> Candidates:
    """Merges the proposals into at most `limit` distinct lemmas for each form as typed, by form and then priority."""
    readings = np.concatenate([part.rows for part in proposals])
    rows = forms.typed_rows[readings]
    lemmas = np.concatenate([part.lemmas for part in proposals])
    ids = np.concatenate([part.ids for part in proposals])
    priority = np.concatenate([part.priority for part in proposals])
    priority -= _RESPELLING_PENALTY * forms.is_respelled[readings]
    # Whole numbers, so that the order does not depend on a form's place in the batch.
    order = np.argsort(rows * 4096 - np.rint(priority * 100).astype(np.int64), kind="stable")
    # hash() differs between processes, but only its equality is used.
    keys = mix(np.fromiter(map(hash, lemmas.tolist()), np.int64, len(rows)), rows)
    _, first, groups = np.unique(keys[order], return_index=True, return_inverse=True)
    first.sort()
    first = first[rank_in_group(rows[order[first]]) < limit]
    kept = order[first]

    # Each proposal's place among the kept candidates. All that were dropped share the place after the last.
    place_of_group = np.full(len(rows), len(kept))
    place_of_group[groups[first]] = np.arange(len(kept))
    places = np.empty(len(rows), np.int64)
    places[order] = place_of_group[groups]
    return Candidates(
        readings[kept], lemmas[kept], ids[kept], priority[kept], _joint_origin(proposals, places, len(kept))
    )


def _joint_origin(proposals: Sequence[Candidates], places: Array, count: int) -> Origin:
    nothing = Origin()
    columns = {fact.name: np.zeros(count + 1, getattr(nothing, fact.name).dtype) for fact in fields(Origin)}
    start = 0
    for part in proposals:
        if known := part.origin.known():
            rising = np.argsort((part.priority * 100).astype(np.int16), kind="stable")  # the highest is written last
            for name, values in known.items():
                columns[name][places[start + rising]] = values[rising]
        start += len(part.rows)
    return Origin(**{name: values[:count] for name, values in columns.items()})
