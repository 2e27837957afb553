"""The noun phrases of a parsed sentence that could be terms or names."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from lemmaflow.corpus.derivation.inflection import TaggedWord
from lemmaflow.text.records import Record

MOST_WORDS = 6
_MODIFIERS = ("amod", "acl", "nummod")
_NEVER_FIRST = ("DET", "CCONJ", "PUNCT", "PART")
_NEVER_LAST = (*_NEVER_FIRST, "ADP", "ADV")
_NAME_PARTS = ("flat", "appos")
_GOVERNED = ("nmod", "compound")
_WITHIN_GOVERNED = (*_MODIFIERS, *_NAME_PARTS, *_GOVERNED, "case", "det", "fixed", "conj", "cc", "advmod", "punct")
_NEVER_IN_TERM = ("PRON", "AUX", "SCONJ")


class Role(Enum):
    HEAD = auto()
    MODIFIER = auto()  # it may agree with the head
    NUMERAL = auto()  # it keeps the head from changing its number
    NAME_PART = auto()  # it has its own lemma if it is in the head's case
    FROZEN = auto()  # it stays in the lemma as it stands


@dataclass(frozen=True, slots=True)
class Piece:
    """A token of a phrase. A contraction is one piece."""

    word: TaggedWord
    role: Role
    space: str  # after it


Phrase = tuple[Piece, ...]


class ParsedSentence:
    def __init__(self, record: Record) -> None:
        assert record.dependencies is not None
        self._heads = [head - 1 for head in record.dependencies.heads]
        self._relations = [relation.partition(":")[0] for relation in record.dependencies.relations]
        self._preposition_of = {
            head: index for index, head in enumerate(self._heads) if self._relations[index] == "case"
        }
        self._surface = record.shown
        self._token_of = [token for token, size in enumerate(self._surface.sizes) for _ in range(size)]
        self.words = [
            TaggedWord(form, lemma or "", tags)
            for form, lemma, tags in zip(record.words, record.lemmas, record.gold_tags, strict=True)
        ]
        first = self.words[0]
        if first.lemma[:1].islower() and first.form.istitle():  # its capital only begins the sentence
            self.words[0] = TaggedWord(first.form.lower(), first.lemma, first.tags)

    def phrases(self, head: int) -> Iterator[Phrase]:
        return (self._pieces(head, span) for span in self.spans(head))

    def spans(self, head: int) -> Iterator[range]:
        """Yields every short stretch around a noun that holds only its dependents. Its preposition may begin one."""
        for start in range(max(head - MOST_WORDS + 1, 0), head + 1):
            for stop in range(head + 1, min(start + MOST_WORDS, len(self.words)) + 1):
                span = range(start, stop)
                if len(span) > 1 and self._is_phrase(head, span):
                    yield span

    def _is_phrase(self, head: int, span: range) -> bool:
        if self.words[span[0]].tags.upos in _NEVER_FIRST or self.words[span[-1]].tags.upos in _NEVER_LAST:
            return False
        is_prepositional = self._is_preposition_of(head, span[0])
        for index in span:
            word, relation, parent = self.words[index], self._relations[index], self._heads[index]
            is_finite = word.tags.upos == "VERB" and "VerbForm=Part" not in word.tags.feats
            is_mark = word.tags.upos == "PUNCT" and word.form != "-"
            if not word.lemma or is_finite or is_mark or word.tags.upos in _NEVER_IN_TERM:
                return False
            allowed: tuple[str, ...] = _WITHIN_GOVERNED
            if parent == head and not is_prepositional:
                allowed = (*_MODIFIERS, *_NAME_PARTS, *_GOVERNED, "punct")
            if index != head and (parent not in span or relation not in allowed):
                return False
            if index != head and self._preposition_of.get(index, index) not in span:
                return False
            if relation == "conj" and index != head and self._role(head, parent) is not Role.FROZEN:
                return False
        return self._has_whole_tokens(head, span)

    def _is_preposition_of(self, head: int, index: int) -> bool:
        return index < head and self._heads[index] == head and self._relations[index] == "case"

    def _has_whole_tokens(self, head: int, span: range) -> bool:
        sizes, tokens = self._surface.sizes, range(self._token_of[span[0]], self._token_of[span[-1]] + 1)
        return sum(sizes[token] for token in tokens) == len(span) and sizes[self._token_of[head]] == 1

    def _role(self, head: int, index: int) -> Role:
        if index == head:
            return Role.HEAD
        relation, parent = self._relations[index], self._heads[index]
        if relation in _NAME_PARTS and parent < index and (parent == head or self._relations[parent] in _NAME_PARTS):
            is_chained = parent >= head and self._role(head, parent) is not Role.FROZEN
            return Role.FROZEN if not is_chained else Role.NAME_PART if self.words[index].is_noun else Role.MODIFIER
        if parent != head or relation not in _MODIFIERS:
            return Role.FROZEN
        return Role.NUMERAL if relation == "nummod" and index < head else Role.MODIFIER

    def _pieces(self, head: int, span: range) -> Phrase:
        is_frozen, pieces = self._is_preposition_of(head, span[0]), {}
        for index in span:
            token, word = self._token_of[index], self.words[index]
            role = Role.FROZEN if is_frozen else self._role(head, index)
            if self._surface.sizes[token] > 1:
                word, role = TaggedWord(self._surface.tokens[token], word.lemma, word.tags), Role.FROZEN
            pieces[token] = Piece(word, role, " " * self._surface.spaces[token])
        return tuple(pieces.values())
