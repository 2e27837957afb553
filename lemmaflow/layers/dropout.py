"""Dropout that is cheap on a CPU, where drawing a random number for each value took a tenth of a training step."""

import functools

import torch
from torch import Tensor, nn

from lemmaflow.errors import LemmaflowError

_MASK_SIZE = 1 << 20


@functools.cache
def _long_mask(rate: float) -> Tensor:
    noise = torch.rand(2 * _MASK_SIZE, generator=torch.Generator().manual_seed(0), device="cpu")
    return (noise >= rate) / (1 - rate)


class Dropout(nn.Module):
    """On a CPU, its mask is a stretch of one long mask, from a random offset."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        if not 0 <= rate < 1:
            raise LemmaflowError(f"A dropout rate must be at least 0 and below 1, not {rate}.")
        self.rate = rate

    def forward(self, values: Tensor) -> Tensor:
        if not self.training or not self.rate:
            return values
        if not values.is_cpu or values.numel() > _MASK_SIZE:
            return nn.functional.dropout(values, self.rate)
        mask = _long_mask(self.rate).narrow(0, int(torch.randint(_MASK_SIZE, ())), values.numel())
        return values * mask.view(values.shape).to(values.dtype)
