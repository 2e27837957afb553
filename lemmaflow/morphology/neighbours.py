"""Known words that begin like a form. Their lemmas are candidates that no rule has to reach."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import regex

from lemmaflow.morphology.arrays import Array, Arrays, Packed, code_points, lengths_of

_WIDTH = 24
_WINDOW = np.arange(-5, 5)
# Accents move, and lemmas gain joiners (el+mond, basis_niveau); neither should part two relatives.
_IGNORED = regex.compile(r"[\u0300-\u036f\p{P}\p{S}]")


@dataclass
class Neighbours:
    rows: Array  # of the form
    lemmas: Array
    shared: Array
    form_rest: Array
    neighbour_rest: Array
    neighbour_tails: Array


def _skeletons(words: Sequence[str]) -> list[str]:
    return [word if word.isascii() and word.isalpha() else _IGNORED.sub("", word).casefold() or word for word in words]


def _as_bytes(skeletons: Sequence[str]) -> tuple[Array, Array]:
    clipped = [skeleton[:_WIDTH] for skeleton in skeletons]
    lengths = lengths_of(clipped)
    codes = np.zeros((len(clipped), _WIDTH), np.uint8)
    codes[np.arange(_WIDTH) < lengths[:, None]] = code_points("".join(clipped)) % 255 + 1
    return codes, lengths


def tabulate_neighbours(words: Sequence[str], lemmas: Array) -> Arrays:
    skeletons = _skeletons(words)
    codes, lengths = _as_bytes(skeletons)
    order = np.argsort(codes.view(f"S{_WIDTH}")[:, 0], kind="stable")
    return {
        "neighbour_codes": codes[order],
        "neighbour_lengths": lengths[order].astype(np.int16),
        "neighbour_tails": Packed(skeletons).tails[order],
        "neighbour_lemmas": lemmas[order].astype(np.int32),
    }


def find_neighbours(table: Arrays, forms: Sequence[str]) -> Neighbours:
    codes, lengths = _as_bytes(_skeletons(forms))
    known = table["neighbour_codes"]
    at = np.searchsorted(known.view(f"S{_WIDTH}")[:, 0], codes.view(f"S{_WIDTH}")[:, 0])
    at = np.clip(at[:, None] + _WINDOW, 0, len(known) - 1)
    differs = known.take(at, axis=0) != codes[:, None]
    differs[:, :, -1] = True
    shared = np.minimum(differs.argmax(axis=2), lengths[:, None])
    close = (shared >= np.minimum(lengths[:, None] - 1, 3).clip(1)) & (3 * shared >= lengths[:, None])
    lemmas, half = table["neighbour_lemmas"][at], len(_WINDOW) // 2
    # Of a run of one lemma's forms, the nearest is enough.
    close[:, : half - 1] &= lemmas[:, : half - 1] != lemmas[:, 1:half]
    close[:, half + 1 :] &= lemmas[:, half + 1 :] != lemmas[:, half:-1]
    rows, places = np.nonzero(close)
    at, shared = at[rows, places], shared[rows, places]
    rest = table["neighbour_lengths"][at] - shared
    return Neighbours(
        rows, table["neighbour_lemmas"][at], shared, lengths[rows] - shared, rest, table["neighbour_tails"][at]
    )
