"""Which words match, where the probabilities of their lemmas are given."""

from types import SimpleNamespace

import pytest

from lemmaflow.terms.glossary import Glossary
from lemmaflow.text.words import CutSentence

# A key of two words holds for the second, after the first.
LEMMAS = {
    "forest": {"forest": 0.9, "for": 0.1},
    "fires": {"fire": 1},
    "compte": {"compte": 0.75, "compter": 0.25},
    "il compte": {"compter": 1},
    "on compte": {"compter": 0.9, "compte": 0.1},
    "des": {"un": 0.7, "de": 0.3},
    "les": {"le": 1},
    "pétroles": {"pétrole": 1},
    "prostu": {"prosty": 1},
    "prostacku": {"prostacki": 0.6, "prosty": 0.2},
}
CONTRACTIONS = {"du": ["de", "le"], "des": ["de", "les"]}


def segment(text):
    cut = CutSentence.of_words(text.split())
    return [cut.expanded({n: CONTRACTIONS[word] for n, word in enumerate(cut.words) if word in CONTRACTIONS})]


def likely_lemmas(sentences, lowest):
    pairs = (pair for words in sentences for pair in zip(["", *words], words, strict=False))
    shares = (LEMMAS.get(f"{before} {word}") or LEMMAS.get(word, {word: 1}) for before, word in pairs)
    return [[lemma for lemma, share in own.items() if share >= lowest] for own in shares]


@pytest.mark.parametrize(
    ("term", "text", "is_found"),
    [
        ("forest fire", "forest fires", True),
        ("forest fire", "for fires", False),
        ("po prostacku", "po prostu", False),
        ("compte", "le compte", True),
        ("compte", "on compte", True),
        ("compte", "il compte", False),
        ("prix du pétrole", "prix des pétroles", True),
        ("prix des pétroles", "prix du pétrole", True),
    ],
)
def test_a_match_needs_a_plausible_lemma(term, text, is_found):
    model = SimpleNamespace(
        preprocessor=SimpleNamespace(particles=None, segment=segment, spelling=SimpleNamespace(read=str)),
        known_forms=lambda lemmas: [[lemma, f"{lemma}s"] for lemma in lemmas],
        likely_lemmas=likely_lemmas,
        frequencies=lambda words: [0] * len(words),
    )
    assert bool(Glossary([term], model).find(segment(text), overlapping=False)[0]) == is_found
