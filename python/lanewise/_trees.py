"""Takes the arrays out of nested lists, tuples, dicts and dataclasses, and puts others in.

A structure is None for an array, (type, keys, children) for a container, and (None, value, ...) for anything else.
The extension walks plain lists, tuples and dicts, and calls the functions here for the rest.
"""
import dataclasses
from collections import OrderedDict, deque
from collections.abc import Callable, Iterable, Mapping
from types import SimpleNamespace
from typing import Any

from . import _core
from ._conversion import asarray, is_foreign_array
from ._core import Array

Structure = tuple[Any, ...] | None
Walker = Callable[[Any, list[Array]], Structure]


def keep(value: object, arrays: list[Array]) -> Structure:
    """For what is not taken apart. An array inside it would be passed over in silence."""
    if isinstance(value, Mapping | list | tuple | deque):
        flatten(list(value.values() if isinstance(value, Mapping) else value), hidden := list[Array]())
        if hidden:
            raise TypeError(f"the arrays in {type(value)} cannot be reached: use a list, tuple, dict or dataclass")
    return None, value


def walker(leaf: Walker) -> Walker:
    """For `flatten`. `leaf` gives the structure of what is neither an array nor a container."""
    def walk(tree: Any, arrays: list[Array]) -> Structure:
        kind, keys = type(tree), None
        if isinstance(tree, tuple) and hasattr(kind, "_make"):
            children: Iterable[Any] = tree
        elif kind is OrderedDict:
            keys, children = tuple(tree), tree.values()
        elif kind is SimpleNamespace or hasattr(kind, "__dataclass_fields__"):
            keys = tuple(vars(tree) if hasattr(tree, "__dict__") else [f.name for f in dataclasses.fields(tree)])
            children = [getattr(tree, name) for name in keys]
        else:
            return leaf(tree, arrays)
        return kind, keys, tuple([_core.flatten(child, arrays, walk) for child in children])
    return walk


def flatten(tree: Any, arrays: list[Array], walk: Walker = walker(keep)) -> Structure:  # noqa: B008
    """Appends the arrays."""
    return _core.flatten(tree, arrays, walk)


def make_container(kind: Any, keys: tuple[Any, ...] | None, values: tuple[Any, ...]) -> Any:
    if keys is None:
        return kind._make(values)
    if kind is OrderedDict or kind is SimpleNamespace:
        items = dict(zip(keys, values, strict=True))
        return kind(items) if kind is OrderedDict else kind(**items)
    instance = object.__new__(kind)
    for name, value in zip(keys, values, strict=True):
        object.__setattr__(instance, name, value)
    return instance


def rebuild(structure: Structure, arrays: Iterable[Array]) -> Any:
    return _core.rebuild(structure, arrays, make_container)


@walker
def _any_array(value: object, arrays: list[Array]) -> Structure:
    """Another library's array counts, as it does for a compiled function."""
    if isinstance(value, float | complex | str | bytes | type) or not is_foreign_array(value):
        return keep(value, arrays)
    arrays.append(asarray(value))
    return None


def tree_leaves(tree: Any, /) -> list[Array]:
    """The arrays in nested lists, tuples, dicts and dataclasses, in the order of their containers."""
    arrays: list[Array] = []
    flatten(tree, arrays, _any_array)
    return arrays


def _gather(structure: Structure, tree: Any, found: list[Any]) -> None:
    """Appends what `tree` has where `structure` has arrays. Dicts are matched by key, whatever their order."""
    if structure is None:
        found.append(tree)
    elif structure[0] is None:
        if type(tree) is Array and structure[1] is not None:
            raise ValueError(f"tree_map: the first tree has {type(structure[1])} where another has an array: "
                             "convert it with asarray")
    else:
        kind, keys, children = structure
        if type(tree) is not kind:
            raise ValueError(f"tree_map: the first tree has {kind} where another has {type(tree)}")
        if keys is None:
            if len(tree) != len(children):
                raise ValueError(f"tree_map: the first tree has {len(children)} items where another has {len(tree)}")
            items = tree
        elif isinstance(tree, dict):
            if tree.keys() != set(keys):
                raise ValueError(f"tree_map: the first tree has the keys {list(keys)} where another has {list(tree)}")
            items = [tree[key] for key in keys]
        else:
            items = [getattr(tree, name) for name in keys]
        for child, item in zip(children, items, strict=True):
            _gather(child, item, found)


def tree_map(function: Callable[..., Any], tree: Any, /, *others: Any) -> Any:
    """A copy of nested lists, tuples, dicts and dataclasses, with `function` of each array in its place.

    `function` also gets what each of `others` has in that place. Anything else in `tree` is kept as it is.
    """
    arrays: list[Array] = []
    structure = flatten(tree, arrays, _any_array)
    columns: list[list[Any]] = [[] for _ in others]
    for other, column in zip(others, columns, strict=True):
        _gather(structure, other, column)
    return rebuild(structure, [function(*leaves) for leaves in zip(arrays, *columns, strict=True)])
