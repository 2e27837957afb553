"""The decoder of Schmitt & Constant (2019): a conditional GRU with Bahdanau attention over the word's characters."""

import torch
from torch import Tensor, nn

from lemmaflow.errors import LemmaflowError
from lemmaflow.heads.attention.codec import POSITIONS, AttentionCodec
from lemmaflow.layers.dropout import Dropout
from lemmaflow.layers.head import Head, Sizes, Tensors
from lemmaflow.text.alphabet import BOUNDARY, PADDING


class AttentionHead(Head):
    codec_class = AttentionCodec
    reads_previous_context = True
    time_axes = {"start": ("states",), "step": ("states", "keys")}

    def __init__(
        self,
        *,
        codec: AttentionCodec,
        sizes: Sizes,
        hidden_size: int = 192,
        attention_size: int = 64,
        embedding_size: int = 32,
        tag_size: int = 8,
        dropout: float = 0.25,
        word_tags: bool = True,
        expression_tag: bool = False,
        position: bool = True,
    ) -> None:
        super().__init__()
        if not sizes.character_state:
            raise LemmaflowError("The attention head reads each character, so it needs model/char_encoder=gru or lstm.")
        counts = {
            "word_tag": len(codec.word_tags) + 1 if word_tags and codec.word_tags else 0,
            "expression_tag": len(codec.expression_tags) + 1 if expression_tag else 0,
            "position": POSITIONS if position else 0,
            "word_count": POSITIONS if position else 0,
        }
        self.features = nn.ModuleDict({name: nn.Embedding(n, tag_size) for name, n in counts.items() if n})
        self.has_context = sizes.has_context
        width = sizes.word + sizes.context * sizes.has_context + tag_size * len(self.features)
        self.initial = nn.Linear(width, hidden_size)
        self.conditioning = nn.Linear(width, hidden_size)
        self.embedding = nn.Embedding(len(codec.alphabet), embedding_size)
        self.first_cell = nn.GRUCell(embedding_size, hidden_size)
        self.key = nn.Linear(sizes.character_state, attention_size)
        self.query = nn.Linear(hidden_size, attention_size, bias=False)
        self.energy = nn.Linear(attention_size, 1, bias=False)
        self.second_cell = nn.GRUCell(sizes.character_state, hidden_size)
        self.hidden = nn.Linear(hidden_size + sizes.character_state + embedding_size, hidden_size)
        self.output = nn.Linear(hidden_size, len(codec.alphabet))
        self.dropout = Dropout(dropout)

    def encode_forms(self, inputs: Tensors, states: Tensor, vectors: Tensor) -> Tensors:
        return {"vector": vectors, "states": states}

    def start(self, words: Tensors) -> Tensors:
        parts = [words["vector"], *([words["context"]] if self.has_context else [])]
        word = torch.cat([*parts, *(table(words[name]) for name, table in self.features.items())], dim=1)
        return {
            "hidden": self.initial(word).tanh(),
            "condition": self.conditioning(word),
            "keys": self.key(words["states"]),
        }

    def _advance(
        self, previous: Tensor, hidden: Tensor, states: Tensor, keys: Tensor, padding: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Takes one step of decoding, and gives the next hidden state and what the output layer reads."""
        hidden = self.first_cell(previous, hidden)
        energies = self.energy((keys + self.query(hidden)[:, None]).tanh())[:, :, 0]
        weights = energies.masked_fill(padding, torch.finfo(energies.dtype).min).softmax(dim=1)
        attended = torch.bmm(weights[:, None].to(states.dtype), states)[:, 0]
        hidden = self.second_cell(attended, hidden)
        return hidden, torch.cat([hidden, attended, previous], dim=1)

    def _predict(self, read: Tensor, condition: Tensor) -> Tensor:
        return self.output(self.dropout((self.hidden(read) + condition).relu())).float()

    def step(self, words: Tensors) -> Tensors:
        previous = self.embedding(words["previous"])
        hidden, read = self._advance(previous, words["hidden"], words["states"], words["keys"], _padding(words))
        return {"next_hidden": hidden, "log_probabilities": self._predict(read, words["condition"]).log_softmax(dim=1)}

    def loss(self, words: Tensors) -> Tensor:
        return self._unpadded_loss(words) if words["spelling"].device.type == "cpu" else self._padded_loss(words)

    def _padded_loss(self, words: Tensors) -> Tensor:
        # All words take all steps, which suits a GPU: counting the words that are left would force a sync.
        targets, start, padding = words["spelling"], self.start(words), _padding(words)
        hidden, reads = start["hidden"], []
        for previous in self.embedding(nn.functional.pad(targets, (1, -1), value=BOUNDARY).T):
            hidden, read = self._advance(previous, hidden, words["states"], start["keys"], padding)
            reads.append(read)
        scores = self._predict(torch.stack(reads), start["condition"]).flatten(0, 1)
        total = nn.functional.cross_entropy(scores, targets.T.flatten(), ignore_index=PADDING, reduction="sum")
        return total / len(targets)

    def _unpadded_loss(self, words: Tensors) -> Tensor:
        # Each step takes only the words that are still being spelled, which suits a CPU. Long lemmas come first.
        order = (words["spelling"] != PADDING).sum(dim=1).argsort(descending=True, stable=True)
        words = {name: values.index_select(0, order) for name, values in words.items()}
        targets, start, padding = words["spelling"], self.start(words), _padding(words)
        wanted = (targets != PADDING).T
        previous = self.embedding(nn.functional.pad(targets, (1, -1), value=BOUNDARY).T).unbind()
        hidden, states, keys, reads = start["hidden"], words["states"], start["keys"], []
        wanted[0, 0] = True  # a batch without a label still needs a gradient for every weight
        for step, active in enumerate(filter(None, wanted.sum(dim=1).tolist())):
            if active < len(hidden):
                width = int(words["lengths"][:active].max())
                hidden, states, keys = hidden[:active], states[:active, :width], keys[:active, :width]
                padding = padding[:active, :width]
            hidden, read = self._advance(previous[step][:active], hidden, states, keys, padding)
            reads.append(read)
        scores = self._predict(torch.cat(reads), start["condition"].index_select(0, wanted.nonzero()[:, 1]))
        total = nn.functional.cross_entropy(scores, targets.T[wanted], ignore_index=PADDING, reduction="sum")
        return total / len(targets)


def _padding(words: Tensors) -> Tensor:
    return torch.arange(words["states"].shape[1], device=words["lengths"].device) >= words["lengths"][:, None]
