"""The training corpus with its candidates, as the jackknife leaves it: packed between epochs, and as batches."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lemmaflow.heads.targets import HeadBatch
from lemmaflow.text.arrays import Array, Arrays


class Compressed:
    """An array that is kept compressed. Candidates' features are most of a run's memory, and they shrink to a sixth."""

    def __init__(self, array: Array) -> None:
        self.shape, self.dtype = array.shape, array.dtype
        self._content = zlib.compress(array.tobytes(), level=1)

    def array(self) -> Array:
        return np.frombuffer(zlib.decompress(self._content), self.dtype).reshape(self.shape)


@dataclass
class DescribedPart:
    """Some examples, as a lexicon without them describes them."""

    examples: Array  # for each of the corpus's, whether it is here
    forms: list[str]
    inputs: list[dict[str, Compressed]]  # for some of the forms each
    rows: Array  # each word's form
    right: Compressed  # by word, [candidates, casings]


class DescribedCorpus:
    """All parts of one partition of the corpus. An entry is a form as one part's lexicon describes it."""

    def __init__(self, parts: Sequence[DescribedPart], lengths: Array) -> None:
        """Joins the parts into one set of arrays. `lengths` are by example."""
        self._starts, self._lengths = np.cumsum(lengths) - lengths, lengths
        self.forms = [form for part in parts for form in part.forms]
        pieces = [piece for part in parts for piece in part.inputs]
        self.inputs: Arrays = {name: _joined([piece[name] for piece in pieces]) for name in pieces[0]}
        self.entries = np.zeros(lengths.sum(), np.int64)
        self.right = np.zeros((lengths.sum(), *parts[0].right.shape[1:]), bool)
        first_entry = 0
        for part in parts:
            words = np.repeat(part.examples, lengths)
            self.entries[words], self.right[words] = part.rows + first_entry, part.right.array()
            first_entry += len(part.forms)

    def batch(self, numbers: Sequence[int], word_targets: Arrays) -> HeadBatch:
        lengths = self._lengths[numbers]
        words = np.repeat(self._starts[numbers] - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())
        entries, rows = np.unique(self.entries[words], return_inverse=True)
        inputs = {name: values[entries] for name, values in self.inputs.items()}
        inputs["characters"] = inputs["characters"][:, : inputs["lengths"].max()].astype(np.int64)
        targets = {name: values[words] for name, values in (word_targets | {"right": self.right}).items()}
        return HeadBatch([self.forms[entry] for entry in entries.tolist()], inputs, rows, targets)


def _joined(pieces: Sequence[Compressed]) -> Array:
    """Unpacks the pieces into one array. Unlike `np.concatenate`, it never holds them twice."""
    whole = np.empty((sum(piece.shape[0] for piece in pieces), *pieces[0].shape[1:]), pieces[0].dtype)
    start = 0
    for piece in pieces:
        whole[start : start + piece.shape[0]] = piece.array()
        start += piece.shape[0]
    return whole
