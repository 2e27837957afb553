"""Learning a segmenter from the sentences of a corpus, and from their raw text where the corpus shows it."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import regex

from lemmaflow.segmenter import sentences as sentence_ends
from lemmaflow.segmenter.contractions import SEPARATOR, ContractionRules, Expander, Rule
from lemmaflow.segmenter.linear import Classifier
from lemmaflow.segmenter.segmenter import Segmenter
from lemmaflow.segmenter.sentences import SentenceRules, SentenceSplitter, TokenFacts
from lemmaflow.segmenter.text_tokens import join_key
from lemmaflow.segmenter.tokens import NEWEST_REVISION, Tokenizer, TokenRules
from lemmaflow.segmenter.vocabulary import Vocabulary, kind_of, plain
from lemmaflow.text.records import Record, Surface
from lemmaflow.training.classifiers import Examples, learn_classifier

_MOST_WORDS = 300_000  # more teach little, and cost time
_MOST_UNSPACED_WORDS = 100_000
_MOST_LISTED_WORDS = 50_000
_FEWEST_SENTENCES = 20
_MOST_LENDING_SENTENCES = 1000
_TOKEN_COST, _CONTRACTION_COST, _SENTENCE_COST = 0.3, 0.1, 0.05
_ABBREVIATION = re.compile(r"[\w.]*[^\W\d_]\.")
_DIGIT_GROUPS = ("0 000", "00 000", "000 000")  # a corpus that joins one of these would join them all
_BEFORE_NAME = regex.compile(r"(?<![\w.])(\p{L}\p{Ll}{1,3})\. (?=\p{Lu})")


def learn_segmenter(sentences: Sequence[Record], common_words: Iterable[str] = ()) -> Segmenter:
    """Learns to cut text. `common_words` help in a script without spaces, and are read only for one."""
    vocabulary = Vocabulary.learn(sentences)
    shown = _sample([record for record in sentences if record.surface], _MOST_WORDS)
    surfaces = [record.surface for record in shown if record.surface]
    defaults = TokenRules(
        abbreviations=sorted(_abbreviations(sentences)),
        capital_words=_capital_words(sentences),
        revision=NEWEST_REVISION,
    )
    tokens = _learn_tokens(surfaces, defaults, vocabulary, common_words)
    return Segmenter(
        vocabulary=vocabulary,
        tokens=tokens,
        contractions=_learn_contractions(shown, vocabulary),
        sentences=_learn_sentences(surfaces, vocabulary, tokens.is_unspaced),
        spaced_tokens=_spaced_tokens(surfaces),
        learnt_from=sum(len(record.words) for record in shown),
        titles=_titles(surfaces),
    )


def _sample(records: Sequence[Record], words: int) -> Sequence[Record]:
    """Picks about that many words at most, in blocks of a hundred sentences from all over the corpus."""
    step = -(-sum(len(record.words) for record in records) // words)
    return [record for number, record in enumerate(records) if number // 100 % step == 0]


def _abbreviations(sentences: Sequence[Record]) -> Iterator[str]:
    """Yields the words that the corpus has with a full stop of their own at least as often as without."""
    counts: Counter[str] = Counter()
    for word, count in Counter(word for record in sentences for word in record.words).items():
        counts[plain(word)] += count
    return (word for word, count in counts.items() if _ABBREVIATION.fullmatch(word) and count >= counts[word[:-1]])


def _titles(surfaces: Sequence[Surface]) -> list[str]:
    """Finds the short words that mostly stand with a full stop before a name, and never end a sentence."""
    counts = Counter(token.removesuffix(".") for surface in surfaces for token in surface.tokens)
    before_name, at_end = Counter[str](), set[str]()
    for surface in surfaces:
        before_name.update(_BEFORE_NAME.findall(surface.text))
        at_end.update(token.removesuffix(".") for token in surface.tokens[-2:])
    titles = {word for word, count in before_name.items() if 2 * count >= counts[word] and word not in at_end}
    return sorted(titles | {title.capitalize() for title in titles if not counts[title.capitalize()]})


def _capital_words(sentences: Sequence[Record]) -> str:
    counts = Counter(word for record in sentences for word in record.words[1:] if len(word) == 1 and word.isupper())
    total = sum(len(record.words) for record in sentences)
    return "".join(sorted(word for word, count in counts.items() if count > max(total / 1000, 1)))


def _runs(surface: Surface) -> Iterator[tuple[str, frozenset[int]]]:
    """Yields each run of the sentence, with the positions within it where a token ends."""
    run = ""
    cuts: list[int] = []
    for token, is_spaced in zip(surface.tokens, surface.spaces, strict=True):
        *parts, last = token.split() or [token]
        for part in parts:
            yield run + part, frozenset(cuts)
            run, cuts = "", []
        run += last
        if is_spaced:
            yield run, frozenset(cuts)
            run, cuts = "", []
        else:
            cuts.append(len(run))
    if run:
        yield run, frozenset(cuts[:-1])


def _learn_tokens(
    surfaces: Sequence[Surface], defaults: TokenRules, vocabulary: Vocabulary, common_words: Iterable[str]
) -> TokenRules:
    found = [run for surface in surfaces for run in _runs(surface)]
    letter_cuts = Counter(
        plain(run[at - 1 : at + 1]) for run, cuts in found for at in cuts if run[at - 1 : at + 1].isalpha()
    )
    is_unspaced = letter_cuts.total() > 0.2 * len(found)
    if is_unspaced:
        found = found[:: -(-sum(len(cuts) + 1 for _, cuts in found) // _MOST_UNSPACED_WORDS)]
    following = [kind_of(run[0]) for run, _ in found[1:]] + ["A"]
    runs = Counter((run, cuts, kind if "." in run else "") for (run, cuts), kind in zip(found, following, strict=False))
    marks = Counter(kind for run, _, _ in runs if not run.isalpha() and len(run) > 1 for kind in set(map(kind_of, run)))
    rules = replace(
        defaults,
        marks="".join(sorted(mark for mark, count in marks.items() if count > 2)),
        # A cut that came once or twice is a missing space.
        letter_pairs=[] if is_unspaced else sorted(pair for pair, count in letter_cuts.items() if count > 2),
        is_unspaced=is_unspaced,
        listed_words="\n".join(itertools.islice(common_words, _MOST_LISTED_WORDS)) if is_unspaced else "",
    )
    if not any(cuts for _, cuts, _ in runs):  # its text is only its words with spaces between them
        return defaults
    tokenizer, examples = Tokenizer(rules, vocabulary), Examples()
    for (run, cuts, kind), count in runs.items():
        default = tokenizer.default_cuts(run)
        for index, features in tokenizer.open_positions(run, kind, default):
            examples[features, (index in cuts) != (index in default)] += min(count, 3)
    return replace(rules, classifier=learn_classifier(examples, _TOKEN_COST))


def _spaced_tokens(surfaces: Sequence[Surface]) -> list[str]:
    joined: Counter[str] = Counter()
    for token in (token for surface in surfaces for token in surface.tokens if not token.isalpha()):
        joined.update(itertools.starmap(join_key, itertools.pairwise(plain(token).split())))
    if not joined:
        return []
    pairs = Counter(pair for surface in surfaces for pair in itertools.pairwise(surface.tokens))
    for (left, right), count in pairs.items():
        if (key := join_key(plain(left), plain(right))) in joined:
            joined[key] -= count
    keys = {key for key, lead in joined.items() if lead > 0}
    return sorted(keys if keys.isdisjoint(_DIGIT_GROUPS) else keys.union(_DIGIT_GROUPS))


def _expansions(record: Record) -> Iterator[str]:
    """Yields each token's words in plain form, joined by `SEPARATOR`."""
    assert record.surface is not None
    words = iter(record.words)
    for size in record.surface.sizes:
        yield plain(next(words) if size == 1 else SEPARATOR.join(itertools.islice(words, size)))


