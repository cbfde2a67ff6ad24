"""Sorting and searching. Sorts are stable, with -0 below +0 and NaN greatest."""
import functools
import operator

from . import _core, _dtypes
from ._arguments import array, axis_within, choice
from ._conversion import beside, cast
from ._core import Array
from ._creation import positions
from ._dtypes import Number
from ._statistics import Axis, truths
from ._views import ravel


def argmax(x: Array, /, *, axis: int | None = None, keepdims: bool = False) -> Array:
    """The index of the first NaN, else of the first greatest element."""
    return _core.argmax(x, axis, keepdims)


def argmin(x: Array, /, *, axis: int | None = None, keepdims: bool = False) -> Array:
    """The index of the first NaN, else of the first least element."""
    return _core.argmin(x, axis, keepdims)


def count_nonzero(x: Array, /, *, axis: Axis = None, keepdims: bool = False) -> Array:
    """How many elements are not zero."""
    return _core.count_nonzero(truths(x), axis, keepdims)


def nonzero(x: Array, /) -> tuple[Array, ...]:
    """For each axis, the indices of the elements that are not zero, in row-major order."""
    if array(x).ndim == 0:
        raise ValueError("nonzero needs an array with at least one axis")
    mask = ravel(cast(x, _dtypes.bool))
    count = int(count_nonzero(mask))
    if _core.current_trace() is None and x.device._is_host:
        flat = _core.list_true(mask, count)
    else:
        flat = _core.call(None, "searchsorted(cumulative_sum({0}), {1}, side='right')",
                          mask, positions(count, x.device))
    indices = []
    for size in x.shape[:0:-1]:
        indices.append(flat % size)
        flat = flat // size
    return (flat, *reversed(indices))


def searchsorted(x1: Array, x2: Array | Number, /, *, side: str = "left", sorter: Array | None = None) -> Array:
    """Where each element of `x2` would go in the sorted 1-d `x1`: before its equals, or with 'right' after them."""
    side = choice("side", side, "left", "right")
    x1 = array(x1) if sorter is None else x1[array(sorter)]
    return _core.call(None, f"searchsorted({{0}}, {{1}}, side='{side}')", x1, beside(x2, x1))


@functools.cache
def _sorting(name: str, rank: int, axis: int, descending: bool) -> str:
    return f"{name}({{0}}, axis={axis_within(axis, rank)}, descending={descending})"


def sort(x: Array, /, *, axis: int = -1, descending: bool = False, stable: bool = True) -> Array:
    """A sorted copy, with -0 below +0 and NaN greatest. It is stable, whatever `stable` says."""
    return _core.call(None, _sorting("sort", array(x).ndim, operator.index(axis), bool(descending)), x)


def argsort(x: Array, /, *, axis: int = -1, descending: bool = False, stable: bool = True) -> Array:
    """The indices that would sort `x`. Equal elements keep their order, whatever `stable` says."""
    return _core.call(None, _sorting("argsort", array(x).ndim, operator.index(axis), bool(descending)), x)


def top_k(x: Array, /, k: int, *, axis: int = -1) -> tuple[Array, Array]:
    """The `k` greatest along an axis, and their indices: the greatest first, and of equals the earliest."""
    template = f"{{y}}_0, {{y}}_1 = top_k({{0}}, {{1}}, axis={axis_within(axis, array(x).ndim)})"
    return _core.call_for_pair(None, template, x, operator.index(k))
