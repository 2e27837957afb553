"""One contract for every choice in the config groups."""

import numpy as np
import pytest
import torch
from helpers import ROOT, SAMPLES, write
from hydra import compose, initialize_config_dir
from omegaconf import OmegaConf
from torch.utils.data import default_convert

from lemmaflow import LemmaflowError, Lemmatizer
from lemmaflow.corpus.datasets import assemble
from lemmaflow.corpus.records import Record, expression
from lemmaflow.training.export import export
from lemmaflow.training.module import LemmaModule, predict
from lemmaflow.training.preparation import prepare
from lemmaflow.training.sources import load_resources, load_sources


def choices(group):
    return sorted(path.stem for path in (ROOT / "conf" / group).glob("*.yaml"))


CASES = [
    *([f"model={name}"] for name in choices("model")),
    *(
        ["model=bgru_bgru", f"model/{g}={name}"]
        for g in ("char_encoder", "context_encoder", "head")
        for name in choices(f"model/{g}")
    ),
    *([f"embeddings={name}"] for name in choices("embeddings")),
    ["model/char_encoder=none", "embeddings=fasttext", "model/context_encoder=none"],
    ["model=mwe_attention", "model/context_encoder=none", "model.head.position=false"],
    ["model=mwe_attention", "model.head.expression_tag=true", "model.head.beam=3"],
    ["model=bgru_bgru", "model.head.rank=full", "model.head.mask_loss=true", "model.head.softplus=false"],
    ["model=bgru_bgru", "model.head.applicable_input=false", "model.head.restrict=false"],
]
RECORDS = [
    Record(("A", "considerably", "longer", "sentence", "than", "the", "next")),
    Record(("cats", "ran")),
    expression("choux-fleurs"),
]


def prepared(overrides):
    with initialize_config_dir(str(ROOT / "conf"), version_base="1.3"):
        composed = compose("train", [*overrides, "model.name=test", "output_dir=unused"])
    config = OmegaConf.to_container(composed, resolve=True)
    config["data"]["extra_sources"] = [
        config["data"] | {"corpus": None, "train": SAMPLES / "french_expressions/train.tsv"}
    ]
    sources = load_sources(config["data"])
    torch.manual_seed(0)
    return prepare(config, assemble(sources, 0), load_resources(config["data"], sources)[0], "")


@pytest.mark.parametrize("overrides", CASES, ids=" ".join)
def test_the_contract(overrides, tmp_path):
    if "embeddings=pretrained" in overrides:
        overrides = [
            *overrides,
            f"embeddings.vectors.path={write(tmp_path / 'v.vec', 'the 1 2 3' + chr(10) + 'cats 3 1 0')}",
        ]
    module, data = prepared(overrides)
    network = module.network

    # Every parameter gets a gradient, from every batch as DDP demands, and from some batch one that is not zero.
    moved, optimizer = set(), torch.optim.Adam(network.parameters(), 1e-3)
    for key in list(data.batches)[:8]:
        batch = default_convert(data.lessons[key])
        optimizer.zero_grad()
        network(batch).backward()
        assert [name for name, weights in network.named_parameters() if weights.grad is None] == []
        moved |= {name for name, weights in network.named_parameters() if weights.grad.any()}
        optimizer.step()
    assert moved == {name for name, _ in network.named_parameters()}

    # Declared widths.
    module.eval()
    states, vectors = network.char_encoder(batch["forms"]["characters"], batch["forms"]["lengths"])
    assert (states.shape[2], vectors.shape[1]) == (network.char_encoder.state_width, network.char_encoder.output_width)
    assert network.embeddings(batch["forms"]).shape == (len(vectors), network.embeddings.output_width)
    words = network.forms(batch["forms"])["vector"][batch["sequences"]["rows"]]
    assert (
        network.context({**batch["sequences"], "vectors": words})["context"].shape[2]
        == network.context_encoder.output_width
    )

    # The same alone and in a padded batch.
    together = predict(module.predictor(), RECORDS)
    for record, expected in zip(RECORDS, together, strict=True):
        (alone,) = predict(module.predictor(), [record])
        assert alone.lemmas == expected.lemmas
        np.testing.assert_allclose(alone.probabilities, expected.probabilities, atol=1e-4)

    # The same after a reload, and after export.
    module.on_save_checkpoint(checkpoint := {"state_dict": module.state_dict()})
    torch.save(checkpoint, tmp_path / "a.ckpt")
    assert predict(LemmaModule.load(tmp_path / "a.ckpt", []).predictor(), RECORDS) == together
    module.bundle.dev = []
    export(module, tmp_path / "a.lemmaflow", {})
    assert Lemmatizer.load(tmp_path / "a.lemmaflow", threads=1).lemmatize([RECORDS[0].words]) == [together[0].lemmas]


@pytest.mark.parametrize(
    "overrides, message",
    [
        (["model/char_encoder=none", "embeddings=none"], "a word has no vector"),
        (["model=mwe_attention", "model/char_encoder=none", "embeddings=fasttext"], "reads characters"),
        (["model.char_encoder.cell=rnn"], "Choose from: lstm, gru"),
        (["+model.head.hiden_size=3"], "hiden_size"),
        (["model=bgru_bgru", "embeddings=none", "model.head.rank=ful"], "neither a positive number"),
    ],
)
def test_parts_that_do_not_fit_are_refused(overrides, message):
    with pytest.raises(LemmaflowError, match=message):
        prepared(overrides)


@pytest.mark.parametrize("world_size", [1, 2, 3])
def test_every_epoch_has_each_example_once_and_fresh_simple_words(world_size):
    from lemmaflow.training.datamodule import LengthBuckets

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
