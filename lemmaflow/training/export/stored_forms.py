"""Working out a model's likeliest forms once, at export. Plain lemmatizing then only looks them up."""

import numpy as np
import torch

from lemmaflow.evaluation.memory import TrainingMemory
from lemmaflow.languages.word_lists.sources import sources_for
from lemmaflow.limits import MAX_WORD_CHARS
from lemmaflow.model.model_file import SettledForms
from lemmaflow.model.preprocessor import Preprocessor
from lemmaflow.runtime.form_encoder import FormEncoder
from lemmaflow.runtime.onnx_stages import OnnxStages
from lemmaflow.runtime.quick_path import settling_codec
from lemmaflow.text.arrays import Array, objects
from lemmaflow.training.checkpoints import ModelInfo
from lemmaflow.training.export.likely_forms import likely_forms
from lemmaflow.workers import map_on_cores

_VECTOR_BYTES = 20_000_000  # at most, in the model file
_FORMS_FOR_TRAINING_FORM, _FORMS_AT_ONCE = 5, 1500
_FEWEST_TRAINING_FORMS = 2000  # a smaller corpus makes a model for trials, which should be quick to export


def settled_forms(
    preprocessor: Preprocessor, graphs: dict[str, bytes], memory: TrainingMemory, info: ModelInfo
) -> SettledForms:
    """Selects those of the likeliest forms whose lemma holds in every sentence."""
    if not (codec := settling_codec(preprocessor)):
        return SettledForms()
    encoder = FormEncoder(preprocessor, OnnxStages({"forms": graphs["forms"]}, threads=1))
    has_word_lists = codec.knowledge.word_lists is not None
    count, frequencies = len(memory.form_counts), {}
    if (has_word_lists or codec.options.stores_guessed_forms) and count >= _FEWEST_TRAINING_FORMS:
        count, frequencies = _FORMS_FOR_TRAINING_FORM * count, _frequencies(info)
    count = min(count, _VECTOR_BYTES // encoder.encode(["a"]).rows.vector.nbytes)
    likely = likely_forms(memory, frequencies, codec.knowledge.is_listed if has_word_lists else str.isalpha, count)
    wanted = sorted((form for form in likely if 0 < len(form) <= MAX_WORD_CHARS), key=len)

    def settled_among(forms: list[str]) -> tuple[Array, Array, Array]:
        batch = encoder.encode(forms)
        kept = batch.rows.is_settled & ~batch.lost_letters
        return objects(forms)[kept], batch.rows.lemma[kept], batch.rows.vector[kept]

    batches = [wanted[start : start + _FORMS_AT_ONCE] for start in range(0, len(wanted), _FORMS_AT_ONCE)] or [["a"]]
    parts = map_on_cores(settled_among, batches, torch.get_num_threads())
    forms, lemmas, vectors = map(np.concatenate, zip(*parts, strict=True))
    return SettledForms(forms.tolist(), lemmas.tolist(), vectors)


def _frequencies(info: ModelInfo) -> dict[str, float]:
    """Reads them anew from the model's word lists, since the model itself has only their hashes."""
    if not info.word_list_language:
        return {}
    used = {source["name"] for source in info.word_lists}
    sources = [source for source in sources_for(info.word_list_language) if source.name in used]
    return {word: share for source in sources for word, share in source.frequencies().items()}
