"""Optional evidence from outside the training corpus: headwords, simple words and raw text."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from lemmaflow.heads.ranker.lexicon.packed import BloomFilter
from lemmaflow.heads.ranker.lexicon.tables import stable_hash
from lemmaflow.knowledge.store import ZIPF_OF_CERTAINTY, Readings, ReadingTable
from lemmaflow.knowledge.word_classes import CLASS_DTYPE, class_named
from lemmaflow.text.arrays import Array, ids_of, objects

_COLUMNS = ("is_headword", "word_class", "class_sets", "raw_counts", "raw_support")


@dataclass
class Evidence:
    """A `WordStore` with a row for each folded string. Row 0 stands for an unknown one."""

    strings: list[str]
    lemmas: ReadingTable  # a form's lemmas among the simple words, the commonest first
    is_headword: Array
    word_class: Array  # a hash of a form's parts of speech, or of its Hunspell flags
    class_sets: Array  # a headword's parts of speech, as bits of `WordClass`
    raw_counts: Array  # in the raw text
    raw_support: Array  # how many distinct words of the raw text it would explain as their lemma

    def __post_init__(self) -> None:
        self.string_array = objects(self.strings)
        self.ids = dict(zip(self.strings[1:], range(1, len(self.strings)), strict=True))
        self.string_filter = BloomFilter(self.strings)
        self.is_empty = len(self.strings) == 1

    @classmethod
    def build(
        cls,
        entries: Iterable[tuple[str, str, str]] = (),
        headwords: Iterable[tuple[str, str]] = (),
        raw_counts: Mapping[str, int] | None = None,
        raw_support: Mapping[str, float] | None = None,
    ) -> "Evidence":
        """Builds the tables from entries (form, lemma, part of speech) and headwords (word, inflection class)."""
        pairs: Counter[tuple[str, str]] = Counter()
        tags: dict[str, set[str]] = defaultdict(set)
        class_sets: dict[str, int] = {}  # of every headword
        for word, inflection_class in headwords:
            class_sets[word] = 0
            if inflection_class:
                tags[word].add(inflection_class)
        for form, lemma, pos in entries:
            pairs[form, lemma] += 1
            tags[form].add(pos)
            class_sets[lemma] = class_sets.get(lemma, 0) | class_named(pos)
        raw_counts, raw_support = raw_counts or {}, raw_support or {}
        strings = ["", *sorted({*(form for form, _ in pairs), *class_sets, *raw_counts, *raw_support} - {""})]
        ids = {text: number for number, text in enumerate(strings)}
        pair_ids = np.array([(ids[form], ids[lemma]) for (form, lemma), _ in pairs.most_common()], int).reshape(-1, 2)
        return cls(
            strings=strings,
            lemmas=ReadingTable.build(pair_ids[:, 0], pair_ids[:, 1], len(strings)),
            is_headword=np.array([text in class_sets for text in strings]),
            word_class=np.array([stable_hash(" ".join(sorted(tags.get(text, ())))) for text in strings], np.uint32),
            class_sets=np.array([class_sets.get(text, 0) for text in strings], CLASS_DTYPE),
            raw_counts=np.array([raw_counts.get(text, 0) for text in strings], np.int32),
            raw_support=np.array([raw_support.get(text, 0) for text in strings], np.float16),
        )

    def updated(self, newer: "Evidence") -> "Evidence":
        """Merges the tables with newer ones. Where both know something of a string, `newer` wins."""
        strings = ["", *sorted({*self.ids, *newer.ids})]
        ids = {text: number for number, text in enumerate(strings)}
        own_ids, newer_ids = ids_of(self.strings, ids), ids_of(newer.strings, ids)

        columns = {}
        for name in _COLUMNS:
            own_values, newer_values = getattr(self, name), getattr(newer, name)
            columns[name] = np.zeros(len(strings), own_values.dtype)
            columns[name][own_ids] = own_values
            columns[name][newer_ids[newer_values != 0]] = newer_values[newer_values != 0]

        added = newer.all_readings()
        kept = self.all_readings().without(np.isin(own_ids, newer_ids[added.words]))
        forms = np.append(own_ids[kept.words], newer_ids[added.words])
        lemmas = np.append(own_ids[kept.headwords], newer_ids[added.headwords])
        return Evidence(strings, ReadingTable.build(forms, lemmas, len(strings)), **columns)

    def all_readings(self) -> Readings:
        return self.readings(np.arange(len(self.strings)))

    def keys(self, words: Sequence[str]) -> Array:
        return np.zeros(len(words), np.int64) if self.is_empty else ids_of(words, self.ids)

    def readings(self, keys: Array) -> Readings:
        return self.lemmas.of(keys)

    def headword_ids(self, keys: Array) -> Array:
        return keys * self.is_headword[keys]

    def frequencies(self, keys: Array) -> Array:
        counts, total = self.raw_counts[keys], max(int(self.raw_counts.sum()), 1)
        return np.where(counts > 0, ZIPF_OF_CERTAINTY + np.log10(np.maximum(counts, 1) / total), 0)

    def classes(self, headword_ids: Array) -> Array:
        return self.class_sets[headword_ids]

    def spell(self, headword_ids: Array) -> list[str]:
        return self.string_array[headword_ids].tolist()
