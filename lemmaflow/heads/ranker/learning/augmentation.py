"""Now and then a training example is shown as users would type it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lemmaflow.heads.ranker.candidates.generator import CandidateGenerator
from lemmaflow.heads.targets import Example
from lemmaflow.text.loose_keys import LooseKeys, without_accents

_UPPER_CASED, _TITLE_CASED, _CAPITALISED = 0.03, 0.01, 0.04
_WITHOUT_ACCENTS, _IN_OTHER_CONVENTION, _REVERSED = 0.08, 0.25, 0.1


@dataclass(slots=True)
class Variant:
    words: Sequence[str]
    # Capitals that `vary` adds to an expression look just like a name's, so the network must not learn to drop them.
    any_casing_is_right: bool = False


def vary(example: Example, generator: CandidateGenerator, rng: np.random.Generator) -> Variant:
    """Gives the example's words, at times in another spelling, in capitals, or cased as a heading or a table's cell."""
    words, is_expression = example.words, not example.record.is_sentence
    casing, chance = generator.casing, rng.random()
    if generator.recipe.respells:
        words = _respelled(words, generator.loose_keys, rng)
    if chance < _UPPER_CASED:
        return Variant([casing.upper(word) for word in words])
    if chance < _UPPER_CASED + _TITLE_CASED:
        return Variant([casing.title(word) for word in words], is_expression)
    if chance > 1 - _CAPITALISED and is_expression:
        return Variant([casing.title(words[0]), *words[1:]], True)
    return Variant(words)


def _respelled(words: tuple[str, ...], loose_keys: LooseKeys, rng: np.random.Generator) -> tuple[str, ...]:
    """Gives the words, at times without accents, and at times with a group of same letters all written in one way."""
    if rng.random() < _WITHOUT_ACCENTS:
        words = tuple(without_accents(word) or word for word in words)
    for first, *others in loose_keys.same_letters:
        if rng.random() < _IN_OTHER_CONVENTION:
            is_reversed = len(others[0]) == 1 and rng.random() < _REVERSED  # as in POPVLVS
            for other in others:
                old, new = (first, other) if is_reversed else (other, first)
                words = tuple(word.replace(old, new) for word in words)
    return words
