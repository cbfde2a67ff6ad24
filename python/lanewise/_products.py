"""Sums of products. Each element is summed in the chain order, so it depends on its own row and column alone."""
import operator
from collections.abc import Sequence

from . import _core
from ._arguments import array, axes_within, choice
from ._core import Array


def _product(template: str, x1: Array, x2: Array) -> Array:
    # The library gives integers 64 bits, where the standard wants the promoted type.
    dtype = _core.promote(array(x1).dtype, array(x2).dtype)
    return _core.call(None, f"{dtype._spelling}({template})", x1, x2)


def matmul(x1: Array, x2: Array, /) -> Array:
    """The matrix product, `x1 @ x2`. Leading axes broadcast. A narrower operand is widened as it is read."""
    return _product("{0} @ {1}", x1, x2)


def vecdot(x1: Array, x2: Array, /, *, axis: int = -1) -> Array:
    """The dot products along an axis, with `x1` conjugated. The other axes broadcast."""
    return _product(f"vecdot({{0}}, {{1}}, axis={operator.index(axis)})", x1, x2)


def tensordot(x1: Array, x2: Array, /, *, axes: int | Sequence[Sequence[int]] = 2) -> Array:
    """Sums products over the last `axes` of `x1` and the first of `x2`, or over two lists of axes."""
    if isinstance(axes, Sequence):
        first, second = axes
        text = str((axes_within(first, array(x1).ndim), axes_within(second, array(x2).ndim)))
    else:
        text = str(operator.index(axes))
    return _product(f"tensordot({{0}}, {{1}}, axes={text})", x1, x2)


def convolve(x: Array, h: Array, /, mode: str = "full") -> Array:
    """The convolution of `x` with `h` along the last axis. The other axes broadcast.

    `mode` is 'full', 'same' or 'valid', as in NumPy.
    """
    return _product(f"convolve({{0}}, {{1}}, mode='{choice('mode', mode, 'full', 'same', 'valid')}')", x, h)
