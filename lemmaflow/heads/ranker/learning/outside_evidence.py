"""Turning what a run has beside its corpus into the ranker's word lists and evidence tables."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from lemmaflow.corpus.resources import Resources
from lemmaflow.heads.ranker.candidates import sources
from lemmaflow.heads.ranker.candidates.proposals import Forms
from lemmaflow.heads.ranker.learning.word_list_builder import WordListBuilder
from lemmaflow.heads.ranker.lexicon.builder import Observation
from lemmaflow.heads.ranker.lexicon.evidence import Evidence
from lemmaflow.heads.ranker.lexicon.knowledge import RankerKnowledge
from lemmaflow.heads.ranker.lexicon.tables import Lexicon
from lemmaflow.heads.ranker.lexicon.word_lists import Listed, WordLists
from lemmaflow.knowledge.store import Lookup
from lemmaflow.languages.word_lists.sources import WordListSource, usual_spellings
from lemmaflow.limits import MAX_WORD_CHARS
from lemmaflow.text.casing import Casing
from lemmaflow.workers import map_on_cores

MAX_RAW_WORDS = 200_000
_MOST_INVENTED = 0.03
_MIN_SUPPORT = 0.02
_RULES_TRIED = 8
_FORMS_AT_ONCE = 5000


def gather_word_lists(resources: Resources, casing: Casing, older: WordLists | None) -> WordLists | None:
    """Builds the word lists from the open ones and the user's dictionary. Gives `older` if the run has neither."""
    if not (resources.word_lists or resources.dictionary_files):
        return older
    spellings = usual_spellings(resources.word_lists)

    def read(source: WordListSource) -> WordListBuilder:
        own = WordListBuilder(casing, resources.same_letters, older)
        kind = Listed.BY_FULL_DICTIONARY if source.has_all_readings else Listed.BY_LOOKUP_TABLE
        own.add_entries(source.entries(spellings), kind)
        if frequencies := source.frequencies():
            own.set_frequencies(frequencies)
        return own

    builder = WordListBuilder(casing, resources.same_letters, older)
    for part in map_on_cores(read, resources.word_lists, resources.cores):
        builder.update(part)
    entries = ((form, lemma, record.pos) for record in resources.dictionary() for form, lemma in record.pairs())
    builder.add_entries(entries, Listed.BY_USER)
    return builder.build()


def lemmas_are_words(observations: Iterable[Observation], casing: Casing, word_lists: WordLists) -> bool:
    """Says whether the corpus's listed forms have real words as their lemmas, and not stems or words with marks."""
    pairs = {(casing.fold(word.form), casing.fold(word.lemma)) for word in observations}
    changed = [(form, lemma) for form, lemma in pairs if form != lemma]
    is_listed = Lookup(word_lists, [form for form, _ in changed]).is_form
    is_invented = is_listed & ~Lookup(word_lists, [lemma for _, lemma in changed]).is_word
    return bool(is_invented.sum() < _MOST_INVENTED * is_listed.sum())


def gather_evidence(resources: Resources, casing: Casing, lexicon: Lexicon) -> Evidence:
    """Builds the evidence from the user's headwords and raw text, and the simple words mixed with expressions."""
    entries = [
        (casing.fold(form), casing.fold(lemma), record.pos)
        for record in resources.simple_words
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
    return Evidence.build(entries, headwords, raw, _support(list(raw), casing, lexicon))


def _support(words: list[str], casing: Casing, lexicon: Lexicon) -> dict[str, float]:
    """Estimates how many raw words each lemma explains, of the lemmas that the ending rules suggest."""
    support: dict[str, float] = defaultdict(float)
    knowledge = RankerKnowledge(casing, lexicon, Evidence.build(), None)
    for start in range(0, len(words), _FORMS_AT_ONCE):
        forms = Forms(words[start : start + _FORMS_AT_ONCE], knowledge)
        found = sources.endings(forms, _RULES_TRIED)
        for lemma, share in zip(found.lemmas.tolist(), found.origin.rule_share.tolist(), strict=True):
            if share > _MIN_SUPPORT:
                support[lemma] += share
    return dict(Counter(support).most_common(MAX_RAW_WORDS))
