"""Loading a pretrained transformer. A frozen one becomes an ONNX graph at once, and its vectors are cached on disk.

Training then sees just the vectors that the model file will compute, quantised or not.
"""

import hashlib
import logging
import os
import re
import sqlite3
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from lemmaflow.errors import LemmaflowError
from lemmaflow.files import cache_folder
from lemmaflow.heads.codec import RunStage
from lemmaflow.layers.transformer import Transformer, import_transformers
from lemmaflow.model.model_file import ModelFile
from lemmaflow.model.stored_models import MODEL_FILE_NAME
from lemmaflow.runtime.onnx_stages import OnnxStages
from lemmaflow.text.arrays import Arrays
from lemmaflow.text.subwords import STAGE, Subwords
from lemmaflow.training.config.schema import WordEncoderConfig
from lemmaflow.training.export.graphs import quantised_graph, transformer_graph
from lemmaflow.training.pretrained.cache import cached_file

log = logging.getLogger(__name__)

_MOST_PIECES = 256  # longer windows cost more for each word, and tell it no more
_SENTENCES_FOR_STATISTICS = 200
_MOST_UNKNOWN = 0.5  # of the distinct training words


def load_pretrained(
    config: WordEncoderConfig, sentences: Sequence[Sequence[str]]
) -> tuple[Subwords, Transformer | None]:
    """Loads a transformer, and measures its vectors on the training `sentences`. Only one to fine-tune is returned."""
    transformer, subwords = _load(config)
    _check_vocabulary(subwords, sentences, str(config.name))
    if config.fine_tune:

        def run(_: str, inputs: Arrays) -> Arrays:
            with torch.no_grad():
                return {"encoded": transformer(*map(torch.as_tensor, inputs.values())).numpy()}

        return _with_statistics(subwords, run, sentences), transformer

    subwords.frozen_graph = _fingerprint(transformer, config.quantize)
    path = _graph_path(subwords)

    def convert() -> bytes:
        log.info("Converting %s to ONNX. This is done once.", config.name)
        if not config.quantize:
            return transformer_graph(transformer, subwords)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            return quantised_graph(transformer, subwords, Path(scratch))

    cached_file(path, convert)
    frozen = FrozenEncoder(subwords, None)
    for words in tqdm(sentences, "Encoding", unit=" sentences", leave=False, disable=None):
        subwords.encode(frozen, [words])
    return _with_statistics(subwords, frozen, sentences), None


def _load(config: WordEncoderConfig) -> tuple[Transformer, Subwords]:
    transformers, name = import_transformers(), os.path.expanduser(str(config.name))  # Path would turn a Hub's slash
    if not Path(name).is_dir() and str(config.name).startswith((".", "/", "~")):
        raise LemmaflowError(f"model.word_encoder.name={config.name}: there is no such folder.")
    try:
        settings = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        if settings.is_encoder_decoder:
            raise LemmaflowError(f"{name} also has a decoder. Name an encoder, such as FacebookAI/xlm-roberta-base.")
        layers = _layers(config, settings.num_hidden_layers)
        settings.num_hidden_layers = layers[1]
        if getattr(settings, "layer_types", None):
            settings.layer_types = settings.layer_types[: layers[1]]
        options = {"trust_remote_code": False, "attn_implementation": "eager", "dtype": torch.float32}
        model = transformers.AutoModel.from_pretrained(name, config=settings, **options)
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False, add_prefix_space=True)
        stored_tokenizer = tokenizer.backend_tokenizer.to_str()
    except (OSError, ValueError, AttributeError, ImportError) as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise LemmaflowError(
            f"Cannot load the transformer {name}: {cause}. model.word_encoder.name takes a folder, or a model of the "
            "Hugging Face Hub that needs no code of its own."
        ) from None
    most_pieces = min(_MOST_PIECES, getattr(settings, "max_position_embeddings", _MOST_PIECES + 2) - 2)
    # Checkpoints and model files hold these settings, and the transformer is rebuilt from them.
    settings.dtype, settings.name_or_path = torch.float32, ""
    zeros = np.zeros(settings.hidden_size, np.float32)
    subwords = Subwords(stored_tokenizer, most_pieces, layers, zeros, zeros + 1, settings.to_json_string(False))
    return Transformer(model, layers).eval(), subwords


def _check_vocabulary(subwords: Subwords, sentences: Sequence[Sequence[str]], name: str) -> None:
    # For a folder without a tokenizer, transformers makes up an empty one. It would give all words the same piece.
    words = list(dict.fromkeys(word for sentence in _sample(sentences) for word in sentence))
    pieces = Counter(tuple(window.pieces) for word in words for window in subwords.windows([word]))
    if max(pieces.values()) > max(_MOST_UNKNOWN * len(words), 1):
        raise LemmaflowError(
            f"The tokenizer of {name} does not know the training words. Save the tokenizer in the encoder's folder "
            "too, or name an encoder that knows their script."
        )


