"""The distinct values of an array, in ascending order. Each NaN is distinct, and the two zeros are one value."""
from typing import NamedTuple

from . import _dtypes
from ._arguments import array
from ._conversion import cast
from ._core import Array
from ._creation import full, ones, zeros
from ._dtypes import Number
from ._elementwise import imag, real
from ._indexing import index_add
from ._manipulation import concat, diff
from ._searching import argsort, count_nonzero, nonzero, searchsorted, sort
from ._statistics import cumulative_sum
from ._views import ravel, reshape


class UniqueAllResult(NamedTuple):
    values: Array
    indices: Array
    inverse_indices: Array
    counts: Array


class UniqueCountsResult(NamedTuple):
    values: Array
    counts: Array


class UniqueInverseResult(NamedTuple):
    values: Array
    inverse_indices: Array


def _without_negative_zeros(x: Array) -> Array:
    return x + 0.0 if x.dtype in _dtypes.REALS else x


def _order_of(x: Array) -> Array:
    if x.dtype not in _dtypes.PART_OF:
        return argsort(_without_negative_zeros(x))
    order = _order_of(imag(x))
    return order[_order_of(real(x)[order])]


def _starts_a_run(ordered: Array) -> Array:
    starts = ones(ordered.shape, dtype=_dtypes.bool, device=ordered.device)
    starts[1:] = ordered[1:] != ordered[:-1]
    return starts


def _run_lengths(firsts: Array, size: int) -> Array:
    return diff(firsts, append=full((1,), size, device=firsts.device))


def _run_of_each(order: Array, starts: Array) -> Array:
    return index_add(zeros(order.shape, dtype=order.dtype, device=order.device), order, cumulative_sum(starts) - 1)


def _ordered(x: Array) -> Array:
    flat = ravel(x)
    return flat[_order_of(flat)] if x.dtype in _dtypes.PART_OF else sort(flat)


def unique_all(x: Array, /) -> UniqueAllResult:
    """The distinct values, where each first comes, which of them each element is, and how often each comes."""
    flat = ravel(x)
    order = _order_of(flat)
    starts = _starts_a_run(flat[order])
    firsts = nonzero(starts)[0]
    indices = order[firsts]
    return UniqueAllResult(flat[indices], indices, reshape(_run_of_each(order, starts), x.shape),
                           _run_lengths(firsts, x.size))


def unique_counts(x: Array, /) -> UniqueCountsResult:
    """The distinct values, and how often each comes."""
    ordered = _ordered(x)
    firsts = nonzero(_starts_a_run(ordered))[0]
    return UniqueCountsResult(ordered[firsts], _run_lengths(firsts, x.size))


def unique_inverse(x: Array, /) -> UniqueInverseResult:
    """The distinct values, and which of them each element is."""
    found = unique_all(x)
    return UniqueInverseResult(found.values, found.inverse_indices)


def unique_values(x: Array, /) -> Array:
    """The distinct values."""
    ordered = _ordered(x)
    return ordered[_starts_a_run(ordered)]


def isin(x1: Array | Number, x2: Array | Number, /, *, invert: bool = False) -> Array:
    """Whether each element of `x1` equals some element of `x2`, or with `invert` none."""
    if isinstance(x2, Number):
        return array(x1) != x2 if invert else array(x1) == x2
    if isinstance(x1, Number):
        found = count_nonzero(array(x2) == x1) > 0
    elif array(x1).size == 0 or array(x2).size == 0:
        found = zeros(x1.shape, dtype=_dtypes.bool, device=x1.device)
    elif x1.dtype in _dtypes.PART_OF or x2.dtype in _dtypes.PART_OF:
        both = concat([x1, x2], axis=None)
        order = _order_of(both)
        runs = _run_of_each(order, _starts_a_run(both[order]))
        found = reshape(isin(runs[:x1.size], runs[x1.size:]), x1.shape)
    else:
        # The search is in x1's type. Among equals there, those that the cast left unchanged come first.
        flat = ravel(x2)
        narrowed = cast(flat, x1.dtype)
        order = argsort(narrowed != flat)
        order = order[_order_of(narrowed[order])]
        at = searchsorted(_without_negative_zeros(narrowed[order]), _without_negative_zeros(x1))
        found = flat[order[at % flat.size]] == x1
    return ~found if invert else found
