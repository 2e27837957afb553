"""Where suffixes begin. Suffixes stack in ways that training never saw, but each starts with familiar letters."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lemmaflow.heads.ranker.lexicon.packed import Packed, bucket
from lemmaflow.text.arrays import Array

POSITIONS = 13  # those that 0 to 12 characters follow
_BUCKETS = 1 << 16
# How many characters before and after a position describe it.
_CONTEXTS = ((0, 2), (0, 3), (0, 4), (1, 2), (3, 1))


def _buckets(forms: Packed) -> Array:
    """Hashes the characters around each of the forms' last positions into a bucket, as [contexts, forms, POSITIONS]."""
    return np.stack([bucket(forms.around_last_positions(POSITIONS, *context), _BUCKETS) for context in _CONTEXTS])


@dataclass
class BoundaryTable:
    """How often an ending begins at a position, by the characters around it. Each array is [contexts, buckets]."""

    shares: Array  # of the positions with that context, those where the form's ending begins
    log_counts: Array  # of the positions

    @classmethod
    def build(cls, forms: Sequence[str], removed: Array) -> "BoundaryTable":
        """Counts where the forms' endings begin. `removed` is the length of each form's ending."""
        packed = Packed(forms)
        exists = np.arange(POSITIONS) < packed.lengths[:, None]
        is_boundary = exists & (np.arange(POSITIONS) == removed[:, None])
        by_context = _buckets(packed)
        positions = np.stack([np.bincount(found[exists], minlength=_BUCKETS) for found in by_context])
        boundaries = np.stack([np.bincount(found[is_boundary], minlength=_BUCKETS) for found in by_context])
        return cls(((boundaries + 0.05) / (positions + 1)).astype(np.float16), np.log1p(positions).astype(np.float16))

    def of(self, forms: Packed) -> tuple[Array, Array]:
        """Gives the forms' shares and log counts, each [contexts, forms, POSITIONS]."""
        at = np.arange(len(_CONTEXTS))[:, None, None], _buckets(forms)
        return self.shares[at].astype(np.float32), self.log_counts[at].astype(np.float32)
