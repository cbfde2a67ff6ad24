"""Random numbers without state: each array is a function of a key, and is the same on every device.

A key is an integer, taken modulo 2**64, or an array of them, which gives one draw for each. Use a key once, and make
others of it with `fold_in` or `split`. `bits`, `uniform`, `fold_in` and `split` equal JAX's. None is for cryptography.
"""
import operator

from . import _core, _dtypes
from ._arguments import DeviceLike, Shape, integers
from ._conversion import asarray
from ._core import Array
from ._creation import positions
from ._dtypes import DType
from ._templates import places

__all__ = ["bits", "fold_in", "key", "normal", "permutation", "randint", "split", "uniform"]


def _word(value: int | Array, device: DeviceLike = None) -> Array:
    if isinstance(value, Array):
        return asarray(value, device=device)
    return _core.number(operator.index(value) % 2**64, _dtypes.uint64)


def key(seed: int, /, *, device: DeviceLike = None) -> Array:
    """A key as a 0-d array. A compiled function takes a new one without being traced again."""
    return asarray(operator.index(seed) % 2**64, dtype=_dtypes.uint64, device=device)


def fold_in(key: int | Array, /, n: int | Array, *, device: DeviceLike = None) -> Array:
    """Another key for each integer `n`. The operands broadcast."""
    return _core.call(device, "fold_in({0}, {1})", _word(key, device), _word(n, device))


def split(key: int | Array, /, count: int = 2, *, device: DeviceLike = None) -> Array:
    """`count` new keys, along a new last axis."""
    if operator.index(count) < 0:
        raise ValueError(f"split: the count {count} is negative")
    word = _word(key, device)
    numbers = positions(operator.index(count), word.device or device)
    return fold_in(word[..., None] if isinstance(key, Array) else key, numbers)


def _draw(name: str, key: int | Array, shape: Shape, device: DeviceLike, rest: str = "",
          *operands: Array | int) -> Array:
    sizes = integers(shape)
    template = f"{name}({{0}}, {places(1 + len(operands), len(sizes))}{rest})"
    return _core.call(device, template, _word(key, device), *operands, *sizes)


def _type_argument(dtype: DType | None) -> str:
    return ", " + _dtypes.checked(_dtypes.float32 if dtype is None else dtype)._spelling


def bits(key: int | Array, /, shape: Shape = (), *, device: DeviceLike = None) -> Array:
    """Random uint32."""
    return _draw("random_bits", key, shape, device)


def uniform(key: int | Array, /, shape: Shape = (), *, dtype: DType | None = None,
            device: DeviceLike = None) -> Array:
    """Floats from 0 to below 1, by default of float32."""
    return _draw("uniform", key, shape, device, _type_argument(dtype))


def normal(key: int | Array, /, shape: Shape = (), *, dtype: DType | None = None,
           device: DeviceLike = None) -> Array:
    """Floats of mean 0 and variance 1, by default of float32."""
    return _draw("normal", key, shape, device, _type_argument(dtype))


def _bound(value: int | Array) -> Array:
    if isinstance(value, Array):
        return value
    value = operator.index(value)
    return _core.number(value, _dtypes.uint64 if value >= 2**63 else _dtypes.int64)


def randint(key: int | Array, /, shape: Shape, low: int | Array, high: int | Array, *,
            device: DeviceLike = None) -> Array:
    """Integers from `low` to below `high`, as int64, or uint64 if a bound needs that. Bounds may be arrays."""
    if not isinstance(low, Array) and not isinstance(high, Array) and low >= high:
        raise ValueError(f"randint: there is no integer from {low} to below {high}")
    return _draw("randint", key, shape, device, ", {1}, {2}", _bound(low), _bound(high))


def permutation(key: int | Array, /, n: int, *, device: DeviceLike = None) -> Array:
    """The integers from 0 to below `n`, in a random order."""
    return _core.call(device, "permutation({0}, {1})", _word(key, device), operator.index(n))
