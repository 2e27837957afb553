"""Where a compound that no list has divides. It inflects as its last part does."""

import itertools

from lemmaflow.knowledge.model_knowledge import Knowledge

_SHORTEST_LAST, _SHORTEST_FIRST, _LONGEST_WORD = 4, 3, 100
_LONGEST_LINK = 1  # the letters between two parts, as the s of Bahnhofsuhr


def last_part(word: str, knowledge: Knowledge) -> str:
    """Finds the longest known word that ends this one and follows other known words, or else a hyphen."""
    before, _, rest = word.rpartition("-")
    if before and len(rest) >= _SHORTEST_FIRST:
        return rest if knowledge.are_known([rest])[0] else last_part(rest, knowledge)
    if len(word) > _LONGEST_WORD or not word.isalpha() or not (word.islower() or word.istitle()):
        return word

    spans = [(start, end) for start in range(len(word)) for end in range(start + _SHORTEST_FIRST, len(word) + 1)]
    offsets = {0}  # at which a part may begin
    for start, end in itertools.compress(spans, knowledge.are_known([word[start:end] for start, end in spans])):
        if start in offsets:
            if start and end == len(word) and end - start >= _SHORTEST_LAST:
                return word[start:]
            offsets.update(range(end, end + _LONGEST_LINK + 1))
    return word
