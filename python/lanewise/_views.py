"""Functions whose results share memory with their argument."""
import functools
import math
from collections.abc import Callable, Sequence
from typing import Any

from . import _core
from ._arguments import Axes, Shape, array, axes_within, axis_within, integers
from ._conversion import copy_of
from ._core import Array, current_trace
from ._dtypes import PART_OF
from ._templates import places
from ._trace import View, layout_of

_AS_THE_PARENT = "reshape({v}, {0}.shape)"
_REAL_PART = View("real({0})", "complex({v}, imag({0}))")
_IMAGINARY_PART = View("imag({0})", "complex(real({0}), {v})")


def untraced(x: Array) -> Array:
    if x._cell is not None:
        raise TypeError("a traced array has no data outside the function that compile or grad traced, or on another "
                        "thread: return it from that function")
    return x


def _view(x: Array, layout: Array, describe: Callable[[], View]) -> Array:
    """`layout` is the view itself, unless `x` is being traced."""
    if (trace := current_trace()) is None:
        untraced(x)
        return layout
    return trace.view(x, layout, describe())


def _with_shape(name: str, x: Array, layout: Array) -> Array:
    return _view(x, layout, lambda: View(f"{name}({{0}}, {places(1, layout.ndim)})", _AS_THE_PARENT, layout.shape))


def read_only(x: Array) -> Array:
    layout = _core.strided(x, x.dtype, layout_of(x).shape, x._strides, 0, True)
    return _view(x, layout, lambda: View("{0}", ""))


def part_of(x: Array, is_imaginary: bool) -> Array:
    dtype, strides = PART_OF[x.dtype], tuple([2 * stride for stride in x._strides])
    layout = _core.strided(x, dtype, layout_of(x).shape, strides, is_imaginary * dtype.itemsize, False)
    return _view(x, layout, lambda: _IMAGINARY_PART if is_imaginary else _REAL_PART)


def reshape(x: Array, /, shape: Shape, *, copy: bool | None = None) -> Array:
    """The same elements in row-major order, in a shape of which one size may be -1. It is a view if it can be."""
    return array(x).reshape(shape) if copy is None else reshape_in_general(x, shape, copy)


