"""Converting the weights of older checkpoints to today's layers."""

import torch
from torch import Tensor, nn

_RENAMED_LAYERS = {
    "names": "hashed_ids",
    "verdict": "casing_scores",
    "offer": "agreement_key",
    "demand": "agreement_query",
}


def upgrade_weights(head: nn.Module, weights: dict[str, Tensor], prefix: str, *_: object) -> None:
    """Converts a ranker's stored weights in place. torch calls this before it loads them."""
    for old, new in _RENAMED_LAYERS.items():
        for key in [key for key in weights if key.startswith(f"{prefix}{old}.")]:
            weights[key.replace(f"{prefix}{old}.", f"{prefix}{new}.", 1)] = weights.pop(key)
    # Before format 3, expressions had no priors of their own. A layer of zeros adds nothing to them.
    for name, values in head.state_dict().items():
        if name.startswith("expression_prior."):
            weights.setdefault(prefix + name, torch.zeros_like(values))
