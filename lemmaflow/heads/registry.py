"""The one list of heads. Each has a codec, which needs no torch, and a module and targets, which load on demand."""

import pkgutil
from dataclasses import dataclass
from typing import Any

from lemmaflow.heads.attention.codec import AttentionCodec
from lemmaflow.heads.codec import Codec
from lemmaflow.heads.edit_tree.codec import EditTreeCodec
from lemmaflow.heads.ranker.codec import RankerCodec


@dataclass(frozen=True)
class HeadSpec:
    codec: type[Codec[Any, Any]]
    module: str
    targets: str

    def module_class(self) -> Any:
        return pkgutil.resolve_name(f"lemmaflow.heads.{self.codec.name}.module:{self.module}")

    def targets_class(self) -> Any:
        return pkgutil.resolve_name(f"lemmaflow.heads.{self.codec.name}.targets:{self.targets}")


# A codec's name is its folder's, and is stored in checkpoints and model files: never rename one.
HEADS = {
    spec.codec.name: spec
    for spec in (
        HeadSpec(RankerCodec, "RankerHead", "RankerTargets"),
        HeadSpec(EditTreeCodec, "EditTreeHead", "EditTreeTargets"),
        HeadSpec(AttentionCodec, "AttentionHead", "AttentionTargets"),
    )
}
