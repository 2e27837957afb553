"""Where a compound that no list has divides. It inflects as its last part does."""

from lemmaflow.knowledge.model_knowledge import Knowledge

_SHORTEST_LAST, _SHORTEST_FIRST = 4, 3
_LONGEST_LINK = 1  # the letters between two parts, as the s of Bahnhofsuhr; longer links make a listed form


def last_part(word: str, knowledge: Knowledge) -> str:
    """Finds the longest known word that ends this one and follows other known words, or else a hyphen."""
    start, hyphen, rest = word.rpartition("-")
    if hyphen and start and len(rest) >= _SHORTEST_FIRST:
        return rest if knowledge.are_known([rest])[0] else last_part(rest, knowledge)
    if not word.isalpha() or not (word.islower() or word.istitle()):
        return word

    offsets = [0]  # at which a part may begin
    for offset in range(len(word) - _SHORTEST_LAST + 1):
        if offset in offsets:
            ends = range(offset + _SHORTEST_FIRST, len(word) + 1)
            are_known = knowledge.are_known([word[offset:end] for end in ends])
            if offset and are_known[-1]:
                return word[offset:]
            known_ends = (end for end, is_known in zip(ends, are_known, strict=True) if is_known)
            offsets += [end + link for end in known_ends for link in range(_LONGEST_LINK + 1)]
    return word
