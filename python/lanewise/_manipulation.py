"""New arrays that are built from the parts of others."""
from collections.abc import Sequence
from typing import Any

from . import _core, _dtypes
from ._arguments import Axes, Shape, array, axis_within, choice, integers
from ._conversion import allocate, asarray, beside, cast, copy_of
from ._core import Array
from ._creation import positions
from ._dtypes import Number
from ._templates import places
from ._trace import layout_of
from ._views import along, broadcast_to, ravel, reshape


def concat(arrays: Sequence[Array], /, *, axis: int | None = 0) -> Array:
    """Joins arrays along an axis that they have. With None, they are flattened first."""
    arrays = tuple(arrays)
    if (result := _core.try_concat(arrays, axis)) is not None:
        return result
    parts = list(map(ravel if axis is None else array, arrays))
    if not parts:
        raise ValueError("there are no arrays to join")
    axis = axis_within(axis or 0, parts[0].ndim)
    is_traced = _core.current_trace() is not None
    shapes = [(layout_of(x) if is_traced else x).shape for x in parts]
    before, after = shapes[0][:axis], shapes[0][axis + 1:]
    for shape in shapes:
        if len(shape) != len(shapes[0]) or shape[:axis] != before or shape[axis + 1:] != after:
            raise ValueError(f"the shapes {shapes[0]} and {shape} cannot be joined along axis {axis}")
    dtype = _dtypes.result_type(*parts)
    if is_traced:
        return _core.call(None, f"concat({places(0, len(parts))}, axis={axis})", *[cast(x, dtype) for x in parts])
    result, end = allocate((*before, sum([x.shape[axis] for x in parts]), *after), dtype, parts[0].device), 0
    for x in parts:
        result[along(axis, slice(end, end := end + x.shape[axis]))] = x
    return result


def stack(arrays: Sequence[Array], /, *, axis: int = 0) -> Array:
    """Joins arrays of one shape along a new axis."""
    parts = list(map(array, arrays))
    if len(shapes := {x.shape for x in parts}) > 1:
        raise ValueError(f"stack needs arrays of one shape, not {sorted(shapes)}")
    key = along(axis_within(axis, parts[0].ndim + 1), None) if parts else ()
    return concat([x[key] for x in parts], axis=axis)


def roll(x: Array, /, shift: Shape, *, axis: Axes | None = None) -> Array:
    """Moves the elements along axes, with those that leave at the end coming back at the start."""
    shifts = integers(shift)
    if axis is None:
        return reshape(roll(ravel(x), sum(shifts), axis=0), x.shape)
    axes = [axis_within(i, array(x).ndim) for i in integers(axis)]
    if len(shifts) not in (1, len(axes)):
        raise ValueError(f"roll: there are {len(shifts)} shifts for {len(axes)} axes")
    if not axes or x.size == 0:
        return copy_of(x)
    for i, distance in zip(axes, shifts * len(axes), strict=False):
        x = _core.call(None, f"roll({{0}}, {{1}}, axis={i})", x, distance % x.shape[i])
    return x


def _repeated(x: Array, axis: int, count: int, is_whole: bool) -> Array:
    """Repeats the whole axis, or each element. Three axes always do, so the limit on axes is never in the way."""
    split = axis + (not is_whole)
    outer, inner = (" * ".join(["1", *(f"{{0}}.shape[{i}]" for i in axes)])
                    for axes in (range(split), range(split, x.ndim)))
    sizes = "".join(f"{{0}}.shape[{i}]{' * {1}' * (i == axis)}," for i in range(x.ndim))
    copies = f"broadcast_to(reshape({{0}}, ({outer}, 1, {inner})), ({outer}, {{1}}, {inner}))"
    return _core.call(None, f"reshape({copies}, ({sizes}))", x, count)


def tile(x: Array, repetitions: Shape, /) -> Array:
    """Repeats the whole array along each axis."""
    counts = integers(repetitions)
    if any(count < 0 for count in counts):
        raise ValueError(f"tile: a count in {counts} is negative")
    result = view = reshape(x, (1,) * (len(counts) - array(x).ndim) + x.shape)
    for axis, count in enumerate(counts, view.ndim - len(counts)):
        result = result if count == 1 else _repeated(result, axis, count, is_whole=True)
    return copy_of(view) if result is view else result


def repeat(x: Array, repeats: int | Array, /, *, axis: int | None = None) -> Array:
    """Repeats each element along an axis, or of the flattened array: all alike, or each by its own count."""
    x = ravel(x) if axis is None else array(x)
    axis = axis_within(axis or 0, x.ndim)
    if isinstance(repeats, int):
        if repeats < 0:
            raise ValueError(f"repeat: the count {repeats} is negative")
        return _repeated(x, axis, repeats, is_whole=False)
    counts = repeats if isinstance(repeats, Array) else asarray(repeats, device=x.device)
    if counts.dtype not in _dtypes.INTEGERS:
        raise TypeError(f"repeat needs integer counts, not {counts.dtype}")
    counts = broadcast_to(cast(counts, _dtypes.int64), (x.shape[axis],))
    if _core.any(counts < 0, None, False):
        raise ValueError("repeat: a count is negative")
    places_in_result = positions(int(_core.sum(counts, None, False)), x.device)
    return _core.call(None, f"take({{0}}, searchsorted(cumulative_sum({{1}}), {{2}}, side='right'), axis={axis})",
                      x, counts, places_in_result)


def pad(x: Array, /, pad_width: Any, mode: str = "constant", *, constant_values: Number = 0) -> Array:
    """Extends each axis: by one width, by (before, after), or by such a pair for each axis.

    `mode` is 'constant', 'edge', 'reflect', 'symmetric' or 'wrap', as in NumPy.
    """
    mode = choice("mode", mode, "constant", "edge", "reflect", "symmetric", "wrap")
    widths = integers(ravel(broadcast_to(asarray(pad_width, device="cpu"), (array(x).ndim, 2))).tolist())
    pairs = "".join(places(2 + 2 * i, 2) + "," for i in range(x.ndim))
    filler = ", constant_values={1}" if mode == "constant" else ""
    if x.ndim == 0:
        return copy_of(x)
    return _core.call(None, f"{{y}} = {{1}}; {{y}}_0 = pad({{0}}, ({pairs}), mode='{mode}'{filler})",
                      x, _core.number(constant_values, x.dtype), *widths)


def diff(x: Array, /, n: int = 1, axis: int = -1, *, prepend: Array | None = None,
         append: Array | None = None) -> Array:
    """The differences between neighbours along an axis, taken `n` times, after joining `prepend` and `append`."""
    axis = axis_within(axis, array(x).ndim)
    if n < 0:
        raise ValueError(f"diff: n is {n}, which is negative")
    if prepend is not None or append is not None or n == 0:
        edge = (*x.shape[:axis], 1, *x.shape[axis + 1:])
        parts = [beside(part, x) for part in (prepend, x, append) if part is not None]
        x = concat([part if part.ndim else broadcast_to(part, edge) for part in parts], axis=axis)
    for _ in range(n):
        later, earlier = x[along(axis, slice(1, None))], x[along(axis, slice(None, -1))]
        x = later != earlier if x.dtype is _dtypes.bool else later - earlier
    return x
