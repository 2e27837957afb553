"""A trainable lemmatizer for words in context and for multiword expressions."""

import importlib
import os
from typing import TYPE_CHECKING, Any

from lemmaflow.errors import LemmaflowError

if TYPE_CHECKING:
    from lemmaflow.get.models import get_model
    from lemmaflow.lemmatizer import Lemmatizer
    from lemmaflow.terms.term import Term
    from lemmaflow.text.words import Reading, ScoredLemma, TermMatch, Token, Word

__version__ = "0.4.0"
__all__ = [
    "LemmaflowError",
    "Lemmatizer",
    "Reading",
    "ScoredLemma",
    "Term",
    "TermMatch",
    "Token",
    "Word",
    "__version__",
    "get_model",
]
_MODULES = {
    "Lemmatizer": "lemmatizer",
    "Reading": "text.words",
    "ScoredLemma": "text.words",
    "Term": "terms.term",
    "TermMatch": "text.words",
    "Token": "text.words",
    "Word": "text.words",
    "get_model": "get.models",
}

# onnxruntime reports its use to Microsoft unless this is set before anything, torch's exporter included, imports it.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `lemmaflow --help` does not wait for numpy and onnxruntime.
    if name in _MODULES:
        return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
    raise AttributeError(f"module 'lemmaflow' has no attribute {name!r}")
