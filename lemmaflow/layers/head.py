"""What a head offers."""

from dataclasses import dataclass
from typing import Any, ClassVar

from torch import Tensor, nn

Tensors = dict[str, Tensor]
IGNORED = -100  # the target of a word that gives no loss


@dataclass(frozen=True)
class Sizes:
    """The widths of what a head is given."""

    character_state: int
    word: int
    context: int
    has_context: bool


class Head(nn.Module):
    """The base class of a head's torch layers.

    A head is built with `codec=`, `sizes=` and its config. Each stage that its codec runs is a method on `Tensors`.
    """

    codec_class: ClassVar[Any]
    reads_previous_context: ClassVar[bool] = False
    # For each stage, the inputs whose second axis is time, and so varies in the exported graph.
    time_axes: ClassVar[dict[str, tuple[str, ...]]] = {}

    def inherit(self, older: "Head") -> None:
        """Takes over the weights of the same head with smaller tables, for fine-tuning."""
        copy_weights(older, self)

    def encode_forms(self, inputs: Tensors, states: Tensor, vectors: Tensor) -> Tensors:
        """Computes what depends on the form alone. `vector` [forms, sizes.word] goes on to the context encoder."""
        return {"vector": vectors}

    def loss(self, words: Tensors) -> Tensor:
        """Computes the loss. `words` has a row for each word: its form's encoding, `context`, inputs and targets."""
        raise NotImplementedError


def copy_weights(older: nn.Module, newer: nn.Module) -> None:
    """Copies the older module's weights into the newer one, whose tables may be larger.

    Tables grow at their ends, so the rows that both have come first. New rows stay as initialised.
    """
    weights = older.state_dict()
    for name, values in newer.state_dict().items():
        if name in weights:
            shared = tuple(slice(min(sizes)) for sizes in zip(values.shape, weights[name].shape, strict=True))
            values[shared] = weights[name][shared]