def _sample(sentences: Sequence[Sequence[str]]) -> Sequence[Sequence[str]]:
    return sentences[:: len(sentences) // _SENTENCES_FOR_STATISTICS + 1]


def _layers(config: WordEncoderConfig, depth: int) -> list[int]:
    # The default is the middle third, which knows most about a word's grammar.
    layers = config.layers or [depth // 3 + 1, max(2 * depth // 3, depth // 3 + 1)]
    if len(layers) != 2 or not 1 <= layers[0] <= layers[1] <= depth:
        raise LemmaflowError(
            f"model.word_encoder.layers takes a first and a last layer from 1 to {depth}, as in [1,{depth}]."
        )
    return list(layers)


def _with_statistics(subwords: Subwords, run: RunStage, sentences: Sequence[Sequence[str]]) -> Subwords:
    vectors = np.concatenate([subwords.encode(run, [words])[0] for words in _sample(sentences)])
    return replace(subwords, mean=vectors.mean(axis=0), deviation=vectors.std(axis=0) + 1e-3)


def _fingerprint(transformer: Transformer, quantize: bool) -> str:
    digest = hashlib.sha256(repr((transformer.layers, quantize)).encode())
    for weights in transformer.state_dict().values():
        digest.update(weights.contiguous().numpy().data)
    return digest.hexdigest()[:32]


def _graph_path(subwords: Subwords) -> Path:
    if not re.fullmatch("[0-9a-f]{32}", str(subwords.frozen_graph)):
        raise LemmaflowError("This checkpoint is damaged: its transformer has no valid hash.")
    return cache_folder("word_encoders") / f"{subwords.frozen_graph}.onnx"


class FrozenEncoder:
    """Runs the transformer's stage, once for each distinct window. `run_folder` is that of a checkpoint."""

    def __init__(self, subwords: Subwords, run_folder: Path | None) -> None:
        self._path, self._subwords = _graph_path(subwords), subwords
        self._model_file = None if self._path.exists() or run_folder is None else run_folder / MODEL_FILE_NAME

    @cached_property
    def graph(self) -> bytes:
        """Reads the ONNX graph, which no checkpoint holds, from the cache or the model file beside the checkpoint."""
        if self._path.exists():
            return self._path.read_bytes()
        if self._model_file and self._model_file.is_file():
            model = ModelFile.parse(self._model_file.read_bytes(), self._model_file)
            if (found := model.preprocessor.subwords) and found.frozen_graph == self._subwords.frozen_graph:
                return model.graphs[STAGE]
        raise LemmaflowError(
            f"This checkpoint lacks its frozen transformer. Put its run's {MODEL_FILE_NAME} beside it."
        )

    @cached_property
    def _stages(self) -> OnnxStages:
        return OnnxStages({STAGE: self.graph}, torch.get_num_threads())

    @cached_property
    def _cache(self) -> sqlite3.Connection:
        # An untrusted model file must not poison the cache that other runs share.
        path = ":memory:" if self._model_file else self._path.with_suffix(".sqlite")
        cache = sqlite3.connect(path, timeout=600, isolation_level=None, check_same_thread=False)
        cache.execute("PRAGMA synchronous = OFF")
        cache.execute("CREATE TABLE IF NOT EXISTS vectors (window BLOB PRIMARY KEY, encoded BLOB)")
        return cache

    def __call__(self, stage: str, inputs: Arrays) -> Arrays:
        window = hashlib.sha256(inputs["pieces"].tobytes() + inputs["pooling"].tobytes()).digest()
        try:
            if row := self._cache.execute("SELECT encoded FROM vectors WHERE window = ?", [window]).fetchone():
                encoded = row[0]
            else:
                encoded = self._stages(stage, inputs)["encoded"].astype(np.float16).tobytes()
                self._cache.execute("INSERT OR IGNORE INTO vectors VALUES (?, ?)", [window, encoded])
        except sqlite3.Error as error:
            remedy = "Free some disk space, delete that file, or point LEMMAFLOW_CACHE at a local disk."
            raise LemmaflowError(f"{self._path.with_suffix('.sqlite')}: {error}. {remedy}") from None
        vectors = np.frombuffer(encoded, np.float16).astype(np.float32)
        return {"encoded": vectors.reshape(*inputs["pooling"].shape[:2], -1)}


def frozen_encoder(subwords: Subwords | None, run_folder: Path | None) -> FrozenEncoder | None:
    return FrozenEncoder(subwords, run_folder) if subwords and subwords.frozen_graph else None
