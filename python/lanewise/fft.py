"""Discrete Fourier transforms of any length, with the same bits on every device.

`n` or `s` first cuts the axes to these lengths, or pads them with zeros. `norm` says which direction is divided by the
length: 'backward', 'forward', or with 'ortho' both by its square root.
"""
import operator
from collections.abc import Sequence

from . import _core, _dtypes
from ._arguments import DeviceLike, array, axes_within, axis_within, choice, integers
from ._conversion import cast, copy_of, placed
from ._core import Array
from ._creation import positions
from ._dtypes import DType
from ._elementwise import conj
from ._manipulation import roll
from ._trace import tracing

__all__ = ["fft", "fftfreq", "fftn", "fftshift", "hfft", "ifft", "ifftn", "ifftshift", "ihfft", "irfft", "irfftn",
           "rfft", "rfftfreq", "rfftn"]

_OPPOSITE = {"backward": "forward", "ortho": "ortho", "forward": "backward"}

Integers = Sequence[int] | None


def _checked(norm: str | None) -> str:
    return choice("norm", norm or "backward", *_OPPOSITE)


def _transform(name: str, x: Array, n: int | None, axis: int, norm: str | None) -> Array:
    axis = axis_within(axis, array(x).ndim)
    options = f"axis={axis}, norm='{_checked(norm)}'"
    if n is None:
        return _core.call(None, f"{name}({{0}}, {options})", x)
    return _core.call(None, f"{name}({{0}}, n={{1}}, {options})", x, operator.index(n))


def fft(x: Array, /, *, n: int | None = None, axis: int = -1, norm: str = "backward") -> Array:
    """The transform along one axis."""
    return _transform("fft", x, n, axis, norm)


def ifft(x: Array, /, *, n: int | None = None, axis: int = -1, norm: str = "backward") -> Array:
    """The inverse of `fft`."""
    return _transform("ifft", x, n, axis, norm)


def rfft(x: Array, /, *, n: int | None = None, axis: int = -1, norm: str = "backward") -> Array:
    """The first `n // 2 + 1` terms of the transform of real numbers. The rest are their conjugates."""
    return _transform("rfft", x, n, axis, norm)


def irfft(x: Array, /, *, n: int | None = None, axis: int = -1, norm: str = "backward") -> Array:
    """The inverse of `rfft`: `n` real numbers, by default an even number."""
    return _transform("irfft", x, n, axis, norm)


def hfft(x: Array, /, *, n: int | None = None, axis: int = -1, norm: str = "backward") -> Array:
    """The transform, which is real, of a signal that `x` and its mirrored conjugate make up."""
    return irfft(conj(x), n=n, axis=axis, norm=_OPPOSITE[_checked(norm)])


def ihfft(x: Array, /, *, n: int | None = None, axis: int = -1, norm: str = "backward") -> Array:
    """The inverse of `hfft`."""
    return conj(rfft(x, n=n, axis=axis, norm=_OPPOSITE[_checked(norm)]))


def _steps(x: Array, s: Integers, axes: Integers) -> list[tuple[int | None, int]]:
    """The length and the axis of each transform."""
    if axes is None:
        axes = range(array(x).ndim) if s is None else range(-len(s), 0)
    chosen = [axis_within(axis, array(x).ndim) for axis in integers(axes)]
    if s is None:
        return [(None, axis) for axis in chosen]
    if len(s) != len(chosen):
        raise ValueError(f"there are {len(s)} lengths for {len(chosen)} axes")
    return [(x.shape[axis] if n == -1 else n, axis) for n, axis in zip(s, chosen, strict=True)]


def _in_turn(name: str, x: Array, steps: list[tuple[int | None, int]], norm: str) -> Array:
    for n, axis in reversed(steps):
        x = _transform(name, x, n, axis, norm)
    return x


def _split_last(steps: list[tuple[int | None, int]]) -> tuple[list[tuple[int | None, int]], int | None, int]:
    if not steps:
        raise ValueError("a transform of real numbers needs at least one axis")
    return steps[:-1], *steps[-1]


def fftn(x: Array, /, *, s: Integers = None, axes: Integers = None, norm: str = "backward") -> Array:
    """`fft` along several axes, by default all."""
    return _in_turn("fft", x, steps, norm) if (steps := _steps(x, s, axes)) else copy_of(x)


def ifftn(x: Array, /, *, s: Integers = None, axes: Integers = None, norm: str = "backward") -> Array:
    """The inverse of `fftn`."""
    return _in_turn("ifft", x, steps, norm) if (steps := _steps(x, s, axes)) else copy_of(x)


def rfftn(x: Array, /, *, s: Integers = None, axes: Integers = None, norm: str = "backward") -> Array:
    """`rfft` along the last of the axes, and `fft` along the others."""
    others, n, axis = _split_last(_steps(x, s, axes))
    return _in_turn("fft", rfft(x, n=n, axis=axis, norm=norm), others, norm)


def irfftn(x: Array, /, *, s: Integers = None, axes: Integers = None, norm: str = "backward") -> Array:
    """The inverse of `rfftn`."""
    others, n, axis = _split_last(_steps(x, s, axes))
    return irfft(_in_turn("ifft", x, others, norm), n=n, axis=axis, norm=norm)


def _frequencies(n: int, d: float, dtype: DType | None, device: DeviceLike, is_half: bool) -> Array:
    n = operator.index(n)
    if n < 1:
        raise ValueError(f"a transform needs at least one element, not {n}")
    dtype = _dtypes.float64 if dtype is None else _dtypes.checked(dtype)
    if "floating" not in dtype._kind:
        raise TypeError(f"frequencies are fractions, and need a floating type, not {dtype}")
    with tracing(None):
        cycles = positions(n // 2 + 1, None) if is_half else (positions(n, None) + n // 2) % n - n // 2
        result = cast(cycles / (n * float(d)), dtype)
    return placed(result, _core.as_device(device))


def fftfreq(n: int, /, *, d: float = 1.0, dtype: DType | None = None, device: DeviceLike = None) -> Array:
    """The frequency of each term of `fft`, for `n` samples that are `d` apart."""
    return _frequencies(n, d, dtype, device, is_half=False)


def rfftfreq(n: int, /, *, d: float = 1.0, dtype: DType | None = None, device: DeviceLike = None) -> Array:
    """The frequency of each term of `rfft`, for `n` samples that are `d` apart."""
    return _frequencies(n, d, dtype, device, is_half=True)


def fftshift(x: Array, /, *, axes: int | Integers = None) -> Array:
    """Moves the frequency 0 to the middle of these axes, by default all."""
    chosen = axes_within(axes, array(x).ndim)
    return roll(x, [x.shape[axis] // 2 for axis in chosen], axis=chosen)


def ifftshift(x: Array, /, *, axes: int | Integers = None) -> Array:
    """The inverse of `fftshift`."""
    chosen = axes_within(axes, array(x).ndim)
    return roll(x, [-(x.shape[axis] // 2) for axis in chosen], axis=chosen)
