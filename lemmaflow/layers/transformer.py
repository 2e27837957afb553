"""A pretrained transformer as a word encoder. Its vectors are added to the context encoder's input and output."""

import json
from typing import Any

import torch
from torch import Tensor, nn

from lemmaflow.errors import import_extra
from lemmaflow.layers.dropout import Dropout
from lemmaflow.text.subwords import Subwords

# A stored config could use these to fetch and run code.
_UNSAFE_KEYS = ("_", "auto_map", "custom_", "quantization", "attn_implementation", "experts_implementation")


def import_transformers() -> Any:
    transformers = import_extra("transformers", "transformer")
    transformers.logging.set_verbosity_error()  # it would list every layer that we leave out
    transformers.logging.disable_progress_bar()
    return transformers


class Transformer(nn.Module):
    """Averages some of a transformer's layers, and then each word's pieces."""

    def __init__(self, model: Any, layers: list[int]) -> None:
        super().__init__()
        self.model, self.layers = model, layers
        if hasattr(model, "pooler"):  # it would get no gradient, which DDP refuses
            model.pooler = None

    @classmethod
    def untrained(cls, subwords: Subwords) -> "Transformer":
        transformers = import_transformers()
        settings = {
            key: value
            for key, value in json.loads(subwords.architecture).items()
            if not key.startswith(_UNSAFE_KEYS) and not isinstance(value, dict) or key == "rope_parameters"
        }
        config = transformers.AutoConfig.for_model(**settings)
        model = transformers.AutoModel.from_config(config, trust_remote_code=False, attn_implementation="eager")
        return cls(model, subwords.layers)

    def forward(self, pieces: Tensor, pooling: Tensor, is_piece: Tensor | None = None) -> Tensor:
        """Maps pieces [windows, pieces] and pooling [windows, words, pieces] to vectors [windows, words, width]."""
        states = self.model(input_ids=pieces, attention_mask=is_piece, output_hidden_states=True).hidden_states
        used = states[self.layers[0] : self.layers[1] + 1]
        return torch.bmm(pooling, (sum(used[1:], used[0]) / len(used)).float())


class WordEncoder(nn.Module):
    """Projects a transformer's word vectors for the context encoder.

    It holds the transformer only if that is fine-tuned. A frozen one's vectors come with each batch.
    """

    mean: Tensor
    deviation: Tensor

    def __init__(self, subwords: Subwords, input_width: int, output_width: int, dropout: float, gain: float) -> None:
        super().__init__()
        self.transformer = None if subwords.frozen_graph else Transformer.untrained(subwords)
        self.register_buffer("mean", torch.tensor(subwords.mean), persistent=False)
        self.register_buffer("deviation", torch.tensor(subwords.deviation), persistent=False)
        self.projection = nn.Linear(len(subwords.mean), input_width + output_width)
        self.widths, self.dropout, self.gain = [input_width, output_width], Dropout(dropout), gain

    def forward(self, encoded: Tensor) -> list[Tensor]:
        """Computes what to add to the context encoder's input, and to its output."""
        standardised = self.dropout((encoded - self.mean) / self.deviation)
        return list((self.projection(standardised) * self.gain).split(self.widths, dim=2))
