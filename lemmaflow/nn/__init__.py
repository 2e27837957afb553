"""The parts of a network, in plain torch. A config names one with `_target_`, and so can name your own."""

from lemmaflow.nn.attention import AttentionHead
from lemmaflow.nn.edit_tree import EditTreeHead
from lemmaflow.nn.embeddings import FixedEmbeddings, NoEmbeddings
from lemmaflow.nn.encoders import NoCharEncoder, NoContextEncoder, RecurrentCharEncoder, RecurrentContextEncoder
from lemmaflow.nn.head import Head, Sizes
from lemmaflow.nn.ranker import RankerHead

__all__ = [
    "AttentionHead",
    "EditTreeHead",
    "FixedEmbeddings",
    "Head",
    "NoCharEncoder",
    "NoContextEncoder",
    "NoEmbeddings",
    "RankerHead",
    "RecurrentCharEncoder",
    "RecurrentContextEncoder",
    "Sizes",
]
