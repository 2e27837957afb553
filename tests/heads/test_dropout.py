"""The dropout that takes its masks from one long one."""

import pytest
import torch

from lemmaflow.layers.dropout import Dropout


def test_it_drops_its_rate_keeps_the_mean_and_follows_the_seed():
    dropout, ones = Dropout(0.25), torch.ones(200, 200)
    torch.manual_seed(0)
    first, second = dropout(ones), dropout(ones)
    assert (first == 0).float().mean() == pytest.approx(0.25, abs=0.01)
    assert first.mean() == pytest.approx(1, abs=0.02)
    assert not torch.equal(first, second)
    torch.manual_seed(0)
    assert torch.equal(dropout(ones), first)
    assert torch.equal(dropout.eval()(ones), ones)
