"""One contract for every choice in the config groups."""

import numpy as np
import pytest
import torch
from helpers import ROOT, write

from lemmaflow import LemmaflowError, Lemmatizer
from lemmaflow.runtime.predictor import predict
from lemmaflow.text.records import Record, expression
from lemmaflow.training import LemmaModule, TokenDataModule, load_config


def choices(group):
    return sorted(path.stem for path in (ROOT / "conf" / group).glob("*.yaml"))


CASES = [
    *([f"model={name}"] for name in choices("model")),
    *(
        ["model=bgru_bgru", f"model/{g}={name}"]
        for g in ("char_encoder", "context_encoder", "head")
        for name in choices(f"model/{g}")
    ),
    *([f"model={name}", "model/word_encoder=transformer"] for name in ("bgru_bgru", "mwe_attention")),
    ["model=ranker_transformer", "model.word_encoder.fine_tune=true"],
    *([f"embeddings={name}"] for name in choices("embeddings")),
    ["model=ranker_small", "model/context_encoder=none"],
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
    data = TokenDataModule(load_config([*overrides, "data.extra_sources=[mwe_sample]"]))
    data.setup("fit")
    module = LemmaModule()
    module.prepare_for(data)
    return module, data


@pytest.mark.slow
@pytest.mark.parametrize("overrides", CASES, ids=" ".join)
def test_the_contract(overrides, tmp_path, request):
    if "transformer" in " ".join(overrides):
        overrides = [*overrides, request.getfixturevalue("tiny_encoder")]
    if "embeddings=pretrained" in overrides:
        overrides = [
            *overrides,
            f"embeddings.vectors.path={write(tmp_path / 'v.vec', 'the 1 2 3' + chr(10) + 'cats 3 1 0')}",
        ]
    module, data = prepared(overrides)
    network = module.network

    # Every parameter gets a gradient, from every batch as DDP demands, and from some batch one that is not zero.
    moved, optimizer = set(), torch.optim.Adam(network.parameters(), 1e-3)
    for key in list(data.sampler)[:8]:
        batch = data.batches[key]
        optimizer.zero_grad()
        network(batch).backward()
        assert [name for name, weights in network.named_parameters() if weights.grad is None] == []
        moved |= {name for name, weights in network.named_parameters() if weights.grad.any()}
        optimizer.step()
    assert moved == {name for name, _ in network.named_parameters()}

    module.eval()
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
    module.data.dev = []
    module.export(tmp_path / "a.lemmaflow")
    assert Lemmatizer.load(tmp_path / "a.lemmaflow", threads=1).lemmatize([RECORDS[0].words]) == [together[0].lemmas]


@pytest.mark.slow
@pytest.mark.parametrize(
    "overrides, message",
    [
        (["model/char_encoder=none", "embeddings=none"], "a word has no vector"),
        (["model=mwe_attention", "model/char_encoder=none", "embeddings=fasttext"], "reads each character"),
        (["model.char_encoder.cell=rnn"], "Choose from: lstm, gru"),
        (["+model.head.hiden_size=3"], "hiden_size"),
        (["model=bgru_bgru", "embeddings=none", "model.head.rank=ful"], "neither a positive number"),
    ],
)
def test_parts_that_do_not_fit_are_refused(overrides, message):
    with pytest.raises(LemmaflowError, match=message):
        prepared(overrides)
