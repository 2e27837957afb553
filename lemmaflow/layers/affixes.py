"""A character encoder without an RNN. Inflection shows at a word's ends, so one layer over those is nearly as good."""

import torch
from torch import Tensor, nn

from lemmaflow.text.alphabet import PADDING


class AffixCharEncoder(nn.Module):
    """Encodes a form's `first` and `last` characters. It has no state for each character, which attention needs."""

    state_width = 0

    def __init__(self, *, alphabet_size: int, embedding_size: int, hidden_size: int, first: int, last: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(alphabet_size, embedding_size, padding_idx=PADDING)
        self.linear = nn.Linear((first + last) * embedding_size, hidden_size)
        self.first, self.last, self.output_width = first, last, hidden_size

    def forward(self, characters: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        padded = nn.functional.pad(characters, (self.last, self.first), value=PADDING)
        ending = padded.gather(1, lengths[:, None] + torch.arange(self.last, device=lengths.device))
        affixes = torch.cat([padded[:, self.last : self.last + self.first], ending], dim=1)
        states = characters.float()[:, :, None][:, :, :0]
        return states, self.linear(self.embedding(affixes).flatten(1)).relu()
