import numpy as np
import pytest


@pytest.mark.parametrize("world_size", [1, 2, 3])
def test_every_epoch_has_each_example_once_and_fresh_simple_words(world_size):
    from lemmaflow.training.batches import LengthBuckets

    lengths = np.concatenate([np.random.default_rng(0).integers(1, 30, 200), np.ones(500, int)])
    sampled = []
    for epoch in range(2):
        shares = []
        for rank in range(world_size):
            buckets = LengthBuckets(lengths, np.arange(700) >= 200, simple_words=50, batch_words=100, seed=0)
            buckets.rank, buckets.world_size = rank, world_size
            buckets.set_epoch(epoch)
            shares.append([examples for _, _, examples in buckets])
            assert len(shares[-1]) == len(buckets)
        examples = sorted(example for share in shares for batch in share for example in batch)
        assert examples[:200] == list(range(200)) and len(set(examples)) == len(examples) == 250
        assert max(lengths[batch].sum() for batch in shares[0]) < 130
        sampled.append(examples[200:])
    assert sampled[0] != sampled[1]
