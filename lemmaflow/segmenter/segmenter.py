"""Raw text into sentences, tokens and words, as one treebank would have cut it."""

import bisect
import itertools
import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import regex

from lemmaflow.knowledge.model_knowledge import Knowledge
from lemmaflow.segmenter import runs
from lemmaflow.segmenter.caching import cached
from lemmaflow.segmenter.contractions import SEPARATOR, ContractionRules, Expander, cased_like
from lemmaflow.segmenter.joined_pronouns import JoinedPronouns
from lemmaflow.segmenter.sentences import SentenceRules, SentenceSplitter
from lemmaflow.segmenter.text_tokens import LazyFacts, TextCutter, Tokens
from lemmaflow.segmenter.tidying.edits import KnownWords
from lemmaflow.segmenter.tidying.steps import cut_tidied
from lemmaflow.segmenter.token_flags import MAY_EXPAND, indexes_with
from lemmaflow.segmenter.tokens import Tokenizer, TokenRules
from lemmaflow.segmenter.vocabulary import Vocabulary, plain
from lemmaflow.text.literals import literal_kind
from lemmaflow.text.loose_keys import LooseKeys
from lemmaflow.text.words import CutSentence
from lemmaflow.text.writing import Writing

_EXPANSIONS_CACHED = 20_000


