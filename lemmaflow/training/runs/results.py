"""Scoring a trained module, and writing what a run leaves behind."""

import hashlib
import json
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from lemmaflow.corpus.datasets import EvaluationSet
from lemmaflow.evaluation.comparison import OUTCOMES
from lemmaflow.evaluation.memory import TrainingMemory
from lemmaflow.evaluation.raw_text import running_text, text_scores
from lemmaflow.evaluation.scores import GROUPS, Scores, confidence_scores, outcomes, percentage, same, tally
from lemmaflow.files import write_text
from lemmaflow.formats.conll.output import format_sentence
from lemmaflow.formats.tables.delimited import format_rows
from lemmaflow.limits import MAX_WORD_CHARS
from lemmaflow.runtime.predictor import Predictor, predict
from lemmaflow.stored import Json
from lemmaflow.text.records import Record, Surface
from lemmaflow.training.module import LemmaModule, ScoredSet
from lemmaflow.training.runs import tracking

Baselines = dict[str, Callable[[Record], str]]
_REACH_CHUNK = 5000


def complete_scores(result: ScoredSet, module: LemmaModule, baselines: Baselines) -> None:
    """Adds the scores that need all predictions at once, or another pass over the data."""
    scored, codec, data = result.outcomes, module.data.preprocessor.codec, result.data
    if not scored:
        return
    module.eval()
    result.scores |= confidence_scores(scored)
    if words := [outcome for outcome in scored if outcome.record.is_sentence]:
        reached = 0
        for start in range(0, len(words), _REACH_CHUNK):
            chunk = words[start : start + _REACH_CHUNK]
            reached += codec.reaches([o.form[-MAX_WORD_CHARS:] for o in chunk], [o.gold for o in chunk]).sum()
        result.scores["reachable"] = percentage(int(reached), len(words))
    if expressions := [outcome for outcome in scored if not outcome.record.is_sentence]:
        for name, lemmatize in baselines.items():
            right = sum(same(lemmatize(o.record), o.gold, data.ignore_case) for o in expressions)
            result.scores[f"{name}_accuracy"] = percentage(right, len(expressions))
    if 2 * sum(record.surface is not None for record in data.records) > len(data.records):
        result.scores |= _scores_from_raw_text(data, module.predictor(data.convention))
    for prefix, decoding in codec.decodings().items():
        scores = result.scores if decoding is codec else module.score(data, module.predictor(data.convention, decoding))
        result.scores |= {prefix + key: scores[key] for key in ("accuracy", "unseen_accuracy")}


def _scores_from_raw_text(data: EvaluationSet, predictor: Predictor) -> Scores:
    gold = [record for record in data.records if record.is_sentence]
    cuts = predictor.preprocessor.segment(running_text(gold))
    system = [Record(tuple(cut.words), surface=Surface.of(cut)) for cut in cuts]
    found = zip(system, predict(predictor, system, tags=True), strict=True)
    system = [replace(record, lemmas=tuple(best.lemmas), gold_tags=tuple(best.tags or ())) for record, best in found]
    return text_scores(gold, system, data.ignore_case, cuts)


def summarize(dev: Sequence[ScoredSet], tests: Sequence[ScoredSet]) -> Json:
    metrics: Json = {}
    for part, results in (("test", tests), ("dev", dev)):
        if results:
            metrics[part] = results[0].scores
            metrics.setdefault("scored_on", {})[part] = {result.data.name: digest_of(result.data) for result in results}
        if len(results) > 1:
            metrics[f"{part}s"] = {result.data.name: result.scores for result in results}
    return metrics


def log_results(logger: Any, dev: Sequence[ScoredSet], tests: Sequence[ScoredSet]) -> None:
    scores = {f"test/{result.data.name}": result.scores for result in tests if len(tests) > 1}
    scores |= {name: results[0].scores for name, results in (("test", tests), ("best_dev", dev)) if results}
    tracking.log_scores(logger, scores)
    for result in [*tests, *dev][:1]:
        tracking.log_errors(logger, result.outcomes)


def _predictions_file(number: int, data: EvaluationSet, of_sentences: bool) -> str:
    suffix = f"_{re.sub(r'[^A-Za-z0-9_+-]', '_', data.name)[:80]}" if number else ""
    return f"test_predictions{suffix}.{'conllu' if of_sentences else 'csv'}"


def test_files(tests: Sequence[EvaluationSet]) -> set[str]:
    """Returns the names of the files that scoring these test sets writes."""
    kinds = ((n, data, kind) for n, data in enumerate(tests) for kind in {r.is_sentence for r in data.records})
    return {*(_predictions_file(*kind) for kind in kinds), OUTCOMES} if tests else set()


def write_predictions(folder: Path, tests: Sequence[ScoredSet]) -> None:
    """Writes sentences as CoNLL-U with the gold lemma in MISC, and expressions as CSV."""
    for number, result in enumerate(tests):
        pairs = list(zip(result.data.records, result.predictions, strict=True))
        sentences = [
            format_sentence(r.words, p.lemmas, [_note(*item) for item in zip(r.lemmas, p.probabilities, strict=True)])
            for r, p in pairs
            if r.is_sentence
        ]
        rows = [(r.text, p.lemmas[0], r.lemma, f"{p.probabilities[0]:.4f}") for r, p in pairs if not r.is_sentence]
        if sentences:
            write_text(folder / _predictions_file(number, result.data, True), "".join(sentences))
        if rows:
            table = format_rows([("form", "lemma", "gold", "confidence"), *rows])
            write_text(folder / _predictions_file(number, result.data, False), table)


def _note(gold: str | None, probability: float) -> str:
    return f"Confidence={probability:.4f}" + (f"|Gold={gold}" if gold else "")


def digest_of(data: EvaluationSet) -> str:
    return hashlib.sha256(repr([record.pairs() for record in data.records]).encode()).hexdigest()[:16]


def write_outcomes(folder: Path, result: ScoredSet, memory: TrainingMemory) -> None:
    """Writes what a paired test needs: for each record, how many lemmas of each group were scored, and right."""
    data, pairs = result.data, zip(result.data.records, result.predictions, strict=True)
    by_record = (list(outcomes([record], [found], data.ignore_case)) for record, found in pairs)
    counts = np.array([tally(scored, memory, data.ignore_case) for scored in by_record]).reshape(-1, len(GROUPS), 2)
    stored: Json = {"test_set": digest_of(data)}
    for group, (right, scored) in zip(GROUPS, counts.transpose(1, 2, 0).tolist(), strict=True):
        if any(scored) or not group:
            stored |= {f"{group}right": right, f"{group}count": scored}
    write_text(folder / OUTCOMES, json.dumps(stored, separators=(",", ":")))
