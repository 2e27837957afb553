"""The parts of a network, in plain torch. A config names one with `_target_`, and so can name your own."""

from lemmaflow.heads.attention.module import AttentionHead
from lemmaflow.heads.edit_tree.module import EditTreeHead
from lemmaflow.heads.ranker.module import RankerHead
from lemmaflow.layers.affixes import AffixCharEncoder
from lemmaflow.layers.embeddings import FixedEmbeddings, NoEmbeddings
from lemmaflow.layers.encoders import NoCharEncoder, NoContextEncoder, RecurrentCharEncoder, RecurrentContextEncoder
from lemmaflow.layers.head import Head, Sizes

__all__ = [
    "AffixCharEncoder",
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
