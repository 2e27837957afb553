"""One function from a batch of rows to the same batch with lemmas, for Dask, Ray, Spark and the like."""

import functools
import os
import threading
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.tables.table import free_name
from lemmaflow.lemmatizer import Lemmatizer
from lemmaflow.model.stored_models import model_path
from lemmaflow.runtime.word_filter import Keep
from lemmaflow.text.arrays import objects

_loading: dict[int, threading.Lock] = {}  # by process, as a fork may copy a lock that is held


def shared_lemmatizer(model: str | os.PathLike[str]) -> Lemmatizer:
    """Loads a model once in each process, and again if its file changes. It uses one thread, as a worker should."""
    path = model_path(Path(model).expanduser())
    with _loading.setdefault(os.getpid(), threading.Lock()):  # a worker's threads all start at once
        return _load(path.resolve(), path.stat().st_mtime_ns if path.exists() else 0)


@functools.lru_cache(maxsize=4)
def _load(path: Path, changed: int) -> Lemmatizer:
    return Lemmatizer.load(path, threads=1)


def lemmatize_batch(
    batch: Any,
    model: str | os.PathLike[str],
    text_column: str,
    lemma_column: str | None = None,
    keep: Keep | None = None,
    lower: bool = False,
    stop_words: Collection[str] = (),
) -> Any:
    """Returns a copy of the batch with a column that has the lemmas of each text.

    `batch` is a pandas, Polars or Arrow table, a mapping of columns, or an iterator of those. It stays unchanged.
    The lemmas replace the `lemma_column`. Without one they get a new column, `lemmas` if that name is free.
    `keep`, `lower` and `stop_words` are those of `Lemmatizer.lemmatize_documents`.
    """
    if isinstance(batch, Iterator):
        return (lemmatize_batch(part, model, text_column, lemma_column, keep, lower, stop_words) for part in batch)
    names = list(getattr(batch, "column_names", None) or (batch if isinstance(batch, Mapping) else batch.columns))
    if text_column not in names:
        raise LemmaflowError(
            f"No column is named {text_column!r}; the columns found are {', '.join(map(repr, names))}."
        )
    lemma_column = lemma_column or free_name("lemmas", map(str, names))
    library = type(batch).__module__.partition(".")[0]
    texts = batch[text_column].to_pylist() if library == "pyarrow" else batch[text_column]
    lemmatizer = shared_lemmatizer(model)
    lemmatizer.lemmatize_documents([], keep, lower, stop_words)  # so that a wrong option is not blamed on the column
    try:
        lemmas = lemmatizer.lemmatize_documents(texts, keep, lower, stop_words)
    except TypeError as error:
        raise LemmaflowError(f"The column {text_column!r} holds values that are no text. Name another.") from error
    if library == "pyarrow":
        import pyarrow

        kept = batch.select([name for name in names if name != lemma_column])
        return kept.append_column(lemma_column, pyarrow.array(lemmas, pyarrow.list_(pyarrow.string())))
    if library == "polars":
        import polars

        return batch.with_columns(polars.Series(lemma_column, lemmas, polars.List(polars.String)))
    column = objects(lemmas)
    return {**batch, lemma_column: column} if isinstance(batch, Mapping) else batch.assign(**{lemma_column: column})
