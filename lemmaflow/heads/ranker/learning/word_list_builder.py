"""From dictionaries and frequencies to `WordLists`. Entries pass through in batches, and only numbers are kept."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from lemmaflow.errors import LemmaflowError
from lemmaflow.heads.ranker.lexicon.hashed_words import HashedWords, hashes_of
from lemmaflow.heads.ranker.lexicon.packed import Packed
from lemmaflow.heads.ranker.lexicon.tables import ending_edit_keys, stable_hash
from lemmaflow.heads.ranker.lexicon.word_lists import (
    MOST_HEADWORDS,
    PARADIGM_SIZE,
    ZIPF_STEPS,
    Headwords,
    Listed,
    ListedEdits,
    WordLists,
)
from lemmaflow.knowledge.store import ZIPF_OF_CERTAINTY
from lemmaflow.knowledge.word_classes import CLASS_DTYPE, class_named
from lemmaflow.limits import MAX_WORD_CHARS
from lemmaflow.text.arrays import Array, find, lengths_of, objects
from lemmaflow.text.casing import Casing

_ENTRIES_AT_ONCE = 100_000
_MOST_EDITS = 20_000
_EDITS_IN_PARADIGMS = 500
_SAMPLED_HEADWORDS = 30_000  # enough to show the principal directions


@dataclass
class _Entries:
    """Entries of the dictionaries, as numbers. Each array has an item for each entry."""

    forms: Array  # hashes
    spellings: Array  # the number of the lemma as its dictionary spells it
    listed: Array
    edits: Array  # keys


class WordListBuilder:
    def __init__(self, casing: Casing, same_letters: Sequence[Sequence[str]], older: WordLists | None = None) -> None:
        """Starts empty lists, or in fine-tuning adds to the `older` ones, whose headwords keep their features."""
        self._casing, self._older = casing, older
        variants = {other: first for first, *others in same_letters for other in others if len(other) == 1}
        self._same_letters = older.same_letters if older else variants
        self._batches = [_Entries(*(np.zeros(0, kind) for kind in (np.uint64, np.int32, np.uint8, np.uint64)))]
        self._spellings: dict[str, int] = {}
        self._word_classes: dict[int, set[str]] = {}  # by spelling
        self._frequencies: HashedWords | None = None

    def add_entries(self, entries: Iterable[tuple[str, str, str]], source: Listed) -> None:
        """Adds a dictionary's entries, each a (form, lemma, part of speech). The last may be empty."""
        waiting = iter(entries)
        while batch := list(itertools.islice(waiting, _ENTRIES_AT_ONCE)):
            if batch := [entry for entry in batch if len(entry[0]) <= MAX_WORD_CHARS >= len(entry[1])]:
                forms, lemmas, classes = zip(*batch, strict=True)
                self._add_batch(forms, lemmas, classes, source)

    def _add_batch(self, forms: Sequence[str], lemmas: Sequence[str], classes: Sequence[str], source: Listed) -> None:
        spellings = [self._spellings.setdefault(lemma, len(self._spellings)) for lemma in lemmas]
        for spelling, word_class in itertools.compress(zip(spellings, classes, strict=True), classes):
            self._word_classes.setdefault(spelling, set()).add(word_class)
        folded = self._casing.fold_all(forms)
        packed_forms, packed_lemmas = Packed(folded), Packed(self._casing.fold_all(lemmas))
        rows = np.arange(len(forms))
        edits = ending_edit_keys(packed_forms, rows, packed_lemmas, packed_lemmas.shared_start(packed_forms, rows))
        listed = _case_flags(forms) | np.uint8(source)
        self._batches.append(_Entries(self._hashes(folded), np.array(spellings, np.int32), listed, edits))

    def set_frequencies(self, shares: Mapping[str, float]) -> None:
        """Sets the word frequencies, from each word's share of running text."""
        zipf = np.log10(np.fromiter(shares.values(), float, len(shares)) * 10**ZIPF_OF_CERTAINTY)
        steps = np.rint(zipf * ZIPF_STEPS).clip(1)
        self._frequencies = HashedWords.build(self._hashes(self._casing.fold_all(list(shares))), steps)

    def update(self, other: "WordListBuilder") -> None:
        """Takes over what another builder was given, as if it had been added here."""
        numbers = np.array(
            [self._spellings.setdefault(text, len(self._spellings)) for text in other._spellings], np.int32
        )
        self._batches += [replace(batch, spellings=numbers[batch.spellings]) for batch in other._batches]
        for spelling, classes in other._word_classes.items():
            self._word_classes.setdefault(int(numbers[spelling]), set()).update(classes)
        self._frequencies = other._frequencies or self._frequencies

    def _hashes(self, folded: Sequence[str]) -> Array:
        return hashes_of(folded, self._same_letters)

    def build(self) -> WordLists:
        entries = _Entries(*(np.concatenate([getattr(b, f.name) for b in self._batches]) for f in fields(_Entries)))
        self._batches = []
        older = self._older.headwords if self._older else _no_headwords()
        id_of_spelling, new_words = self._number_headwords(entries, older)
        ids, size = id_of_spelling[entries.spellings], len(older.ends) + len(new_words)

        _, distinct = np.unique(entries.forms | ids.astype(np.uint64), return_index=True)
        frequencies = self._frequencies or (
            self._older.zipf_steps if self._older else HashedWords(np.zeros(1, np.uint64))
        )
        steps = frequencies.first(entries.forms[distinct])
        counts = np.where(steps > 0, 10 ** (steps / ZIPF_STEPS), 0)  # in a billion words
        totals = np.bincount(ids[distinct], counts, size)
        uses = _Uses(ids[distinct], entries.edits[distinct], counts / np.maximum(totals, 1)[ids[distinct]], size)
        edits = self._older.edits if self._older else uses.common_edits()

        def grown(old: Array, values: Array) -> Array:
            return np.concatenate([old, values[len(old) :].astype(old.dtype)])

        class_hashes, class_sets = self._classes(id_of_spelling, size)
        encoded = [word.encode("utf-8", "surrogatepass") for word in new_words]
        new_ids = HashedWords.build(self._hashes(new_words), np.arange(len(older.ends), size))
        headwords = Headwords(
            ids=HashedWords(np.union1d(older.ids.entries, new_ids.entries)),
            text=np.append(older.text, np.frombuffer(b"".join(encoded), np.uint8)),
            ends=np.append(older.ends, len(older.text) + np.cumsum(lengths_of(encoded))).astype(np.uint32),
            listed=self._headword_flags(entries, id_of_spelling, np.pad(older.listed, (0, len(new_words)))),
            word_class=grown(older.word_class, class_hashes),
            class_sets=np.pad(older.class_sets, (0, len(new_words))) | class_sets,
            form_count=grown(older.form_count, np.bincount(ids[distinct], minlength=size).clip(0, 60_000)),
            frequency=grown(older.frequency, np.log10(np.maximum(totals, 1))),
            paradigm=grown(older.paradigm, np.rint(uses.paradigms(edits).clip(-1, 1) * 127)),
        )
        forms, listed = self._forms(entries.forms | ids.astype(np.uint64), entries.listed)
        return WordLists(forms, listed, headwords, edits, frequencies, self._same_letters)

    def _number_headwords(self, entries: _Entries, older: Headwords) -> tuple[Array, list[str]]:
        """Numbers each spelling, and lists the new headwords. Of uolo and volo, the one with more forms is kept."""
        folded = self._casing.fold_all(list(self._spellings))
        hashes = self._hashes(folded)
        ids = older.ids.first(hashes)
        by_forms = np.argsort(-np.bincount(entries.spellings, minlength=len(folded)), kind="stable")
        new = by_forms[ids[by_forms] == 0]
        _, first, which = np.unique(hashes[new], return_index=True, return_inverse=True)
        if len(older.ends) + len(first) > MOST_HEADWORDS:
            raise LemmaflowError(f"The dictionaries have over {MOST_HEADWORDS:,} lemmas. Leave the rarest out.")
        alphabetical = np.argsort(objects(folded)[new[first]], kind="stable")  # so that their text packs well
        ids[new] = len(older.ends) + np.argsort(alphabetical)[which]
        return ids, [folded[number] for number in new[first][alphabetical].tolist()]

    def _headword_flags(self, entries: _Entries, id_of_spelling: Array, flags: Array) -> Array:
        sources = entries.listed & np.uint8(Listed.BY_USER | Listed.BY_LOOKUP_TABLE | Listed.BY_FULL_DICTIONARY)
        np.bitwise_or.at(flags, id_of_spelling[entries.spellings], sources)
        np.bitwise_or.at(flags, id_of_spelling, _case_flags(list(self._spellings)))
        return flags

    def _classes(self, id_of_spelling: Array, size: int) -> tuple[Array, Array]:
        """Sums up each headword's tags as a hash and as a set. `March` and `march` are one headword, with both's."""
        tags: dict[int, set[str]] = {}
        for spelling, own in self._word_classes.items():
            tags.setdefault(int(id_of_spelling[spelling]), set()).update(own)
        hashes, class_sets = np.zeros(size, np.uint16), np.zeros(size, CLASS_DTYPE)
        for headword, own in tags.items():
            hashes[headword] = stable_hash(" ".join(sorted(own))) % 0xFFFF + 1
            class_sets[headword] = sum(set(map(class_named, own)))
        return hashes, class_sets

    def _forms(self, entries: Array, listed: Array) -> tuple[HashedWords, Array]:
        """Builds the table of forms, and each entry's flags. A repeated pair becomes one entry with all flags."""
        older_entries = self._older.forms.entries if self._older else np.zeros(1, np.uint64)
        older_listed = self._older.listed if self._older else np.zeros(1, np.uint8)
        distinct, which = np.unique(np.append(older_entries, entries), return_inverse=True)
        flags = np.zeros(len(distinct), np.uint8)
        np.bitwise_or.at(flags, which, np.append(older_listed, listed))
        return HashedWords(distinct), flags


