"""scikit-learn, and batches of rows as Dask, Ray and Spark hand them out."""

import pickle
import re
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import dask.dataframe
import numpy as np
import pandas
import polars
import pyarrow
import pyarrow.parquet
import pytest
from dask.distributed import Client, LocalCluster
from helpers import ROOT, STORED
from sklearn import config_context
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

from lemmaflow import LemmaflowError
from lemmaflow.integrations import LemmaTransformer, lemmatize_batch
from lemmaflow.integrations.data_frames import shared_lemmatizer

MODEL = str(STORED / "1/ranker.lemmaflow")
COLUMNS = {"id": [1, 2], "body": ["the cats", "two dogs"]}
LEMMAS = [["the", "cat"], ["two", "dog"]]


def test_a_pipeline_counts_lemmas():
    pipeline = pickle.loads(pickle.dumps(clone(make_pipeline(LemmaTransformer(MODEL), TfidfVectorizer()))))
    assert pipeline.fit_transform(pandas.Series(["the cats", "the cat", None])).shape == (3, 2)
    assert pipeline.get_feature_names_out().tolist() == ["cat", "the"]
    for library in (pandas, polars):
        assert LemmaTransformer(MODEL).transform(library.DataFrame({"body": ["the cats"]})).tolist() == ["the cat"]
    with config_context(transform_output="pandas"):
        assert clone(pipeline).fit_transform(COLUMNS["body"]).shape == (2, 4)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_the_estimator_checks_that_apply_to_text():
    """For text input, `check_estimator` runs few by itself, as the others pass numbers."""
    estimator_checks.check_estimator(LemmaTransformer(MODEL))
    for check in (
        "no_attributes_set_in_init",
        "parameters_default_constructible",
        "get_params_invariance",
        "set_params",
        "estimator_repr",
        "valid_tag_types",
        "mixin_order",
    ):
        getattr(estimator_checks, f"check_{check}")("LemmaTransformer", LemmaTransformer(MODEL))


def test_each_kind_of_batch():
    arrays = {name: np.array(values) for name, values in COLUMNS.items()}
    assert lemmatize_batch(arrays, MODEL, "body")["lemmas"].tolist() == LEMMAS
    assert list(arrays) == ["id", "body"]
    assert lemmatize_batch(pyarrow.table(COLUMNS), MODEL, "body")["lemmas"].to_pylist() == LEMMAS
    assert lemmatize_batch(polars.DataFrame(COLUMNS), MODEL, "body")["lemmas"].to_list() == LEMMAS
    (frame,) = lemmatize_batch(iter([pandas.DataFrame(COLUMNS, index=[7, 3])]), MODEL, "body")
    assert frame["lemmas"].to_dict() == {7: LEMMAS[0], 3: LEMMAS[1]}
    with pytest.raises(LemmaflowError, match="'id', 'body'"):
        lemmatize_batch(arrays, MODEL, "text")
    with pytest.raises(LemmaflowError, match="'id' holds values that are no text"):
        lemmatize_batch(arrays, MODEL, "id")


def test_threads_share_one_model(tmp_path):
    model = shutil.copy(MODEL, tmp_path)
    with ThreadPoolExecutor(4) as threads:
        assert len(set(threads.map(shared_lemmatizer, [model] * 4))) == 1


def loads():
    from lemmaflow.integrations.data_frames import _load

    return _load.cache_info().misses


@pytest.mark.slow
def test_two_dask_workers_load_the_model_once_each(tmp_path):
    frame = pandas.DataFrame({"body": [f"the {n} cats ran" for n in range(400)] + [None], "id": range(401)})
    parts = dask.dataframe.from_pandas(frame, npartitions=16)
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        columns = {**parts.dtypes, "lemmas": pandas.ArrowDtype(pyarrow.list_(pyarrow.string()))}
        parts.map_partitions(lemmatize_batch, MODEL, "body", meta=columns).to_parquet(tmp_path)
        assert max(client.run(loads).values()) == 1
    found = pyarrow.parquet.read_table(tmp_path).sort_by("id")
    assert found["lemmas"].to_pylist() == lemmatize_batch(frame, MODEL, "body")["lemmas"].tolist()


def test_a_pipeline_gives_the_output_that_is_set():
    pipeline = clone(make_pipeline(LemmaTransformer(MODEL)).set_output(transform="pandas"))
    assert pipeline.fit_transform(pandas.Series(["the cats"], index=[7])).to_dict() == {"lemmas": {7: "the cat"}}
    with pytest.raises(ValueError, match="TfidfVectorizer"):  # it has sparse output only
        make_pipeline(LemmaTransformer(MODEL), TfidfVectorizer()).set_output(transform="pandas")


def test_an_arrow_column_or_table():
    table = pyarrow.table({"body": ["the cats", None]})
    for texts in (table, table["body"], table["body"].chunk(0)):
        assert LemmaTransformer(MODEL).transform(texts).tolist() == ["the cat", ""]


def test_a_batch_keeps_its_own_lemmas():
    batch = {"body": ["cats"], "lemmas": ["mine"]}
    assert list(lemmatize_batch(batch, MODEL, "body")) == ["body", "lemmas", "lemmas_2"]
    assert lemmatize_batch(batch, MODEL, "body", "lemmas")["lemmas"].tolist() == [["cat"]]


def test_the_docs_go_from_reviews_to_tf_idf_of_content_words(treebank_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pandas.DataFrame({"body": ["Durand parle à Martin.", None, "Les chats étaient arrivés."]}).to_csv("reviews.csv")
    section = (ROOT / "docs/documents.md").read_text("utf-8").partition("## Content words")[2]
    code, names = re.findall(r"(?s)```python\n(.*?)```", section)[0], {}
    exec(code.replace('"fr"', repr(str(treebank_model))), names)
    assert len(list(filter(None, code.splitlines()))) == 5
    assert names["matrix"].shape == (3, 5)
    assert names["matrix"].getnnz(axis=1).tolist() == [3, 0, 2]


def test_the_transformer_and_batches_filter_words(treebank_model):
    texts, chosen = ["M. Durand parle à Martin."], {"keep": ["PROPN", "VERB"], "lower": True, "stop_words": ["martin"]}
    assert clone(LemmaTransformer(treebank_model, **chosen)).transform(texts).tolist() == ["durand parler"]
    (batch,) = lemmatize_batch(iter([{"body": texts}]), treebank_model, "body", **chosen)
    assert batch["lemmas"].tolist() == [["durand", "parler"]]
    with pytest.raises(TypeError, match="stop words"):
        lemmatize_batch({"body": texts}, treebank_model, "body", stop_words="french")


def test_the_transformer_names_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn", None)
    with pytest.raises(LemmaflowError, match=r"\[sklearn\]"):
        from lemmaflow.integrations import LemmaTransformer  # noqa: F401
