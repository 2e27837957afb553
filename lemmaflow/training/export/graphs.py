"""From a torch function to an ONNX graph."""

import io
import logging
import warnings
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

import torch

from lemmaflow.errors import LemmaflowError
from lemmaflow.layers.head import Tensors
from lemmaflow.layers.transformer import Transformer
from lemmaflow.text.arrays import Arrays
from lemmaflow.text.subwords import Subwords


class _Stage(torch.nn.Module):
    def __init__(self, owner: torch.nn.Module, compute: Callable[[Tensors], Tensors], names: list[str]) -> None:
        super().__init__()
        self.owner, self.compute, self.names = owner, compute, names

    def forward(self, *inputs: torch.Tensor) -> tuple[torch.Tensor, ...]:
        return tuple(self.compute(dict(zip(self.names, inputs, strict=True))).values())


def traced_graph(
    owner: torch.nn.Module, compute: Callable[[Tensors], Tensors], inputs: Arrays, timed: Collection[str]
) -> bytes:
    """Traces `compute` on these inputs, and gives its ONNX graph.

    `owner` holds the weights. Each input may vary in its first axis, and the `timed` ones in their second too.
    """
    tensors = {name: torch.as_tensor(values) for name, values in inputs.items()}
    with torch.no_grad():
        outputs = compute(tensors)
    axes = {name: {0: f"{name}_count", **({1: f"{name}_time"} if name in timed else {})} for name in inputs}
    if "pooling" in axes:
        axes["pooling"][2] = "pieces_time"
    axes |= {f"out:{name}": {axis: f"out_{name}_{axis}" for axis in range(v.ndim)} for name, v in outputs.items()}
    buffer: Any = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # the tracer warns, but export checks what the graph computes
        torch.onnx.export(
            _Stage(owner, compute, list(inputs)).eval(),
            tuple(tensors.values()),
            buffer,
            input_names=list(inputs),
            output_names=[f"out:{name}" for name in outputs],
            dynamic_axes=axes,
            opset_version=17,
            dynamo=False,  # the torch.export one takes over thirty times as long, and its graphs fail our check
        )
    return buffer.getvalue()


def transformer_graph(transformer: Transformer, subwords: Subwords) -> bytes:
    """Exports a transformer to ONNX. Its output is rounded to half precision, as the cache of vectors keeps it."""

    def compute(inputs: Tensors) -> Tensors:
        return {"encoded": transformer(inputs["pieces"], inputs["pooling"]).half().float()}

    example = next(subwords.windows("one traced example".split())).inputs()
    try:
        return traced_graph(transformer, compute, example, ("pieces", "pooling"))
    except Exception as error:  # any architecture may come here, and the exporter can fail on one in any way
        cause = str(error).partition("\n")[0]
        raise LemmaflowError(f"This transformer cannot be exported to ONNX ({cause}). Name another one.") from None


class _ByteEmbedding(torch.nn.Module):
    def __init__(self, table: torch.Tensor) -> None:
        super().__init__()
        self.scales = torch.nn.Buffer(torch.linalg.vector_norm(table, torch.inf, dim=1).clamp(min=1e-8) / 127)
        blocks = zip(table.split(10_000), self.scales.split(10_000), strict=True)
        self.table = torch.nn.Buffer(torch.cat([(rows / scales[:, None]).round().char() for rows, scales in blocks]))

    def forward(self, pieces: torch.Tensor) -> torch.Tensor:
        return self.table[pieces].float() * self.scales[pieces][..., None]


def quantised_graph(transformer: Transformer, subwords: Subwords, scratch: Path) -> bytes:
    """Exports a transformer to ONNX with weights of 8 bits, a quarter of the size. It changes the transformer."""
    import onnx
    from onnxruntime.quantization import quantize_dynamic

    # The table of pieces is most of the weights, and the steps below would hold several copies of it.
    if type(embedding := transformer.model.get_input_embeddings()) is torch.nn.Embedding:
        transformer.model.set_input_embeddings(_ByteEmbedding(embedding.weight.data))
    del embedding
    graph = onnx.load_from_string(transformer_graph(transformer, subwords))
    logging.disable(logging.WARNING)  # hides the advice to optimise first, which onnxruntime does on loading
    try:
        # The reduced range avoids overflows on processors without VNNI, so that all of them compute the same.
        quantize_dynamic(graph, scratch / "graph.onnx", ["MatMul"], per_channel=True, reduce_range=True)
    finally:
        logging.disable(logging.NOTSET)
    return (scratch / "graph.onnx").read_bytes()
