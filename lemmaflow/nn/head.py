"""What a head offers."""

from dataclasses import dataclass
from typing import ClassVar

from torch import Tensor, nn

from lemmaflow.runtime.codecs import Codec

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
    """Built with `codec=`, `sizes=` and its config. Each stage that its codec runs is a method on `Tensors`."""

    codec_class: ClassVar[type[Codec]]
    reads_previous_context: ClassVar[bool] = False

    def encode_forms(self, inputs: Tensors, states: Tensor, vectors: Tensor) -> Tensors:
        """What depends on the form alone. `vector` [forms, sizes.word] goes on to the context encoder."""
        return {"vector": vectors}

    def loss(self, words: Tensors) -> Tensor:
        """`words` has a row for each word: its form's encoding, its `context`, its other inputs and its targets."""
        raise NotImplementedError
