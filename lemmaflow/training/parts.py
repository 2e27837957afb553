"""A model's architecture as plain data. Built-in parts have stable names, so that their code can move."""

import dataclasses
import functools
import inspect
import os
import pkgutil
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from lemmaflow import nn
from lemmaflow.errors import LemmaflowError
from lemmaflow.heads.codec import CodecOptions
from lemmaflow.heads.registry import HEADS, HeadSpec
from lemmaflow.layers.network import Network
from lemmaflow.layers.tagger import Tagger
from lemmaflow.layers.transformer import WordEncoder
from lemmaflow.model.preprocessor import Preprocessor
from lemmaflow.stored import Json, from_stored, to_stored
from lemmaflow.training.config.schema import EmbeddingsConfig, ModelConfig, TaggerConfig, WordEncoderConfig

# Stored in checkpoints: never rename one.
BUILT_IN: dict[str, dict[str, type]] = {
    "char_encoder": {"recurrent": nn.RecurrentCharEncoder, "affixes": nn.AffixCharEncoder, "none": nn.NoCharEncoder},
    "embeddings": {"fixed": nn.FixedEmbeddings, "none": nn.NoEmbeddings},
    "context_encoder": {"recurrent": nn.RecurrentContextEncoder, "none": nn.NoContextEncoder},
    "head": {name: spec.module_class() for name, spec in HEADS.items()},
}


def import_class(path: str) -> Any:
    """Returns the class that a `_target_` names."""
    try:
        return pkgutil.resolve_name(path)
    except (ImportError, AttributeError, ValueError) as error:
        raise LemmaflowError(f"Cannot import {path} ({error}). Install its module, or put it on PYTHONPATH.") from None


@dataclass
class Part:
    """One part of a network. It has the `name` of a built-in class, or the import path of the user's own."""

    options: Json
    name: str | None = None
    own_class: str | None = None

    @classmethod
    def from_config(cls, slot: str, config: Json) -> "Part":
        options = dict(config)
        target = options.pop("_target_")
        names = {part: name for name, part in BUILT_IN[slot].items()}
        name = names.get(import_class(target))
        return cls(options, name, None if name else target)


@dataclass
class Architecture:
    parts: dict[str, Part]  # by slot
    dropout: float
    word_size: int | None
    separator_size: int
    tagger: TaggerConfig | None = None
    word_encoder: WordEncoderConfig | None = None

    @classmethod
    def from_config(cls, model: ModelConfig, embeddings: EmbeddingsConfig) -> "Architecture":
        """Makes the architecture from a config. The user wrote these `_target_`s, so they may name any class."""
        configs = {slot: embeddings.part if slot == "embeddings" else getattr(model, slot) for slot in BUILT_IN}
        parts = {slot: Part.from_config(slot, config) for slot, config in configs.items()}
        word_encoder = model.word_encoder if model.word_encoder.name else None
        return cls(parts, model.dropout, model.word_size, model.separator_size, model.tagger, word_encoder)

    def to_stored(self) -> Json:
        stored = to_stored(self)
        if self.word_encoder:
            stored["word_encoder"]["name"] = self.word_encoder_name
        for slot, part in stored.pop("parts").items():
            stored[slot] = {"options": part.options} | ({"name": part.name} if part.name else {"class": part.own_class})
        return stored

    @classmethod
    def from_stored(cls, stored: Json, allowed: Collection[str]) -> "Architecture":
        """Restores a stored architecture. A file's own classes are imported only if the user has `allowed` them."""
        parts = {}
        for slot in BUILT_IN:
            part = stored.pop(slot)
            if "class" in part and part["class"] not in allowed:
                raise LemmaflowError(
                    f"This checkpoint uses the class {part['class']!r}, which is not part of lemmaflow. "
                    f"If you trust it, allow it: allow_classes=[{part['class']}], or --allow-class {part['class']}"
                )
            parts[slot] = Part(part["options"], part.get("name"), part.get("class"))
        return from_stored(cls, stored | {"parts": parts})

    @property
    def own_classes(self) -> list[str]:
        return [part.own_class for part in self.parts.values() if part.own_class]

    @property
    def word_encoder_name(self) -> str | None:
        """The word encoder's name as others may see it: that on the Hub, or the last part of a folder's path."""
        name = self.word_encoder.name if self.word_encoder else None
        is_folder = name and (name.startswith((".", "/", "~")) or os.path.isdir(name))
        return os.path.basename(os.path.abspath(str(name))) if is_folder else name

    def _class(self, slot: str) -> Any:
        part = self.parts[slot]
        return import_class(part.own_class) if part.own_class else BUILT_IN[slot][str(part.name)]

    @property
    def head_spec(self) -> HeadSpec:
        head = self._class("head")
        if not hasattr(head, "codec_class"):
            raise LemmaflowError(f"{head.__name__} is no head. Derive it from one of the heads in lemmaflow.nn.")
        return HEADS[head.codec_class.name]

    def codec_options(self) -> CodecOptions:
        """Picks the codec's options from the head's, and checks them."""
        given, options_class = self.parts["head"].options, self.head_spec.codec.options_class
        options = {field.name: given.get(field.name, field.default) for field in dataclasses.fields(options_class)}
        for field in dataclasses.fields(options_class):
            value = options[field.name]
            if field.type in (bool, int) and (type(value) is not field.type or (field.type is int and value < 1)):
                kind = "true or false" if field.type is bool else "a positive whole number"
                raise LemmaflowError(f"model.head.{field.name} must be {kind}, not {value!r}.")
        return options_class(**options)

    def build(self, preprocessor: Preprocessor) -> Network:
        def build_part(slot: str, **sizes: Any) -> Any:
            part, options = self._class(slot), self.parts[slot].options
            if slot == "head":
                options = {key: value for key, value in options.items() if key not in vars(preprocessor.codec.options)}
            try:
                inspect.signature(part).bind(**sizes, **options)
                return part(**sizes, **options)
            except (TypeError, ValueError, RuntimeError) as error:
                raise LemmaflowError(f"Cannot build the {slot} {part.__name__} from {options}: {error}") from None

        word_encoder = None
        if self.word_encoder and preprocessor.subwords:
            dropout, gain = self.word_encoder.dropout, self.word_encoder.gain
            word_encoder = functools.partial(WordEncoder, preprocessor.subwords, dropout=dropout, gain=gain)
        return Network(
            preprocessor,
            **{slot: functools.partial(build_part, slot) for slot in BUILT_IN},
            dropout=self.dropout,
            word_size=self.word_size,
            separator_size=self.separator_size,
            tagger=functools.partial(Tagger, **vars(self.tagger)) if self.tagger else None,
            word_encoder=word_encoder,
        )
