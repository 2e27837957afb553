"""From scored candidates to the entries of a termbase."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from lemmaflow.terms.agreement import NOUNS
from lemmaflow.terms.base_forms.usage import Usage
from lemmaflow.terms.candidates import Candidates
from lemmaflow.terms.collection import spell
from lemmaflow.terms.scoring.scorer import probability
from lemmaflow.terms.term import Entry, Term
from lemmaflow.text.arrays import Array

_SPARE = 1.5  # candidates for each wanted entry, since some turn out to have the same base form
_GOOD_CONTEXT = 20  # words


class Entries:
    """Makes entries of scored candidates. An acronym joins the entry of the term that it stands for."""

    def __init__(self, candidates: Candidates, log_odds: Array, are_terms: Array, is_known: Array) -> None:
        self._candidates, self._collection = candidates, candidates.collection
        self._log_odds, self._are_terms, self._is_known = log_odds.copy(), are_terms.copy(), is_known.copy()
        self._acronyms: dict[int, list[int]] = defaultdict(list)
        for short, long in candidates.long_forms.items():
            self._acronyms[long].append(short)
            for values in (self._log_odds, self._are_terms, self._is_known):
                values[long] = max(values[long], values[short])
        self._stands_alone = candidates.stand_alone(self._are_terms & (candidates.counts > 1))
        self._is_initial = self._collection.sentence_initial()[candidates.starts]
        self._has_capital = self._collection.meaningful_capitals()[candidates.starts]
        sentence_at = self._collection.sentence_at[candidates.starts]
        self._documents = self._collection.document_of_sentence[sentence_at]
        lengths = np.diff(self._collection.sentence_edges).astype(np.int32)
        self._context_flaws = np.abs(lengths - _GOOD_CONTEXT)[sentence_at] + np.int32(10_000) * ~self._stands_alone
        self._usages: dict[int, list[Usage]] = {}

    def chosen(self, top: int | None, all_candidates: bool, min_count: int) -> list[int]:
        """Selects the candidates to list, the best first. Rare ones stay, since they may add to another's count."""
        is_wanted = np.ones(len(self._candidates), bool) if top or all_candidates else self._are_terms.copy()
        own_uses = self._candidates.total(self._stands_alone)
        if not all_candidates:
            has_own_uses = own_uses > 0
            has_own_uses[list(self._acronyms)] = True
            is_wanted &= has_own_uses
        is_wanted[list(self._candidates.long_forms)] = False
        order = np.lexsort([self._candidates.starts[self._candidates.edges[:-1]], -self._log_odds])
        order = order[is_wanted[order]]
        return order[np.cumsum(own_uses[order] >= min_count) <= (top or np.inf) * _SPARE + 20].tolist()

    def usages(self, candidate: int) -> list[Usage]:
        """Counts the ways in which a candidate is written, the commonest first."""
        if candidate not in self._usages:
            own, words = self._candidates.occurrences(candidate), self._collection.words
            spans = zip(self._candidates.starts[own].tolist(), self._candidates.stops[own].tolist(), strict=True)
            runs = (tuple(words[start:stop].tolist()) for start, stop in spans)
            counts = Counter(zip(runs, self._is_initial[own].tolist(), strict=True))
            self._usages[candidate] = []
            for (run, is_initial), count in counts.most_common():
                written = [self._collection.vocabulary[word] for word in run]
                self._usages[candidate].append(Usage(spell(written), written, is_initial, count))
        return self._usages[candidate]

    def entry(self, base_form: str, variants: Sequence[int], is_known: bool) -> Entry:
        """Joins the candidates that have this base form, of which the best comes first."""
        acronyms = [short for long in variants for short in self._acronyms.get(long, ())]
        forms, documents, count = Counter[str](), set[int](), 0
        for candidate in (*variants, *acronyms):
            own = self._candidates.occurrences(candidate)
            documents.update(self._documents[own].tolist())
            count += int(np.count_nonzero(self._stands_alone[own]))
            for usage in self.usages(candidate):
                forms[usage.text] += usage.count
        score = round(float(probability(self._log_odds[variants[0]])), 4)
        term = Term(base_form, score, count, len(documents), tuple(form for form, _ in forms.most_common()))
        own = self._candidates.occurrences(variants[0])
        example = own.start + int(self._context_flaws[own].argmin())
        start, stop = int(self._candidates.starts[example]), int(self._candidates.stops[example])
        classes = [word.tags.upos for word in self.usages(variants[0])[0].words]
        upos = next((noun for noun in NOUNS if noun in classes), classes[-1])
        return Entry(
            term,
            upos=upos,
            is_name=bool(base_form[0].isupper() and self._has_capital[own].mean() > 0.5) or upos == "PROPN",
            acronym=self.usages(acronyms[0])[0].text if acronyms else None,
            is_new=not (is_known or any(self._is_known[candidate] for candidate in variants)),
            context=self._collection.context(start, stop),
            place=self._collection.places[self._collection.sentence_at[start]],
        )
