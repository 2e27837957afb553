"""Training with Lightning. docs/extending.md shows how to use these names from Python."""

import importlib
import os
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lemmaflow.training.config.composition import load_config
    from lemmaflow.training.datamodules import TokenDataModule, TypeDataModule
    from lemmaflow.training.module import LemmaModule

__all__ = ["LemmaModule", "TokenDataModule", "TypeDataModule", "load_config"]
_MODULES = {"LemmaModule": "module", "load_config": "config.composition"}

# torch would send some products on CUDA to Triton, which needs a C compiler and Python's headers at run time.
os.environ.setdefault("TORCH_DISABLE_NATIVE_JIT", "1")
# On a CPU it would keep the LSTM kernels of a thousand batch shapes, which take 0.7 GB and save no time.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "32")


def __getattr__(name: str) -> Any:
    # Imported on first use, so that a mistake in a config is reported without waiting for torch.
    if name in __all__:
        return getattr(importlib.import_module(f"{__name__}.{_MODULES.get(name, 'datamodules')}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
