"""Accuracies as counts that add up; division comes last."""

import statistics
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lemmaflow.evaluation.memory import TrainingMemory
from lemmaflow.stored import Json
from lemmaflow.text.arrays import Array
from lemmaflow.text.records import Prediction, Record, nfc, plain_separator, split_expression

Scores = Json  # as metrics.json has them: numbers by name, and None where nothing was counted

_GROUPS = ("", "seen_", "unseen_", "ambiguous_", "unseen_lemma_", "lookup_", "lookup_unseen_", "copy_")
_EXPRESSION_GROUPS = (
    "word_",
    "unseen_word_",
    "word_by_word_",
    "lemma_is_form_",
    "lemma_is_word_lemmas_",
    "lemma_is_other_",
)
GROUPS = (*_GROUPS, *_EXPRESSION_GROUPS)
LABELS = {
    "": "all",
    "seen_": "seen forms",
    "unseen_": "unseen forms",
    "ambiguous_": "ambiguous forms",
    "unseen_lemma_": "unseen lemmas",
    "word_": "words in expressions",
    "lemma_is_form_": "lemma equals the form",
    "lemma_is_word_lemmas_": "lemma equals the word lemmas",
    "lemma_is_other_": "other expressions",
    "upos_": "parts of speech",
    "feats_": "features",
    "unrestricted_": "all, without the restriction",
    "lookup_": "baseline: lookup",
    "lookup_unseen_": "baseline: lookup, unseen forms",
    "copy_": "baseline: copy the form",
    "word_by_word_": "baseline: word by word",
    "udpipe_iob_": "baseline: UDPipe with IOB tags",
}
TEXT_LABELS = {
    "text_sentence_f1": "from raw text, F1: sentences",
    "text_word_f1": "from raw text, F1: words",
    "text_lemma_f1": "from raw text, F1: lemmas",
    "text_upos_f1": "from raw text, F1: parts of speech",
    "text_feats_f1": "from raw text, F1: features",
}
_CALIBRATION_BINS = 15


@dataclass(frozen=True, slots=True)
class Outcome:
    """One scored word or expression."""

    record: Record
    index: int
    form: str
    gold: str
    predicted: str
    probability: float
    right: bool


def same(lemma: str, gold: str, ignore_case: bool) -> bool:
    return lemma == gold or (nfc(lemma.lower()) == nfc(gold.lower()) if ignore_case else nfc(lemma) == nfc(gold))


def outcomes(records: Sequence[Record], predictions: Sequence[Prediction], ignore_case: bool) -> Iterator[Outcome]:
    for record, prediction in zip(records, predictions, strict=True):
        forms, golds = (record.words, record.lemmas) if record.is_sentence else ([record.text], [record.lemma])
        for index, (form, gold) in enumerate(zip(forms, golds, strict=False)):
            if gold:
                lemma, probability = prediction.lemmas[index], prediction.probabilities[index]
                yield Outcome(record, index, form, gold, lemma, probability, same(lemma, gold, ignore_case))


def _judgements(outcome: Outcome, memory: TrainingMemory, ignore_case: bool) -> Iterator[tuple[str, bool]]:
    def is_gold(lemma: str) -> bool:
        return same(lemma, outcome.gold, ignore_case)

    unseen, looked_up = outcome.form not in memory.form_counts, is_gold(memory.lookup(outcome.form))
    yield from (("", outcome.right), ("unseen_" if unseen else "seen_", outcome.right))
    yield from (("lookup_", looked_up), ("copy_", is_gold(outcome.form)))
    if unseen:
        yield "lookup_unseen_", looked_up
    if outcome.form in memory.ambiguous:
        yield "ambiguous_", outcome.right
    if outcome.gold not in memory.lemmas:
        yield "unseen_lemma_", outcome.right
    if outcome.record.is_sentence:
        return
    by_word = is_gold(memory.word_by_word(outcome.record))
    yield "word_by_word_", by_word
    subclasses = ["lemma_is_form_"] * is_gold(outcome.form) + ["lemma_is_word_lemmas_"] * by_word
    yield from ((name, outcome.right) for name in subclasses or ["lemma_is_other_"])
    words = split_expression(plain_separator(outcome.predicted))[0]
    for index, gold in enumerate(split_expression(plain_separator(outcome.gold))[0]):
        right = index < len(words) and same(words[index], gold, ignore_case)
        yield from ((name, right) for name in ("word_", "unseen_word_")[: 1 + unseen])


