"""Cutting a sentence into a transformer's pieces, and its output back into one vector for each word."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from lemmaflow.errors import LemmaflowError
from lemmaflow.text.arrays import Array, Arrays

STAGE = "word_encoder"
_MOST_PIECES_IN_WORD = 12


@dataclass
class PieceWindow:
    """A stretch of a sentence that fits the transformer. Only the words away from its cut ends get vectors."""

    pieces: Array
    pooling: Array  # [words, pieces]: each row averages one word's pieces

    def inputs(self) -> Arrays:
        return {"pieces": self.pieces[None], "pooling": self.pooling[None]}


@dataclass
class Subwords:
    """All that a model needs of its transformer, but the weights."""

    tokenizer: str  # as JSON
    most_pieces: int  # in a window
    layers: list[int]  # the first and the last of those that are averaged
    mean: Array  # of the training words' vectors
    deviation: Array
    architecture: str  # the transformer's config, as JSON
    frozen_graph: str | None = None  # the hash of a frozen transformer's weights, which names its ONNX graph

    @cached_property
    def _tokenizer(self) -> Any:
        try:
            from tokenizers import Tokenizer
        except ImportError:
            raise LemmaflowError(
                "This model has a transformer, and needs one more package: pip install tokenizers"
            ) from None
        tokenizer = Tokenizer.from_str(self.tokenizer)
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # a user's `<s>` stays text
        return tokenizer

    @cached_property
    def _frame(self) -> tuple[list[int], list[int]]:
        """Gives the special pieces before and after a text."""
        encoded = self._tokenizer.encode("a")
        own = [index for index, sequence in enumerate(encoded.sequence_ids) if sequence is not None]
        return (encoded.ids[: own[0]], encoded.ids[own[-1] + 1 :]) if own else (encoded.ids, [])

    def windows(self, words: Sequence[str]) -> Iterator[PieceWindow]:
        by_word: list[list[int]] = [[] for _ in words]
        text = [word.encode("utf-8", "replace").decode() for word in words]  # the tokenizer refuses lone surrogates
        encoded = self._tokenizer.encode(text, is_pretokenized=True, add_special_tokens=False)
        for piece, word in zip(encoded.ids, encoded.word_ids, strict=True):
            by_word[word].append(piece)
        before, after = self._frame
        room = self.most_pieces - len(before) - len(after)
        by_word = [pieces[-min(_MOST_PIECES_IN_WORD, room // 2) :] for pieces in by_word]
        edges = np.cumsum([0, *map(len, by_word)])
        done = 0
        while done < len(words):
            start = min(int(np.searchsorted(edges, edges[done] - room // 4)), done)
            stop = int(np.searchsorted(edges, edges[start] + room, side="right")) - 1
            kept = stop if stop == len(words) else max(int(np.searchsorted(edges, edges[stop] - room // 4)), done + 1)
            pieces = np.array([*before, *itertools.chain(*by_word[start:stop]), *after] or [0], np.int64)
            pooling = np.zeros((kept - done, len(pieces)), np.float32)
            indexes = edges - edges[start] + len(before)
            for row, word in zip(pooling, range(done, kept), strict=True):
                row[indexes[word] : indexes[word + 1]] = 1 / max(len(by_word[word]), 1)
            yield PieceWindow(pieces, pooling)
            done = kept

    def encode(self, run: Callable[[str, Arrays], Arrays], sentences: Sequence[Sequence[str]]) -> Array:
        """Computes [sentences, words, width]. Each window runs alone, as quantised output depends on the batch."""
        vectors = np.zeros((len(sentences), max(map(len, sentences)), len(self.mean)), np.float32)
        for row, words in zip(vectors, sentences, strict=True):
            parts = [run(STAGE, window.inputs())["encoded"][0] for window in self.windows(words)]
            row[: len(words)] = np.concatenate(parts)
        return vectors

    def training_inputs(self, sentences: Sequence[Sequence[str]]) -> Arrays:
        """Makes all windows one batch. `encoded_indexes` [sentences, words] finds each word in the flat output."""
        windows = [window for words in sentences for window in self.windows(words)]
        sizes = np.array([window.pooling.shape for window in windows])
        most_words, most_pieces = sizes.max(axis=0)
        pieces = np.zeros((len(windows), most_pieces), np.int64)
        pooling = np.zeros((len(windows), most_words, most_pieces), np.float32)
        for row, (window, (words, size)) in enumerate(zip(windows, sizes, strict=True)):
            pieces[row, :size], pooling[row, :words, :size] = window.pieces, window.pooling
        counts = np.array([len(words) for words in sentences])
        indexes = np.zeros((len(sentences), counts.max()), np.int64)
        indexes[np.arange(counts.max()) < counts[:, None]] = np.flatnonzero(np.arange(most_words) < sizes[:, :1])
        is_piece = np.arange(most_pieces) < sizes[:, 1:]
        return {"pieces": pieces, "pooling": pooling, "is_piece": is_piece, "encoded_indexes": indexes}
