"""Takes the arrays out of nested lists, tuples, dicts and dataclasses, and puts others in.

A structure is None for an array, (type, keys, children) for a container, and (None, value, ...) for anything else.
"""
import dataclasses
from collections import OrderedDict
from collections.abc import Callable, Iterator
from typing import Any

from ._core import Array

Structure = tuple[Any, ...] | None
Leaf = Callable[[Any, list[Array]], Structure]


def keep(value: object, arrays: list[Array]) -> Structure:
    return None, value


def flatten(tree: Any, arrays: list[Array], other: Leaf = keep) -> Structure:
    """Appends the arrays. `other` gives the structure of what is neither an array nor a container."""
    kind = type(tree)
    if kind is Array:
        arrays.append(tree)
        return None
    keys = None
    if kind is tuple or kind is list or (isinstance(tree, tuple) and hasattr(kind, "_make")):
        children = tree
    elif kind is dict or kind is OrderedDict:
        keys, children = tuple(tree), tree.values()
    elif dataclasses.is_dataclass(kind):
        keys = tuple(vars(tree) if hasattr(tree, "__dict__") else [field.name for field in dataclasses.fields(tree)])
        children = [getattr(tree, name) for name in keys]
    else:
        return other(tree, arrays)
    return kind, keys, tuple([arrays.append(x) if type(x) is Array else flatten(x, arrays, other) for x in children])


def rebuild(structure: Structure, arrays: Iterator[Array]) -> Any:
    if structure is None:
        return next(arrays)
    if structure[0] is None:
        return structure[1]
    kind, keys, children = structure
    values = [next(arrays) if child is None else rebuild(child, arrays) for child in children]
    if keys is None:
        return kind(values) if kind is tuple or kind is list else kind._make(values)
    if kind is dict or kind is OrderedDict:
        return kind(zip(keys, values, strict=True))
    instance = object.__new__(kind)
    for name, value in zip(keys, values, strict=True):
        object.__setattr__(instance, name, value)
    return instance
