"""Which forms are most worth a person's time: those with the most expected errors."""

import heapq
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from lemmaflow.formats.base import Sentence, Shape
from lemmaflow.limits import MAX_WORD_CHARS
from lemmaflow.tasks.jobs import ParsedChunk
from lemmaflow.tasks.lemmatizing import FormsJob, lemmatize_sentences
from lemmaflow.tasks.routing import Language
from lemmaflow.text.occurrences import Occurrence
from lemmaflow.text.records import tidy
from lemmaflow.text.words import ScoredLemma

N_BEST = 4
# A form whose lemma depends on its context gets a row for each of its few most doubtful occurrences.
_OCCURRENCES, _DOUBTFUL, _VARIED = 3, 0.1, 0.25
_MAX_FORMS = 300_000


@dataclass(slots=True)
class _Doubt:
    doubt: float
    context: str
    lemmas: list[str]


@dataclass(slots=True)
class _Form:
    count: int = 0
    right: float = 0.0  # how many of its lemmas are expected to be right now
    lemmas: Counter[str] = field(default_factory=Counter)  # how often each is expected to be the true one
    doubtful: list[_Doubt] = field(default_factory=list)  # its most doubtful occurrences
    first_lemma: str = ""
    has_other_lemmas: bool = False  # the model gave it another one somewhere

    @property
    def rightly_varied(self) -> float:
        """Estimates how many right lemmas would be spoilt if all of the form's occurrences got one lemma."""
        return max(self.right - max(self.lemmas.values()), 0)

    @property
    def fixable(self) -> float:
        """Estimates how many errors a correction of the form would mend, less the harm that it would do.

        A correction gives the form one lemma everywhere. Where the model is sure of several, that does harm.
        """
        return self.count - self.right - 2 * self.rightly_varied


RankedSentence = tuple[list[str], list[list[ScoredLemma]]]  # its words, and the likeliest lemmas of each


class ReviewJob(FormsJob[list[RankedSentence]]):
    def ranks(self, parsed: ParsedChunk) -> bool:
        return True

    def run(self, parsed: ParsedChunk) -> list[RankedSentence]:
        def rank(language: Language, sentences: list[Sentence]) -> Iterable[RankedSentence]:
            results = lemmatize_sentences(language.model, sentences, parsed.shape is Shape.ENTRIES, N_BEST)
            return ((result.sentence.forms, result.choices or []) for result in results)

        return parsed.map(rank)


class Review:
    def __init__(self) -> None:
        self._forms: dict[str, _Form] = {}

    def add_sentences(self, sentences: list[RankedSentence]) -> None:
        for words, ranked in sentences:
            self.add(words, ranked)

    def add(self, words: Sequence[str], ranked: Sequence[Sequence[ScoredLemma]]) -> None:
        for index, (word, choices) in enumerate(zip(words, ranked, strict=True)):
            if len(word) > MAX_WORD_CHARS or not any(map(str.isalpha, word)):  # numbers and marks need no review
                continue
            form = self._forms.get(name := tidy(word)) or self._forms.setdefault(name, _Form())
            form.count += 1
            form.first_lemma = form.first_lemma or choices[0].lemma
            form.has_other_lemmas |= choices[0].lemma.casefold() != form.first_lemma.casefold()
            form.right += choices[0].probability
            for lemma, probability in choices:
                form.lemmas[lemma] += probability  # type: ignore[assignment]
            doubt = 1 - choices[0].probability
            if (
                not form.doubtful
                or doubt > form.doubtful[-1].doubt
                or (doubt > _DOUBTFUL and len(form.doubtful) < _OCCURRENCES)
            ):
                form.doubtful.append(_Doubt(doubt, str(Occurrence.at(words, index)), [lemma for lemma, _ in choices]))
                form.doubtful = sorted(form.doubtful, key=lambda found: -found.doubt)[:_OCCURRENCES]
        if len(self._forms) > _MAX_FORMS:  # so that memory stays flat
            self._forms = dict(self._most_fixable(_MAX_FORMS // 2))

    def _most_fixable(self, count: int, skipped: Collection[str] = ()) -> list[tuple[str, _Form]]:
        open_forms = (item for item in self._forms.items() if item[0] not in skipped)
        return heapq.nlargest(count, open_forms, key=lambda item: item[1].fixable)

    def rows(self, count: int, skipped: Collection[str] = ()) -> list[list[object]]:
        """Selects the `count` rows most worth correcting, with their cells in the order of `review_sheet.COLUMNS`.

        `skipped` has the forms to leave out, and the contexts of single occurrences.
        """
        rows: list[tuple[float, list[object]]] = []
        for name, form in self._most_fixable(count, skipped):
            lemmas = [lemma for lemma, _ in form.lemmas.most_common(N_BEST)]
            rows.append((form.fixable, _row(name, lemmas, form.doubtful[0].context, form.count, form.fixable)))
        for name, form in self._forms.items():
            is_varied = form.rightly_varied > _VARIED
            if (is_varied or form.has_other_lemmas) and name not in skipped:
                # At least one row shows that this form can be corrected occurrence by occurrence.
                shown = [one for one in form.doubtful if is_varied and one.doubt > _DOUBTFUL] or form.doubtful[:1]
                found = {one.context: one for one in shown if one.context not in skipped}
                rows += [
                    (one.doubt, _row(name, one.lemmas, one.context, 1, one.doubt, "yes")) for one in found.values()
                ]
        return [row for _, row in heapq.nlargest(count, rows, key=lambda valued: valued[0])]


def _row(form: str, lemmas: list[str], context: str, count: int, errors: float, only_here: str = "") -> list[object]:
    return [form, lemmas[0], " | ".join(lemmas[1:]), context, "", count, round(max(errors, 0), 2), only_here]
