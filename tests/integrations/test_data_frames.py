"""scikit-learn, and batches of rows as Dask, Ray and Spark hand them out."""

import pickle

import dask.dataframe
import numpy as np
import pandas
import polars
import pyarrow
import pytest
from dask.distributed import Client, LocalCluster
from helpers import STORED
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

from lemmaflow import LemmaflowError
from lemmaflow.integrations import LemmaTransformer, lemmatize_batch

MODEL = str(STORED / "1/ranker.lemmaflow")
COLUMNS = {"id": [1, 2], "body": ["the cats", "two dogs"]}
LEMMAS = [["the", "cat"], ["two", "dog"]]


def test_a_pipeline_counts_lemmas():
    pipeline = pickle.loads(pickle.dumps(clone(make_pipeline(LemmaTransformer(MODEL), TfidfVectorizer()))))
    assert pipeline.fit_transform(pandas.Series(["the cats", "the cat", None])).shape == (3, 2)
    assert pipeline.get_feature_names_out().tolist() == ["cat", "the"]
    assert LemmaTransformer(MODEL).transform(pandas.DataFrame({"body": ["the cats"]})).tolist() == ["the cat"]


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
    assert lemmatize_batch(arrays, MODEL, "body")["lemmas"].tolist() == LEMMAS and list(arrays) == ["id", "body"]
    assert lemmatize_batch(pyarrow.table(COLUMNS), MODEL, "body")["lemmas"].to_pylist() == LEMMAS
    assert lemmatize_batch(polars.DataFrame(COLUMNS), MODEL, "body")["lemmas"].to_list() == LEMMAS
    (frame,) = lemmatize_batch(iter([pandas.DataFrame(COLUMNS, index=[7, 3])]), MODEL, "body")
    assert frame["lemmas"].to_dict() == {7: LEMMAS[0], 3: LEMMAS[1]}
    with pytest.raises(LemmaflowError, match="'id', 'body'"):
        lemmatize_batch(arrays, MODEL, "text")


def loads():
    from lemmaflow.integrations.data_frames import _load

    return _load.cache_info().misses


def test_two_dask_workers_load_the_model_once_each():
    frame = pandas.DataFrame({"body": [f"the {n} cats ran" for n in range(400)] + [None]})
    parts = dask.dataframe.from_pandas(frame, npartitions=16)
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        found = parts.map_partitions(
            lemmatize_batch, MODEL, "body", meta={"body": "string", "lemmas": object}
        ).compute()
        assert max(client.run(loads).values()) == 1
    assert found["lemmas"].tolist() == lemmatize_batch(frame, MODEL, "body")["lemmas"].tolist()
