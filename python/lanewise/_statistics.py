"""Reductions and running totals. `axis` is an integer, a tuple, or None for all axes."""
from . import _core, _dtypes
from ._arguments import array, axes_within, axis_within
from ._conversion import cast
from ._core import Array
from ._dtypes import DType

Axis = int | tuple[int, ...] | None


def sum(x: Array, /, *, axis: Axis = None, dtype: DType | None = None, keepdims: bool = False) -> Array:
    """The sum, in the one order of the summation tree. Integers and bools give 64 bits unless `dtype` is given."""
    if dtype is None:
        return _core.sum(x, axis, keepdims)
    return cast(_core.sum(cast(array(x), dtype), axis, keepdims), dtype)


def prod(x: Array, /, *, axis: Axis = None, dtype: DType | None = None, keepdims: bool = False) -> Array:
    """The product, with the order and the types of `sum`."""
    return cast(_core.prod(cast(array(x), dtype), axis, keepdims), dtype)


def mean(x: Array, /, *, axis: Axis = None, keepdims: bool = False) -> Array:
    """The sum over the number of elements. Integers and bools give float64."""
    return _core.mean(x, axis, keepdims)


def max(x: Array, /, *, axis: Axis = None, keepdims: bool = False) -> Array:
    """The greatest element, or NaN if any is NaN. No elements are a ValueError."""
    return _core.max(x, axis, keepdims)


def min(x: Array, /, *, axis: Axis = None, keepdims: bool = False) -> Array:
    """The least element, or NaN if any is NaN. No elements are a ValueError."""
    return _core.min(x, axis, keepdims)


def truths(x: Array) -> Array:
    """The library's tests for zero take no complex numbers."""
    return cast(x, _dtypes.bool) if array(x).dtype in _dtypes.PART_OF else x


def all(x: Array, /, *, axis: Axis = None, keepdims: bool = False) -> Array:
    """Whether no element is zero."""
    return _core.all(truths(x), axis, keepdims)


def any(x: Array, /, *, axis: Axis = None, keepdims: bool = False) -> Array:
    """Whether some element is not zero."""
    return _core.any(truths(x), axis, keepdims)


def is_zero(x: Array, /, *, axis: Axis = None, keepdims: bool = False) -> Array:
    """Whether every element is +0 or -0."""
    return _core.is_zero(truths(x), axis, keepdims)


def _along(x: Array, axis: Axis, keepdims: bool | None = None) -> str:
    text = f"axis={axes_within(axis, array(x).ndim)}"
    return text if keepdims is None else f"{text}, keepdims={bool(keepdims)}"


def var(x: Array, /, *, axis: Axis = None, correction: float = 0.0, keepdims: bool = False) -> Array:
    """The sum of the squared distances from the mean, over `n - correction`."""
    template = f"var({{0}}, {_along(x, axis, keepdims)}, correction={{1}})"
    return _core.call(None, template, x, _core.number(float(correction), None))


def std(x: Array, /, *, axis: Axis = None, correction: float = 0.0, keepdims: bool = False) -> Array:
    """The square root of `var`, without its overflow."""
    template = f"std({{0}}, {_along(x, axis, keepdims)}, correction={{1}})"
    return _core.call(None, template, x, _core.number(float(correction), None))


def vector_norm(x: Array, /, *, axis: Axis = None, keepdims: bool = False, ord: float = 2) -> Array:
    """`sum(abs(x) ** ord) ** (1 / ord)`, without overflow. `ord` may be 0, inf or -inf."""
    return _core.call(None, f"vector_norm({{0}}, {_along(x, axis, keepdims)}, ord={float(ord)!r})", x)


def logsumexp(x: Array, /, *, axis: Axis = None, keepdims: bool = False) -> Array:
    """`log(sum(exp(x)))`, without overflow."""
    return _core.call(None, f"logsumexp({{0}}, {_along(x, axis, keepdims)})", x)


def softmax(x: Array, /, *, axis: Axis = None) -> Array:
    """`exp(x) / sum(exp(x))`, without overflow."""
    return _core.call(None, f"softmax({{0}}, {_along(x, axis)})", x)


def log_softmax(x: Array, /, *, axis: Axis = None) -> Array:
    """`x - logsumexp(x)`, without overflow."""
    return _core.call(None, f"log_softmax({{0}}, {_along(x, axis)})", x)


def _running(name: str, x: Array, axis: int | None, dtype: DType | None, include_initial: bool) -> Array:
    if axis is None and array(x).ndim > 1:
        raise ValueError(f"{name} needs an axis for an array of {x.ndim} axes")
    axis = None if axis is None else axis_within(axis, array(x).ndim)
    template = f"{name}({{0}}, axis={axis}, include_initial={bool(include_initial)})"
    return cast(_core.call(None, template, cast(x, dtype)), dtype)


def cumulative_sum(x: Array, /, *, axis: int | None = None, dtype: DType | None = None,
                   include_initial: bool = False) -> Array:
    """The sum of the elements up to each one, in the chain order. `include_initial` starts it with 0.

    Only an array of one axis may leave out `axis`.
    """
    return _running("cumulative_sum", x, axis, dtype, include_initial)


def cumulative_prod(x: Array, /, *, axis: int | None = None, dtype: DType | None = None,
                    include_initial: bool = False) -> Array:
    """As `cumulative_sum`, for the product. `include_initial` starts it with 1."""
    return _running("cumulative_prod", x, axis, dtype, include_initial)
