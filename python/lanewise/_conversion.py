"""Arrays from other objects, and as other types or on other devices."""
import itertools
from collections.abc import Sequence
from typing import Any

from . import _core, _dtypes
from ._arguments import DeviceLike, array
from ._core import MAX_RANK, Array, Device, current_trace
from ._dtypes import DType, Number
from ._plan import on_host
from ._trace import tracing

DLPACK_CPU, DLPACK_OPENCL = 1, 4
DLPACK_VERSION = (1, 3)


def allocate(shape: tuple[int, ...], dtype: DType, device: DeviceLike) -> Array:
    trace, dtype = current_trace(), _dtypes.checked(dtype)
    if trace is None:
        return _core.allocate(shape, dtype, device)
    return trace.allocate(shape, dtype, _core.as_device(device))


def allocate_like(x: Array, dtype: DType, device: DeviceLike) -> Array:
    trace, dtype = current_trace(), _dtypes.checked(dtype)
    if trace is None:
        return _core.allocate(x.shape, dtype, device)
    return trace.allocate_like(x, dtype, _core.as_device(device))


def copy_of(x: Array, dtype: DType | None = None) -> Array:
    dtype = dtype or x.dtype
    copy = _core.try_copy(x, dtype)
    return _core.assign(allocate_like(x, dtype, x.device), x) if copy is None else copy


def readable(x: Array, is_rounded: bool = False) -> Array:
    """The same values on the host, for Python to look at."""
    trace = current_trace()
    return on_host(x) if trace is None else trace.value_of(x, is_rounded)


def placed(x: Array, device: Device) -> Array:
    """For a new array on the host that nothing else refers to."""
    if x.device is not device:
        x = _core.transfer(x, device)
    trace = current_trace()
    return x if trace is None else trace.constant(x)


def _moved(x: Array, device: Device) -> Array:
    trace = current_trace()
    if trace is not None and trace.node_of(x).varies:
        raise ValueError(f"a traced array cannot move from {x.device} to {device}: move it before the call")
    return placed(_core.transfer(readable(x) if trace or not device._is_host else x, device), device)


def _converted(x: Array, dtype: DType | None, device: Device, copy: bool | None) -> Array:
    dtype = x.dtype if dtype is None else _dtypes.checked(dtype)
    if dtype is x.dtype and device is x.device:
        return copy_of(x) if copy else x
    if copy is False:
        raise ValueError(f"copy is False, but {x.dtype} on {x.device} must be copied to become {dtype} on {device}")
    if device is x.device:
        return copy_of(x, dtype)
    # A cast is done on the host, which has every type.
    if dtype is not x.dtype and x.device._is_host:
        x = copy_of(x, dtype)
    return _converted(_moved(x, device), dtype, device, None)


def is_foreign_array(obj: object) -> bool:
    return _core.has_buffer(obj) or hasattr(obj, "__dlpack__") or hasattr(obj, "__array__")


def _capsule_of(x: Any, **options: Any) -> object:
    # PyTorch would hand over the memory without its pending change of sign.
    if hasattr(x, "is_neg") and x.is_neg():
        raise BufferError("the tensor's memory holds the negative of its values: call resolve_neg first")
    try:
        return x.__dlpack__(max_version=DLPACK_VERSION, **options)
    except TypeError:
        return x.__dlpack__()


def _imported(obj: Any, device: Device) -> tuple[Array, bool]:
    """Also says whether the memory is shared."""
    has_dlpack = hasattr(obj, "__dlpack__")
    if _core.has_buffer(obj):
        try:
            return _core.from_buffer(obj, device)
        except (BufferError, TypeError, ValueError) as error:
            # A buffer has no format for bfloat16, and NumPy does not give that by DLPack either.
            if hasattr(obj, "__array_interface__") and str(getattr(obj, "dtype", "")) == "bfloat16":
                bits, is_shared = _core.from_buffer(obj.view("uint16"), device)
                return _core.reinterpreted(bits, _dtypes.bfloat16), is_shared
            if not (has_dlpack and isinstance(error, BufferError)):
                raise
    if has_dlpack:
        return _core.from_capsule(_capsule_of(obj), device), True
    return _core.from_buffer(obj.__array__(), device)


def _from_foreign(x: Array, dtype: DType | None, device: Device, copy: bool | None) -> Array:
    if x.device is device:
        return _converted(x, dtype, device, copy)
    with tracing(None):
        x = _converted(x, dtype, device, copy)
    return placed(x, device)


def _leaves_of(obj: object) -> tuple[tuple[int, ...], list[Any], set[type]]:
    shape: list[int] = []
    items: list[Any] = [obj]
    while True:
        kinds = set(map(type, items))
        if not items or not all(issubclass(kind, Sequence) and kind is not str for kind in kinds):
            return tuple(shape), items, kinds
        lengths = set(map(len, items))
        if len(lengths) > 1:
            raise ValueError(f"the sequences along axis {len(shape)} differ in length: {sorted(lengths)}")
        if len(shape) == MAX_RANK:
            raise ValueError(f"an array has at most {MAX_RANK} axes")
        shape.append(lengths.pop())
        items = list(itertools.chain.from_iterable(items))


