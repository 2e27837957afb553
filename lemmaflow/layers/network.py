"""The one network class, which composes a character encoder, word vectors, a context encoder and a head."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from lightning_utilities import apply_to_collection
from torch import Tensor, nn

from lemmaflow.errors import LemmaflowError
from lemmaflow.layers.dropout import Dropout
from lemmaflow.layers.encoders import NoContextEncoder
from lemmaflow.layers.head import Head, Sizes, Tensors, copy_weights
from lemmaflow.layers.tagger import Tagger
from lemmaflow.layers.transformer import WordEncoder
from lemmaflow.text import subwords


@dataclass
class Batch:
    forms: Tensors  # the inputs of each distinct form
    sequences: Tensors  # by sentence or expression: each word's form (`rows`) and separator (`follows`), and `counts`
    indexes: Tensor  # of the real words in the flattened, padded sequences
    words: Tensors  # each word's targets and other inputs, flat
    tags: Tensor | None = None  # each word's, for the tagger

    def pin_memory(self) -> "Batch":
        """Copies the batch to pinned memory. A DataLoader calls this, since it does not look into dataclasses."""
        return apply_to_collection(self, Tensor, Tensor.pin_memory)


class Network(nn.Module):
    """A model's whole network. Each part comes as a constructor that still lacks its input sizes.

    `word_size` projects a form's vector to that width. `separator_size` shows the context encoder what follows
    each word. The published models have neither.
    """

    def __init__(
        self,
        preprocessor: Any,
        *,
        char_encoder: Callable[..., nn.Module],
        embeddings: Callable[..., nn.Module],
        context_encoder: Callable[..., nn.Module],
        head: Callable[..., Head],
        dropout: float,
        word_size: int | None,
        separator_size: int,
        tagger: Callable[..., Tagger] | None = None,
        word_encoder: Callable[[int, int], WordEncoder] | None = None,
    ) -> None:
        super().__init__()
        self.char_encoder = char_encoder(alphabet_size=len(preprocessor.codec.alphabet))
        self.embeddings = embeddings(vectors=preprocessor.vectors)
        width = _declared(self.char_encoder, "output_width") + _declared(self.embeddings, "output_width")
        if not width:
            raise LemmaflowError("With model/char_encoder=none and embeddings=none, a word has no vector. Keep one.")
        self.projection = nn.Linear(width, word_size) if word_size else nn.Identity()
        width = word_size or width
        self.separators = nn.Embedding(preprocessor.separator_count, separator_size) if separator_size else None
        self.context_encoder = context_encoder(input_width=width + separator_size)
        self.context_reach: int = getattr(self.context_encoder, "window_reach", 0)  # 0 is the whole sentence
        self.sizes = Sizes(
            character_state=_declared(self.char_encoder, "state_width"),
            word=width,
            context=_declared(self.context_encoder, "output_width"),
            has_context=not isinstance(self.context_encoder, NoContextEncoder),
        )
        self.head = head(codec=preprocessor.codec, sizes=self.sizes)
        self.dropout = Dropout(dropout)
        self.tagger: Tagger | None = None
        if tagger and preprocessor.tag_set:
            labels = torch.as_tensor(preprocessor.tag_set.label_matrix())
            self.tagger = tagger(input_width=self.sizes.word + self.sizes.context, labels=labels)
        self.word_encoder = word_encoder(self.sizes.word, self.sizes.context) if word_encoder else None

    def stage(self, name: str, inputs: Tensors) -> Tensors:
        """Runs the stage with this name. The predictor runs the stages, and export turns each into a graph."""
        if name == subwords.STAGE:
            return {"encoded": self._fine_tuned(inputs)}
        return getattr(self if name in ("forms", "context", "context_of_middle", "tags") else self.head, name)(inputs)

    def time_axes(self, stage: str) -> tuple[str, ...]:
        """Names the inputs of a stage whose second axis is time."""
        own: dict[str, tuple[str, ...]] = {
            "forms": ("characters",),
            "context": ("vectors", "follows", "encoded"),
            "tags": ("vectors", "context"),
            subwords.STAGE: ("pieces", "pooling"),
        }
        return (own | self.head.time_axes).get(stage, ()) + ("states",)

    def inherit(self, older: "Network") -> None:
        for name, part in self.named_children():
            if part is self.head:
                self.head.inherit(older.head)
            elif (older_part := getattr(older, name)) is not None:
                copy_weights(older_part, part)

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
        if self.word_encoder is not None:
            for_input, for_output = self.word_encoder(inputs["encoded"])
            vectors = vectors + for_input
        if self.separators is not None:
            vectors = torch.cat([vectors, self.separators(inputs["follows"])], dim=2)
        context = self.context_encoder(vectors, inputs["counts"])
        _check_width(self.context_encoder, context, self.sizes.context)
        if self.word_encoder is not None:
            context = context + for_output
        if self.head.reads_previous_context:
            context = torch.cat([torch.zeros_like(context[:, :1]), context[:, :-1]], dim=1)
        return {"context": self.dropout(context)}

    def context_of_middle(self, inputs: Tensors) -> Tensors:
        """Encodes the context of words that each come with their neighbours. It needs a window encoder."""
        parts = [inputs["vectors"]]
        if self.separators is not None:
            parts.append(self.separators(inputs["follows"]) * inputs["is_word"][:, :, None])
        return {"context": self.context_encoder.of_middle(parts)}  # type: ignore[operator]

    def _fine_tuned(self, inputs: Tensors) -> Tensor:
        assert self.word_encoder is not None and self.word_encoder.transformer is not None
        return self.word_encoder.transformer(inputs["pieces"], inputs["pooling"], inputs.get("is_piece"))

    def tags(self, inputs: Tensors) -> Tensors:
        assert self.tagger is not None
        scores = self.tagger(torch.cat([inputs["vectors"], inputs["context"]], dim=2), inputs["counts"])
        return {"log_probabilities": scores.log_softmax(dim=2)}

    def forward(self, batch: Batch) -> Tensor:
        """Computes the batch's loss: the head's, plus the tagger's if there is one."""
        forms, rows = self.forms(batch.forms), batch.sequences["rows"]
        vectors = nn.functional.embedding(rows, forms["vector"])
        sequences = batch.sequences | {"vectors": vectors}
        if "pieces" in sequences:
            encoded = self._fine_tuned(sequences).flatten(0, 1)
            sequences["encoded"] = nn.functional.embedding(sequences["encoded_indexes"], encoded)
        context = self.context(sequences)["context"]
        form_of_word = rows.flatten()[batch.indexes]
        words = {name: values.index_select(0, form_of_word) for name, values in forms.items()}
        words["context"] = context.flatten(0, 1).index_select(0, batch.indexes)
        loss = self.head.loss(words | batch.words)
        if self.tagger is None:
            return loss
        assert batch.tags is not None
        scores = self.tagger(torch.cat([vectors, context], dim=2), batch.sequences["counts"])
        return loss + self.tagger.loss(scores.flatten(0, 1).index_select(0, batch.indexes), batch.tags)


def _declared(part: nn.Module, name: str) -> int:
    if not isinstance(width := getattr(part, name, None), int):
        raise LemmaflowError(f"{type(part).__name__} must declare `{name}`, so that the next part can be sized.")
    return width


def _check_width(part: nn.Module, output: Tensor, declared: int) -> None:
    if not torch.jit.is_tracing() and output.shape[-1] != declared:
        raise LemmaflowError(f"{type(part).__name__} declares a width of {declared}, but gives {output.shape[-1]}.")
