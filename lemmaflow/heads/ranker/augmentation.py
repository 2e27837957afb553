"""Now and then a training example is shown as users would type it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lemmaflow.heads.ranker.generator import CandidateGenerator
from lemmaflow.heads.targets import Example
from lemmaflow.text.loose_keys import LooseKeys, without_accents

_UPPER_CASED, _TITLE_CASED, _CAPITALISED = 0.03, 0.01, 0.04
_RESPELLED = 0.08


@dataclass(slots=True)
class Variant:
    words: Sequence[str]
    # In an expression our capitals look just like those of a name, so they must not teach it to drop them.
    any_casing_is_right: bool = False


def vary(example: Example, generator: CandidateGenerator, rng: np.random.Generator) -> Variant:
    """In another spelling; in capitals, as a heading, or as a spreadsheet's cell."""
    words, is_expression = example.words, not example.record.is_sentence
    casing, chance = generator.casing, rng.random()
    if generator.recipe.respells and rng.random() < _RESPELLED:
        words = tuple(_respelled(words, generator.loose_keys, rng))
    if chance < _UPPER_CASED:
        return Variant([casing.upper(word) for word in words])
    if chance < _UPPER_CASED + _TITLE_CASED:
        return Variant([casing.title(word) for word in words], is_expression)
    if chance > 1 - _CAPITALISED and is_expression:
        return Variant([casing.title(words[0]), *words[1:]], True)
    return Variant(words)


def _respelled(words: Sequence[str], loose_keys: LooseKeys, rng: np.random.Generator) -> list[str]:
    """Without accents, and with most of the groups of same letters written in one way throughout."""
    text = without_accents("\n".join(words))
    for first, *others in loose_keys.same_letters:
        if rng.random() < 0.6:
            is_reversed = len(others[0]) == 1 and rng.random() < 0.2  # as in POPVLVS
            for other in others:
                text = text.replace(first, other) if is_reversed else text.replace(other, first)
    respelled = text.split("\n")
    return (
        [new or old for new, old in zip(respelled, words, strict=True)] if len(respelled) == len(words) else list(words)
    )
