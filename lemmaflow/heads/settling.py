"""What a head offers beyond `Codec` if it can settle words: choose their lemma by the form alone, in any sentence."""

from dataclasses import dataclass
from typing import TypeVar

from lemmaflow.heads.codec import Codec, CodecOptions, Data, FormRows
from lemmaflow.text.arrays import Array


@dataclass(frozen=True)
class SettlingOptions(CodecOptions):
    settles_at: float | None = None  # the threshold of `SettlingRows.certainty`; None settles nothing
    settling_cost: float = 0.0  # points of accuracy; after training, the threshold is lowered as far as this allows
    stores_guessed_forms: bool = False  # in the model file, for speed; a model with word lists always does


@dataclass
class SettlingRows(FormRows):
    lemma: Array  # the best by the form alone
    certainty: Array  # of that lemma
    is_settled: Array


Rows = TypeVar("Rows", bound=SettlingRows)


class SettlingCodec(Codec[Data, Rows]):
    options: SettlingOptions
