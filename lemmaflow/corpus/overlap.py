"""Sentences that two corpora share. Treebanks of one language often draw on the same texts."""

from collections.abc import Iterable, Iterator

from lemmaflow.text.loose_keys import without_accents
from lemmaflow.text.records import Record

_NGRAM = 6  # words
_SHORTEST_SENTENCE = 4  # shorter ones recur by chance
_VARIANTS = str.maketrans("vj", "ui")


def _ngrams(record: Record) -> Iterator[int]:
    """Hashes each n-gram of words in a sentence.

    N-grams are compared, since two editions may punctuate a text and end its sentences differently.
    """
    words = [without_accents(word.lower()).translate(_VARIANTS) for word in record.words if word.isalpha()]
    if record.is_sentence and len(words) >= _SHORTEST_SENTENCE:
        for start in range(max(len(words) - _NGRAM, 0) + 1):
            yield hash(tuple(words[start : start + _NGRAM]))


class Passages:
    def __init__(self, records: Iterable[Record]) -> None:
        self._ngrams = {ngram for record in records for ngram in _ngrams(record)}

    def hold(self, record: Record) -> bool:
        """Says whether these passages have a third or more of a sentence's n-grams."""
        found = [ngram in self._ngrams for ngram in _ngrams(record)] if self._ngrams else []
        return any(found) and 3 * sum(found) >= len(found)
