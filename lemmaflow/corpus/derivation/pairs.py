"""From noun phrases to training pairs.

A phrase's lemma has the noun's lemma, the modifiers inflected to agree with that, and the rest as it stands. A treebank
has few phrases in its rarer cases, so nouns in those are also given the modifiers of a phrase nearby.
"""

import itertools
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lemmaflow.corpus.derivation.inflection import LEXICAL, CitationForms, Features, Inflector, TaggedWord, fits
from lemmaflow.corpus.derivation.phrases import ParsedSentence, Phrase, Piece, Role
from lemmaflow.text.records import Record, expression, word_by_word
from lemmaflow.text.words import CONTENT_CLASSES

_WORDS_PER_TEXT_WORD = 0.5  # this bounds what the pairs add to the training time
_NEARBY_PHRASES = 30
_AGREEING_SHARE = 0.7
# How likely each kind of pair is to be kept, beside a phrase as the treebank has it.
_NAME, _LEMMA_ITSELF, _UNCHANGING, _SINGLE_WORD = 2.0, 0.4, 0.15, 0.03
_RARITY_EXPONENT, _MOST_BORROWINGS = 0.7, 4


def with_derived_pairs(records: Sequence[Record], seed: int) -> list[Record]:
    """Adds a sample of derived pairs, each after its sentence. An annotated form gets none."""
    parsed = {n: ParsedSentence(r) for n, r in enumerate(records) if r.yields_expressions and r.dependencies}
    if not parsed:
        return list(records)
    rng = random.Random(seed)
    deriver = _Deriver(list(parsed.values()), rng)
    taken = {record.text.lower() for record in records if not record.is_sentence}
    # A weighted sample: the pairs with the smallest keys are kept.
    drawn = [(rng.expovariate(weight), n, pair) for n in parsed for pair, weight in deriver.pairs(parsed[n])]
    budget = _WORDS_PER_TEXT_WORD * sum(len(sentence.words) for sentence in parsed.values())
    following: list[list[Record]] = [[] for _ in records]
    for _, number, pair in sorted(drawn, key=lambda item: item[0]):
        if budget > 0 and (record := _record(pair)) and record.text.lower() not in taken:
            taken.add(record.text.lower())
            following[number].append(record)
            budget -= len(record.words)
    return [item for record, pairs in zip(records, following, strict=True) for item in (record, *pairs)]


def lemmas_as_forms(records: Sequence[Record]) -> list[Record]:
    """Pairs each annotated lemma with itself, so that an expression that is already a lemma stays as it is."""
    expressions = [record for record in records if record.kind == "expression"]
    annotated = [record for record in expressions if not (record.corrected or record.derived)]
    taken, pairs = {record.text.lower() for record in expressions}, []
    for record in annotated:
        if (lemma := record.lemma or "").lower() not in taken:
            taken.add(lemma.lower())
            pair = expression(lemma, lemma, record.pos)
            if len(pair.words) == len(record.words):  # a corpus may have all its lemmas in lower case
                pair = replace(pair, words=tuple(map(_cased_like, record.words, pair.words)))
            pairs.append(pair)
    return pairs


# A phrase, and what each of its pieces becomes in the lemma.
_Pair = tuple[Phrase, list[str]]


