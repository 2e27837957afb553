"""The ranker's search for an expression's lemma: a layout, and word lemmas that agree with each other."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from lemmaflow.heads.assembler import Assembler
from lemmaflow.heads.ranked import Choices, Ranked, distinct_choices
from lemmaflow.heads.ranker.expressions.layouts import KEEP, Action, Layout, lay_out
from lemmaflow.heads.ranker.lexicon.tables import Lexicon
from lemmaflow.text import literals
from lemmaflow.text.alphabet import Alphabet
from lemmaflow.text.casing import Casing
from lemmaflow.text.records import Record, nfc, plain_separator

_BEAM = 10
_LAYOUTS_TRIED = 3
_ATTESTED_ODDS = 30.0
_REMEMBERED_PROBABILITY = 0.95


@dataclass
class ExpressionTables:
    actions: list[Action] = field(default_factory=lambda: [KEEP])  # the classes of the head's layout output
    layouts: list[Layout] = field(default_factory=list)
    remembered: list[tuple[str, str]] = field(default_factory=list)  # each training expression, with its lemma
    attested: list[str] = field(default_factory=list)  # the lemmas that a corpus of expressions had
    has_derived: bool = False  # it has learnt from derived pairs, which are not remembered


class ExpressionSearch(Assembler):
    def __init__(self, tables: ExpressionTables, lexicon: Lexicon, casing: Casing, alphabet: Alphabet) -> None:
        self._lexicon, self._casing, self._alphabet = lexicon, casing, alphabet
        self.actions: dict[Action, int] = {(move, after): n for n, (move, after) in enumerate(tables.actions)}
        self._remembered = dict(tables.remembered)
        self._attested = set(tables.attested)
        self._layouts: dict[int, list[Layout]] = defaultdict(list)
        for layout in tables.layouts:
            self._layouts[len(layout)].append(tuple((move, after) for move, after in layout))
        self._layout_actions = {
            size: np.array([[self.actions[action] for action in layout] for layout in layouts])
            for size, layouts in self._layouts.items()
        }

    def choices_for_word(self, n_best: int) -> int:
        return _BEAM

    def peel(self, word: str) -> tuple[str, str, str]:
        return ("", word, "") if word.isalpha() or self._is_in_corpus(word) else literals.peel_punctuation(word)

    def _is_in_corpus(self, word: str) -> bool:
        return self._casing.fold(word) in self._lexicon.ids

    def _may_drop(self, word: str) -> bool:
        return not self._alphabet.unknown_in(self._casing.fold(word))

    def assemble(self, record: Record, words: Ranked, n_best: int) -> Choices:
        for index, word in enumerate(record.words):
            is_acronym = word.isupper() and len(word) > 1 and not record.text.isupper()
            if is_acronym and not self._is_in_corpus(self.peel(word)[1]):
                words.overrule(index, word)
        choices, beams = [], {}
        for layout, share in self._likely_layouts(record, words):
            kept = tuple(move is not None for move, _ in layout)
            if kept not in beams:
                beams[kept] = _agreeing_lemmas(words, kept)
            choices += [(nfc(lay_out(record, lemmas, layout)), p * share) for lemmas, p in beams[kept]]
        return self._favour_remembered(record, self._favour_attested(distinct_choices(choices)))

    def _favour_attested(self, choices: Choices) -> Choices:
        """Raises the odds of lemmas that a corpus of expressions had, since the same ones come up again and again."""
        if not self._attested:
            return choices
        gains = [share * (_ATTESTED_ODDS - 1) * (lemma.lower() in self._attested) for lemma, share in choices]
        total = 1 + sum(gains)
        return distinct_choices(
            [(lemma, (share + gain) / total) for (lemma, share), gain in zip(choices, gains, strict=True)]
        )

    def _favour_remembered(self, record: Record, choices: Choices) -> Choices:
        remembered = self._remembered.get(plain_separator(record.text))
        if not remembered:
            return choices
        as_typed = {ord(plain_separator(typed)): typed for typed in "".join(record.separators)}
        remembered = remembered.translate(as_typed)
        shares = {lemma: share * (1 - _REMEMBERED_PROBABILITY) for lemma, share in choices}
        shares[remembered] = _REMEMBERED_PROBABILITY + shares.get(remembered, 0)
        return distinct_choices(list(shares.items()))

    def _likely_layouts(self, record: Record, words: Ranked) -> Iterator[tuple[Layout, float]]:
        size = len(record.words)
        if size not in self._layouts:
            yield (KEEP,) * size, 1.0
            return
        scores = (
            words.expression_scores["actions"][np.arange(size), self._layout_actions[size]].sum(axis=1).astype(float)
        )
        shares = np.exp(scores - scores.max())
        shares /= shares.sum()
        tried = 0
        for number in np.argsort(-shares, kind="stable").tolist():
            layout = self._layouts[size][number]
            if tried == _LAYOUTS_TRIED or (tried and shares[number] < 1e-3):
                return
            if all(
                move is not None or self._may_drop(word) for word, (move, _) in zip(record.words, layout, strict=True)
            ):
                tried += 1
                yield layout, float(shares[number])


def _agreeing_lemmas(words: Ranked, kept: Sequence[bool]) -> list[tuple[list[str], float]]:
    """Finds the likeliest lemmas for the words together, by a beam search from left to right.

    A lemma's score depends on those chosen for the first and the previous word.
    """
    # Stored graphs give the agreement keys and queries under these names.
    keys, queries = words.expression_scores.get("offers"), words.expression_scores.get("demands")
    paths, shares = np.zeros((1, 0), np.int64), np.ones(1)
    for word, keep in enumerate(kept):
        own = words.probabilities[word] if keep else np.ones(1)
        following = np.broadcast_to(own, (len(paths), len(own)))
        if keep and word and keys is not None and queries is not None:
            earlier = np.hstack([keys[other, paths[:, other]] * kept[other] for other in (0, word - 1)])
            following = own * np.exp((earlier @ queries[word].T).clip(-50, 50), dtype=float)
            following /= following.sum(axis=1, keepdims=True) + max(1 - own.sum(), 1e-7)
        totals = (shares[:, None] * following).ravel()
        best = np.argsort(-totals, kind="stable")[:_BEAM]
        best = best[: max(np.count_nonzero(totals[best] > 1e-6 * totals[best[0]]), 1)]
        paths, shares = np.column_stack([paths[best // len(own)], best % len(own)]), totals[best]
    return list(zip(words.lemmas[np.arange(len(kept)), paths].tolist(), shares.tolist(), strict=True))
