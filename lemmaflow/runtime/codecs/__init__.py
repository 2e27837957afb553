"""The torch-free half of each head: strings into arrays, and scores back into strings."""

from lemmaflow.runtime.codecs.attention import AttentionCodec
from lemmaflow.runtime.codecs.base import Codec
from lemmaflow.runtime.codecs.edit_tree import EditTreeCodec
from lemmaflow.runtime.codecs.ranker import RankerCodec

CODECS: dict[str, type[Codec]] = {codec.name: codec for codec in (EditTreeCodec, AttentionCodec, RankerCodec)}
