"""New arrays."""
import cmath
import math
import operator

from . import _core, _dtypes
from ._arguments import DeviceLike, Shape, array, choice, integers
from ._conversion import allocate, allocate_like, asarray, cast, copy_of, placed
from ._core import Array
from ._dtypes import DType, Number
from ._plan import within_reach
from ._trace import tracing
from ._views import broadcast_arrays, reshape


def empty(shape: Shape, *, dtype: DType | None = None, device: DeviceLike = None) -> Array:
    """An array whose elements are unspecified."""
    return allocate(integers(shape), _dtypes.float64 if dtype is None else dtype, device)


def full(shape: Shape, fill_value: Number | Array, *, dtype: DType | None = None, device: DeviceLike = None) -> Array:
    """An array with `fill_value` everywhere."""
    if isinstance(fill_value, Number):
        dtype = _core.dtype_beside(fill_value, None) if dtype is None else dtype
    else:
        fill_value = asarray(fill_value, dtype=dtype, device=device)
        dtype, device = fill_value.dtype, fill_value.device
    return _core.assign(empty(shape, dtype=dtype, device=device), fill_value)


def zeros(shape: Shape, *, dtype: DType | None = None, device: DeviceLike = None) -> Array:
    """An array of zeros, by default of float64."""
    result = _core.try_zeros(shape, dtype, device)
    return _core.assign(empty(shape, dtype=dtype, device=device), 0) if result is None else result


def ones(shape: Shape, *, dtype: DType | None = None, device: DeviceLike = None) -> Array:
    """An array of ones, by default of float64."""
    return _core.assign(empty(shape, dtype=dtype, device=device), 1)


def empty_like(x: Array, /, *, dtype: DType | None = None, device: DeviceLike = None) -> Array:
    """As `empty`, with the shape of `x`, and by default its type and device."""
    return allocate_like(array(x), x.dtype if dtype is None else dtype, x.device if device is None else device)


def full_like(x: Array, /, fill_value: Number | Array, *, dtype: DType | None = None,
              device: DeviceLike = None) -> Array:
    """As `full`, with the shape of `x`, and by default its type and device."""
    result = empty_like(x, dtype=dtype, device=device)
    result[...] = fill_value
    return result


def zeros_like(x: Array, /, *, dtype: DType | None = None, device: DeviceLike = None) -> Array:
    """As `zeros`, with the shape of `x`, and by default its type and device."""
    return _core.assign(empty_like(x, dtype=dtype, device=device), 0)


def ones_like(x: Array, /, *, dtype: DType | None = None, device: DeviceLike = None) -> Array:
    """As `ones`, with the shape of `x`, and by default its type and device."""
    return _core.assign(empty_like(x, dtype=dtype, device=device), 1)


def positions(count: int, device: DeviceLike) -> Array:
    result = _core.try_positions(count, device)
    return _core.call(device, "arange({0})", count) if result is None else result


def _real_number(x: object) -> int | float:
    if isinstance(x, int | float):
        return x
    number: int | float | complex = asarray(x).item()
    if isinstance(number, complex):
        raise TypeError(f"expected a real number, not {number}")
    return number


def _integer_range(values: range, dtype: DType, device: DeviceLike) -> Array:
    for end in (*values[:1], *values[-1:]):
        _core.number(end, dtype)  # raises OverflowError
    result = positions(len(values), device)
    if values.start != 0 or values.step != 1:
        # Arithmetic modulo 2^64 reaches every value that fits the type.
        start, step = ((value + 2**63) % 2**64 - 2**63 for value in (values.start, values.step))
        result = result * step + start
    return cast(result, dtype)


def arange(start: float, /, stop: float | None = None, step: float = 1, *, dtype: DType | None = None,
           device: DeviceLike = None) -> Array:
    """`start + i * step` for each i, up to but without `stop`. With no `stop`, from 0 up to `start`."""
    if type(start) is int and stop is None and type(step) is int and step == 1 and dtype is None:
        return positions(max(start, 0), device)
    start, stop, step = map(_real_number, (0, start, step) if stop is None else (start, stop, step))
    dtype = None if dtype is None else _dtypes.checked(dtype)
    if step == 0:
        raise ValueError("arange: the step is 0")
    if isinstance(start, int) and isinstance(stop, int) and isinstance(step, int):
        if dtype is None or dtype in _dtypes.INTEGERS:
            return _integer_range(range(start, stop, step), dtype or _dtypes.int64, device)
        count = len(range(start, stop, step))
    elif math.isfinite(steps := (stop - start) / step):
        count = max(math.ceil(steps), 0)
    else:
        raise ValueError(f"arange: there is no finite number of steps of {step} from {start} to {stop}")
    with tracing(None):
        result = cast(positions(count, None) * float(step) + float(start), dtype)
    return placed(result, _core.as_device(device))


def linspace(start: complex, stop: complex, /, num: int, *, dtype: DType | None = None, device: DeviceLike = None,
             endpoint: bool = True) -> Array:
    """`num` evenly spaced values from `start` to `stop`, which is the last of them if `endpoint` is true."""
    num = operator.index(num)
    if num < 0:
        raise ValueError(f"linspace: num is {num}, which is negative")
    start, stop = (x if isinstance(x, Number) else asarray(x).item() for x in (start, stop))
    intervals = max(num - bool(endpoint), 1)
    with tracing(None):
        if cmath.isfinite(stop - start):
            result = positions(num, None) * ((stop - start) / intervals) + start
        else:
            share = positions(num, None) / intervals
            result = (1 - share) * start + share * stop
        result[:1] = start
        if endpoint and num > 1:
            result[-1] = stop
        result = cast(result, dtype)
    return placed(result, _core.as_device(device))


def eye(n_rows: int, n_cols: int | None = None, /, *, k: int = 0, dtype: DType | None = None,
        device: DeviceLike = None) -> Array:
    """A matrix with ones on the diagonal `k` above the main one, and zeros elsewhere."""
    result = zeros((n_rows, n_rows if n_cols is None else n_cols), dtype=dtype, device=device)
    (rows, columns), k = result.shape, operator.index(k)
    first, count = max(k, -k * columns), min(rows, columns, rows + k, columns - k)
    if count > 0:
        reshape(result, -1)[first:first + count * (columns + 1):columns + 1] = 1
    return result


def meshgrid(*arrays: Array, indexing: str = "xy") -> tuple[Array, ...]:
    """The coordinates of a grid, from those along each axis. With 'xy', the first two axes change places."""
    axes = list(range(len(arrays)))
    if choice("indexing", indexing, "xy", "ij") == "xy":
        axes[:2] = reversed(axes[:2])
    shapes = [[-1 if i == axis else 1 for i in range(len(axes))] for axis in axes]
    lines = map(reshape, arrays, shapes)
    return tuple(map(copy_of, broadcast_arrays(*lines)))


def _triangle(name: str, x: Array, k: int) -> Array:
    if array(x).ndim < 2:
        raise ValueError(f"{name} needs at least 2 axes, not {x.ndim}")
    return _core.call(None, name + "({0}, {1})", x, within_reach(operator.index(k)))


def tril(x: Array, /, *, k: int = 0) -> Array:
    """Each matrix with zeros above its diagonal `k`."""
    return _triangle("tril", x, k)


def triu(x: Array, /, *, k: int = 0) -> Array:
    """Each matrix with zeros below its diagonal `k`."""
    return _triangle("triu", x, k)