def reshape_in_general(x: Array, shape: Shape, copy: bool | None) -> Array:
    sizes = integers(shape)
    if sizes.count(-1) == 1 and (rest := -math.prod(sizes)) > 0:
        sizes = tuple([array(x).size // rest if n == -1 else n for n in sizes])
    if math.prod(sizes) != array(x).size or (sizes and min(sizes) < 0):
        raise ValueError(f"an array of shape {x.shape} cannot be reshaped to {integers(shape)}")
    layout = None if copy else _core.reshaped(x, sizes)
    if layout is not None:
        return _with_shape("reshape", x, layout)
    if copy is False:
        raise ValueError(f"copy is False, but this view of shape {x.shape} must be copied to get the shape {sizes}")
    return reshape(copy_of(x), sizes)


def ravel(x: Array, /) -> Array:
    """`reshape(x, -1)`"""
    return reshape(x, (array(x).size,))


def _permuted(x: Array, axes: Sequence[int]) -> Array:
    shape, strides = (x if x._cell is None else layout_of(x)).shape, x._strides
    layout = _core.strided(x, x.dtype, tuple([shape[i] for i in axes]), tuple([strides[i] for i in axes]), 0, False)
    return _view(x, layout, lambda: View(f"permute_dims({{0}}, {tuple(axes)})",
                                         f"permute_dims({{v}}, {tuple(map(axes.index, range(x.ndim)))})"))


def permute_dims(x: Array, /, axes: Sequence[int]) -> Array:
    """A view whose axis i is the axis `axes[i]` of `x`."""
    if (view := _core.try_permute(x, axes)) is not None:
        return view
    order = axes_within(axes, array(x).ndim)
    if len(order) != x.ndim:
        raise ValueError(f"{axes} is not an order of {x.ndim} axes")
    return _permuted(x, order)


def swapaxes(x: Array, axis1: int, axis2: int, /) -> Array:
    """A view in which two axes have changed places."""
    order = list(range(array(x).ndim))
    i, j = axis_within(axis1, x.ndim), axis_within(axis2, x.ndim)
    order[i], order[j] = j, i
    return _permuted(x, order)


def transposed(x: Array) -> Array:
    return _permuted(x, range(x.ndim)[::-1])


def matrix_transpose(x: Array, /) -> Array:
    """A view in which the last two axes have changed places."""
    return swapaxes(x, -2, -1)


def moveaxis(x: Array, source: Axes, destination: Axes, /) -> Array:
    """A view with some axes in new places, and the others in their old order."""
    sources, destinations = axes_within(source, array(x).ndim), axes_within(destination, x.ndim)
    if len(sources) != len(destinations):
        raise ValueError(f"moveaxis: {len(sources)} axes cannot go to {len(destinations)} places")
    moved = dict(zip(destinations, sources, strict=True))
    others = (axis for axis in range(x.ndim) if axis not in sources)
    return _permuted(x, [moved[axis] if axis in moved else next(others) for axis in range(x.ndim)])


def expand_dims(x: Array, /, axis: Axes = 0) -> Array:
    """A view with a new axis of size 1 at each of these places in the result."""
    rank = array(x).ndim + len(integers(axis))
    new = axes_within(axis, rank)
    return x[tuple([None if i in new else slice(None) for i in range(rank)])]


def squeeze(x: Array, /, axis: Axes | None) -> Array:
    """A view without these axes, which must have a size of 1. None stands for all that do."""
    shape = array(x).shape
    axes = [i for i, n in enumerate(shape) if n == 1] if axis is None else axes_within(axis, x.ndim)
    if any(shape[i] != 1 for i in axes):
        raise ValueError(f"squeeze: a size of the shape {shape} along {axis} is not 1")
    return x[tuple([0 if i in axes else slice(None) for i in range(x.ndim)])]


def flip(x: Array, /, *, axis: Axes | None = None) -> Array:
    """A view in reverse along these axes, by default all."""
    axes = axes_within(axis, array(x).ndim)
    return x[tuple([slice(None, None, -1 if i in axes else 1) for i in range(x.ndim)])]


def along(axis: int, part: int | slice | None) -> tuple[Any, ...]:
    """The subscript that applies `part` to one axis."""
    return (*[slice(None)] * axis, part)


def unstack(x: Array, /, *, axis: int = 0) -> tuple[Array, ...]:
    """A view for each position along an axis."""
    axis = axis_within(axis, array(x).ndim)
    return tuple([x[along(axis, i)] for i in range(x.shape[axis])])


def broadcast_shapes(*shapes: Shape) -> tuple[int, ...]:
    """The shape that arrays of these shapes broadcast to."""
    all_sizes = [integers(shape) for shape in shapes]
    result = [1] * max(map(len, all_sizes), default=0)
    for sizes in all_sizes:
        for i, size in enumerate(sizes, len(result) - len(sizes)):
            if size < 0 or (size != 1 and result[i] not in (1, size)):
                raise ValueError(f"the shapes {', '.join(map(str, all_sizes))} do not broadcast")
            result[i] = result[i] if size == 1 else size
    return tuple(result)


def broadcast_to(x: Array, /, shape: Shape) -> Array:
    """A view that repeats `x` to fill `shape`. It is read-only if it repeats anything."""
    return _with_shape("broadcast_to", x, _core.broadcast(x, integers(shape)))


def broadcast_arrays(*arrays: Array) -> tuple[Array, ...]:
    """Views of one shape."""
    shape = broadcast_shapes(*[array(x).shape for x in arrays])
    return tuple([x if x.shape == shape else broadcast_to(x, shape) for x in arrays])


def sliding_window_view(x: Array, /, window_shape: Shape, *, axis: Axes | None = None) -> Array:
    """A read-only view of each window along these axes, by default all. A window's own axes come last."""
    widths = integers(window_shape)
    axes = range(array(x).ndim) if axis is None else [axis_within(i, array(x).ndim) for i in integers(axis)]
    if len(widths) != len(axes):
        raise ValueError(f"a window of shape {widths} does not have {len(axes)} axes")
    for i, width in zip(axes, widths, strict=True):
        shape, strides = list(x.shape), x._strides
        if not 0 < width <= shape[i]:
            raise ValueError(f"a window of {width} does not fit axis {i}, of size {shape[i]}")
        shape[i] -= width - 1
        layout = _core.strided(x, x.dtype, (*shape, width), (*strides, strides[i]), 0, True)
        x = _view(x, layout, functools.partial(View, f"sliding_window_view({{0}}, {{1}}, axis={i})", "", (width,)))
    return x
