"""Dropout that is cheap on a CPU, where drawing a random number for each value took a tenth of a training step."""

import torch
from torch import Tensor, nn

from lemmaflow.errors import LemmaflowError


class Dropout(nn.Module):
    """Dropout that draws few random numbers on a CPU.

    There each 64-bit random number decides eight values, so the rate is rounded to a multiple of 1/256.
    """

    def __init__(self, rate: float) -> None:
        super().__init__()
        if not 0 <= rate < 1:
            raise LemmaflowError(f"A dropout rate must be at least 0 and below 1, not {rate}.")
        self.rate = rate
        self.threshold = min(round(256 * rate), 255)

    def forward(self, values: Tensor) -> Tensor:
        if not self.training or not self.threshold:
            return values
        if values.device.type != "cpu":
            return nn.functional.dropout(values, self.rate)
        noise = torch.empty(values.numel() // 8 + 1, dtype=torch.int64, device=values.device).random_(-(2**63), None)
        kept = noise.view(torch.uint8)[: values.numel()].view(values.shape) >= self.threshold
        return values * (kept.to(values.dtype) * (256 / (256 - self.threshold)))