def _natural_dtype(numbers: list[Any], kinds: set[type]) -> DType:
    dtype = next((dtype for base, dtype in _dtypes.OF_NUMBER.items() if base in kinds), None)
    if not kinds <= _dtypes.OF_NUMBER.keys():
        bases = {next(base for base in reversed(_dtypes.OF_NUMBER) if issubclass(kind, base)) for kind in kinds}
        return _natural_dtype(numbers, bases)
    return _dtypes.uint64 if dtype is _dtypes.int64 and max(numbers) >= 1 << 63 else dtype or _dtypes.float64


def _from_parts(shape: tuple[int, ...], items: list[Any], dtype: DType | None, device: Device | None) -> Array:
    """For sequences that hold arrays."""
    if not shape:
        raise TypeError(f"cannot make an array of {type(items[0])}")
    device = device or next((x.device for x in items if type(x) is Array), None)
    parts = [asarray(x, dtype=dtype, device=device) for x in items]
    if len(shapes := {x.shape for x in parts}) > 1:
        raise ValueError(f"the parts of the array differ in shape: {sorted(shapes)}")
    result = allocate(shape + parts[0].shape, dtype or _dtypes.result_type(*parts), device)
    for index, part in zip(itertools.product(*map(range, shape)), parts, strict=True):
        result[index] = part
    return result


def asarray(obj: Any, /, *, dtype: DType | None = None, device: DeviceLike = None, copy: bool | None = None) -> Array:
    """An array of a number, of nested sequences, or of another array, whose memory it shares if it can.

    `copy=True` always copies, and `copy=False` raises ValueError where a copy is needed.
    """
    if type(obj) is Array:
        if dtype is None and device is None and not copy:
            return obj
        return _converted(obj, dtype, obj.device if device is None else _core.as_device(device), copy)
    if dtype is None and device is None and copy is not False and (x := _core.try_numbers(obj)) is not None:
        return x
    target = _core.as_device(device)
    host = target if target._is_host else _core.as_device(None)
    if type(obj) not in (list, tuple, float, int) and is_foreign_array(obj):
        x, is_shared = _imported(obj, host)
        if copy is False and not is_shared:
            raise ValueError("copy is False, but the memory is not aligned or has the other byte order")
        return _from_foreign(x, dtype, target, copy)
    if copy is False:
        raise ValueError(f"copy is False, but {type(obj)} has no memory to share")
    shape, items, kinds = _leaves_of(obj)
    if not all(issubclass(kind, Number) for kind in kinds):
        return _from_parts(shape, items, dtype, None if device is None else target)
    x = _core.allocate(shape, _natural_dtype(items, kinds) if dtype is None else _dtypes.checked(dtype), host)
    return placed(_core.write_numbers(x, items), target)


def from_dlpack(x: Any, /, *, device: DeviceLike = None, copy: bool | None = None) -> Array:
    """An array that shares the memory of another library's, by DLPack."""
    if type(x) is Array:
        return asarray(x, device=device, copy=copy)
    target = _core.as_device(device)
    options = {}
    if device is not None and x.__dlpack_device__()[0] != DLPACK_CPU:
        options = {"dl_device": (DLPACK_CPU, 0), "copy": False if copy is False else None}
    shared = _core.from_capsule(_capsule_of(x, **options), target if target._is_host else _core.as_device(None))
    return _from_foreign(shared, None, target, copy)


def frombuffer(buffer: Any, /, *, dtype: DType | None = None, device: DeviceLike = None) -> Array:
    """A 1-d array of the bytes of a contiguous buffer, such as a mapped file, by default as float64.

    On the CPU it shares them, if they are aligned.
    """
    target = _core.as_device(device)
    data, _ = _core.from_buffer(memoryview(buffer).cast("B"), target if target._is_host else None)
    dtype = _dtypes.float64 if dtype is None else _dtypes.checked(dtype)
    if data.size % dtype.itemsize:
        raise ValueError(f"{data.size} bytes are not a whole number of {dtype}")
    if data._address % _dtypes.PART_OF.get(dtype, dtype).itemsize:
        data = _core.transfer(data, data.device)
    return _from_foreign(_core.reinterpreted(data, dtype), None, target, None)


def astype(x: Array, dtype: DType, /, *, copy: bool = True, device: DeviceLike = None) -> Array:
    """`x` as another type. A float becomes an integer by truncation and saturation, and an integer wraps."""
    if copy and device is None and (result := _core.try_copy(x, dtype)) is not None:
        return result
    target = array(x).device if device is None else _core.as_device(device)
    return _converted(x, _dtypes.checked(dtype), target, copy or None)


def cast(x: Array, dtype: DType | None) -> Array:
    return x if dtype is None or _dtypes.checked(dtype) is x.dtype else copy_of(x, dtype)


def beside(value: Array | Number, other: Array) -> Array:
    """A Python number as a 0-d array of the type that it has in an op with `other`."""
    if isinstance(value, Number):
        return _core.assign(allocate((), _core.dtype_beside(value, other.dtype), other.device), value)
    return asarray(value)
