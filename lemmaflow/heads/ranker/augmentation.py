"""Now and then a training example is shown as users would type it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lemmaflow.heads.ranker.generator import CandidateGenerator
from lemmaflow.heads.targets import Example

_UPPER_CASED, _TITLE_CASED, _CAPITALISED = 0.03, 0.01, 0.04


@dataclass(slots=True)
class Variant:
    words: Sequence[str]
    # In an expression our capitals look just like those of a name, so they must not teach it to drop them.
    any_casing_is_right: bool = False


def vary(example: Example, generator: CandidateGenerator, rng: np.random.Generator) -> Variant:
    """In capitals, as a heading, or as a spreadsheet's cell."""
    words, is_expression = example.words, not example.record.is_sentence
    casing, chance = generator.casing, rng.random()
    if chance < _UPPER_CASED:
        return Variant([casing.upper(word) for word in words])
    if chance < _UPPER_CASED + _TITLE_CASED:
        return Variant([casing.title(word) for word in words], is_expression)
    if chance > 1 - _CAPITALISED and is_expression:
        return Variant([casing.title(words[0]), *words[1:]], True)
    return Variant(words)
