"""What the terms that the user already has say about the other candidates.

A glossary has only some of a field's terms, and names no non-terms. So a candidate is taken to be in it with the
probability that it is a term, times the share of all terms that the glossary has. A kind of candidate that is in the
glossary more often than that is likelier to be a term than the weights said.
"""

import numpy as np

from lemmaflow.terms.candidates import MOST_WORDS, Candidates
from lemmaflow.terms.collection import numbered
from lemmaflow.terms.keys import BEGINNING
from lemmaflow.terms.scoring.features import Columns
from lemmaflow.terms.scoring.scorer import Scores, probability
from lemmaflow.text.arrays import Array

_STEPS, _STEP_SIZE = 40, 0.15
_PENALTY = 15.0  # it holds the corrections near 0, so that a few terms change little
_PRIOR_COUNT = 0.5
_ENDING = 3  # letters


def evidence(candidates: Candidates, scores: Scores, is_known: Array) -> Columns:
    """Computes the features from which the scores are refitted."""
    correction = _correction(candidates, scores, is_known)
    is_term = probability(scores.log_odds + correction)
    expected = is_term * _share(is_term, is_known)
    keys, is_word = candidates.keys, candidates.is_word
    first = candidates.edges[:-1]
    starts, stops = candidates.starts[first], candidates.stops[first]
    positions = starts[:, None] + np.arange(MOST_WORDS)
    owners, offsets = np.nonzero(positions < stops[:, None])
    is_content = candidates.is_content[positions[owners, offsets]]
    owners, words = owners[is_content], keys.at[positions[owners, offsets][is_content]]

    def surplus(owners: Array, parts: Array) -> Array:
        """Says how many more of the other candidates with the same parts are known than was expected, as a log."""
        found, due = (np.bincount(parts, own[owners])[parts] - own[owners] for own in (is_known * 1.0, expected))
        ratios = np.log((found + _PRIOR_COUNT) / (due.clip(0) + _PRIOR_COUNT))
        return np.bincount(owners, ratios, len(candidates)) / np.bincount(owners, minlength=len(candidates)).clip(1)

    everyone = np.arange(len(candidates))
    of_words = surplus(owners, words)
    at_ends = surplus(everyone, keys.at[starts]) + surplus(everyone, keys.at[stops - 1])
    of_beginnings = surplus(owners, numbered([key[:BEGINNING] for key in keys.texts])[words])
    return {
        "bias": np.ones(len(candidates)),
        "log odds": scores.log_odds,
        "correction of the weights": correction,
        "word: known terms that have it": of_words * is_word,
        "word: known terms with its beginning": of_beginnings * is_word,
        "phrase: known terms with its words": of_words * ~is_word,
        "phrase: known terms with its first or last word": at_ends * ~is_word,
        "phrase: known terms with its words' beginnings": of_beginnings * ~is_word,
        "within a known term": candidates.total(~candidates.stand_alone(is_known)) > 0,
        "known terms with its words' endings": surplus(owners, numbered([key[-_ENDING:] for key in keys.texts])[words]),
    }


def _share(is_term: Array, is_known: Array) -> float:
    """Estimates how many of all terms the glossary has."""
    return min(float(is_known.sum() / is_term.sum()), 0.9)


def _correction(candidates: Candidates, scores: Scores, is_known: Array) -> Array:
    """Fits a correction to each weight by gradient ascent, and gives what these add to each candidate's log odds."""
    features = _standardized(candidates, scores)
    weights, squares = np.zeros(features.shape[1], np.float32), np.ones(features.shape[1], np.float32)
    for _ in range(_STEPS):
        is_term = probability(scores.log_odds + features @ weights)
        expected = is_term * _share(is_term, is_known)
        slopes = (1 - is_term) * np.where(is_known, 1, -expected / (1 - expected))
        gradient = slopes.astype(np.float32) @ features - _PENALTY * weights
        squares += gradient**2
        weights += _STEP_SIZE * gradient / np.sqrt(squares)
    return features @ weights


def _standardized(candidates: Candidates, scores: Scores) -> Array:
    """Builds a column for each feature of words and of phrases, which is 0 for the other kind."""
    kinds = [(candidates.is_word, scores.word_features), (~candidates.is_word, scores.phrase_features)]
    columns = [(rows, values) for rows, features in kinds if rows.any() for values in features.values()]
    is_term = probability(scores.log_odds)
    matrix = np.zeros((len(candidates), len(columns)), np.float32)
    for number, (rows, values) in enumerate(columns):
        own = values[rows].astype(np.float32)
        is_bias = not own.std()
        matrix[rows, number] = own if is_bias else (own - np.average(own, weights=is_term[rows])) / max(own.std(), 0.3)
    return matrix
