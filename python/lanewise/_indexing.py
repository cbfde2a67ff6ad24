"""Reading and adding at arrays of indices. A negative index counts from the end; one out of range is an IndexError."""
from . import _core
from ._arguments import array, axis_within
from ._conversion import beside
from ._core import Array
from ._dtypes import Number
from ._views import ravel


def take(x: Array, indices: Array, /, *, axis: int | None = None) -> Array:
    """The elements at `indices` along an axis, or of the flattened array."""
    x = ravel(x) if axis is None else array(x)
    return _core.call(None, f"take({{0}}, {{1}}, axis={axis_within(axis or 0, x.ndim)})", x, array(indices))


def take_along_axis(x: Array, indices: Array, /, *, axis: int = -1) -> Array:
    """For each row along an axis, the elements at that row's own indices."""
    axis = axis_within(axis, array(x).ndim)
    return _core.call(None, f"take_along_axis({{0}}, {{1}}, axis={axis})", x, array(indices))


def index_add(x: Array, indices: Array, values: Array | Number, /, *, axis: int = 0) -> Array:
    """A copy of `x` with `values` added at `indices` along an axis. Those for one place add in the chain order."""
    axis = axis_within(axis, array(x).ndim)
    return _core.call(None, f"index_add({{0}}, {{1}}, {{2}}, axis={axis})", x, array(indices), beside(values, x))
