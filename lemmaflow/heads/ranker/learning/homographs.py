"""A form's rarer readings get more sentences to stand in, so that the network learns to read them from the context.

A treebank has `saw` 25 times as a verb and once as a noun. From so few, a network learns only the counts.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lemmaflow.heads.targets import Example
from lemmaflow.text.words import CONTENT_CLASSES, Tags

_COPIES = 4  # of each occurrence of a rarer reading, as long as it stays the rarer one
_MOST_REPLACED = 0.1  # of the words with some tags

# The words that can stand for each other: those with the same tags and, unless they are content words, lemma.
_Slot = tuple[int, Tags, str]


def _slots(example: Example) -> list[_Slot | None]:
    if not example.record.is_sentence or not example.record.gold_tags:
        return [None] * len(example.words)
    return [
        (example.convention, tags, "" if tags.upos in CONTENT_CLASSES else lemma) if lemma and word.islower() else None
        for word, lemma, tags in zip(example.words, example.lemmas, example.record.gold_tags, strict=True)
    ]


class Homographs:
    def __init__(self, examples: Sequence[Example]) -> None:
        uses = Counter(
            use for one in examples for use in zip(_slots(one), one.words, one.lemmas, strict=True) if use[0]
        )
        readings: dict[tuple[int, str], Counter[str | None]] = defaultdict(Counter)
        slot_sizes: Counter[_Slot | None] = Counter()
        for (slot, form, lemma), count in uses.items():
            assert slot is not None
            readings[slot[0], form][lemma] += count
            slot_sizes[slot] += count

        self._stand_ins: dict[_Slot | None, list[tuple[str, str | None]]] = defaultdict(list)
        for (slot, form, lemma), count in uses.items():
            assert slot is not None
            counts = readings[slot[0], form]
            copies = min(_COPIES, max(counts.values()) / counts[lemma] - 1)
            self._stand_ins[slot] += [(form, lemma)] * round(copies * count)
        self._chances = {
            slot: min(len(found) / slot_sizes[slot], _MOST_REPLACED) for slot, found in self._stand_ins.items()
        }

    def mixed_into(self, example: Example, rng: np.random.Generator) -> Example:
        """Gives the example with now and then a homograph in the place of a word with its tags."""
        words, lemmas = list(example.words), list(example.lemmas)
        for index, (slot, draw) in enumerate(zip(_slots(example), rng.random(len(words)).tolist(), strict=True)):
            if draw < self._chances.get(slot, 0):
                stand_ins = self._stand_ins[slot]
                words[index], lemmas[index] = stand_ins[rng.integers(len(stand_ins))]
        return replace(example, words=tuple(words), lemmas=tuple(lemmas))
