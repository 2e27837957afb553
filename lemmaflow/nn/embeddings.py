"""Word vectors for the distinct forms of a batch. The frontend looks them up; see `Frontend.embedding_inputs`."""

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
