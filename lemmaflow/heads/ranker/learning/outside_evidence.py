"""Turning the user's headwords, dictionary and raw text into the ranker's evidence tables."""

from collections import Counter, defaultdict

from lemmaflow.corpus.resources import Resources
from lemmaflow.heads.ranker.candidates import sources
from lemmaflow.heads.ranker.candidates.proposals import Forms
from lemmaflow.heads.ranker.lexicon.evidence import Evidence
from lemmaflow.heads.ranker.lexicon.tables import Lexicon
from lemmaflow.limits import MAX_WORD_CHARS
from lemmaflow.text.casing import Casing

MAX_RAW_WORDS = 200_000
_MIN_SUPPORT = 0.02
_RULES_TRIED = 8
_FORMS_AT_ONCE = 5000


def gather_evidence(resources: Resources, casing: Casing, lexicon: Lexicon) -> Evidence:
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
    headwords = [
        (casing.fold(word), kind + "^" * (kind != "" and word[0].isupper()))
        for word, kind in resources.headwords.items()
    ]
    return Evidence.build(entries, headwords, raw, _support(list(raw), lexicon))


def _support(words: list[str], lexicon: Lexicon) -> dict[str, float]:
    """For each lemma that the ending rules suggest, the expected number of raw words that it explains."""
    support: dict[str, float] = defaultdict(float)
    for start in range(0, len(words), _FORMS_AT_ONCE):
        forms = Forms(words[start : start + _FORMS_AT_ONCE], lexicon, Evidence.build())
        found = sources.endings(forms, _RULES_TRIED)
        for lemma, share in zip(found.lemmas.tolist(), found.origin.rule_share.tolist(), strict=True):
            if share > _MIN_SUPPORT:
                support[lemma] += share
    return dict(Counter(support).most_common(MAX_RAW_WORDS))