def tally(scored: Sequence[Outcome], memory: TrainingMemory, ignore_case: bool) -> list[list[int]]:
    """Counts the right outcomes and all outcomes, as [right, all] for each of `GROUPS`."""
    counts = {group: [0, 0] for group in GROUPS}
    for outcome in scored:
        for group, right in _judgements(outcome, memory, ignore_case):
            counts[group][0] += right
            counts[group][1] += 1
    return list(counts.values())


def percentage(right: float, count: int) -> float | None:
    return 100 * right / count if count else None


def accuracies(counts: Sequence[Sequence[int]]) -> Scores:
    by_group = dict(zip(GROUPS, counts, strict=True))
    scores: Scores = {}
    for group in GROUPS if by_group["word_"][1] else _GROUPS:
        scores[f"{group}accuracy"], scores[f"{group}count"] = percentage(*by_group[group]), by_group[group][1]
    return scores


def tag_accuracies(records: Sequence[Record], predictions: Sequence[Prediction]) -> Scores:
    """Scores UPOS and FEATS on the words that have gold tags. Features are right only all together."""
    tagged = [(r.gold_tags, p.tags) for r, p in zip(records, predictions, strict=True) if r.gold_tags and p.tags]
    pairs = [(a, b) for golds, found in tagged for a, b in zip(golds, found, strict=True) if a.upos or a.feats]
    scores: Scores = {}
    if any(gold.upos for gold, _ in pairs):
        scores["upos_accuracy"] = percentage(sum(gold.upos == found.upos for gold, found in pairs), len(pairs))
    if any(gold.feats for gold, _ in pairs):
        scores["feats_accuracy"] = percentage(sum(gold.feats == found.feats for gold, found in pairs), len(pairs))
    return scores


def errors_caught(scored: Sequence[Outcome]) -> Array:
    """Computes the share of all errors that lie among the n least confident outcomes, for n from 1."""
    order = np.argsort([outcome.probability for outcome in scored], kind="stable")
    caught = np.cumsum([not scored[index].right for index in order])
    return caught / caught[-1] if caught[-1] else np.ones(len(caught))


def confidence_scores(scored: Sequence[Outcome]) -> Scores:
    """Computes the expected calibration error, and the percentage of errors that a review of a tenth would find.

    The calibration error is taken over bins of equal width.
    """
    probabilities = np.array([outcome.probability for outcome in scored])
    bins = np.minimum(probabilities * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(int)
    gaps = np.bincount(bins, probabilities - [outcome.right for outcome in scored])
    return {
        "calibration_error": float(np.abs(gaps).sum() / len(scored)),
        "errors_in_least_confident_tenth": float(100 * errors_caught(scored)[max(len(scored) // 10 - 1, 0)]),
    }


def mean_and_deviation(runs: Sequence[Mapping[str, Any]]) -> tuple[Scores, Scores]:
    """Computes each score's mean and standard deviation over the runs. Counts are summed instead."""
    means: Scores = {}
    deviations: Scores = {}
    for key in runs[0]:
        values = [run[key] for run in runs if run.get(key) is not None]
        if key.endswith("count"):
            means[key] = sum(values)
        else:
            means[key] = statistics.fmean(values) if values else None
            deviations[key] = statistics.stdev(values) if len(values) > 1 else None
    return means, deviations


def score_columns(metrics: Mapping[str, Any]) -> dict[str, Scores]:
    """Collects the scores of each dev and test set in a `metrics.json`, by a name to show."""
    columns: dict[str, Scores] = {}
    for part in ("dev", "test"):
        several = {f"{part} {name}": scores for name, scores in metrics.get(f"{part}s", {}).items()}
        columns |= several or ({part: metrics[part]} if part in metrics else {})
    return columns
