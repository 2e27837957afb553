"""Word vectors for the distinct forms of a batch. The frontend looks them up; see `Frontend.embedding_inputs`."""

import torch
from torch import Tensor, nn

from lemmaflow.nn.head import Tensors
from lemmaflow.runtime.frontend import Frontend


class NoEmbeddings(nn.Module):
    output_width = 0

    def __init__(self, *, frontend: Frontend) -> None:
        super().__init__()

    def forward(self, inputs: Tensors) -> Tensor:
        return inputs["lengths"].float()[:, None][:, :0]


class FixedEmbeddings(nn.Module):
    """fastText or word2vec vectors, which training leaves as they are."""

    def __init__(self, *, frontend: Frontend) -> None:
        super().__init__()
        assert frontend.vectors is not None, "the embeddings config names no vectors"
        self.output_width = frontend.vectors.width

    def forward(self, inputs: Tensors) -> Tensor:
        return inputs["word_vectors"]


class LearnedEmbeddings(nn.Module):
    """A vector for each frequent word; `masking` treats that share of them as unknown in training."""

    def __init__(self, *, frontend: Frontend, size: int, masking: float = 0.0) -> None:
        super().__init__()
        self.embedding = nn.Embedding(len(frontend.word_ids) + 1, size)
        nn.init.normal_(self.embedding.weight, std=0.1)
        self.output_width, self.masking = size, masking

    def forward(self, inputs: Tensors) -> Tensor:
        ids = inputs["word_ids"]
        if self.training:
            ids = ids.masked_fill(torch.rand_like(ids.float()) < self.masking, 0)
        return self.embedding(ids)