def _learn_contractions(records: Sequence[Record], vocabulary: Vocabulary) -> ContractionRules:
    surfaces = [record.surface for record in records if record.surface]
    if all(max(surface.sizes) == 1 for surface in surfaces):
        return ContractionRules()
    expanded = [list(_expansions(record)) for record in records]
    pairs = Counter(
        pair for s, found in zip(surfaces, expanded, strict=True) for pair in zip(s.tokens, found, strict=True)
    )
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for (token, expansion), count in pairs.items():
        seen[plain(token)][expansion] += count
    known = {token: [e for e, _ in found.most_common()] for token, found in seen.items() if SEPARATOR in "".join(found)}

    word_counts = Counter(word for record in records for word in record.words)
    rule_counts: Counter[Rule | None] = Counter()
    for token, expansions in known.items():
        for words in (expansion.split(SEPARATOR) for expansion in expansions if SEPARATOR in expansion):
            rarest = min(range(len(words)), key=lambda n: word_counts[words[n]])
            rule_counts[Rule.between(token, words, rarest)] += 1
    # One token proves a rule only if it has an apostrophe or a hyphen: `dudit` says nothing about `durée`.
    rules = [
        rule for rule, n in rule_counts.items() if rule and (n > 1 or not (rule.old_start + rule.old_end).isalpha())
    ]
    expander = Expander(ContractionRules(rules=[rule for rule in rules if rule.old_start + rule.old_end]), vocabulary)

    # The corpus's rare tokens serve as examples of tokens that it lacks.
    for_new_tokens = Examples()
    for token, expansion in pairs:
        if seen[text := plain(token)].total() <= 5:
            for rule in expander.fitting(text):
                for_new_tokens[expander.rule_features(rule, token), rule.apply(text) == expansion] += 1
    in_context = Examples()
    ambiguous = {token for token, _ in pairs if len(known.get(plain(token), ())) > 1}
    for surface, found in zip(surfaces, expanded, strict=True):
        for index, token in enumerate(surface.tokens):
            for choice in known[plain(token)] if token in ambiguous else ():
                in_context[expander.context_features(choice, surface.tokens, index), choice == found[index]] += 1
    in_context += _borrowed_contexts(records, known, vocabulary, expander)
    return ContractionRules(
        known=known,
        in_context=learn_classifier(in_context, _CONTRACTION_COST),
        rules=expander.rules.rules,
        for_new_tokens=learn_classifier(for_new_tokens, 1.0),
    )


