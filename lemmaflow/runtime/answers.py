"""From the predictor's flat arrays to what a `Lemmatizer` gives back."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

from lemmaflow.heads.ranked import Ranked
from lemmaflow.text.records import Prediction
from lemmaflow.text.words import CutSentence, ScoredLemma, Token, Word


def tokens_of(cut: CutSentence, best: Prediction) -> list[Token]:
    forms = [cut.text[start:end] for start, end in zip(cut.starts, cut.ends, strict=True)]
    tokens = list(map(Token, forms, best.lemmas, cut.starts, cut.ends, best.probabilities))
    if not cut.contractions:
        return tokens
    joined: list[Token] = []
    for first, size, _ in cut.tokens():
        words = slice(first, first + size)
        if size > 1 and cut.starts[first] == cut.starts[first + 1]:
            lemma, confidence = " ".join(best.lemmas[words]), math.prod(best.probabilities[words])
            joined.append(tokens[first]._replace(lemma=lemma, confidence=confidence))
        else:
            joined += tokens[words]
    return joined


def words_of(
    forms: Sequence[str], best: Prediction, starts: Sequence[int] = (), ends: Sequence[int] = ()
) -> list[Word]:
    missing = [None] * len(forms)
    upos = [tags.upos or None for tags in best.tags] if best.tags else missing
    feats = [tags.feats or "_" for tags in best.tags] if best.tags else missing
    return list(map(Word, forms, best.lemmas, upos, feats, starts or missing, ends or missing, best.probabilities))


def by_sentence(items: list[Any], sentences: Sequence[Sequence[str]]) -> list[list[Any]]:
    edges = itertools.accumulate(map(len, sentences), initial=0)
    return [items[start:end] for start, end in itertools.pairwise(edges)]


def scored_lemmas(ranked: Ranked) -> list[list[ScoredLemma]]:
    if ranked.lemmas.shape[1] == 1:  # the usual case, in a third of the time
        best = map(ScoredLemma, ranked.lemmas[:, 0].tolist(), ranked.probabilities[:, 0].tolist())
        return [[choice] for choice in best]
    rows = zip(ranked.lemmas.tolist(), ranked.probabilities.tolist(), strict=True)
    return [[ScoredLemma(*choice) for choice in zip(*row, strict=True) if choice[0] is not None] for row in rows]