def _case_flags(words: Sequence[str]) -> Array:
    has_capital = np.array([word[:1].isupper() for word in words], bool)
    return np.where(has_capital, Listed.WITH_CAPITAL.value, Listed.IN_LOWER_CASE.value).astype(np.uint8)


def _no_headwords() -> Headwords:
    return Headwords(
        ids=HashedWords(np.zeros(1, np.uint64)),
        text=np.zeros(0, np.uint8),
        ends=np.zeros(1, np.uint32),
        listed=np.zeros(1, np.uint8),
        word_class=np.zeros(1, np.uint16),
        class_sets=np.zeros(1, CLASS_DTYPE),
        form_count=np.zeros(1, np.uint16),
        frequency=np.zeros(1, np.float16),
        paradigm=np.zeros((1, PARADIGM_SIZE), np.int8),
    )


@dataclass
class _Uses:
    """Which headword has a form with which edit. Few dictionaries give word classes, but this pattern shows them."""

    headwords: Array
    edits: Array
    shares: Array  # of the headword's occurrences
    headword_count: int

    def common_edits(self) -> ListedEdits:
        """Finds the commonest edits. Their vectors are the principal directions of the table of headwords and edits."""
        keys, counts = np.unique(np.append(self.edits, np.uint64(0)), return_counts=True)
        commonest = np.argsort(-counts, kind="stable")
        kept, in_paradigms = np.sort(commonest[:_MOST_EDITS]), np.sort(commonest[:_EDITS_IN_PARADIGMS])
        rows, columns, weights = self._cells(keys[in_paradigms])
        step = self.headword_count // _SAMPLED_HEADWORDS + 1
        is_sampled = rows % step == 0
        table = np.zeros((self.headword_count // step + 1, len(in_paradigms)), np.float32)
        table[rows[is_sampled] // step, columns[is_sampled]] = weights[is_sampled]
        directions = np.linalg.eigh(table.T @ table)[1][:, ::-1][:, :PARADIGM_SIZE]
        vectors = np.zeros((len(keys), PARADIGM_SIZE), np.float16)
        vectors[in_paradigms, : directions.shape[1]] = directions
        return ListedEdits(keys[kept], counts[kept].astype(np.int32), vectors[kept])

    def paradigms(self, edits: ListedEdits) -> Array:
        used = edits.vectors.any(axis=1)
        rows, columns, weights = self._cells(edits.keys[used])
        directions = edits.vectors[used].astype(np.float32).T
        return np.stack([np.bincount(rows, weights * one[columns], self.headword_count) for one in directions], axis=1)

    def _cells(self, keys: Array) -> tuple[Array, Array, Array]:
        """Lists the rows, columns and values of the sparse table [headwords, keys]. Each row has length 1.

        A form that is common in text weighs up to three times as much.
        """
        columns, is_there = find(keys, self.edits)
        rows, weights = self.headwords[is_there], 1 + 2 * np.sqrt(self.shares[is_there])
        weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
        return rows, columns[is_there], weights
