"""Checks of the arguments that many functions share."""
import operator
from collections.abc import Sequence
from typing import Any, SupportsIndex

from ._core import Array, AxisError, Device

Shape = SupportsIndex | Sequence[SupportsIndex]
Axes = int | Sequence[int]
DeviceLike = Device | str | None


def array(x: object) -> Array:
    if type(x) is not Array:
        raise TypeError(f"expected a lanewise array, not {type(x)}: convert it with asarray")
    return x


def integers(values: Any) -> tuple[int, ...]:
    """One integer, or a sequence of them."""
    is_many = isinstance(values, tuple | list | range) or getattr(values, "ndim", 0) > 0
    return tuple(map(operator.index, values)) if is_many else (operator.index(values),)


def axis_within(axis: SupportsIndex, rank: int) -> int:
    axis = operator.index(axis)
    if not -rank <= axis < rank:
        raise AxisError(f"axis {axis} is out of range for an array of {rank} axes")
    return axis % rank


def axes_within(axes: Axes | None, rank: int) -> tuple[int, ...]:
    """None is all of them."""
    if axes is None:
        return tuple(range(rank))
    found = tuple([axis_within(axis, rank) for axis in integers(axes)])
    if len(set(found)) < len(found):
        raise ValueError(f"an axis is named twice in {axes}")
    return found


def choice(name: str, value: object, *choices: str) -> str:
    """Gives our own string, so that none of the caller's reaches a program."""
    for known in choices:
        if isinstance(value, str) and value == known:
            return known
    raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
