"""A scikit-learn transformer from texts to their lemmas."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from lemmaflow.integrations.data_frames import shared_lemmatizer
from lemmaflow.text.arrays import Array, objects


# With pandas output switched on, scikit-learn would wrap the texts in a table, and a vectorizer would read its header.
class LemmaTransformer(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Each text becomes its lemmas with spaces between them, which is what a vectorizer takes. It learns nothing.

    `model` is a path or a stored name. A pickled pipeline holds that, and not the model.
    """

    def __init__(self, model: str | os.PathLike[str] = "en") -> None:
        self.model = model

    def fit(self, X: Iterable[str | None], y: object = None) -> "LemmaTransformer":
        return self

    def transform(self, X: Iterable[str | None]) -> Array:
        """A missing text gives an empty one."""
        if len(getattr(X, "shape", ())) == 2:
            table = np.asarray(X, object)
            if table.shape[1] != 1:
                raise ValueError(f"Expected one column of texts, not {table.shape[1]}. Pass one, as in table['body'].")
            X = table[:, 0]
        documents = shared_lemmatizer(Path(self.model)).lemmatize_documents(X)
        return objects([" ".join(lemmas or ()) for lemmas in documents])

    def get_feature_names_out(self, input_features: object = None) -> Array:
        return objects(["lemmas"])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array, tags.requires_fit = True, False, False
        return tags
