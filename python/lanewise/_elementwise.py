"""The elementwise functions that are not simply one op with one result. The extension has the rest."""
import math

from . import _core, _dtypes
from ._arguments import array
from ._conversion import allocate_like, beside, cast, copy_of
from ._core import Array
from ._dtypes import Number
from ._views import part_of, read_only


def clip(x: Array, /, min: Array | float | None = None, max: Array | float | None = None) -> Array:
    """`x`, but no less than `min` and no more than `max`."""
    if array(x).dtype in _dtypes.INTEGERS:
        limits = _dtypes.iinfo(x)
        low = limits.min if min is None or (isinstance(min, int) and min < limits.min) else min
        high = limits.max if max is None or (isinstance(max, int) and max > limits.max) else max
        result = _core.clip(x, low, high)
        return cast(result, x.dtype) if result.dtype in _dtypes.INTEGERS else result
    return cast(_core.clip(x, -math.inf if min is None else min, math.inf if max is None else max), x.dtype)


def real(x: Array, /) -> Array:
    """A view of the real part."""
    return part_of(x, is_imaginary=False) if array(x).dtype in _dtypes.PART_OF else x[...]


def imag(x: Array, /) -> Array:
    """A view of the imaginary part. That of real numbers is zeros, and read-only."""
    if array(x).dtype in _dtypes.PART_OF:
        return part_of(x, is_imaginary=True)
    return read_only(_core.assign(allocate_like(x, x.dtype, x.device), 0))


def conj(x: Array, /) -> Array:
    """The complex conjugate."""
    return _core.call(None, "conj({0})", x) if array(x).dtype in _dtypes.PART_OF else copy_of(x)


def angle(x: Array, /) -> Array:
    """The angle of a complex number from the positive real axis, in radians."""
    return _core.call(None, "angle({0})", array(x))


def complex(real: Array, imag: Array | Number, /) -> Array:
    """The complex numbers with these parts."""
    return _core.call(None, "complex({0}, {1})", array(real), beside(imag, real))


def _pair(op: str, x: Array) -> tuple[Array, Array]:
    return _core.call_for_pair(None, f"{{y}}_0, {{y}}_1 = {op}({{0}})", array(x))


def frexp(x: Array, /) -> tuple[Array, Array]:
    """A fraction of magnitude in [0.5, 1), and the exponent of 2 that scales it to `x`."""
    return _pair("frexp", x)


def modf(x: Array, /) -> tuple[Array, Array]:
    """The fraction and the integer part, both with the sign of `x`."""
    return _pair("modf", x)


def sincos(x: Array, /) -> tuple[Array, Array]:
    """`sin(x)` and `cos(x)`, for less than the cost of both."""
    return _pair("sincos", x)
