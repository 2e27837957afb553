"""`report.html`: one page that needs no other file."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import jinja2

from lemmaflow.evaluation import charts
from lemmaflow.evaluation.comparison import own_settings
from lemmaflow.evaluation.memory import TrainingMemory
from lemmaflow.evaluation.scores import LABELS, TEXT_LABELS, Outcome, score_columns
from lemmaflow.evaluation.significance import wilson_interval
from lemmaflow.files import write_text
from lemmaflow.stored import Json

_ERRORS_LISTED = 1000
_EXAMPLES = 3
_CONTEXT_WORDS = 12


def _errors(scored: Sequence[Outcome], memory: TrainingMemory) -> list[Json]:
    groups: dict[tuple[str, str, str], list[Outcome]] = defaultdict(list)
    for outcome in scored:
        if not outcome.right:
            groups[outcome.form, outcome.gold, outcome.predicted].append(outcome)

    def in_context(outcome: Outcome) -> tuple[str, str]:
        words, index = outcome.record.words, outcome.index
        return " ".join(words[max(index - _CONTEXT_WORDS, 0) : index]), " ".join(words[index + 1 :][:_CONTEXT_WORDS])

    return [
        {
            "first": found[0],
            "count": len(found),
            "seen": found[0].form in memory.form_counts,
            "probability": sum(outcome.probability for outcome in found) / len(found),
            "contexts": [in_context(outcome) for outcome in found[:_EXAMPLES] if outcome.record.is_sentence],
        }
        for found in sorted(groups.values(), key=lambda found: (-len(found), -found[0].probability))[:_ERRORS_LISTED]
    ]


def write_report(
    path: Path, metrics: Json, scored: Sequence[Outcome], memory: TrainingMemory, ignore_case: bool
) -> None:
    """Writes a run's scores, charts and commonest errors as one HTML page.

    `scored` are the outcomes of the first test set, or else of the dev set. Folds have theirs on their own pages.
    """
    environment = jinja2.Environment(loader=jinja2.PackageLoader(__package__, "."), autoescape=True)
    page = environment.get_template("report.html.j2").render(
        metrics=metrics,
        settings=own_settings(metrics),
        columns=score_columns(metrics),
        labels=LABELS,
        text_labels=TEXT_LABELS,
        interval=wilson_interval,
        charts=charts,
        histories=[run["history"] for run in metrics.get("folds", [metrics]) if run["history"]],
        scored=scored,
        memory=memory,
        ignore_case=ignore_case,
        errors=_errors(scored, memory),
        error_count=sum(not outcome.right for outcome in scored),
    )
    write_text(path, page)
