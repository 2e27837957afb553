"""Optional evidence from outside the training corpus: headwords, a form-lemma dictionary and raw text."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields

import numpy as np

from lemmaflow.heads.ranker.lexicon.packed import Sketch
from lemmaflow.heads.ranker.lexicon.tables import stable_hash
from lemmaflow.text.arrays import Array, ids_of, objects

DICTIONARY_LEMMAS = 3


@dataclass
class Evidence:
    """Tables by folded string; row 0 stands for an unknown one."""

    strings: list[str]
    lemmas: Array  # [strings, DICTIONARY_LEMMAS]: a form's lemmas in the dictionary
    is_headword: Array
    word_class: Array  # a hash of a form's parts of speech in the dictionary, or of its Hunspell flags
    raw_counts: Array  # in the raw text
    raw_support: Array  # how many distinct words of the raw text it would explain as their lemma

    def __post_init__(self) -> None:
        self.string_array = objects(self.strings)
        self.ids = dict(zip(self.strings[1:], range(1, len(self.strings)), strict=True))
        self.sketch = Sketch(self.strings)
        self.is_empty = len(self.strings) == 1

    @classmethod
    def build(
        cls,
        entries: Iterable[tuple[str, str, str]] = (),
        headwords: Iterable[tuple[str, str]] = (),
        raw_counts: Mapping[str, int] | None = None,
        raw_support: Mapping[str, float] | None = None,
    ) -> "Evidence":
        """Builds the tables.

        `entries` are (form, lemma, part of speech), and `headwords` are (word, inflection class).
        """
        lemmas: dict[str, Counter[str]] = defaultdict(Counter)
        classes: dict[str, set[str]] = defaultdict(set)
        heads = set()
        for word, inflection_class in headwords:
            heads.add(word)
            if inflection_class:
                classes[word].add(inflection_class)
        for form, lemma, pos in entries:
            lemmas[form][lemma] += 1
            classes[form].add(pos)
            heads.add(lemma)
        raw_counts, raw_support = raw_counts or {}, raw_support or {}
        strings = ["", *sorted({*lemmas, *heads, *raw_counts, *raw_support} - {""})]
        ids = {text: number for number, text in enumerate(strings)}
        table = np.zeros((len(strings), DICTIONARY_LEMMAS), np.int32)
        for form, found in lemmas.items():
            best = [ids[lemma] for lemma, _ in found.most_common(DICTIONARY_LEMMAS)]
            table[ids[form], : len(best)] = best
        word_classes = [stable_hash(" ".join(sorted(classes.get(text, ())))) for text in strings]
        return cls(
            strings=strings,
            lemmas=table,
            is_headword=np.array([text in heads for text in strings]),
            word_class=np.array(word_classes, np.uint32),
            raw_counts=np.array([raw_counts.get(text, 0) for text in strings], np.int32),
            raw_support=np.array([raw_support.get(text, 0) for text in strings], np.float16),
        )

    def updated(self, newer: "Evidence") -> "Evidence":
        """Gives the tables merged with newer ones. Where both know something of a string, `newer` wins."""
        strings = ["", *sorted({*self.ids, *newer.ids})]
        ids = {text: number for number, text in enumerate(strings)}
        tables: dict[str, Array] = {}
        for source in (self, newer):
            rows = ids_of(source.strings, ids)
            for name in (field.name for field in fields(self) if field.name != "strings"):
                values = rows[source.lemmas].astype(np.int32) if name == "lemmas" else getattr(source, name)
                table = tables.setdefault(name, np.zeros((len(strings), *values.shape[1:]), values.dtype))
                known = values.reshape(len(values), -1).any(axis=1)
                table[rows[known]] = values[known]
        return Evidence(strings, **tables)

    def find(self, strings: list[str]) -> Array:
        return np.zeros(len(strings), np.int64) if self.is_empty else ids_of(strings, self.ids)
