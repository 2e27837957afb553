"""Fits the weights and the threshold of term discovery on ACTER's tuning domains, and writes them into the package.

It prints the F1 of each domain's candidates under weights that were fitted on the other domains. The threshold is
the best for those scores, and the weights for known terms are fitted on them too.
"""

import argparse
import json
import random
from dataclasses import asdict, dataclass, replace

import numpy as np
from acter import KNOWN_TERMS, TUNING, Domain, add_arguments, read_domains
from sklearn.linear_model import LogisticRegression

from lemmaflow.terms.candidates import Candidates
from lemmaflow.terms.collection import spell
from lemmaflow.terms.discovery import known_candidates
from lemmaflow.terms.scoring.features import Columns, Features
from lemmaflow.terms.scoring.known_terms import evidence
from lemmaflow.terms.scoring.scorer import WEIGHTS_FILE, Scorer, Scores, probability, weighted_sum
from lemmaflow.text.arrays import Array

THRESHOLDS = np.arange(0.15, 0.51, 0.01).round(2)
# A name counts for less than a term. Otherwise the list begins with people who are cited once.
NAME_WEIGHT = 0.4
GLOSSARY_SIZES = (KNOWN_TERMS, KNOWN_TERMS, 60)


@dataclass
class Labelled:
    """The arrays count each candidate's spellings."""

    domain: Domain
    features: Features
    terms: Array
    names: Array
    others: Array

    def f1(self, listed: Array, is_known: Array | None = None) -> float:
        right = self.terms + self.names
        left_out = 0 if is_known is None else right[is_known].sum()
        listed = listed if is_known is None else listed & ~is_known
        return 200 * right[listed].sum() / ((right + self.others)[listed].sum() + len(self.domain.gold) - left_out)


def label(domain: Domain) -> Labelled:
    candidates = Candidates(domain.collection)
    occurrences = zip(candidates.owners.tolist(), candidates.starts.tolist(), candidates.stops.tolist(), strict=True)
    terms, names, others = np.zeros((3, len(candidates)))
    for owner, form in {(owner, spell(domain.collection.span(*span)).lower()) for owner, *span in occurrences}:
        (names if form in domain.names else terms if form in domain.gold else others)[owner] += 1
    return Labelled(domain, Features(candidates, domain.model, None), terms, names, others)


def regression(examples: list[tuple[Labelled, Columns, Array]], name_weight: float = NAME_WEIGHT) -> dict[str, float]:
    """Each example has a domain, its features, and the candidates to learn from."""
    matrix = np.vstack([np.column_stack(list(columns.values()))[rows] for _, columns, rows in examples])
    right = np.concatenate([(own.terms + name_weight * own.names)[rows] for own, _, rows in examples])
    counts = np.concatenate([right, *(own.others[rows] for own, _, rows in examples)])
    is_term, used = np.repeat([True, False], len(matrix)), counts > 0
    model = LogisticRegression(fit_intercept=False, solver="newton-cholesky")
    model.fit(np.vstack([matrix, matrix])[used], is_term[used], counts[used])
    return {name: round(float(weight), 2) for name, weight in zip(examples[0][1], model.coef_[0], strict=True)}


def fit(sets: list[Labelled]) -> Scorer:
    words = [(own, own.features.of_words(), own.features.candidates.is_word) for own in sets]
    word = regression(words)
    phrases = [(own, own.features.of_phrases(weighted_sum(columns, word)), ~rows) for own, columns, rows in words]
    return Scorer(word, regression(phrases), {}, 0.5)


def held_out_scores(sets: list[Labelled]) -> list[Scores]:
    scorers = {name: fit([own for own in sets if own.domain.name != name]) for name in TUNING}
    return [scorers[own.domain.name].score(own.features) for own in sets]


def best_threshold(sets: list[Labelled], scores: list[Scores]) -> float:
    curves = np.array(
        [
            [own.f1(probability(its.log_odds) >= threshold) for threshold in THRESHOLDS]
            for own, its in zip(sets, scores, strict=True)
        ]
    )
    best = curves.mean(axis=0).argmax()
    for own, curve in zip(sets, curves, strict=True):
        print(f"{own.domain}: F1 {curve[best]:.1f}, and {curve.max():.1f} at its own best threshold")
    print(f"mean F1 {curves[:, best].mean():.1f} at the threshold {THRESHOLDS[best]}")
    return float(THRESHOLDS[best])


def fit_for_known_terms(sets: list[Labelled], scores: list[Scores], threshold: float) -> dict[str, float]:
    rng, examples = random.Random(0), []
    for size in GLOSSARY_SIZES:
        for own, its in zip(sets, scores, strict=True):
            glossary = rng.sample(sorted(own.domain.gold), size)
            is_known = known_candidates(own.domain.model, own.features.candidates, glossary)
            examples.append((own, evidence(own.features.candidates, its, is_known), ~is_known))
    weights = regression(examples)
    for own, columns, is_new in examples[: len(sets)]:
        before, after = (
            own.f1(probability(odds) >= threshold, ~is_new)
            for odds in (columns["log odds"], weighted_sum(columns, weights))
        )
        print(f"{own.domain}: {KNOWN_TERMS} known terms take F1 on the others from {before:.1f} to {after:.1f}")
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    sets = [label(domain) for domain in read_domains(parser.parse_args(), TUNING)]
    scores = held_out_scores(sets)
    threshold = best_threshold(sets, scores)
    scorer = replace(fit(sets), with_known_terms=fit_for_known_terms(sets, scores, threshold), threshold=threshold)
    WEIGHTS_FILE.write_text(json.dumps(asdict(scorer), indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    main()
