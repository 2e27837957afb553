"""Most words are settled by their form. These functions work out the context of the others alone."""

import numpy as np

from lemmaflow.heads.codec import RunStage
from lemmaflow.runtime.windows import WORDS_IN_BATCH
from lemmaflow.text.arrays import Array


class OpenWords:
    """`rows` has each word's row in `vectors`, sentence after sentence. `places` are the open words among those."""

    def __init__(self, vectors: Array, rows: Array, lengths: Array, places: Array, follows: int) -> None:
        self._vectors, self._rows, self._lengths, self._places, self._follows = vectors, rows, lengths, places, follows
        self._ends = lengths.cumsum()
        self._sentences = self._ends.searchsorted(places, side="right")  # by open word

    def context_from_neighbours(self, run: RunStage, reach: int) -> Array:
        """For an encoder that sees `reach` words to each side."""
        around, ends = self._places[:, None] + np.arange(-reach, reach + 1), self._ends[self._sentences, None]
        is_word = (around >= ends - self._lengths[self._sentences, None]) & (around < ends)
        rows = self._rows.take(around, mode="clip") * is_word  # row 0 has only zeros
        inputs = {
            "vectors": self._vectors.take(rows, axis=0),
            "follows": np.full(around.shape, self._follows),
            "is_word": is_word,
        }
        return run("context_of_middle", inputs)["context"]

    def context_from_sentences(self, run: RunStage) -> Array:
        """For an encoder that reads whole sentences. It reads only those that have an open word."""
        if len(self._lengths) == 1:
            return self._read(run, self._rows[None], self._lengths)[0, self._places]
        needed = np.unique(self._sentences)
        needed = needed[np.argsort(-self._lengths[needed], kind="stable")]
        is_open = np.zeros(len(self._rows), bool)
        is_open[self._places] = True
        contexts, found = [], []
        while len(needed):
            batch, needed = np.split(needed, [WORDS_IN_BATCH // self._lengths[needed[0]]])
            counts = self._lengths[batch]
            steps = np.arange(counts[0])
            places = (self._ends[batch] - counts)[:, None] + np.minimum(steps, counts[:, None] - 1)
            wanted = is_open[places] & (steps < counts[:, None])
            contexts.append(self._read(run, self._rows[places], counts)[wanted])
            found.append(places[wanted])
        return np.concatenate(contexts)[np.concatenate(found).argsort()]

    def _read(self, run: RunStage, rows: Array, counts: Array) -> Array:
        inputs = {"vectors": self._vectors.take(rows, axis=0), "follows": np.full(rows.shape, self._follows)}
        return run("context", inputs | {"counts": counts})["context"]
