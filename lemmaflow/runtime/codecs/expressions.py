"""The ranker's search for an expression's lemma: a layout, and word lemmas that agree with each other."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from lemmaflow.corpus.records import Record, nfc, plain_separator
from lemmaflow.morphology.alignment import KEEP, Action, Layout, lay_out
from lemmaflow.runtime.codecs.base import Ranked, distinct_choices

BEAM = 10
_LAYOUTS_TRIED = 3
_ATTESTED_ODDS = 30.0
_REMEMBERED_PROBABILITY = 0.95


class ExpressionSearch:
    def __init__(self, assets: dict[str, Any]) -> None:
        self.actions: dict[Action, int] = {(move, after): n for n, (move, after) in enumerate(assets["actions"])}
        self._remembered: dict[str, str] = dict(assets["expressions"])
        self._attested = set(assets["attested"])
        self._layouts: dict[int, list[Layout]] = defaultdict(list)
        for layout in assets["layouts"]:
            self._layouts[len(layout)].append(tuple((move, after) for move, after in layout))
        self._layout_actions = {
            size: np.array([[self.actions[action] for action in layout] for layout in layouts])
            for size, layouts in self._layouts.items()
        }

    def search(self, record: Record, words: Ranked, may_drop: Callable[[str], bool]) -> list[tuple[str, float]]:
        choices, beams = [], {}
        for layout, share in self._likely_layouts(record, words, may_drop):
            kept = tuple(move is not None for move, _ in layout)
            if kept not in beams:
                beams[kept] = _agreeing_lemmas(words, kept)
            choices += [(nfc(lay_out(record, lemmas, layout)), p * share) for lemmas, p in beams[kept]]
        choices = distinct_choices(choices)
        if self._attested:
            odds = [_ATTESTED_ODDS if lemma.lower() in self._attested else 1.0 for lemma, _ in choices]
            total = 1 + sum(p * (factor - 1) for (_, p), factor in zip(choices, odds, strict=True))
            choices = distinct_choices([(x, p * factor / total) for (x, p), factor in zip(choices, odds, strict=True)])
        if remembered := self._remembered.get(plain_separator(record.text)):
            as_typed = {ord(plain_separator(typed)): typed for typed in "".join(record.separators)}
            remembered = remembered.translate(as_typed)
            choices = [(lemma, p * (1 - _REMEMBERED_PROBABILITY)) for lemma, p in choices]
            choices = distinct_choices(
                [*choices, (remembered, _REMEMBERED_PROBABILITY + dict(choices).get(remembered, 0))]
            )
        return choices

    def _likely_layouts(
        self, record: Record, words: Ranked, may_drop: Callable[[str], bool]
    ) -> Iterator[tuple[Layout, float]]:
        size = len(record.words)
        if size not in self._layouts:
            yield (KEEP,) * size, 1.0
            return
        scores = words.extra["actions"][np.arange(size), self._layout_actions[size]].sum(axis=1).astype(float)
        shares = np.exp(scores - scores.max())
        shares /= shares.sum()
        tried = 0
        for number in np.argsort(-shares, kind="stable").tolist():
            layout = self._layouts[size][number]
            if tried == _LAYOUTS_TRIED or (tried and shares[number] < 1e-3):
                return
            if all(move is not None or may_drop(word) for word, (move, _) in zip(record.words, layout, strict=True)):
                tried += 1
                yield layout, float(shares[number])


def _agreeing_lemmas(words: Ranked, kept: Sequence[bool]) -> list[tuple[list[str], float]]:
    """A beam search from left to right, in which each word hears the lemmas of the first and the previous word."""
    paths, shares = np.zeros((1, 0), np.int64), np.ones(1)
    for word, keep in enumerate(kept):
        own = words.probabilities[word] if keep else np.ones(1)
        following = np.broadcast_to(own, (len(paths), len(own)))
        if keep and word and "offers" in words.extra:
            heard = [words.extra["offers"][other, paths[:, other]] * kept[other] for other in (0, word - 1)]
            following = own * np.exp((np.hstack(heard) @ words.extra["demands"][word].T).clip(-50, 50), dtype=float)
            following /= following.sum(axis=1, keepdims=True) + max(1 - own.sum(), 1e-7)
        totals = (shares[:, None] * following).ravel()
        best = np.argsort(-totals, kind="stable")[:BEAM]
        best = best[: max(np.count_nonzero(totals[best] > 1e-6 * totals[best[0]]), 1)]
        paths, shares = np.column_stack([paths[best // len(own)], best % len(own)]), totals[best]
    return list(zip(words.lemmas[np.arange(len(kept)), paths].tolist(), shares.tolist(), strict=True))
