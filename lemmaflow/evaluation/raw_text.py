"""Scores from raw text, by the rule of the CoNLL 2018 shared task (Zeman et al. 2018).

A system's word counts if it covers the same characters as a gold word. Where either side has a contraction, words are
matched by their forms instead. Each score is an F1 in percent.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lemmaflow.evaluation.scores import Scores, same
from lemmaflow.text.records import Record
from lemmaflow.text.words import CutSentence, Tags

# The shared task compares only these, and none of a language's own features.
_UNIVERSAL_FEATURES = frozenset(
    "Abbr Animacy Aspect Case Definite Degree Evident Foreign Gender Mood NumType Number Person Polarity Polite Poss "
    "PronType Reflex Tense VerbForm Voice".split()
)
Span = tuple[int, int]  # in the text without its spaces


@dataclass(slots=True)
class _Word:
    start: int  # of its token, in the text without spaces
    end: int
    is_contracted: bool
    form: str
    lemma: str | None
    tags: Tags


def running_text(records: Sequence[Record]) -> str:
    """Joins the sentences into one text, in which only paragraphs are marked."""
    parts = []
    for surface in (record.shown for record in records):
        parts += ["\n\n" * surface.starts_paragraph, surface.text, " " * surface.spaces[-1]]
    return "".join(parts)


def _counted_spans(records: Sequence[Record]) -> Iterator[Span]:
    """Yields the span of each token, for sentences whose tokens spell the whole text."""
    sizes = (len("".join(token.split())) for record in records for token in record.shown.tokens)
    return itertools.pairwise(itertools.accumulate(sizes, initial=0))


def _spans_in_text(cuts: Sequence[CutSentence]) -> Iterator[Span]:
    """Yields the span of each token, for sentences that were cut from one text and may have left out its markup."""
    before = list(itertools.accumulate((not character.isspace() for character in cuts[0].text), initial=0))
    for cut in cuts:
        yield from ((before[cut.starts[first]], before[cut.ends[first + size - 1]]) for first, size, _ in cut.tokens())


def _words(records: Sequence[Record], spans: Iterator[Span]) -> tuple[list[_Word], set[Span]]:
    """Collects all words, and the span of each sentence."""
    words: list[_Word] = []
    sentences = set()
    for record in records:
        first, tags = len(words), record.gold_tags or [Tags()] * len(record.words)
        annotated = zip(record.words, record.lemmas or [None] * len(tags), tags, strict=True)
        for size in record.shown.sizes:
            start, end = next(spans)
            words += [_Word(start, end, size > 1, *word) for word in itertools.islice(annotated, size)]
        sentences.add((words[first].start, words[-1].end))
    return words, sentences


def _aligned(gold: list[_Word], system: list[_Word]) -> Iterator[tuple[_Word, _Word]]:
    g = s = 0
    while g < len(gold) and s < len(system):
        if gold[g].is_contracted or system[s].is_contracted:
            gold_part, system_part = _around_contraction(gold, system, g, s)
            yield from _matched_by_form(gold[gold_part], system[system_part])
            g, s = gold_part.stop, system_part.stop
        elif (gold[g].start, gold[g].end) == (system[s].start, system[s].end):
            yield gold[g], system[s]
            g, s = g + 1, s + 1
        elif gold[g].start <= system[s].start:
            g += 1
        else:
            s += 1


def _around_contraction(gold: list[_Word], system: list[_Word], g: int, s: int) -> tuple[slice, slice]:
    """Finds the gold and the system's words up to the end of this contraction, and of any other that overlaps it."""
    contraction = gold[g] if gold[g].is_contracted else system[s]
    g += not gold[g].is_contracted and gold[g].start < contraction.start
    s += not system[s].is_contracted and system[s].start < contraction.start
    first_g, first_s, end = g, s, contraction.end

    def is_within(words: list[_Word], index: int) -> bool:
        if index >= len(words):
            return False
        return words[index].start < end if words[index].is_contracted else words[index].end <= end

    while is_within(gold, g) or is_within(system, s):
        if g < len(gold) and (s >= len(system) or gold[g].start <= system[s].start):
            word, g = gold[g], g + 1
        else:
            word, s = system[s], s + 1
        if word.is_contracted:
            end = max(end, word.end)
    return slice(first_g, g), slice(first_s, s)


def _matched_by_form(gold: list[_Word], system: list[_Word]) -> list[tuple[_Word, _Word]]:
    """Pairs the words by the longest common subsequence of their forms, ignoring case."""
    below: list[list[tuple[_Word, _Word]]] = [[] for _ in range(len(system) + 1)]
    for word in reversed(gold):
        row: list[list[tuple[_Word, _Word]]] = [[] for _ in range(len(system) + 1)]
        for index in reversed(range(len(system))):
            if word.form.lower() == system[index].form.lower():
                row[index] = [(word, system[index]), *below[index + 1]]
            else:
                row[index] = max(below[index], row[index + 1], key=len)
        below = row
    return below[0]


def _universal(features: str) -> list[str]:
    return sorted(feature for feature in features.split("|") if feature.partition("=")[0] in _UNIVERSAL_FEATURES)


def text_scores(
    gold: Sequence[Record], system: Sequence[Record], ignore_case: bool = False, cuts: Sequence[CutSentence] = ()
) -> Scores:
    """Scores the sentences that a model made of `running_text(gold)`. An unlabelled lemma counts as right.

    `cuts` say where those sentences stand. Without them, the system's tokens must spell the whole text.
    """
    gold_words, gold_sentences = _words(gold, _counted_spans(gold))
    system_words, system_sentences = _words(system, _spans_in_text(cuts) if cuts else _counted_spans(system))
    pairs = list(_aligned(gold_words, system_words))
    right = {"word": len(pairs)}
    right["lemma"] = sum(not a.lemma or same(b.lemma or "", a.lemma, ignore_case) for a, b in pairs)
    if any(word.tags.upos for word in system_words):
        right["upos"] = sum(a.tags.upos == b.tags.upos for a, b in pairs)
    if any(_universal(word.tags.feats) for word in system_words):  # UniMorph's would all count as right
        right["feats"] = sum(_universal(a.tags.feats) == _universal(b.tags.feats) for a, b in pairs)
    scores = {"text_sentence_f1": 200 * len(gold_sentences & system_sentences) / (len(gold) + len(system))}
    return scores | {f"text_{name}_f1": 200 * n / (len(gold_words) + len(system_words)) for name, n in right.items()}
