"""The one network class, which composes a character encoder, word vectors, a context encoder and a head."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from lemmaflow.errors import LemmaflowError
from lemmaflow.nn.dropout import Dropout
from lemmaflow.nn.encoders import NoContextEncoder
from lemmaflow.nn.head import Head, Sizes, Tensors
from lemmaflow.runtime.frontend import Frontend


class Network(nn.Module):
    """Each part comes as a constructor that still lacks its input sizes.

    `word_size` projects a form's vector to that width. `separator_size` shows the context encoder what follows
    each word. The published models have neither.
    """

    def __init__(
        self,
        frontend: Frontend,
        *,
        char_encoder: Callable[..., nn.Module],
        embeddings: Callable[..., nn.Module],
        context_encoder: Callable[..., nn.Module],
        head: Callable[..., Head],
        dropout: float,
        word_size: int | None,
        separator_size: int,
    ) -> None:
        super().__init__()
        self.char_encoder = char_encoder(alphabet_size=len(frontend.codec.alphabet))
        self.embeddings = embeddings(frontend=frontend)
        width = _declared(self.char_encoder, "output_width") + _declared(self.embeddings, "output_width")
        if not width:
            raise LemmaflowError("With model/char_encoder=none and embeddings=none, a word has no vector. Keep one.")
        self.projection = nn.Linear(width, word_size) if word_size else nn.Identity()
        width = word_size or width
        self.separators = nn.Embedding(frontend.separator_count, separator_size) if separator_size else None
        self.context_encoder = context_encoder(input_width=width + separator_size)
        self.sizes = Sizes(
            character_state=_declared(self.char_encoder, "state_width"),
            word=width,
            context=_declared(self.context_encoder, "output_width"),
            has_context=not isinstance(self.context_encoder, NoContextEncoder),
        )
        self.head = head(codec=frontend.codec, sizes=self.sizes)
        self.dropout = Dropout(dropout)

    def stage(self, name: str, inputs: Tensors) -> Tensors:
        """One of the steps that the predictor runs, and that export turns into a graph each."""
        return getattr(self if name in ("forms", "context") else self.head, name)(inputs)

    def forms(self, inputs: Tensors) -> Tensors:
        states, vectors = self.char_encoder(inputs["characters"], inputs["lengths"])
        _check_width(self.char_encoder, states, self.sizes.character_state)
        _check_width(self.char_encoder, vectors, _declared(self.char_encoder, "output_width"))
        parts = [vectors] if self.char_encoder.output_width else []
        if self.embeddings.output_width:
            parts.append(self.embeddings(inputs))
        return self.head.encode_forms(inputs, states, self.projection(self.dropout(torch.cat(parts, dim=1))))

    def context(self, inputs: Tensors) -> Tensors:
        vectors = inputs["vectors"]
        if self.separators is not None:
            vectors = torch.cat([vectors, self.separators(inputs["follows"])], dim=2)
        context = self.context_encoder(vectors, inputs["counts"])
        _check_width(self.context_encoder, context, self.sizes.context)
        if self.head.reads_previous_context:
            context = torch.cat([torch.zeros_like(context[:, :1]), context[:, :-1]], dim=1)
        return {"context": self.dropout(context)}

    def forward(self, batch: dict[str, Tensors]) -> Tensor:
        """The loss of a batch: `forms` by distinct form, `sequences` by sentence, and `words` flat."""
        forms, sequences = self.forms(batch["forms"]), batch["sequences"]
        rows = sequences["rows"]
        context = self.context({**sequences, "vectors": nn.functional.embedding(rows, forms["vector"])})["context"]
        real = (
            (torch.arange(rows.shape[1], device=rows.device) < sequences["counts"][:, None]).flatten().nonzero()[:, 0]
        )
        words = {name: values.index_select(0, rows.flatten()[real]) for name, values in forms.items()}
        return self.head.loss({**words, **batch["words"], "context": context.flatten(0, 1).index_select(0, real)})


def _declared(part: nn.Module, name: str) -> int:
    if not isinstance(width := getattr(part, name, None), int):
        raise LemmaflowError(f"{type(part).__name__} must declare `{name}`, so that the next part can be sized.")
    return width


def _check_width(part: nn.Module, output: Tensor, declared: int) -> None:
    if not torch.jit.is_tracing() and output.shape[-1] != declared:
        raise LemmaflowError(f"{type(part).__name__} declares a width of {declared}, but gives {output.shape[-1]}.")
