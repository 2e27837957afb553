"""How a token expands into words: French `du` is `de le`, and Portuguese `comprou-o` is `comprou o`."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

from lemmaflow.segmenter.enclitics import Enclitics
from lemmaflow.segmenter.joined_pronouns import JoinedPronouns
from lemmaflow.segmenter.linear import Classifier
from lemmaflow.segmenter.vocabulary import Vocabulary, plain, shape_of
from lemmaflow.text.loose_keys import LooseKeys

SEPARATOR = "\t"  # between the words that a rule writes; a word may hold a space
_SHORTEST_STEM = 2
_SURE_ODDS = 3


class Rule(NamedTuple):
    """A way to expand a token into words.

    It keeps the token's stem and rewrites what stands around that, so it also fits tokens that training lacked.
    """

    old_start: str
    new_start: str
    old_end: str
    new_end: str

    @classmethod
    def between(cls, token: str, words: Sequence[str], stem_word: int) -> "Rule | None":
        """Gives the rule that expands the token into these words, or None if the stem is too short.

        The stem is the longest stretch that the token shares with `words[stem_word]`. All strings are plain.
        """
        word = words[stem_word]
        stem = SequenceMatcher(None, token, word, autojunk=False).find_longest_match()
        if stem.size < _SHORTEST_STEM:
            return None
        new_start = SEPARATOR.join([*words[:stem_word], word[: stem.b]])
        new_end = SEPARATOR.join([word[stem.b + stem.size :], *words[stem_word + 1 :]])
        return cls(token[: stem.a], new_start, token[stem.a + stem.size :], new_end)

    def stem(self, token: str) -> str:
        return token[len(self.old_start) : len(token) - len(self.old_end)]

    def apply(self, token: str) -> str:
        return self.new_start + self.stem(token) + self.new_end


@dataclass
class ContractionRules:
    known: dict[str, list[str]] = field(default_factory=dict)  # a plain token's expansions, which may include itself
    in_context: Classifier = field(default_factory=Classifier)  # chooses where a token has several
    rules: list[Rule] = field(default_factory=list)
    for_new_tokens: Classifier = field(default_factory=Classifier)  # says whether a rule holds
    enclitics: list[str] = field(default_factory=list)  # from the config, for a corpus that does not show them


class Expander:
    def __init__(
        self,
        rules: ContractionRules,
        vocabulary: Vocabulary,
        loose_keys: LooseKeys | None = None,
        pronouns: JoinedPronouns | None = None,
    ) -> None:
        self.rules, self._vocabulary, self._pronouns = rules, vocabulary, pronouns
        self._enclitics = Enclitics(rules.enclitics, vocabulary, loose_keys or LooseKeys())
        self._by_affixes: dict[tuple[str, str], list[Rule]] = defaultdict(list)
        for rule in map(Rule._make, rules.rules):
            self._by_affixes[rule.old_start, rule.old_end].append(rule)
        self._affix_lengths = sorted({(len(start), len(end)) for start, end in self._by_affixes})
        self._starts = tuple({start for start, end in self._by_affixes if not end})
        self._ends = (*{end for _, end in self._by_affixes if end}, *self._enclitics.endings)
        self._ends += pronouns.endings if pronouns else ()

    def endings(self) -> list[str]:
        """Gives a list of endings, such that every token that `may_expand` has one of them."""
        return [""] if self._starts else [*self.rules.known, *self._ends]

    def may_expand(self, text: str) -> bool:
        """Says quickly whether a plain token is worth asking for its `expansions`."""
        if text in self.rules.known:
            return True
        return (text.endswith(self._ends) or text.startswith(self._starts)) and text not in self._vocabulary

    def expansions(self, token: str) -> Sequence[str]:
        """Gives the token's possible expansions in plain form, or none if it is one word. `choose` picks among them."""
        text = plain(token)
        if text in self.rules.known:
            return self.rules.known[text]
        if not self.may_expand(text):
            return ()
        if self._pronouns and (words := self._pronouns.words(text)):
            return [SEPARATOR.join(words)]
        scored = [
            (self.rules.for_new_tokens.score(self.rule_features(rule, token)), rule) for rule in self.fitting(text)
        ]
        if scored and max(scored)[0] > 0:
            return [max(scored)[1].apply(text)]
        size = self._sure_ending(text) or self._enclitics.size_in(text)
        return [text[:-size] + SEPARATOR + text[-size:]] if size else ()

    def _sure_ending(self, text: str) -> int:
        """Gives the length of an ending such as 's, if the corpus nearly always has it as a word of its own."""
        stem, apostrophe, letters = text.rpartition("'")
        return len(letters) + 1 if stem[-1:].isalpha() and apostrophe + letters in self._sure_endings else 0

    @cached_property
    def _sure_endings(self) -> set[str]:
        endings = {end for _, end in self._by_affixes if end.startswith("'") and end in self._vocabulary}
        cut = Counter(found[0].rpartition(SEPARATOR)[2] for found in self.rules.known.values())
        return {end for end in endings if cut[end] > _SURE_ODDS * len(self._vocabulary.ending_in(end))}

    def fitting(self, text: str) -> list[Rule]:
        lengths = ((a, b) for a, b in self._affix_lengths if len(text) - a - b >= _SHORTEST_STEM)
        return [rule for a, b in lengths for rule in self._by_affixes.get((text[:a], text[len(text) - b :]), ())]

    def rule_features(self, rule: Rule, token: str) -> tuple[str, ...]:
        text, name = plain(token), " ".join(rule)
        stem = rule.stem(text)
        word = rule.new_start.rpartition(SEPARATOR)[2] + stem + rule.new_end.partition(SEPARATOR)[0]
        word_class = self._vocabulary.describe(word)[0]
        edge = (rule.old_start[-1:] + rule.old_end[:1]).strip("abcdefghijklmnopqrstuvwxyz")  # a hyphen or apostrophe
        own = ["", f"c {word_class}", f"s {shape_of(token)}", f"b {stem[:2]}", *(f"e {stem[-n:]}" for n in (1, 2, 3))]
        shared = [f"{edge} c {word_class}", f"{edge} e {word[-2:]}", f"{edge} E {word[-3:]}", f"{edge} n {len(name)}"]
        return (*(f"{name} {feature}" for feature in own), *shared)

    def choose(self, expansions: Sequence[str], tokens: Sequence[str], index: int) -> str:
        score = self.rules.in_context.score
        return max(expansions, key=lambda found: score(self.context_features(found, tokens, index)))

    def context_features(self, expansion: str, tokens: Sequence[str], index: int) -> tuple[str, ...]:
        """Describes an expansion and the tokens around it. A token that stays whole has no features, so it scores 0."""
        if SEPARATOR not in expansion:
            return ()
        left, right, far_right = (
            plain(tokens[at]) if 0 <= at < len(tokens) else "" for at in (index - 1, index + 1, index + 2)
        )
        left_class, right_class, far_class = (self._vocabulary.describe(word)[0] for word in (left, right, far_right))
        features = ["", f"s {shape_of(tokens[index])}", f"r {right}", f"R {far_right}", f"f {right[-2:]}"]
        features += [f"d {right_class}", f"cd {left_class}{right_class}", f"dd {right_class}{far_class}"]
        return (*(f"{expansion} {feature}" for feature in features), *self.left_features(expansion, tokens, index))

    def left_features(self, expansion: str, tokens: Sequence[str], index: int) -> tuple[str, ...]:
        """Describes the two tokens before that index."""
        far_left, left = (plain(tokens[at]) if at >= 0 else "" for at in (index - 2, index - 1))
        far_class, left_class = self._vocabulary.describe(far_left)[0], self._vocabulary.describe(left)[0]
        features = [f"l {left}", f"L {far_left}", f"ll {far_left} {left}", f"c {left_class}"]
        features += [f"cc {far_class}{left_class}", f"cl {far_class} {left}", f"ec {left[-2:]} {left_class}"]
        features += [f"e {left[-n:]}" for n in (1, 2, 3)]
        return tuple(f"{expansion} {feature}" for feature in features)


def cased_like(token: str, expansion: str) -> list[str]:
    """Spells the words of a plain expansion in the token's case, as far as they share its beginning."""
    if plain(token) == expansion.replace(SEPARATOR, ""):
        words, start = [], 0
        for word in expansion.split(SEPARATOR):
            words.append(token[start : start + len(word)])
            start += len(word)
        return words
    if len(token) > 1 and token.isupper():
        return expansion.upper().split(SEPARATOR)
    shared = next((n for n, (a, b) in enumerate(zip(plain(token), expansion, strict=False)) if a != b), 0)
    text = token[:shared] + expansion[shared:]
    return (text[0].upper() + text[1:] if token[0].isupper() else text).split(SEPARATOR)
