"""Which changes make a run another one. Nothing here trains."""

from types import SimpleNamespace

import pytest
from helpers import word_lines, write

from lemmaflow.training import TokenDataModule, load_config
from lemmaflow.training.config.identity import differences


@pytest.mark.slow
@pytest.mark.parametrize(
    "first, second, changed",
    [
        ("", "trainer.max_epochs=9 logger=csv callbacks=none output_dir=x", []),
        ("", "data.train=copy/a.tsv", []),
        ("data.form_column=1", "data.form_column='1'", []),
        ("", "seed=1", ["seed"]),
        ("", "cv.folds=3", ["cv.folds"]),
        ("", "data.unit=tokens", ["data.unit"]),
        ("", "data.encoding=cp1252", ["data.encoding"]),
        ("", "model.head.finalists=2", ["model.head.finalists"]),
        ("+data.own=1", "+data.own=2", ["data.own"]),
        ("", "data.train=b.tsv", ["the train files"]),
        ("data.train=[a.tsv,b.tsv]", "data.train=[b.tsv,a.tsv]", ["the train files"]),
        ("data.train=[a.tsv,b.tsv]", "data.test=b.tsv", ["the test files", "the train files"]),
        ("data.dev=b.tsv", "data.test=b.tsv", ["the dev files", "the test files"]),
        ("data.dictionary=b.tsv", "data.raw_text=b.tsv", ["the dictionary files", "the raw_text files"]),
        ("data.tagger=a.tsv", "data.tagger=b.tsv", ["the tagger files"]),
        ("", "init=b.tsv", ["the init files"]),
        (
            "embeddings=pretrained embeddings.vectors.path=a.tsv",
            "embeddings=pretrained embeddings.vectors.path=copy/a.tsv",
            [],
        ),
        (
            "embeddings=pretrained embeddings.vectors.path=a.tsv",
            "embeddings=pretrained embeddings.vectors.path=b.tsv",
            ["the vectors files"],
        ),
        (
            "data.train=[a.tsv,b.tsv] data.extra_sources=[{name:x,train:c.tsv}]",
            "data.extra_sources=[{name:x,train:[b.tsv,c.tsv]}]",
            ["the train files"],
        ),
    ],
)
def test_what_keeps_a_run_from_continuing_another(first, second, changed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("lemmaflow.training.pretrained.udpipe.Tagger", lambda *_: SimpleNamespace(tag=list))
    (tmp_path / "copy").mkdir()
    for name in ("a", "b", "c", "copy/a"):
        write(tmp_path / f"{name}.tsv", word_lines(f"the {name[-1]}ats/{name[-1]}at"))
    configs = (load_config(["data=files", "data.train=a.tsv", *text.split()]) for text in (first, second))
    assert differences(*(TokenDataModule(config).identity for config in configs)) == changed
