"""Text that is no sentence, cut from a treebank's sentences: queries, headings and single words.

A model that has only seen sentences takes the first word of `porte de garage` for a verb.
"""

import random
from collections.abc import Iterator, Sequence

from lemmaflow.corpus.derivation.phrases import ParsedSentence
from lemmaflow.text.records import Record
from lemmaflow.text.words import CONTENT_CLASSES

_WORDS_PER_TEXT_WORD = 0.2  # this bounds what fragments add to the training time
_IN_LOWER_CASE = 0.7
_SINGLE_WORD, _KEYWORDS = 0.5, 0.2  # how likely each is to be kept, beside a whole phrase


def with_fragments(records: Sequence[Record], seed: int) -> list[Record]:
    """Returns the records with a sample of fragments, each after the sentence that it came from."""
    rng = random.Random(seed)
    parsed = {n: record for n, record in enumerate(records) if record.yields_expressions and record.dependencies}
    drawn = {}  # by its words, so that a common word is no likelier than a rare one, as in a list of words
    for number, record in parsed.items():
        for indexes, weight in _fragments(record):
            words = tuple(record.words[index].lower() for index in indexes)
            drawn[words, record.lemmas[indexes[0]]] = rng.expovariate(weight), number, indexes

    budget = _WORDS_PER_TEXT_WORD * sum(len(record.words) for record in parsed.values())
    following: list[list[Record]] = [[] for _ in records]
    for _, number, indexes in sorted(drawn.values()):
        if (budget := budget - len(indexes)) < 0:
            break
        following[number].append(_record(records[number], indexes, rng.random() < _IN_LOWER_CASE))
    return [item for record, fragments in zip(records, following, strict=True) for item in (record, *fragments)]


def _fragments(record: Record) -> Iterator[tuple[list[int], float]]:
    """Yields the indexes of each fragment's words, with its weight in the sample."""
    sentence = ParsedSentence(record)
    for index, word in enumerate(sentence.words):
        if word.tags.upos in CONTENT_CLASSES and word.lemma:
            yield [index], _SINGLE_WORD
        for span in sentence.spans(index) if word.tags.upos == "NOUN" else ():
            if record.gold_tags[span[0]].upos != "ADP":
                yield list(span), 1
                yield [n for n in span if record.gold_tags[n].upos in CONTENT_CLASSES], _KEYWORDS


def _record(sentence: Record, indexes: list[int], is_lower: bool) -> Record:
    return Record(
        words=tuple(sentence.words[index].lower() if is_lower else sentence.words[index] for index in indexes),
        lemmas=tuple(sentence.lemmas[index] for index in indexes),
        gold_tags=tuple(sentence.gold_tags[index] for index in indexes),
        word_tags=tuple(sentence.word_tags[index] for index in indexes if sentence.word_tags),
        convention=sentence.convention,
        derived=True,
    )
