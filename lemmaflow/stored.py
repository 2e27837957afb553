"""Dataclasses as plain data, which is how model files and checkpoints hold them. A field's name is its stored key."""

import dataclasses
import functools
import types
import typing
from collections.abc import Mapping
from typing import Any, TypeVar

Data = TypeVar("Data")
Json = dict[str, Any]


def to_stored(data: Any) -> Json:
    """Gives a dataclass as a dictionary. Unlike `dataclasses.asdict`, this copies no list or array."""
    values = {field.name: getattr(data, field.name) for field in dataclasses.fields(data)}
    return {name: to_stored(value) if dataclasses.is_dataclass(value) else value for name, value in values.items()}


def from_stored(cls: type[Data], stored: Mapping[str, Any]) -> Data:
    """Builds a dataclass from its stored dictionary. A missing field gets its default, so it needs no migration."""
    nested = _nested_classes(cls)  # type: ignore[arg-type]
    values = {
        name: from_stored(nested[name], value) if name in nested and value is not None else value
        for name, value in stored.items()
    }
    return cls(**values)


@functools.cache
def _nested_classes(cls: type) -> dict[str, Any]:
    """Gives the class of each field that holds a dataclass, or either a dataclass or None."""
    nested = {}
    for field in dataclasses.fields(cls):
        for choice in typing.get_args(field.type) if isinstance(field.type, types.UnionType) else [field.type]:
            if dataclasses.is_dataclass(choice):
                nested[field.name] = choice
    return nested
