"""Word vectors for the distinct forms of a batch. `Preprocessor.embedding_inputs` looks them up."""

from torch import Tensor, nn

from lemmaflow.layers.head import Tensors
from lemmaflow.text.vectors import WordVectors


class NoEmbeddings(nn.Module):
    output_width = 0

    def __init__(self, *, vectors: WordVectors | None) -> None:
        super().__init__()

    def forward(self, inputs: Tensors) -> Tensor:
        return inputs["lengths"].float()[:, None][:, :0]


class FixedEmbeddings(nn.Module):
    """fastText or word2vec vectors, which training leaves as they are."""

    def __init__(self, *, vectors: WordVectors | None) -> None:
        super().__init__()
        assert vectors is not None, "the embeddings config names no vectors"
        self.output_width = vectors.width

    def forward(self, inputs: Tensors) -> Tensor:
        return inputs["word_vectors"]
