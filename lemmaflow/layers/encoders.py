"""Character and context encoders."""

import torch
from torch import Tensor, nn

from lemmaflow.errors import LemmaflowError
from lemmaflow.text.alphabet import PADDING

_CELLS = {"lstm": nn.LSTM, "gru": nn.GRU}


def pick(states: Tensor, indexes: Tensor) -> Tensor:
    """Picks from states [batch, time, width] those at indexes [batch, n], and gives [batch, n, width].

    It copies whole rows, which is faster than `gather`.
    """
    offsets = torch.arange(states.shape[0], device=states.device)[:, None] * states.shape[1]
    return nn.functional.embedding(indexes + offsets, states.flatten(0, 1))


class Recurrent(nn.Module):
    """A two-way RNN made of two one-way ones, the second of which reads each input reversed within its length.

    That is as exact as packing the sequences, and faster.
    """

    def __init__(self, cell: str, input_width: int, forward_width: int, backward_width: int) -> None:
        super().__init__()
        if cell not in _CELLS:
            raise LemmaflowError(f"Unknown cell {cell!r}. Choose from: {', '.join(_CELLS)}.")
        self.rightwards = _CELLS[cell](input_width, forward_width, batch_first=True)
        self.leftwards = _CELLS[cell](input_width, backward_width, batch_first=True) if backward_width else None
        self.width = forward_width + backward_width

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        """Maps inputs [batch, time, width] to states [batch, time, self.width]. Those past a length mean nothing."""
        if inputs.device.type == "cpu" and torch.is_autocast_enabled("cpu"):
            with torch.autocast("cpu", enabled=False):  # oneDNN's bf16 LSTM crashes on processors without AVX-512
                return self.forward(inputs.float(), lengths)
        states = self.rightwards(inputs)[0]
        if self.leftwards is None:
            return states
        mirror = (lengths[:, None] - 1 - torch.arange(inputs.shape[1], device=inputs.device)).clamp(min=0)
        return torch.cat([states, pick(self.leftwards(pick(inputs, mirror))[0], mirror)], dim=2)


class Window(nn.Module):
    """One layer over a word and its neighbours, which stands in for an RNN and can run for any word alone."""

    def __init__(self, input_width: int, width: int, reach: int, sees_ahead: bool) -> None:
        super().__init__()
        self.reach, self.seen = reach, reach + 1 + reach * sees_ahead
        self.linear = nn.Linear(self.seen * input_width, width)
        self.width = width

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        """Maps inputs [batch, time, width] to states [batch, time, self.width]."""
        time = inputs.shape[1]
        is_word = torch.arange(time, device=inputs.device) < lengths[:, None]
        padded = nn.functional.pad(inputs * is_word[:, :, None], (0, 0, self.reach, self.reach))
        return self.linear(torch.cat([padded[:, step : step + time] for step in range(self.seen)], dim=2)).relu()

    def of_middle(self, parts: list[Tensor]) -> Tensor:
        """Gives the state of each window's middle word, as [words, self.width].

        The inputs come in `parts`, each [words, 2 * reach + 1, width] and 0 beyond the sentence. Each part is
        multiplied by its own weights, since joining the parts would take longer than the layer does.
        """
        unseen = 2 * self.reach + 1 - self.seen
        weights = nn.functional.pad(self.linear.weight.view(self.width, self.seen, -1), (0, 0, 0, unseen))
        total: Tensor = self.linear.bias
        for part, own in zip(parts, weights.split([int(part.shape[2]) for part in parts], dim=2), strict=True):
            total = torch.addmm(total, part.flatten(1), own.flatten(1).T)
        return total.relu()


class RecurrentCharEncoder(nn.Module):
    """Encodes a form's characters with an RNN. `backward_size=0` reads left to right only."""

    def __init__(
        self,
        *,
        alphabet_size: int,
        cell: str,
        embedding_size: int,
        hidden_size: int,
        backward_size: int | None = None,
    ) -> None:
        super().__init__()
        self.embedding = nn.Embedding(alphabet_size, embedding_size, padding_idx=PADDING)
        self.rnn = Recurrent(cell, embedding_size, hidden_size, hidden_size if backward_size is None else backward_size)
        self.hidden_size = hidden_size
        self.state_width = self.output_width = self.rnn.width

    def forward(self, characters: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """Maps characters [forms, time] to states [forms, time, state_width] and vectors [forms, output_width]."""
        inputs = self.embedding(characters)
        in_groups = self.training and inputs.device.type == "cpu"
        states = self._in_two_groups(inputs, lengths) if in_groups else self.rnn(inputs, lengths)
        last = pick(states, lengths[:, None] - 1)[:, 0, : self.hidden_size]
        return states, torch.cat([last, states[:, 0, self.hidden_size :]], dim=1)

    def _in_two_groups(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        """Runs the RNN on the short and on the long words apart, since most of a batch is padding for its long ones."""
        sorted_lengths, order = lengths.sort(stable=True)
        count, time = inputs.shape[:2]
        saved = (time - sorted_lengths) * torch.arange(1, count + 1, device=lengths.device)
        split = int(saved.argmax()) + 1
        if split >= count:
            return self.rnn(inputs, lengths)
        short_time = int(sorted_lengths[split - 1])
        short = self.rnn(inputs[:, :short_time].index_select(0, order[:split]), sorted_lengths[:split])
        long = self.rnn(inputs.index_select(0, order[split:]), sorted_lengths[split:])
        return torch.cat([nn.functional.pad(short, (0, 0, 0, time - short_time)), long]).index_select(
            0, order.argsort()
        )


class NoCharEncoder(nn.Module):
    state_width = output_width = 0

    def __init__(self, *, alphabet_size: int) -> None:
        super().__init__()

    def forward(self, characters: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        states = characters.float()[:, :, None][:, :, :0]
        return states, states[:, 0]


class RecurrentContextEncoder(nn.Module):
    """Encodes each word in its context. With `cell="window"` it is no RNN, and sees `reach` words to each side."""

    def __init__(
        self, *, input_width: int, cell: str, hidden_size: int, bidirectional: bool = True, reach: int = 2
    ) -> None:
        super().__init__()
        backward_size = hidden_size if bidirectional else 0
        self.rnn: Recurrent | Window
        if cell == "window":
            self.rnn = Window(input_width, hidden_size + backward_size, reach, sees_ahead=bidirectional)
        else:
            self.rnn = Recurrent(cell, input_width, hidden_size, backward_size)
        self.output_width = self.rnn.width
        self.window_reach = reach if cell == "window" else 0

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        """Maps vectors [sequences, words, input_width] to [sequences, words, output_width]."""
        return self.rnn(vectors, lengths)

    def of_middle(self, parts: list[Tensor]) -> Tensor:
        """Encodes single words from their neighbours. An encoder that declares a `window_reach` must have this."""
        assert isinstance(self.rnn, Window)
        return self.rnn.of_middle(parts)


class NoContextEncoder(nn.Module):
    def __init__(self, *, input_width: int) -> None:
        super().__init__()
        self.output_width = input_width

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        return vectors
