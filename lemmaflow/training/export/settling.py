"""Finding how sure a form alone must be before its sentence is not worth reading. That differs by language."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lemmaflow.corpus.datasets import EvaluationSet
from lemmaflow.heads.codec import RunStage
from lemmaflow.limits import MAX_WORD_CHARS, WINDOW_WORDS
from lemmaflow.model.preprocessor import Preprocessor
from lemmaflow.runtime.predictor import Predictor
from lemmaflow.runtime.quick_path import settling_codec
from lemmaflow.text.arrays import Array

_MOST_SENTENCES = 2000
_LEMMAS_COMPARED = 4
_UNSEEN_LOSS = 1.0  # words; a dev set that is too small to show a loss must not lower the threshold


def with_fitted_settling(preprocessor: Preprocessor, run: RunStage, dev: Sequence[EvaluationSet]) -> Preprocessor:
    """Lowers `settles_at` until the model expects to lose `settling_cost` points. No gold lemma is read."""
    codec = settling_codec(preprocessor)
    if not (codec and codec.options.settles_at and codec.options.settling_cost):
        return preprocessor
    sentences = [record.words for data in dev for record in data.records if record.is_sentence]
    sentences = [words for words in sentences[:: len(sentences) // _MOST_SENTENCES + 1] if _is_usual(words)]
    allowed_loss = sum(map(len, sentences)) * codec.options.settling_cost / 100 - _UNSEEN_LOSS
    if allowed_loss <= 0:
        return preprocessor

    in_context = Predictor(replace(preprocessor, codec=codec.with_options(settles_at=None), corrections=[]), run)
    certainties, losses = _losses(in_context, sentences)
    threshold = min(lowest_threshold(certainties, losses, allowed_loss), codec.options.settles_at)
    return replace(preprocessor, codec=codec.with_options(settles_at=threshold))


def lowest_threshold(certainties: Array, losses: Array, allowed_loss: float) -> float:
    """Gives the lowest certainty at which words can be settled within the allowed loss.

    It is in whole percent, so that another processor's rounding gives the same.
    """
    thresholds = np.arange(1, 101) / 100
    return next((float(at) for at in thresholds if losses[certainties >= at].sum() <= allowed_loss), 1.0)


def _is_usual(words: Sequence[str]) -> bool:
    return 0 < len(words) <= WINDOW_WORDS and all(0 < len(word) <= MAX_WORD_CHARS for word in words)


def _losses(in_context: Predictor, sentences: Sequence[Sequence[str]]) -> tuple[Array, Array]:
    """Gives each word's certainty by its form alone, and the loss from settling it.

    The loss is how much likelier the sentence makes its own best lemma than the form's.
    """
    ranked = in_context.sentences(sentences, _LEMMAS_COMPARED)
    cache, certainties, by_form = in_context.cache, [], []
    for words in sentences:
        rows = in_context.rows(words)
        certainties.append(cache.table.certainty[rows])
        by_form.append(cache.table.lemma[rows])
    is_by_form = ranked.lemmas == np.concatenate(by_form)[:, None]
    return np.concatenate(certainties), ranked.probabilities[:, 0] - (ranked.probabilities * is_by_form).sum(axis=1)
