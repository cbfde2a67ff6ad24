"""Pickles are stored data. They name this module and `load`, so neither the names nor the arguments may change."""
import warnings
from typing import Any

from . import _core
from ._conversion import asarray, frombuffer
from ._core import Array, Device
from ._dtypes import DType
from ._views import reshape


def load(data: bytes, shape: tuple[int, ...], dtype: DType, selector: str, threads: int) -> Array:
    """`data` is row-major and little-endian."""
    try:
        device = Device(selector, threads)
    except (RuntimeError, ValueError) as error:
        warnings.warn(f"an array that was pickled on {selector!r} is loaded on the CPU: {error}", stacklevel=2)
        device = _core.as_device(None)
    return asarray(reshape(frombuffer(data, dtype=dtype), shape), device=device, copy=True)


def reduce(x: Array) -> tuple[Any, ...]:
    return load, (x.tobytes(), x.shape, x.dtype, *x.device.__reduce__()[1])
