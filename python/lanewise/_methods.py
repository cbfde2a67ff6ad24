"""The methods of Array that are not hot enough to be in the extension."""
import functools
import importlib
import sys
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

from . import _core, _dtypes, _pickles, _printing, _searching, _statistics, _subscripts, _ufuncs, _views
from ._arguments import Axes, DeviceLike
from ._conversion import DLPACK_CPU, DLPACK_OPENCL, asarray, astype, copy_of, is_foreign_array, readable
from ._core import Array
from ._dtypes import DType, Number
from ._elementwise import imag, real
from ._info import API_VERSIONS
from ._products import matmul
from ._trace import tracing


def _coerce(value: object, is_operator: bool) -> Any:
    """The extension calls this for an operand that is neither our array nor a number."""
    if isinstance(value, list | tuple) or (is_foreign_array(value) and not isinstance(value, bytes)):
        return asarray(value)
    if is_operator:
        return NotImplemented
    raise TypeError(f"expected an array or a number, not {type(value)}")


def _only_element(x: Array, wanted: str) -> Any:
    if x.size != 1:
        error = ValueError if wanted == "bool" else TypeError
        raise error(f"only an array of one element can be a Python {wanted}, but this has the shape {x.shape}"
                    + (": use any or all" if wanted == "bool" else ""))
    value = _core.read_numbers(readable(x, wanted in ("bool", "int")))
    for _ in range(x.ndim):
        value = value[0]
    return value


def _method(function: Any) -> None:
    setattr(Array, function.__name__, function)


@_method
def __array_namespace__(self: Array, /, *, api_version: str | None = None) -> ModuleType:
    """The module `lanewise`."""
    if api_version is not None and api_version not in API_VERSIONS:
        raise ValueError(f"lanewise has no version {api_version!r} of the standard, but {', '.join(API_VERSIONS)}")
    return sys.modules["lanewise"]


@_method
def to_device(self: Array, device: DeviceLike, /, *, stream: None = None) -> Array:
    """The array on a device, such as 'cpu' or 'opencl': itself if it is there, and otherwise a copy."""
    if stream is not None:
        raise ValueError("lanewise has no streams: stream must be None")
    return asarray(self, device=_core.as_device(device))


@_method
def __dlpack_device__(self: Array, /) -> tuple[int, int]:
    """DLPack's numbers for the kind of device, and for which one."""
    return DLPACK_CPU if self.device._is_host else DLPACK_OPENCL, 0


@_method
def __dlpack__(self: Array, /, *, stream: Any = None, max_version: tuple[int, int] | None = None,
               dl_device: tuple[int, int] | None = None, copy: bool | None = None) -> object:
    """A DLPack capsule of the array's memory."""
    if stream is not None:
        raise ValueError("lanewise has no streams: stream must be None")
    if _core.current_trace() is not None:
        readable(self)
    is_versioned = max_version is not None and max_version[0] >= 1
    moves = dl_device is not None and tuple(dl_device) != self.__dlpack_device__()
    if moves and (copy is False or tuple(dl_device or ()) != (DLPACK_CPU, 0)):
        raise BufferError(f"an array on {self.device} cannot be shared with the DLPack device {dl_device}")
    if self._is_read_only and not (is_versioned or moves or copy):
        raise BufferError("DLPack before version 1 cannot say that an array is read-only: copy it first")
    x = asarray(self, device="cpu" if moves else None, copy=copy or None)
    x.device.synchronize()
    return _core.to_capsule(x, is_versioned, x is not self)


@_method
def __array__(self: Array, dtype: Any = None, copy: bool | None = None) -> Any:
    """NumPy calls this where there is no buffer: on OpenCL, which takes a copy, and for bfloat16."""
    numpy = importlib.import_module("numpy")
    if copy is False and not self.device._is_host:
        raise ValueError(f"copy is False, but the array is on {self.device}")
    x = readable(self)
    if x.dtype is _dtypes.bfloat16:
        try:
            bfloat16 = importlib.import_module("ml_dtypes").bfloat16
        except ImportError:
            raise TypeError("NumPy has no bfloat16: install ml_dtypes, or cast the array to float32") from None
        result = numpy.asarray(memoryview(_core.reinterpreted(x, _dtypes.uint16))).view(bfloat16)
    else:
        result = numpy.asarray(memoryview(x))
    return result.astype(result.dtype if dtype is None else dtype, copy=bool(copy))


@_method
def __bool__(self: Array, /) -> bool:
    return bool(_only_element(self, "bool"))


@_method
def __int__(self: Array, /) -> int:
    return int(_only_element(self, "int"))


@_method
def __float__(self: Array, /) -> float:
    return float(_only_element(self, "float"))


@_method
def __complex__(self: Array, /) -> complex:
    return complex(_only_element(self, "complex"))


@_method
def __index__(self: Array, /) -> int:
    if self.ndim > 0 or self.dtype not in _dtypes.INTEGERS:
        raise TypeError(f"only a 0-d array of integers can be an index, not {self.dtype} of shape {self.shape}")
    return int(self)


@_method
def item(self: Array, /) -> Any:
    """The only element, as a Python number."""
    return _only_element(self, "number")


