import io
import pathlib
import shutil
import sys
import zipfile

import numpy as np
import pytest
import torch
from forked import run_forked
from helpers import ROOT, fail, metrics, run_program, succeed, train, write
from hypothesis import given
from hypothesis import strategies as st

from lemmaflow import Lemmatizer
from lemmaflow.runtime.onnx_stages import OnnxStages
from lemmaflow.training import LemmaModule

SHORT = ["model=ranker_transformer", "trainer.max_epochs=2"]
LONG_SENTENCE = "the children saw the geese and the wolves".split() * 40


@pytest.fixture(scope="module")
def frozen(tiny_encoder, tmp_path_factory):
    return train(tmp_path_factory.mktemp("frozen"), *SHORT, tiny_encoder)


@pytest.fixture(scope="module")
def subwords(frozen):
    return LemmaModule.load(frozen).data.preprocessor.subwords


def transformer_weights(checkpoint):
    state = torch.load(checkpoint, weights_only=True)["state_dict"]
    return {name: weights for name, weights in state.items() if ".transformer." in name}


@pytest.mark.slow
def test_the_model_file_stands_alone_and_runs_without_torch(frozen, tmp_path):
    script = (
        "import sys, lemmaflow; model = lemmaflow.Lemmatizer.load(sys.argv[1]);"
        "print(model.lemmatize([['the', 'children']]), {'torch', 'transformers'} & set(sys.modules))"
    )
    model = shutil.copy(frozen / "model.lemmaflow", tmp_path)
    result = run_program("-c", script, model, program=[sys.executable], env={"LEMMAFLOW_CACHE": str(tmp_path)})
    assert result.stdout == "[['the', 'child']] set()\n"


@pytest.mark.slow
def test_a_lemma_depends_on_the_transformer_but_not_on_the_batch(frozen):
    lemmatizer, sentence = Lemmatizer.load(frozen), ["I", "saw", "a", "saw"]
    (alone,) = lemmatizer.rank([sentence], 1)
    _, among, long = lemmatizer.rank([["🙂", "\u200b", "[SEP]"], sentence, LONG_SENTENCE], 1)
    assert [best.probability for (best,) in among] == pytest.approx([best.probability for (best,) in alone], abs=1e-5)
    assert len(long) == len(LONG_SENTENCE)
    lemmatizer._model.predictor.preprocessor.subwords.encode = lambda run, sentences: np.zeros((1, 4, 16), np.float32)
    assert lemmatizer.rank([sentence], 1) != [alone]


@pytest.mark.slow
@given(st.lists(st.text("abc🙂 ", max_size=30), min_size=1, max_size=40))
def test_windows_fit_and_give_each_word_its_own_pieces_once(subwords, words):
    windows = list(subwords.windows(words))
    assert max(len(window.pieces) for window in windows) <= subwords.most_pieces
    pooled = [window.pieces[row > 0].tolist() for window in windows for row in window.pooling]
    assert pooled == [(alone := next(subwords.windows([word]))).pieces[alone.pooling[0] > 0].tolist() for word in words]


@pytest.mark.slow
def test_frozen_vectors_are_computed_once_and_stay_out_of_checkpoints(frozen, tiny_encoder, tmp_path, monkeypatch):
    assert transformer_weights(frozen / "last.ckpt") == {}
    stages, run = [], OnnxStages.__call__
    monkeypatch.setattr(OnnxStages, "__call__", lambda *call: stages.append(call[1]) or run(*call))
    monkeypatch.setattr(LemmaModule, "export", lambda *arguments: None)
    train(tmp_path, *SHORT, tiny_encoder, "seed=1")
    assert stages == []


@pytest.mark.slow
def test_on_another_machine_a_checkpoint_needs_its_model_file(frozen, tmp_path, monkeypatch):
    monkeypatch.setenv("LEMMAFLOW_CACHE", str(tmp_path / "cache"))
    checkpoint = shutil.copy(frozen / "best.ckpt", tmp_path)
    assert "model.lemmaflow beside it" in fail("evaluate", f"ckpt={checkpoint}", f"output_dir={tmp_path}/a")
    shutil.copy(frozen / "model.lemmaflow", tmp_path)
    tuned = train(tmp_path / "b", f"init={checkpoint}", "trainer.max_epochs=1")
    assert metrics(tuned)["test"]["accuracy"] > metrics(frozen)["test"]["accuracy"] - 5
    assert (tuned / "model.lemmaflow").exists()


