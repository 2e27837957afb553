"""From a trained module to a model file, which is checked against the module before it is written."""

import io
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import torch

from lemmaflow.corpus.records import Record, expression
from lemmaflow.errors import LemmaflowError
from lemmaflow.morphology.arrays import Arrays
from lemmaflow.nn.network import Network
from lemmaflow.runtime.model_file import ModelFile, OnnxStages
from lemmaflow.runtime.predictor import Predictor
from lemmaflow.training.module import LemmaModule, predict

_TRACED = [Record(("one", "traced", "example")), Record(("another", "word")), expression("a traced-expression")]
_CHECKED_RECORDS = 150
_TOLERANCE = 2e-3


class _Stage(torch.nn.Module):
    def __init__(self, network: Network, stage: str, names: list[str]) -> None:
        super().__init__()
        self.network, self.stage, self.names = network, stage, names

    def forward(self, *inputs: torch.Tensor) -> tuple[torch.Tensor, ...]:
        return tuple(self.network.stage(self.stage, dict(zip(self.names, inputs, strict=True))).values())


def _graph(network: Network, stage: str, inputs: Arrays, outputs: Arrays) -> bytes:
    # Batch and time vary; so does the second axis of these alone.
    timed = ("characters", "vectors", "follows", "states") + (("keys",) if stage == "step" else ())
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


def export(module: LemmaModule, path: Path, scores: dict[str, Any]) -> None:
    module = module.cpu().eval()
    examples: dict[str, tuple[Arrays, Arrays]] = {}

    def record_stage(stage: str, inputs: Arrays) -> Arrays:
        outputs = module.run_stage(stage, inputs)
        if stage not in examples or len(next(iter(inputs.values()))) > len(next(iter(examples[stage][0].values()))):
            examples[stage] = inputs, dict(outputs)
        return outputs

    bundle = module.bundle
    predict(Predictor(bundle.frontend, record_stage), _TRACED)
    checked = [*_TRACED[1:], *(record for data in bundle.dev for record in data.records[:_CHECKED_RECORDS])]
    try:
        graphs = {stage: _graph(module.network, stage, *example) for stage, example in examples.items()}
        exported = predict(Predictor(bundle.frontend, OnnxStages(graphs, threads=1), module.calibration), checked)
    except Exception as error:  # a user's own part can fail in the exporter in any way
        raise LemmaflowError(f"This model cannot be exported to ONNX: {str(error).partition(chr(10))[0]}") from None
    expected = predict(module.predictor(), checked)
    gaps = [
        abs(p - q)
        for a, b in zip(exported, expected, strict=True)
        for p, q in zip(a.probabilities, b.probabilities, strict=True)
    ]
    changed = [x != y for a, b in zip(exported, expected, strict=True) for x, y in zip(a.lemmas, b.lemmas, strict=True)]
    if np.mean((np.array(gaps) > _TOLERANCE) | changed) > 0.005:  # a rare tie may fall either way
        raise LemmaflowError("This model cannot be exported to ONNX: the exported graphs give other lemmas than torch.")
    info = {key: value for key, value in bundle.info.items() if key != "fingerprint"} | {"scores": scores}
    ModelFile(info, bundle.frontend, [list(pair) for pair in module.calibration], graphs).write(path)
