"""The data types, and what can be asked of them."""
import builtins
import functools
import math
from dataclasses import dataclass
from typing import Any

from . import _core
from ._core import Array

Number = builtins.bool | int | float | complex


class DType:
    """The type of an array's elements. Each is one object, such as `lanewise.float32`."""

    __slots__ = ("_code", "_kind", "_spelling", "itemsize", "name")
    __module__ = "lanewise"

    def __init__(self, name: str, spelling: str, kind: str) -> None:
        self.name, self._spelling, self._kind = name, spelling, kind
        self._code, self.itemsize = _core.register_dtype(spelling, self)

    def __repr__(self) -> str:
        return f"lanewise.{self.name}"

    def __str__(self) -> str:
        return self.name

    def __reduce__(self) -> str:
        return self.name


bool = DType("bool", "bool", "bool")
int8 = DType("int8", "i8", "signed integer")
int16 = DType("int16", "i16", "signed integer")
int32 = DType("int32", "i32", "signed integer")
int64 = DType("int64", "i64", "signed integer")
uint8 = DType("uint8", "u8", "unsigned integer")
uint16 = DType("uint16", "u16", "unsigned integer")
uint32 = DType("uint32", "u32", "unsigned integer")
uint64 = DType("uint64", "u64", "unsigned integer")
float16 = DType("float16", "f16", "real floating")
bfloat16 = DType("bfloat16", "bf16", "real floating")
float32 = DType("float32", "f32", "real floating")
float64 = DType("float64", "f64", "real floating")
complex64 = DType("complex64", "c64", "complex floating")
complex128 = DType("complex128", "c128", "complex floating")

INTEGERS = (int8, int16, int32, int64, uint8, uint16, uint32, uint64)
REALS = (float16, bfloat16, float32, float64)
PART_OF = {complex64: float32, complex128: float64}
STANDARD = (bool, *INTEGERS, float32, float64, *PART_OF)
OF_NUMBER = {complex: complex128, float: float64, int: int64, builtins.bool: bool}  # the widest first

_KINDS = {kind: {kind} for kind in ("bool", "signed integer", "unsigned integer", "real floating", "complex floating")}
_KINDS["integral"] = {"signed integer", "unsigned integer"}
_KINDS["numeric"] = {*_KINDS["integral"], "real floating", "complex floating"}

# The bits of the fraction, and the greatest exponent.
_FORMATS = {float16: (10, 15), bfloat16: (7, 127), float32: (23, 127), float64: (52, 1023)}


@dataclass(frozen=True)
class FloatInfo:
    """The limits of a floating type."""

    bits: int
    eps: float
    max: float
    min: float
    smallest_normal: float
    dtype: DType


@dataclass(frozen=True)
class IntegerInfo:
    """The limits of an integer type."""

    bits: int
    max: int
    min: int
    dtype: DType


def checked(dtype: object) -> DType:
    """As in NumPy, Python's types of numbers stand for the default dtypes."""
    if isinstance(dtype, DType):
        return dtype
    if isinstance(dtype, type) and dtype in OF_NUMBER:
        return OF_NUMBER[dtype]
    raise TypeError(f"{dtype!r} is not a lanewise dtype, such as lanewise.float32")


def _dtype_of(x: DType | Array) -> DType:
    return x.dtype if isinstance(x, Array) else checked(x)


def finfo(type: DType | Array, /) -> FloatInfo:
    """The limits of a floating type, or of the parts of a complex one."""
    dtype = _dtype_of(type)
    dtype = PART_OF.get(dtype, dtype)
    if dtype not in _FORMATS:
        raise ValueError(f"finfo needs a floating type, not {dtype}")
    fraction, exponent = _FORMATS[dtype]
    eps = math.ldexp(1, -fraction)
    greatest = math.ldexp(2 - eps, exponent)
    return FloatInfo(8 * dtype.itemsize, eps, greatest, -greatest, math.ldexp(1, 1 - exponent), dtype)


def iinfo(type: DType | Array, /) -> IntegerInfo:
    """The limits of an integer type."""
    dtype = _dtype_of(type)
    if dtype not in INTEGERS:
        raise ValueError(f"iinfo needs an integer type, not {dtype}")
    bits = 8 * dtype.itemsize
    least = -(1 << bits - 1) if dtype._kind == "signed integer" else 0
    return IntegerInfo(bits, least + (1 << bits) - 1, least, dtype)


def isdtype(dtype: DType, kind: DType | str | tuple[DType | str, ...]) -> builtins.bool:
    """Whether `dtype` is a given type, is of a kind such as 'integral' or 'real floating', or is any in a tuple."""
    if isinstance(kind, tuple):
        return any(isdtype(dtype, one) for one in kind)
    if not isinstance(kind, str):
        return checked(dtype) is checked(kind)
    if kind not in _KINDS:
        raise ValueError(f"there is no kind {kind!r}; the kinds are {', '.join(map(repr, _KINDS))}")
    return checked(dtype)._kind in _KINDS[kind]


def result_type(*arrays_and_dtypes: Array | DType | Number) -> DType:
    """The type that these are promoted to. A Python number takes the type of the rest, if that is of its kind."""
    numbers: list[Any] = [x for x in arrays_and_dtypes if isinstance(x, Number)]
    dtypes = {_dtype_of(x) for x in arrays_and_dtypes if not isinstance(x, Number)}
    if not dtypes:
        raise ValueError("result_type needs at least one array or dtype")
    # Floats go first, since uint64 has no common type with a signed integer alone.
    result = functools.reduce(_core.promote, sorted(dtypes, key=lambda dtype: -dtype._code))
    for number in numbers:
        result = _core.promote(result, _core.dtype_beside(number, result))
    return result


def can_cast(from_: DType | Array, to: DType, /) -> builtins.bool:
    """Whether promotion can take `from_` to `to` within the numbers of one kind, and so loses nothing."""
    source, to = _dtype_of(from_), checked(to)
    if (source is bool, source in INTEGERS) != (to is bool, to in INTEGERS):
        return False
    if uint64 in (source, to) and "signed integer" in (source._kind, to._kind):
        return False
    return _core.promote(source, to) is to