def _borrowed_contexts(
    records: Sequence[Record], known: dict[str, list[str]], vocabulary: Vocabulary, expander: Expander
) -> Examples:
    """Makes more examples of what stands before a token that is a contraction only at times.

    A small corpus has few `des`. But what stands before `de` speaks for `de les`, and what stands before any article
    speaks for the article `des`.
    """
    by_first_word, by_class = defaultdict(list), defaultdict(list)
    for token, choices in known.items():
        if token in choices and vocabulary.is_common(token):
            for expansion in (choice for choice in choices if choice != token):
                by_first_word[expansion.partition(SEPARATOR)[0]].append(expansion)
                by_class[vocabulary.describe(token)[0]].append(expansion)
    examples = Examples()
    for record in records[:_MOST_LENDING_SENTENCES]:
        tokens = record.shown.tokens
        for index, token in enumerate(map(plain, tokens)):
            if token in known:
                continue
            is_first_word = token in by_first_word
            for expansion in by_first_word[token] if is_first_word else by_class.get(vocabulary.describe(token)[0], ()):
                examples[expander.left_features(expansion, tokens, index), is_first_word] = 1
    return examples


def _learn_sentences(surfaces: Sequence[Surface], vocabulary: Vocabulary, is_unspaced: bool) -> SentenceRules:
    facts = {token: TokenFacts.of(token, vocabulary) for token in {t for surface in surfaces for t in surface.tokens}}
    last_tokens = [facts[surface.tokens[-1]] for surface in surfaces]
    unmarked = sum(not token.ends_in_mark for token in last_tokens)
    # Where words are spaced and nothing is punctuated, only the default rule can know what a full stop means.
    if len(surfaces) < _FEWEST_SENTENCES or (unmarked > 0.7 * len(surfaces) and not is_unspaced):
        return SentenceRules()
    marks = Counter(token.plain[-1] for token in last_tokens if token.is_final)
    rules = SentenceRules(Classifier(), sorted(m for m, n in marks.items() if n > 2), unmarked > 0.01 * len(surfaces))

    splitter, examples = SentenceSplitter(rules), Examples()
    for paragraph in _paragraphs(surfaces):
        tokens = [facts[token] for surface in paragraph for token in surface.tokens]
        spaced = [True, *(bool(space) for surface in paragraph for space in surface.spaces)]
        sizes = [len(surface.tokens) for surface in paragraph]
        edges = list(itertools.accumulate(sizes, initial=0))
        start_of = [start for start, size in zip(edges, sizes, strict=False) for _ in range(size)]
        for index in splitter.open_positions(bytes(token.flags() for token in tokens), spaced):
            default = sentence_ends.default_end(tokens, spaced, index)
            features = sentence_ends.features(tokens, spaced, start_of[index - 1], index, default)
            examples[features, start_of[index] == index] += 1
    return replace(rules, classifier=learn_classifier(examples, _SENTENCE_COST))


def _paragraphs(surfaces: Sequence[Surface]) -> list[list[Surface]]:
    paragraphs: list[list[Surface]] = []
    for surface in surfaces:
        if surface.starts_paragraph or not paragraphs:
            paragraphs.append([])
        paragraphs[-1].append(surface)
    return paragraphs