@_method
def tolist(self: Array, /) -> Any:
    """The elements as nested lists of Python numbers."""
    return _core.read_numbers(readable(self))


@_method
def tobytes(self: Array, /) -> bytes:
    """The bytes of the elements, in row-major order."""
    x = readable(self)
    with tracing(None):
        return bytes(memoryview(_core.reinterpreted(x, _dtypes.uint16) if x.dtype is _dtypes.bfloat16 else x))


@_method
def view(self: Array, dtype: DType, /) -> Array:
    """The same memory as another type. If the sizes differ, the last axis must be contiguous, and is rescaled."""
    if _core.current_trace() is not None:
        raise NotImplementedError("a traced function cannot view memory as another type: do that before the call")
    return _core.reinterpreted(_views.untraced(self), _dtypes.checked(dtype))


@_method
def _reshape(self: Array, shape: tuple[Any, ...], /) -> Array:
    return _views.reshape_in_general(self, shape[0] if len(shape) == 1 else shape, None)


@_method
def transpose(self: Array, /, *axes: Any) -> Array:
    """`lanewise.permute_dims`, with the axes as one argument or as several. With none, they are reversed."""
    order = axes[0] if len(axes) == 1 else axes or None
    return self.T if order is None else _views.permute_dims(self, order)


@_method
def flatten(self: Array, /) -> Array:
    """A copy with one axis."""
    return _views.ravel(copy_of(self))


@_method
def squeeze(self: Array, /, axis: Axes | None = None) -> Array:
    """`lanewise.squeeze`, by default of all the axes of size 1."""
    return _views.squeeze(self, axis)


def _along_axis(function: Callable[..., Array]) -> Callable[..., Array]:
    """As in NumPy, the method also takes the axis by position."""
    @functools.wraps(function, assigned=("__name__", "__doc__"))
    def method(self: Array, /, axis: Any = None, *, out: None = None, **options: Any) -> Array:
        if out is not None:
            raise TypeError(f"{function.__name__} takes no out: assign its result, as in out[...] = y")
        # NumPy's functions call these methods, and pass on their own defaults and spellings.
        options = {"correction" if name == "ddof" else name: x for name, x in options.items() if x is not None}
        return function(self, axis=axis, **options)
    return method


for _reduction in (_statistics.all, _statistics.any, _searching.argmax, _searching.argmin, _statistics.max,
                   _statistics.mean, _statistics.min, _statistics.prod, _statistics.std, _statistics.sum,
                   _statistics.var):
    _method(_along_axis(_reduction))


@_method
def copy(self: Array, /) -> Array:
    """A row-major copy."""
    return copy_of(self)


@_method
def __deepcopy__(self: Array, memo: object, /) -> Array:
    return copy_of(self)


@_method
def __iter__(self: Array, /) -> Iterator[Array]:
    return map(self.__getitem__, range(len(self)))


@_method
def __reversed__(self: Array, /) -> Iterator[Array]:
    return map(self.__getitem__, reversed(range(len(self))))


@_method
def __divmod__(self: Array, other: Any, /) -> tuple[Array, Array]:
    return self // other, self % other


@_method
def __rdivmod__(self: Array, other: Any, /) -> tuple[Array, Array]:
    return other // self, other % self


@_method
def __contains__(self: Array, value: Array | Number, /) -> bool:
    return bool(_core.any(self == value, None, False))


@_method
def __format__(self: Array, specification: str, /) -> str:
    return format(self.item(), specification) if specification else str(self)


@_method
def __matmul__(self: Array, other: Any, /) -> Any:
    other = other if type(other) is Array else _coerce(other, True)
    return other if other is NotImplemented else matmul(self, other)


@_method
def __rmatmul__(self: Array, other: Any, /) -> Any:
    other = _coerce(other, True)
    return other if other is NotImplemented else matmul(other, self)


@_method
def __imatmul__(self: Array, other: Any, /) -> Array:
    result = self @ other
    if result.shape != self.shape:
        raise ValueError(f"matmul: a result of shape {result.shape} cannot be stored in place in {self.shape}")
    if result.dtype._kind != self.dtype._kind:
        raise TypeError(f"matmul: a result of {result.dtype} cannot be stored in place in {self.dtype}")
    return _core.assign(self, result)


_ATTRIBUTES = {
    "real": property(real),
    "imag": property(imag),
    "itemsize": property(lambda x: x.dtype.itemsize, doc="The size of an element, in bytes."),
    "nbytes": property(lambda x: x.size * x.dtype.itemsize, doc="The size of all the elements, in bytes."),
    "astype": astype,
    "ravel": _views.ravel,
    "swapaxes": _views.swapaxes,
    "__copy__": copy_of,
    "__reduce__": _pickles.reduce,
    "__repr__": _printing.to_repr,
    "__str__": _printing.to_str,
    "__array_ufunc__": _ufuncs.array_ufunc,
    "_transposed": _views.transposed,
    "_matrix_transposed": _views.matrix_transpose,
    "_get": _subscripts.get_item,
    "_set": _subscripts.set_item,
    "_coerce": staticmethod(_coerce),
}
for _name, _attribute in _ATTRIBUTES.items():
    setattr(Array, _name, _attribute)
