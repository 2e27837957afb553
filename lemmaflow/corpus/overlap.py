"""Sentences that two corpora share. Treebanks of one language often draw on the same texts."""

from collections.abc import Iterable, Iterator

from lemmaflow.text.loose_keys import without_accents
from lemmaflow.text.records import Record

_RUN = 6  # words
_SHORTEST_SENTENCE = 4  # shorter ones recur by chance
_VARIANTS = str.maketrans("vj", "ui")


def _runs(record: Record) -> Iterator[int]:
    """Gives a hash for each run of words in a sentence.

    Runs are compared, since two editions may punctuate a text and end its sentences differently.
    """
    words = [without_accents(word.lower()).translate(_VARIANTS) for word in record.words if word.isalpha()]
    if record.is_sentence and len(words) >= _SHORTEST_SENTENCE:
        for start in range(max(len(words) - _RUN, 0) + 1):
            yield hash(tuple(words[start : start + _RUN]))


class Passages:
    def __init__(self, records: Iterable[Record]) -> None:
        self._runs = {run for record in records for run in _runs(record)}

    def hold(self, record: Record) -> bool:
        """Says whether these passages have a third or more of a sentence's runs of words."""
        found = [run in self._runs for run in _runs(record)] if self._runs else []
        return any(found) and 3 * sum(found) >= len(found)