class _Deriver:
    def __init__(self, sentences: list[ParsedSentence], rng: random.Random) -> None:
        words = [word for sentence in sentences for word in sentence.words if word.lemma]
        self._citation = CitationForms(word for word in words if word.is_noun)
        self._verbal_nouns = Inflector(word for word in words if word.is_verbal_noun)
        self._cell_counts = Counter(_cell(word) for word in words if word.tags.upos == "NOUN")
        self._mean_cell_count = self._cell_counts.total() / max(len(self._cell_counts), 1)
        self._rng = rng
        self._nearby: list[Phrase] = []
        self._phrases = {
            id(sentence): [
                phrase for head, word in enumerate(sentence.words) if word.is_noun for phrase in sentence.phrases(head)
            ]
            for sentence in sentences
        }
        pieces = (piece for phrases in self._phrases.values() for phrase in phrases for piece in phrase)
        participles = (p.word for p in pieces if p.role is Role.MODIFIER and p.word.tags.upos == "VERB")
        self._inflector = Inflector([*(word for word in words if word.tags.upos == "ADJ"), *participles])
        self._modifiers_agree = self._share_agreeing() > _AGREEING_SHARE

    def _share_agreeing(self) -> float:
        """Gives the share of adjectives that agree with their noun, among those whose noun is inflected."""
        agree = [
            _agrees(piece.word, head)
            for phrase in itertools.chain(*self._phrases.values())
            if (head := _head_of(phrase)) and head.form.lower() != head.lemma.lower()
            for piece in phrase
            if piece.role is Role.MODIFIER and piece.word.tags.upos == "ADJ"
        ]
        return sum(agree) / max(len(agree), 1)

    def pairs(self, sentence: ParsedSentence) -> Iterator[tuple[_Pair, float]]:
        """Gives the pairs that can be derived from a sentence, each with its weight in the sample."""
        for phrase in self._phrases[id(sentence)]:
            head = _head_of(phrase)
            if head is None:
                yield (phrase, [piece.word.form for piece in phrase]), _UNCHANGING / len(phrase)
                continue
            if any(piece.role is Role.NUMERAL for piece in phrase):
                if dict(head.agreement).get("Case") == dict(self._citation.features(head)).get("Case"):
                    yield (phrase, [piece.word.form for piece in phrase]), _UNCHANGING / len(phrase)
                continue
            is_name = any(piece.word.form[:1].isupper() for piece in phrase if piece.role is not Role.FROZEN)
            yield from self._with_its_lemma(phrase, head, (_NAME if is_name else 1) * 2 / len(phrase))
            if head.tags.upos == "NOUN" and not is_name and all(piece.role is not Role.NAME_PART for piece in phrase):
                self._nearby = [*self._nearby[-_NEARBY_PHRASES:], phrase]
        for word in sentence.words:
            if word.tags.upos in CONTENT_CLASSES and word.lemma and not word.is_verbal_noun:
                yield ((Piece(word, Role.HEAD, ""),), [_cased_like(word.form, word.lemma)]), _SINGLE_WORD
            if word.tags.upos == "NOUN" and word.form.islower() and word.form.isalpha() and word.lemma and self._nearby:
                rarity = (self._mean_cell_count / self._cell_counts[_cell(word)]) ** _RARITY_EXPONENT
                for _ in range(min(round(rarity + 0.5), _MOST_BORROWINGS)):
                    if borrowed := self._with_head(self._rng.choice(self._nearby), word):
                        yield from self._with_its_lemma(borrowed, word, rarity / len(borrowed), 0)

    def _with_its_lemma(
        self, phrase: Phrase, head: TaggedWord, weight: float, itself: float = _LEMMA_ITSELF
    ) -> Iterator[tuple[_Pair, float]]:
        cited = self._citation.features(head)
        found = [self._lemma_of(piece, head, cited) for piece in phrase]
        lemmas = list(filter(None, found))
        if len(lemmas) < len(phrase):
            return
        yield (phrase, lemmas), weight
        if itself:
            pieces = (
                piece if piece.role is Role.FROZEN else _with_form(piece, lemma, cited)
                for piece, lemma in zip(phrase, lemmas, strict=True)
            )
            yield (tuple(pieces), lemmas), weight * itself

    def _lemma_of(self, piece: Piece, head: TaggedWord, cited: Features) -> str | None:
        word = piece.word
        is_its_lemma = word.is_noun and word.lemma.lower() == word.form.lower()
        if piece.role is Role.FROZEN or is_its_lemma or "Abbr=Yes" in word.tags.feats:
            return word.form
        if word.is_verbal_noun:
            inflected = self._verbal_nouns.inflect(word, cited)
            return inflected and _cased_like(word.form, inflected)
        if piece.role is Role.MODIFIER:
            if not self._modifiers_agree or not word.agreement or not word.form.isalpha():
                return word.form
            inflected = self._inflector.inflect(word, cited) if _agrees(word, head) else None
            return inflected and _cased_like(word.form, inflected)
        if piece.role is Role.NAME_PART and not fits(_cell(word), head.agreement):
            return word.form
        return _cased_like(word.form, word.lemma) if word.lemma[:1].lower() == word.form[:1].lower() else None

    def _with_head(self, phrase: Phrase, noun: TaggedWord) -> Phrase | None:
        pieces, old_head = [], _head_of(phrase)
        assert old_head is not None
        for piece in phrase:
            if piece.role is Role.HEAD:
                piece = replace(piece, word=noun)
            elif piece.role is Role.MODIFIER and self._modifiers_agree and piece.word.agreement:
                form = self._inflector.inflect(piece.word, noun.agreement)
                if form is None or not _agrees(piece.word, old_head):
                    return None
                piece = _with_form(piece, form, noun.agreement)
            pieces.append(piece)
        return tuple(pieces)


def _head_of(phrase: Phrase) -> TaggedWord | None:
    return next((piece.word for piece in phrase if piece.role is Role.HEAD), None)


def _cell(noun: TaggedWord) -> Features:
    """Gives a noun's place in its paradigm: its case, number and definiteness."""
    return tuple(feature for feature in noun.agreement if feature[0] not in LEXICAL)


def _agrees(modifier: TaggedWord, head: TaggedWord) -> bool:
    return bool(modifier.agreement) and fits(modifier.agreement, head.agreement)


def _with_form(piece: Piece, form: str, features: Features) -> Piece:
    word = piece.word
    own = features if piece.role is not Role.NAME_PART else word.agreement
    feats = "|".join(f"{name}={value}" for name, value in sorted((*own, *word.paradigm[1])))
    return replace(piece, word=TaggedWord(form, word.lemma, word.tags._replace(xpos="", feats=feats)))


def _cased_like(form: str, lemma: str) -> str:
    # A name keeps its capitals, although the treebank may lemmatize its words without them.
    if not lemma.islower():
        return lemma
    return lemma.upper() if form.isupper() and len(form) > 1 else lemma.capitalize() if form[:1].isupper() else lemma


def _record(pair: _Pair) -> Record | None:
    """Makes the record of an expression from a pair.

    It gives None if the lemma has other words than the form, as where a treebank joins compounds with a sign.
    """
    phrase, lemmas = pair
    text = "".join(piece.word.form + piece.space for piece in phrase)
    record = expression(text, "".join(lemma + piece.space for lemma, piece in zip(lemmas, phrase, strict=True)))
    if not record.words or not word_by_word(record) or set(record.lemma or "") - set(text) & set("_+#=|"):
        return None
    tags_at = [piece.word.tags for piece in phrase for _ in piece.word.form + piece.space]
    steps = (len(word) + len(separator) for word, separator in zip(record.words, record.separators, strict=False))
    tags = tuple(tags_at[start]._replace(xpos="") for start in itertools.accumulate(steps, initial=0))
    return replace(record, gold_tags=tags, derived=True)
