"""lemmaflow inside other libraries. spaCy finds its pipe by itself."""

from typing import TYPE_CHECKING, Any

from lemmaflow.errors import import_extra
from lemmaflow.integrations.data_frames import lemmatize_batch

if TYPE_CHECKING:
    from lemmaflow.integrations.scikit_learn import LemmaTransformer

__all__ = ["LemmaTransformer", "lemmatize_batch"]


def __getattr__(name: str) -> Any:
    if name == "LemmaTransformer":
        import_extra("sklearn", "sklearn")
        from lemmaflow.integrations.scikit_learn import LemmaTransformer

        return LemmaTransformer
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