@dataclass
class Segmenter:
    vocabulary: Vocabulary
    tokens: TokenRules = field(default_factory=TokenRules)
    contractions: ContractionRules = field(default_factory=ContractionRules)
    sentences: SentenceRules = field(default_factory=SentenceRules)
    spaced_tokens: list[str] = field(default_factory=list)  # the `join_key`s of runs that are one token, as in 1 000
    learnt_from: int = 0  # words of raw text
    titles: list[str] = field(default_factory=list)  # abbreviations that end no sentence, as typed but without the stop

    def __post_init__(self) -> None:
        self._expansions = cached(self._expansions_of, _EXPANSIONS_CACHED)
        self._titles = set(self.titles)
        self._model_knows: Callable[[str], bool] = lambda word: False
        self._loose_keys, self._writing = LooseKeys(), Writing()
        self._pronouns: JoinedPronouns | None = None
        self._known = KnownWords(self._is_word, self._is_abbreviation)

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer(self.tokens, self.vocabulary, self._writing.whole_token)

    @cached_property
    def expander(self) -> Expander:
        return Expander(self.contractions, self.vocabulary, self._loose_keys, self._pronouns)

    @cached_property
    def splitter(self) -> SentenceSplitter:
        return SentenceSplitter(self.sentences)

    @cached_property
    def _inner_stop(self) -> regex.Pattern[str] | None:
        return regex.compile(self._writing.inner_stop) if self._writing.inner_stop else None

    @cached_property
    def _cutter(self) -> TextCutter:
        return TextCutter(self.tokenizer, self.expander, self.vocabulary, self.spaced_tokens)

    def within_model(self, knowledge: Knowledge, loose_keys: LooseKeys, writing: Writing) -> "Segmenter":
        """Makes a copy that also uses the words and spellings that the rest of a model knows. These are not stored."""
        informed = replace(self)
        informed._model_knows, informed._loose_keys, informed._writing = knowledge.knows, loose_keys, writing
        if writing.joined and knowledge.word_lists:
            informed._pronouns = JoinedPronouns(writing, knowledge)
        return informed

    def with_language_data(self, enclitics: Sequence[str], abbreviations: Sequence[str]) -> "Segmenter":
        """Makes a copy with the enclitics and abbreviations that a config names."""
        hyphenated = {plain(word) for word in enclitics if word.startswith("-")}
        solid = {plain(word) for word in enclitics} - hyphenated - {""}
        titles = {spelling for word in abbreviations for spelling in self._spellings(word.rstrip("."))}
        kept_whole = {f"{title}." for title in titles if not self._corpus_cuts_stop_off(title)}
        return self._with_words(hyphenated, solid, kept_whole, titles)

    def with_language_data_of(self, older: "Segmenter") -> "Segmenter":
        """Makes a copy that also has the enclitics and abbreviations of another segmenter."""
        tokens = older.tokens
        return self._with_words(
            {*tokens.clitics}, {*older.contractions.enclitics}, {*tokens.abbreviations}, {*older.titles}
        )

    def _with_words(
        self, clitics: set[str], enclitics: set[str], kept_whole: set[str], titles: set[str]
    ) -> "Segmenter":
        tokens = replace(
            self.tokens,
            clitics=sorted(clitics.union(self.tokens.clitics)),
            abbreviations=sorted(kept_whole.union(self.tokens.abbreviations)),
        )
        contractions = replace(self.contractions, enclitics=sorted(enclitics.union(self.contractions.enclitics)))
        return replace(self, tokens=tokens, contractions=contractions, titles=sorted(titles.union(self.titles)))

    def _spellings(self, abbreviation: str) -> set[str]:
        """Spells the abbreviation in each case, but `M.` not in lower case where `m` is a word."""
        spellings = {abbreviation, abbreviation.capitalize(), abbreviation.upper()}
        is_other_word = abbreviation.isupper() or self.vocabulary.describe(plain(abbreviation))[1] == "l"
        return spellings if is_other_word else spellings | {abbreviation.lower()}

    def _corpus_cuts_stop_off(self, abbreviation: str) -> bool:
        # Polish treebanks have `prof` and its full stop as two words, so the model knows no `prof.`.
        word = plain(abbreviation)
        return bool(self.tokens.classifier.names) and word in self.vocabulary and f"{word}." not in self.vocabulary

    def _is_word(self, word: str) -> bool:
        return plain(word) in self.vocabulary or self._model_knows(word)

    def _is_abbreviation(self, word: str) -> bool:
        return word in self._titles or self.tokenizer.is_abbreviation(f"{word}.")

    def segment(self, text: str, markup: bool = True) -> list[CutSentence]:
        """Cuts raw text into sentences. `markup` is false for text that a parser has taken out of its markup."""
        return cut_tidied(text, self._segment_tidy, self._known, markup)

    def _segment_tidy(self, text: str) -> list[CutSentence]:
        tokens = self._cutter.tokens(text)
        forms, cleans, starts, ends = tokens.forms, tokens.cleans, tokens.starts, tokens.ends
        expanding = [index for index in indexes_with(tokens.flags, MAY_EXPAND) if self._expansions(cleans[index])]
        sentences, done = [], 0
        for first, last in itertools.pairwise([0, *self._sentence_ends(text, tokens)]):
            sentence = CutSentence(text, forms[first:last], starts[first:last], ends[first:last])
            if done < len(expanding) and expanding[done] < last:
                own = expanding[done : bisect.bisect_left(expanding, last, done)]
                done += len(own)
                if words := self._contracted_words(cleans[first:last], [index - first for index in own]):
                    sentence = sentence.expanded(words)
            sentences.append(sentence)
        return sentences

    def _sentence_ends(self, text: str, tokens: Tokens) -> Iterator[int]:
        # Each end is the index after a last token. A blank line always ends a sentence, and one line break never does.
        breaks = [bisect.bisect_left(tokens.starts, found.start()) for found in runs.PARAGRAPH_BREAK.finditer(text)]
        for first, last in itertools.pairwise(sorted({0, *breaks, len(tokens.forms)})):
            facts = LazyFacts(tokens.cleans[first:last], self._cutter.facts)
            spaced = [True, *map(operator.lt, tokens.ends[first:last], tokens.starts[first + 1 : last])]
            for index in self.splitter.ends(facts, tokens.flags[first:last], spaced):
                end = first + index
                if not (self._follows_title(tokens.forms, first, end) or self._follows_inner_stop(text, tokens, end)):
                    yield end
            yield last

    def _follows_title(self, forms: list[str], paragraph_start: int, index: int) -> bool:
        last = forms[index - 1]
        if last == ".":
            return index - 1 > paragraph_start and forms[index - 2] in self._titles
        return last[-1] == "." and last[:-1] in self._titles

    def _follows_inner_stop(self, text: str, tokens: Tokens, index: int) -> bool:
        """Says whether an ordinal or the like precedes the token, unless its capital shows that a sentence begins."""
        if not (self._inner_stop and self._inner_stop.match(text, tokens.ends[index - 1])):
            return False
        word = tokens.cleans[index]
        return not (word.istitle() and len(word) > 1 and self.vocabulary.describe(plain(word))[1] == "l")

    def _expansions_of(self, clean: str) -> Sequence[str]:
        expansions = self.expander.expansions(clean)
        return () if expansions and literal_kind(clean) else expansions  # the m of Polish 5km is no verb

    def _contracted_words(self, cleans: list[str], indexes: list[int]) -> dict[int, list[str]]:
        """Finds the words of each contraction in a sentence, by its index. `indexes` are those of the possible ones."""
        words = {}
        for index in indexes:
            expansions = self._expansions(cleans[index])
            expansion = self.expander.choose(expansions, cleans, index) if len(expansions) > 1 else expansions[0]
            if SEPARATOR in expansion:
                words[index] = cased_like(cleans[index], expansion)
        return words


# For text that no model reads.
DEFAULT_SEGMENT = Segmenter(Vocabulary("", "", "")).segment
