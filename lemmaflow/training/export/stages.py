"""From a trained network to ONNX graphs."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from lemmaflow.errors import LemmaflowError
from lemmaflow.heads.codec import RunStage
from lemmaflow.layers.network import Network
from lemmaflow.model.preprocessor import Preprocessor
from lemmaflow.runtime.onnx_stages import OnnxStages
from lemmaflow.runtime.predictor import Predictor, predict
from lemmaflow.text.arrays import Array, Arrays
from lemmaflow.text.records import Prediction, Record, expression
from lemmaflow.training.export.graphs import traced_graph

_TRACED = [Record(("one", "traced", "example")), Record(("another", "word")), expression("a traced-expression")]
_TOLERANCE = 2e-3


def export_graphs(
    network: Network, run_stage: RunStage, preprocessor: Preprocessor, dev: Sequence[Record], ready: dict[str, bytes]
) -> dict[str, bytes]:
    """Traces an ONNX graph for each stage that is not `ready`. All must match torch on `dev`."""
    examples: dict[str, Arrays] = {}

    def record_stage(stage: str, inputs: Arrays) -> Arrays:
        if stage not in examples or _rows(inputs) > _rows(examples[stage]):
            examples[stage] = inputs
        return run_stage(stage, inputs)

    predict(Predictor(preprocessor, record_stage), _TRACED, tags=True)
    if (reach := preprocessor.context_reach) and not preprocessor.subwords:
        around = np.zeros((3, 2 * reach + 1), np.int64)
        vectors = examples["context"]["vectors"][0][around]
        examples["context_of_middle"] = {"vectors": vectors, "follows": around, "is_word": around == 0}
    checked = [*_TRACED[1:], *dev]
    try:
        graphs = {
            stage: ready.get(stage)
            or traced_graph(network, partial(network.stage, stage), inputs, network.time_axes(stage))
            for stage, inputs in examples.items()
        }
        exported = predict(Predictor(preprocessor, OnnxStages(graphs, threads=1)), checked, tags=True)
    except Exception as error:  # a user's own part can fail in the exporter in any way
        raise LemmaflowError(f"This model cannot be exported to ONNX: {str(error).partition(chr(10))[0]}") from None
    expected = predict(Predictor(preprocessor, run_stage), checked, tags=True)
    differ = [flag for pair in zip(exported, expected, strict=True) for flag in _differences(*pair)]
    if np.mean(differ) > 0.005:  # a rare tie may fall either way
        raise LemmaflowError("This model cannot be exported to ONNX: the exported graphs give other lemmas than torch.")
    return graphs


def _rows(inputs: Arrays) -> int:
    return len(next(iter(inputs.values())))


def _differences(first: Prediction, second: Prediction) -> Array:
    differs = np.abs(np.subtract(first.probabilities, second.probabilities)) > _TOLERANCE
    differs |= [a != b for a, b in zip(first.lemmas, second.lemmas, strict=True)]
    if first.tags and second.tags:
        differs |= [a != b for a, b in zip(first.tags, second.tags, strict=True)]
    return differs
