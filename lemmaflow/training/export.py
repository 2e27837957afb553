"""From a trained network to ONNX graphs."""

import io
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from lemmaflow.errors import LemmaflowError
from lemmaflow.heads.codec import RunStage
from lemmaflow.layers.network import Network
from lemmaflow.runtime.model_file import OnnxStages
from lemmaflow.runtime.predictor import Predictor, predict
from lemmaflow.runtime.preprocessor import Preprocessor
from lemmaflow.text.arrays import Array, Arrays
from lemmaflow.text.records import Prediction, Record, expression

_TRACED = [Record(("one", "traced", "example")), Record(("another", "word")), expression("a traced-expression")]
_TOLERANCE = 2e-3


class _Stage(torch.nn.Module):
    def __init__(self, network: Network, stage: str, names: list[str]) -> None:
        super().__init__()
        self.network, self.stage, self.names = network, stage, names

    def forward(self, *inputs: torch.Tensor) -> tuple[torch.Tensor, ...]:
        return tuple(self.network.stage(self.stage, dict(zip(self.names, inputs, strict=True))).values())


def _graph(network: Network, stage: str, inputs: Arrays, outputs: Arrays) -> bytes:
    timed = network.time_axes(stage)
    axes = {name: {0: f"{name}_count", **({1: f"{name}_time"} if name in timed else {})} for name in inputs}
    axes |= {f"out:{name}": {axis: f"out_{name}_{axis}" for axis in range(v.ndim)} for name, v in outputs.items()}
    buffer: Any = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # the tracer's cautions; the check below is what counts
        torch.onnx.export(
            _Stage(network, stage, list(inputs)).eval(),
            tuple(torch.as_tensor(values) for values in inputs.values()),
            buffer,
            input_names=list(inputs),
            output_names=[f"out:{name}" for name in outputs],
            dynamic_axes=axes,
            opset_version=17,
            dynamo=False,  # ten times faster, and it keeps each RNN one node
        )
    return buffer.getvalue()


def export_graphs(
    network: Network, run_stage: RunStage, preprocessor: Preprocessor, dev: Sequence[Record]
) -> dict[str, bytes]:
    """A graph for each stage that the predictor runs. They must agree with torch on the `dev` records."""
    examples: dict[str, tuple[Arrays, Arrays]] = {}

    def record_stage(stage: str, inputs: Arrays) -> Arrays:
        outputs = run_stage(stage, inputs)
        if stage not in examples or _rows(inputs) > _rows(examples[stage][0]):
            examples[stage] = inputs, dict(outputs)
        return outputs

    predict(Predictor(preprocessor, record_stage), _TRACED, tags=True)
    checked = [*_TRACED[1:], *dev]
    try:
        graphs = {stage: _graph(network, stage, *example) for stage, example in examples.items()}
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
    other_answers = [lemma != other for lemma, other in zip(first.lemmas, second.lemmas, strict=True)]
    if first.tags and second.tags:
        other_answers = [
            differs or a != b for differs, a, b in zip(other_answers, first.tags, second.tags, strict=True)
        ]
    return (np.abs(np.subtract(first.probabilities, second.probabilities)) > _TOLERANCE) | other_answers
