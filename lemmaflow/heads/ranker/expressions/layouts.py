"""Which part of an expression's lemma belongs to which word, and how the parts are laid out."""

import itertools
import os.path
import re
from collections.abc import Sequence
from functools import cache

from lemmaflow.text.records import Record, plain_separator, split_expression, word_by_word

# What happens to a word: how many places it moves (None drops it), and the separator after it (None: as typed).
Action = tuple[int | None, str | None]
Layout = tuple[Action, ...]

KEEP: Action = (0, None)
_MAX_REORDERED_WORDS = 5
_MAX_ALIGNED_CHARS = 120


def _likeness(word: str, part: str) -> float:
    word, part = word.lower(), part.lower()
    shared = max(len(os.path.commonprefix([word, part])), len(os.path.commonprefix([word[::-1], part[::-1]])) - 2)
    return shared / max(len(word), len(part))


def _best_order(words: Sequence[str], parts: Sequence[str]) -> Sequence[int]:
    """Gives for each part of the lemma the place of the word that it belongs to."""
    straight = range(len(words))
    if len(words) > _MAX_REORDERED_WORDS or all(word[:2] == part[:2] for word, part in zip(words, parts, strict=True)):
        return straight
    likeness = [[_likeness(word, part) for word in words] for part in parts]

    def fit(order: Sequence[int]) -> float:
        return sum(likeness[index][word] - 0.2 * (word != index) for index, word in enumerate(order))

    return max(itertools.permutations(straight), key=fit)


def _cut_lemma(words: Sequence[str], lemma: str) -> list[tuple[int, int, int]]:
    """Finds the best (word, start, end) pieces that cover the lemma in order. Words without a piece are dropped."""
    parts, separators = split_expression(lemma)
    edges = list(itertools.accumulate(map(len, itertools.chain(*zip(parts, (*separators, ""), strict=True)))))
    next_start = dict(zip(edges[::2], edges[1::2], strict=True))
    inside = {match.start() for match in re.finditer(r"(?<=\w)\w", lemma)}

    @cache
    def best(word: int, start: int) -> tuple[float, tuple[tuple[int, int, int], ...]]:
        if start == len(lemma) or word == len(words):
            return (0.0 if start == len(lemma) else -1e9), ()
        options = [best(word + 1, start)]
        merges = inside.intersection(range(start + max(len(words[word]) - 3, 1), start + len(words[word]) + 2))
        for end in sorted({*merges, *(end for end in next_start if end > start)}):
            score, rest = best(word + 1, next_start.get(end, end))
            score += _likeness(words[word], lemma[start:end]) - 0.15 * (end not in next_start)
            options.append((score, ((word, start, end), *rest)))
        return max(options, key=lambda option: option[0])

    return list(best(0, 0)[1])


def _typed_separator(record: Record, order: Sequence[int], index: int) -> str:
    source = index if len(order) == len(record.words) else order[index]
    return record.separators[source] if source < len(record.separators) else " "


def align(record: Record) -> tuple[tuple[str | None, ...], Layout] | None:
    """Gives a lemma for each word (None if it is dropped), and the layout that makes the whole lemma of them."""
    lemma = record.lemma or ""
    if parts := word_by_word(record):
        order, separators = _best_order(record.words, parts), split_expression(lemma)[1]
    elif max(len(lemma), len(record.text)) <= _MAX_ALIGNED_CHARS:
        pieces = _cut_lemma(record.words, lemma)
        order, parts = [word for word, _, _ in pieces], tuple(lemma[start:end] for _, start, end in pieces)
        separators = tuple(lemma[left[2] : right[1]] for left, right in itertools.pairwise(pieces))
    else:
        return None
    lemmas: list[str | None] = [None] * len(record.words)
    layout: list[Action] = [(None, None)] * len(record.words)
    for index, word in enumerate(order):
        wanted = plain_separator(separators[index]) if index + 1 < len(order) else None
        typed = plain_separator(_typed_separator(record, order, index))
        lemmas[word], layout[word] = parts[index], (index - word, None if wanted == typed else wanted)
    return tuple(lemmas), tuple(layout)


def lay_out(record: Record, lemmas: Sequence[str], layout: Layout) -> str:
    order = [
        word for _, word in sorted((word + move, word) for word, (move, _) in enumerate(layout) if move is not None)
    ]
    pieces = []
    for index, word in enumerate(order):
        separator = layout[word][1]
        pieces += [lemmas[word], _typed_separator(record, order, index) if separator is None else separator]
    return "".join(pieces[:-1])
