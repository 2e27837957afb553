from unittest import mock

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
        assert examples[:200] == list(range(200))
        assert len(set(examples)) == len(examples) == 250
        assert max(lengths[batch].sum() for batch in shares[0]) < 130
        sampled.append(examples[200:])
    assert sampled[0] != sampled[1]


def first_batch(model):
    from lemmaflow.training import LemmaModule, TokenDataModule, load_config

    data, module = TokenDataModule(load_config(["data=demo", "data.word_lists=null", f"model={model}"])), LemmaModule()
    data.setup("fit")
    module.prepare_for(data)
    return module, next(iter(data.train_dataloader()))


@pytest.mark.slow
@pytest.mark.parametrize("model", ["ranker", "ranker_fast", "bgru_bgru", "mwe_attention"])
def test_a_training_step_never_waits_for_the_device(model):
    """Tensors on torch's meta device have no values, so reading one on the host fails."""
    import torch

    module, batch = first_batch(model)
    batch = module.transfer_batch_to_device(batch, torch.device("meta"), 0)
    module.to("meta").network(batch).backward()
    assert all(weights.grad.is_meta for weights in module.network.context_encoder.parameters())


def test_the_ranker_embeds_its_hashed_ids_alike_on_a_gpu():
    import torch

    class OnDevice(torch.Tensor):
        is_cpu = False

    module, batch = first_batch("ranker")
    head, ids = module.train().network.head, batch.forms["names"]
    head.name_dropout.rate = 0
    on_device = head._embed_ids(ids.as_subclass(OnDevice)).as_subclass(torch.Tensor)
    torch.testing.assert_close(on_device, head._embed_ids(ids))


def test_the_attention_decoder_has_the_same_loss_on_a_gpu(monkeypatch):
    module, batch = first_batch("mwe_attention")
    on_cpu = module.eval().network(batch).item()
    monkeypatch.setattr(module.network.head, "_unpadded_loss", module.network.head._padded_loss)
    assert module.network(batch).item() == pytest.approx(on_cpu, rel=1e-5)


@pytest.mark.parametrize(("words", "is_saved"), [(50, True), (10_000, False)])
def test_an_earlier_epoch_stays_the_best_only_if_it_leads_by_more_than_chance(tmp_path, words, is_saved):
    from lemmaflow.training import LemmaModule
    from lemmaflow.training.checkpoints import BestAndLast

    module, trainer = LemmaModule(), mock.Mock()
    module.history = [{"dev_accuracy": 92.0}, {"dev_accuracy": 90.0}]
    module.results = [mock.Mock(scores={"accuracy": 90.0, "count": words})]
    BestAndLast(tmp_path).on_train_epoch_end(trainer, module)
    assert (tmp_path / "best.ckpt" in [call.args[0] for call in trainer.save_checkpoint.call_args_list]) == is_saved
