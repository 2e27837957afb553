"""How common words are outside the collection, on the Zipf scale, on which 3 is once in a million words."""

import math
from collections import Counter
from collections.abc import Sequence

from lemmaflow.terms.keys import folded
from lemmaflow.terms.term import TermModel

RAREST = 1.0
# Without frequencies, all that a model can say is whether its treebank had a word.
_IN_TREEBANK, _NOT_IN_TREEBANK = 5.0, 3.2
_COUNT_OF_UNSEEN = 0.05


def general_frequencies(words: Sequence[str], model: TermModel, reference: Counter[str] | None) -> list[float]:
    """Looks up each word's frequency in the reference corpus, or else by what the model knows."""
    if reference:
        counts: Counter[str] = Counter()
        for form, count in reference.items():
            counts[folded(form)] += count
        per_billion = 1e9 / counts.total()
        found = [math.log10(counts.get(folded(word), _COUNT_OF_UNSEEN) * per_billion) for word in words]
    elif not any(found := model.frequencies(words)):
        found = [_IN_TREEBANK if model.knows(word) else _NOT_IN_TREEBANK for word in words]
    return [max(frequency, RAREST) for frequency in found]
