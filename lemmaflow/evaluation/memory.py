"""What a model saw in training. It tells seen from unseen, and gives the lookup baselines."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from lemmaflow.text.records import Record, join_words


class TrainingMemory:
    def __init__(self, pairs: Iterable[Iterable[Any]] = ()) -> None:
        """Counts the `pairs`, which are (form, lemma, count), as `stored` gives them."""
        self.pairs: Counter[tuple[str, str]] = Counter()
        self.form_counts: Counter[str] = Counter()
        self.ambiguous: set[str] = set()
        self._best: dict[str, str] = {}
        for form, lemma, count in pairs:
            self.pairs[form, lemma] += count
        for (form, lemma), count in self.pairs.most_common():
            if self._best.setdefault(form, lemma) != lemma:
                self.ambiguous.add(form)
            self.form_counts[form] += count
        self.lemmas = {lemma for _, lemma in self.pairs}

    def stored(self) -> list[tuple[str, str, int]]:
        return [(form, lemma, count) for (form, lemma), count in self.pairs.items()]

    def with_records(self, records: Iterable[Record]) -> "TrainingMemory":
        added = Counter(pair for record in records for pair in record.pairs())
        return TrainingMemory([*self.stored(), *((*pair, count) for pair, count in added.items())])

    def lookup(self, form: str) -> str:
        """Looks up the form's most frequent lemma, else that of its lower-cased form, else the form."""
        return self._best.get(form) or self._best.get(form.lower(), form)

    def word_by_word(self, record: Record) -> str:
        return join_words([self.lookup(word) for word in record.words], record.separators)
