"""A model's architecture as plain data. Built-in parts have stable names, so that their code can move."""

import functools
import inspect
import pkgutil
from collections.abc import Collection
from typing import Any

from lemmaflow import nn
from lemmaflow.errors import LemmaflowError
from lemmaflow.nn.network import Network
from lemmaflow.runtime.frontend import Frontend

Architecture = dict[str, Any]

# Stored in checkpoints: never rename one.
BUILT_IN: dict[str, dict[str, Any]] = {
    "char_encoder": {"recurrent": nn.RecurrentCharEncoder, "none": nn.NoCharEncoder},
    "embeddings": {"fixed": nn.FixedEmbeddings, "none": nn.NoEmbeddings},
    "context_encoder": {"recurrent": nn.RecurrentContextEncoder, "none": nn.NoContextEncoder},
    "head": {"edit_tree": nn.EditTreeHead, "attention": nn.AttentionHead, "ranker": nn.RankerHead},
}
_NETWORK_OPTIONS = ("dropout", "word_size", "separator_size")


def _import(path: str) -> Any:
    try:
        return pkgutil.resolve_name(path)
    except (ImportError, AttributeError, ValueError) as error:
        raise LemmaflowError(f"Cannot import {path} ({error}). Install its module, or put it on PYTHONPATH.") from None


def describe(model: dict[str, Any], embeddings: dict[str, Any]) -> Architecture:
    """From the config, whose `_target_`s the user wrote and so may name any class."""
    architecture = {name: model[name] for name in _NETWORK_OPTIONS}
    for slot, built_in in BUILT_IN.items():
        options = dict(embeddings["part"] if slot == "embeddings" else model[slot])
        target = options.pop("_target_")
        name = {part: name for name, part in built_in.items()}.get(_import(target))
        architecture[slot] = {**({"name": name} if name else {"class": target}), "options": options}
    return architecture


def own_classes(architecture: Architecture) -> list[str]:
    return [architecture[slot]["class"] for slot in BUILT_IN if "class" in architecture[slot]]


def part_class(architecture: Architecture, slot: str, allowed: Collection[str]) -> Any:
    part = architecture[slot]
    if "class" not in part:
        return BUILT_IN[slot][part["name"]]
    if part["class"] not in allowed:
        raise LemmaflowError(
            f"This checkpoint uses the class {part['class']!r}, which is not part of lemmaflow. "
            f"If you trust it, allow it: allow_classes=[{part['class']}], or --allow-class {part['class']}"
        )
    return _import(part["class"])


def codec_options(architecture: Architecture, allowed: Collection[str]) -> tuple[str, dict[str, Any]]:
    """The name of the head's codec, and those of the head's options that are the codec's."""
    head = part_class(architecture, "head", allowed)
    if not hasattr(head, "codec_class"):
        raise LemmaflowError(f"{head.__name__} is no head. Derive it from one of the heads in lemmaflow.nn.")
    options = {
        key: architecture["head"]["options"].get(key, value) for key, value in head.codec_class.default_options.items()
    }
    for key, default in head.codec_class.default_options.items():
        if type(options[key]) is not type(default) or (type(default) is int and options[key] < 1):
            kind = "true or false" if isinstance(default, bool) else "a positive whole number"
            raise LemmaflowError(f"model.head.{key} must be {kind}, not {options[key]!r}.")
    return head.codec_class.name, options


def build_network(architecture: Architecture, frontend: Frontend, allowed: Collection[str]) -> Network:
    def build(slot: str, **sizes: Any) -> Any:
        part, options = part_class(architecture, slot, allowed), architecture[slot]["options"]
        if slot == "head":
            options = {key: value for key, value in options.items() if key not in frontend.codec.default_options}
        try:
            inspect.signature(part).bind(**sizes, **options)
            return part(**sizes, **options)
        except (TypeError, ValueError, RuntimeError) as error:
            raise LemmaflowError(f"Cannot build the {slot} {part.__name__} from {options}: {error}") from None

    parts: dict[str, Any] = {slot: functools.partial(build, slot) for slot in BUILT_IN}
    return Network(frontend, **parts, **{name: architecture[name] for name in _NETWORK_OPTIONS})