@pytest.mark.slow
def test_fine_tuning_under_ddp_and_mixed_precision_moves_the_layers_that_are_kept(tiny_encoder, tmp_path):
    settings = ["model.word_encoder.fine_tune=true", "model.word_encoder.lr=1e-4", "trainer.precision=bf16-mixed"]
    arguments = [*SHORT, tiny_encoder, *settings, "trainer=ddp_cpu", "logger=none", f"output_dir={tmp_path}"]
    assert (result := run_forked("train", *arguments)).returncode == 0, result.stderr
    import transformers

    before = transformers.AutoModel.from_pretrained(tiny_encoder.partition("=")[2]).state_dict()
    after = {name.partition(".model.")[2]: v for name, v in transformer_weights(tmp_path / "best.ckpt").items()}
    assert not any("layer.2." in name for name in after)
    assert 0 < max((weights - before[name]).abs().max() for name, weights in after.items()) < 0.01
    assert succeed("lemmatize", tmp_path, "--to", "tsv", stdin=b"The children.").split()[2:4] == ["children", "child"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("model.word_encoder.layers=[2,9]", "from 1 to 3"),
        ("model.word_encoder.layers=2", "must be a [list], not 2"),
        ("model.word_encoder.name=/", "Cannot load the transformer"),
        ("model.word_encoder.name=./absent", "no such folder"),
    ],
)
def test_a_wrong_encoder_gives_one_message(tiny_encoder, override, message, tmp_path):
    assert message in fail("train", *SHORT, tiny_encoder, override, "logger=none", f"output_dir={tmp_path}")


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["bert", "roberta", "xlm-roberta"])
def test_an_encoder_saved_without_its_tokenizer_is_refused(kind, tmp_path):
    import transformers

    sizes = {"hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 16}
    config = transformers.AutoConfig.for_model(kind, vocab_size=60, **sizes)
    transformers.AutoModel.from_config(config).save_pretrained(tmp_path / "encoder")
    encoder = f"model.word_encoder.name={tmp_path}/encoder"
    assert "Save the tokenizer" in fail("train", *SHORT, encoder, "logger=none", f"output_dir={tmp_path}/run")


def unpacked(content):
    """Returns the bytes of a file, or those of all its members if it is an archive."""
    if not content.startswith(b"PK"):
        return content
    archive = zipfile.ZipFile(io.BytesIO(content))
    return b"".join(unpacked(archive.read(name)) for name in archive.namelist())


@pytest.mark.slow
def test_an_encoder_in_bfloat16_is_fine_tuned_and_no_stored_file_names_a_folder(tiny_encoder, tmp_path):
    import transformers

    encoder = shutil.copytree(tiny_encoder.partition("=")[2], tmp_path / "half")
    transformers.AutoModel.from_pretrained(encoder).to(torch.bfloat16).save_pretrained(encoder)
    vectors = [
        "embeddings=pretrained",
        f"embeddings.vectors.path={write(tmp_path / 'v.vec', 'the 1 2' + chr(10) + 'a 3 1')}",
    ]
    settings = [SHORT[0], f"model.word_encoder.name={encoder}", "model.word_encoder.fine_tune=true", *vectors]
    train(tmp_path / "run", *settings, "trainer.max_epochs=1")
    run = train(tmp_path / "run", *settings, "trainer.max_epochs=2", "resume=true")
    assert {weights.dtype for weights in transformer_weights(run / "best.ckpt").values()} == {torch.float32}
    assert Lemmatizer.load(run).info["word_encoder"] == "half"
    for name in ("best.ckpt", "last.ckpt", "model.lemmaflow"):
        content = unpacked((run / name).read_bytes())
        assert b"train.tsv" in content
        assert bytes(tmp_path) not in content
        assert bytes(ROOT) not in content


def test_a_name_on_the_hub_is_passed_as_typed_also_on_windows(tmp_path, monkeypatch):
    class WindowsPath(pathlib.PosixPath):
        def __str__(self):
            return super().__str__().replace("/", "\\")

    monkeypatch.setattr("lemmaflow.training.pretrained.word_encoder.Path", WindowsPath)
    message = fail("train", *SHORT, "model.word_encoder.name=owner/absent", "logger=none", f"output_dir={tmp_path}")
    assert "Cannot load the transformer owner/absent:" in message
