"""A scikit-learn transformer from texts to their lemmas."""

import importlib
import os
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from lemmaflow.integrations.data_frames import shared_lemmatizer
from lemmaflow.runtime.word_filter import Keep
from lemmaflow.text.arrays import Array, objects


# With pandas output set globally, scikit-learn would wrap the texts in a table, whose header a vectorizer would read.
class LemmaTransformer(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Turns each text into its lemmas with spaces between them, which is what a vectorizer takes. It learns nothing.

    `model` is a path or a stored name. A pickled pipeline holds that, and not the model. The other arguments are
    those of `Lemmatizer.lemmatize_documents`.
    """

    # Defaults for a pipeline that was pickled without these attributes.
    keep: Keep | None = None
    lower: bool = False
    stop_words: Collection[str] = ()

    def __init__(
        self,
        model: str | os.PathLike[str] = "en",
        keep: Keep | None = None,
        lower: bool = False,
        stop_words: Collection[str] = (),
    ) -> None:
        self.model, self.keep, self.lower, self.stop_words = model, keep, lower, stop_words

    def fit(self, X: Iterable[str | None], y: object = None) -> "LemmaTransformer":
        return self

    def set_output(self, *, transform: str | None = None) -> "LemmaTransformer":
        """Sets what `transform` returns. With "pandas" or "polars", that is a table with the one column `lemmas`."""
        if transform not in (None, "default", "pandas", "polars"):
            raise ValueError(f'transform must be "default", "pandas" or "polars", not {transform!r}')
        if transform is not None:
            self._sklearn_output_config = {"transform": transform}  # `clone` copies an attribute of this name
        return self

    def transform(self, X: Any) -> Any:
        """Lemmatizes each text, and joins its lemmas with spaces. A missing text gives an empty one."""
        texts = X.to_pylist() if hasattr(X, "to_pylist") and not hasattr(X, "column_names") else X
        if len(getattr(texts, "shape", ())) == 2:
            table = np.asarray(texts, object)
            if table.shape[1] != 1:
                raise ValueError(f"Expected one column of texts, not {table.shape[1]}. Pass one, as in table['body'].")
            texts = table[:, 0]
        documents = shared_lemmatizer(Path(self.model)).lemmatize_documents(
            texts, self.keep, self.lower, self.stop_words
        )
        joined = [" ".join(lemmas or ()) for lemmas in documents]
        library = getattr(self, "_sklearn_output_config", {}).get("transform", "default")
        if library == "default":
            return objects(joined)
        index = {"index": X.index} if library == "pandas" and hasattr(X, "iloc") else {}
        return importlib.import_module(library).DataFrame({"lemmas": joined}, **index)

    def get_feature_names_out(self, input_features: object = None) -> Array:
        return objects(["lemmas"])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array, tags.requires_fit = True, False, False
        return tags
