"""The forms that a model is likeliest to meet, so that its file can hold them ready."""

import heapq
import itertools
import math
import os.path
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping

from lemmaflow.evaluation.memory import TrainingMemory

_CAPITALISED = 3000  # the commonest words also begin sentences
_LONGEST_ENDING = 6
_LARGEST_FAMILY = 100  # of one lemma's forms; the time grows with its square
_UNSEEN_CHANCES = 20  # smooths the shares of rare endings
_VOTES_FOR_FORM = 5


def likely_forms(
    memory: TrainingMemory, frequencies: Mapping[str, float], is_word: Callable[[str], bool], count: int
) -> list[str]:
    """Gives up to `count` distinct forms, the likeliest first.

    After the corpus's own come the language's commonest words or, where no list has them, guessed forms that
    pass `is_word`.
    """
    own = [form for form, _ in memory.form_counts.most_common() if " " not in form]
    listed = sorted(frequencies, key=frequencies.__getitem__, reverse=True)
    capitalised = [form.capitalize() for form in [*own[:_CAPITALISED], *listed[:_CAPITALISED]]]
    forms = dict.fromkeys([*own, *capitalised, *listed])
    if not listed and len(forms) < count:
        guesses = (form for form in _guessed(memory, count) if form not in forms and is_word(form))
        forms |= dict.fromkeys(itertools.islice(guesses, count - len(forms)))
    return list(forms)[:count]


def _guessed(memory: TrainingMemory, count: int) -> list[str]:
    """Inflects the corpus's lemmas by analogy: `rosam` suggests `rosas`, as `portam` stands beside `portas`."""
    families: dict[str, list[str]] = defaultdict(list)
    lemma_counts: Counter[str] = Counter()
    for (form, lemma), times in memory.pairs.most_common():
        if form.isalpha() and len(families[lemma]) < _LARGEST_FAMILY:
            families[lemma].append(form)
            lemma_counts[lemma] += times
    siblings = _sibling_endings(families)
    ballots = (
        _votes(form[:length], siblings[form[length:]], math.sqrt(lemma_counts[lemma]) / len(forms))
        for lemma, forms in families.items()
        for form in forms
        for length in _stem_lengths(form)
        if form[length:] in siblings
    )
    scores: dict[str, float] = defaultdict(float)
    for weight, form in itertools.islice(heapq.merge(*ballots, reverse=True), _VOTES_FOR_FORM * count):
        scores[form] += weight
    return sorted(scores, key=scores.__getitem__, reverse=True)


def _stem_lengths(form: str) -> range:
    return range(max(len(form) - _LONGEST_ENDING, 1), len(form))


def _sibling_endings(families: Mapping[str, list[str]]) -> dict[str, list[tuple[str, float]]]:
    """Gives, for each ending, the endings that other forms of the same lemma have in its place, with their shares."""
    found: dict[str, Counter[str]] = defaultdict(Counter)
    chances: Counter[str] = Counter()
    for forms in families.values():
        for form, sibling in itertools.permutations(forms, 2):
            length = len(os.path.commonprefix([form, sibling])) - 1  # the last shared letter tells the inflection class
            if length in _stem_lengths(form):
                found[form[length:]][sibling[length:]] += 1
        for form in forms:
            for length in _stem_lengths(form):
                chances[form[length:]] += len(forms) - 1
    return {
        ending: [
            (other, times / (chances[ending] + _UNSEEN_CHANCES)) for other, times in own.most_common() if times > 1
        ]
        for ending, own in found.items()
    }


def _votes(stem: str, endings: list[tuple[str, float]], weight: float) -> Iterator[tuple[float, str]]:
    return ((weight * share, stem + ending) for ending, share in endings)
