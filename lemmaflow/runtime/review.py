"""Which forms are most worth a person's time: those with the most expected errors."""

import heapq
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.limits import MAX_WORD_CHARS
from lemmaflow.runtime.documents import lemmatize_sentences, open_for
from lemmaflow.runtime.lemmatizer import Lemmatizer
from lemmaflow.segmenter.unicode_rules import segment
from lemmaflow.text.records import tidy
from lemmaflow.text.words import ScoredLemma

N_BEST = 4
_CONTEXT_WORDS = 6
_MAX_FORMS = 300_000


@dataclass(slots=True)
class _Form:
    count: int = 0
    right: float = 0.0  # how many of its lemmas are expected to be right now
    lemmas: Counter[str] = field(default_factory=Counter)  # how often each is expected to be the true one
    doubt: float = -1.0
    context: str = ""

    @property
    def fixable(self) -> float:
        """A correction gives the form one lemma everywhere. Where the model is sure of several, that does harm."""
        rightly_varied = max(self.right - max(self.lemmas.values()), 0)
        return self.count - self.right - 2 * rightly_varied


class Review:
    def __init__(self, lemmatizer: Lemmatizer) -> None:
        self._lemmatizer = lemmatizer
        self._forms: dict[str, _Form] = {}

    def read(self, path: Path, options: ReadOptions) -> None:
        document = open_for(self._lemmatizer, path, options)
        for chunk in document.chunks:
            sentences = chunk.sentences(document.file.malformed, segment)
            for result in lemmatize_sentences(self._lemmatizer, sentences, document.holds_expressions, N_BEST):
                self.add(result.sentence.forms, result.choices or [])

    def add(self, words: Sequence[str], ranked: Sequence[Sequence[ScoredLemma]]) -> None:
        for place, (word, choices) in enumerate(zip(words, ranked, strict=True)):
            if len(word) > MAX_WORD_CHARS:
                continue
            form = self._forms.get(name := tidy(word)) or self._forms.setdefault(name, _Form())
            form.count += 1
            form.right += choices[0].probability
            for lemma, probability in choices:
                form.lemmas[lemma] += probability  # type: ignore[assignment]
            if 1 - choices[0].probability > form.doubt:
                left, right = (
                    words[max(place - _CONTEXT_WORDS, 0) : place],
                    words[place + 1 : place + 1 + _CONTEXT_WORDS],
                )
                form.doubt, form.context = 1 - choices[0].probability, " ".join([*left, f"[{word}]", *right])[:500]
        if len(self._forms) > _MAX_FORMS:  # so that memory stays flat
            self._forms = dict(self._most_fixable(_MAX_FORMS // 2))

    def _most_fixable(self, count: int, skipped: Collection[str] = ()) -> list[tuple[str, _Form]]:
        open_forms = (item for item in self._forms.items() if item[0] not in skipped)
        return heapq.nlargest(count, open_forms, key=lambda item: item[1].fixable)

    def rows(self, count: int, skipped: Collection[str] = ()) -> list[list[object]]:
        """In the order of `review_sheet.COLUMNS`."""
        rows: list[list[object]] = []
        for name, form in self._most_fixable(count, skipped):
            best, *others = (lemma for lemma, _ in form.lemmas.most_common(N_BEST))
            rows.append([name, best, " | ".join(others), form.context, "", form.count, round(max(form.fixable, 0), 2)])
        return rows
