"""The classifier of Chakrabarty, Pandit & Garain (2017): softplus(L h + La A + b), then a softmax over all trees."""

import torch
from torch import Tensor, nn

from lemmaflow.errors import LemmaflowError
from lemmaflow.heads.edit_tree.codec import EditTreeCodec
from lemmaflow.layers.head import IGNORED, Head, Sizes, Tensors

_DIAGONAL_START = 4.0


class EditTreeHead(Head):
    """Scores each edit tree for each word.

    `rank` is that of La: "full" as published, or a number, for a diagonal plus a product of that rank.
    """

    codec_class = EditTreeCodec

    def __init__(
        self,
        *,
        codec: EditTreeCodec,
        sizes: Sizes,
        applicable_input: bool = True,
        rank: int | str = 32,
        softplus: bool = True,
        mask_loss: bool = False,
    ) -> None:
        super().__init__()
        if rank != "full" and not (isinstance(rank, int) and rank > 0):
            raise LemmaflowError(f"model.head.rank={rank} is neither a positive number nor 'full'.")
        trees = len(codec.trees)
        self.output = nn.Linear(sizes.context, trees)
        self.softplus, self.mask_loss = softplus, mask_loss
        self.mixing: nn.Module | None = None
        self.diagonal: nn.Parameter | None = None
        if applicable_input and isinstance(rank, int):
            self.mixing = nn.Sequential(nn.Linear(trees, rank, bias=False), nn.Linear(rank, trees, bias=False))
            self.diagonal = nn.Parameter(torch.full((trees,), _DIAGONAL_START))
        elif applicable_input:
            self.mixing = nn.Linear(trees, trees, bias=False)
            with torch.no_grad():
                self.mixing.weight.diagonal().add_(_DIAGONAL_START)

    def score(self, words: Tensors) -> Tensors:
        """Maps context [words, width] and applicable [words, trees] to scores [words, trees]."""
        scores, applicable = self.output(words["context"]), words["applicable"].float()
        if self.mixing is not None:
            scores = scores + self.mixing(applicable)
        if self.diagonal is not None:
            scores = torch.addcmul(scores, applicable, self.diagonal)
        return {"scores": nn.functional.softplus(scores) if self.softplus else scores}

    def loss(self, words: Tensors) -> Tensor:
        scores = self.score(words)["scores"].float()
        if self.mask_loss:
            scores = scores.masked_fill(words["applicable"] == 0, torch.finfo(scores.dtype).min)
        total = nn.functional.cross_entropy(scores, words["tree"], ignore_index=IGNORED, reduction="sum")
        return total / len(scores)
