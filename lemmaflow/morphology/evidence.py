"""Optional evidence from outside the training corpus: headwords, a form-lemma dictionary and raw text."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from lemmaflow.morphology.arrays import Array, Sketch, ids_of, objects
from lemmaflow.morphology.lexicon import stable_hash

MAX_RAW_WORDS = 200_000
DICTIONARY_LEMMAS = 3
FEATURES = 8


class Evidence:
    """Tables by folded string; row 0 stands for an unknown one."""

    def __init__(self, assets: dict[str, Any]) -> None:
        self.assets = assets
        self.strings = objects(assets["strings"])
        self.ids = dict(zip(assets["strings"][1:], range(1, len(self.strings)), strict=True))
        self.sketch = Sketch(assets["strings"])
        self.lemmas: Array = assets["lemmas"]
        self.is_headword: Array = assets["is_headword"]
        self.word_class: Array = assets["word_class"]
        self.raw_counts: Array = assets["raw_counts"]
        self.raw_support: Array = assets["raw_support"]

    @classmethod
    def build(
        cls,
        entries: Iterable[tuple[str, str, str]] = (),
        headwords: Iterable[str] = (),
        raw_counts: Mapping[str, int] | None = None,
        raw_support: Mapping[str, float] | None = None,
    ) -> "Evidence":
        """`entries` are (form, lemma, part of speech). `raw_support` is how many raw words a lemma would explain."""
        lemmas: dict[str, Counter[str]] = defaultdict(Counter)
        classes: dict[str, set[str]] = defaultdict(set)
        heads = set(headwords)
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
            {
                "strings": strings,
                "lemmas": table,
                "is_headword": np.array([text in heads for text in strings]),
                "word_class": np.array(word_classes, np.uint32),
                "raw_counts": np.array([raw_counts.get(text, 0) for text in strings], np.int32),
                "raw_support": np.array([raw_support.get(text, 0) for text in strings], np.float16),
            }
        )

    def updated(self, newer: "Evidence") -> "Evidence":
        """All that both know; where both know something of a string, `newer` wins."""
        strings = ["", *sorted({*self.ids, *newer.ids})]
        ids = {text: number for number, text in enumerate(strings)}
        assets: dict[str, Any] = {"strings": strings}
        for source in (self, newer):
            rows = ids_of(source.assets["strings"], ids)
            for name in source.assets.keys() - {"strings"}:
                values = rows[source.lemmas].astype(np.int32) if name == "lemmas" else source.assets[name]
                table = assets.setdefault(name, np.zeros((len(strings), *values.shape[1:]), values.dtype))
                known = values.reshape(len(values), -1).any(axis=1)
                table[rows[known]] = values[known]
        return Evidence(assets)

    @property
    def is_empty(self) -> bool:
        return len(self.strings) == 1

    def find(self, strings: list[str]) -> Array:
        return np.zeros(len(strings), np.int64) if self.is_empty else ids_of(strings, self.ids)

    def features(self, forms: Array, candidates: Array, own_support: Array) -> Array:
        """[candidates, FEATURES]. `own_support` is what the form itself gave its candidate, if the raw text has it."""
        form_lemmas, candidate_lemmas = self.lemmas[forms], self.lemmas[candidates]
        listed = form_lemmas > 0
        support = self.raw_support[candidates] - own_support * (self.raw_counts[forms] > 0)
        columns = [
            listed[:, 0],
            ((form_lemmas == candidates[:, None]) & listed).any(axis=1),
            ((form_lemmas[:, :, None] == candidate_lemmas[:, None]).any(axis=2) & listed).any(axis=1),
            self.is_headword[candidates],
            candidate_lemmas[:, 0] > 0,
            np.log1p(self.raw_counts[candidates]) / 2,
            np.log1p(self.raw_counts[forms]) / 2,
            np.log1p(np.maximum(support, 0)),
        ]
        return np.stack(columns, axis=1, dtype=np.float32)
