"""Parts of speech and features, from what the lemmatizer has worked out about each word. It runs only on request."""

import torch
from torch import Tensor, nn

from lemmaflow.layers.dropout import Dropout
from lemmaflow.layers.encoders import Recurrent
from lemmaflow.layers.head import IGNORED


class Tagger(nn.Module):
    """Scores each tag for each word. Rare tags borrow weights from their features, in `labels` [tags, labels]."""

    labels: Tensor

    def __init__(
        self, *, input_width: int, labels: Tensor, context_size: int, hidden_size: int, dropout: float, weight: float
    ) -> None:
        super().__init__()
        self.register_buffer("labels", labels, persistent=False)
        self.rnn = Recurrent("lstm", input_width, context_size, context_size) if context_size else None
        self.hidden = nn.Linear(input_width + 2 * context_size, hidden_size)
        self.by_tag = nn.Linear(hidden_size, labels.shape[0])
        self.by_label = nn.Linear(hidden_size, labels.shape[1], bias=False)
        self.dropout, self.weight = Dropout(dropout), weight

    def forward(self, words: Tensor, counts: Tensor) -> Tensor:
        """Maps words [sequences, words, input_width] to scores [sequences, words, tags]."""
        if self.rnn is not None:
            words = torch.cat([words, self.dropout(self.rnn(words, counts))], dim=2)
        hidden = self.dropout(self.hidden(words).relu())
        weights = self.by_tag.weight + self.labels @ self.by_label.weight
        return nn.functional.linear(hidden, weights, self.by_tag.bias).float()

    def loss(self, scores: Tensor, tags: Tensor) -> Tensor:
        total = nn.functional.cross_entropy(scores, tags, ignore_index=IGNORED, reduction="sum")
        return self.weight * total / len(scores)
