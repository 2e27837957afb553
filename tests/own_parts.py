import torch
from torch import nn

from lemmaflow.nn import EditTreeHead


class ConvContext(nn.Module):
    def __init__(self, *, input_width, width):
        super().__init__()
        self.convolution = nn.Conv1d(input_width, width, kernel_size=5, padding=2)
        self.output_width = width

    def forward(self, vectors, lengths):
        real = torch.arange(vectors.shape[1], device=vectors.device) < lengths[:, None]
        return self.convolution((vectors * real[:, :, None]).transpose(1, 2)).relu().transpose(1, 2)


class DeepTreeHead(EditTreeHead):
    def __init__(self, *, codec, sizes, hidden_size, **options):
        super().__init__(codec=codec, sizes=sizes, **options)
        self.output = nn.Sequential(
            nn.Linear(sizes.context, hidden_size), nn.Tanh(), nn.Linear(hidden_size, self.output.out_features)
        )


# The example ends here.


class Unexportable(nn.Module):
    def __init__(self, *, input_width):
        super().__init__()
        self.output_width = input_width

    def forward(self, vectors, lengths):
        return torch.special.erfcx(vectors.abs())
