"""Turning the user's headwords, dictionary and raw text into the ranker's evidence tables."""

from collections import Counter, defaultdict
from typing import Any

from lemmaflow.limits import MAX_WORD_CHARS
from lemmaflow.morphology import candidates
from lemmaflow.morphology.casing import Casing
from lemmaflow.morphology.evidence import MAX_RAW_WORDS, Evidence
from lemmaflow.morphology.lexicon import Lexicon
from lemmaflow.training.resources import Resources

_MIN_SUPPORT = 0.02
_RULES_TRIED = 8
_FORMS_AT_ONCE = 5000


def gather_evidence(resources: Resources, casing: Casing, lexicon: Lexicon, before: dict[str, Any] | None) -> Evidence:
    entries = [
        (casing.fold(form), casing.fold(lemma), record.pos)
        for record in resources.dictionary
        for form, lemma in record.pairs()
        if max(len(form), len(lemma)) <= MAX_WORD_CHARS
    ]
    counts: Counter[str] = Counter()
    for sentence in resources.raw_sentences():
        counts.update(casing.fold(word) for word in sentence if len(word) <= MAX_WORD_CHARS)
        if len(counts) > 10 * MAX_RAW_WORDS:
            counts = Counter(dict(counts.most_common(5 * MAX_RAW_WORDS)))
    raw = dict(counts.most_common(MAX_RAW_WORDS))
    found = Evidence.build(entries, map(casing.fold, resources.headwords), raw, _support(list(raw), lexicon))
    return Evidence(before).updated(found) if before else found


def _support(words: list[str], lexicon: Lexicon) -> dict[str, float]:
    """For each lemma that the ending rules suggest, the expected number of raw words that it explains."""
    support: dict[str, float] = defaultdict(float)
    for start in range(0, len(words), _FORMS_AT_ONCE):
        nothing = Evidence.build()
        forms = candidates.Forms.look_up(words[start : start + _FORMS_AT_ONCE], lexicon, nothing)
        found = candidates.by_endings(forms, lexicon, nothing, _RULES_TRIED)
        for lemma, share in zip(found.lemmas.tolist(), found.notes["share"].tolist(), strict=True):
            if share > _MIN_SUPPORT:
                support[lemma] += share
    return dict(Counter(support).most_common(MAX_RAW_WORDS))
