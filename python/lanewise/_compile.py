"""lanewise.compile"""
import enum
import functools
import struct
import types
import warnings
from collections.abc import Callable, Hashable
from typing import Any, ParamSpec, TypeVar

from . import _core
from ._conversion import asarray, is_foreign_array
from ._core import Array, Device, current_trace, signature
from ._dtypes import DType
from ._plan import ShapeChanged
from ._recording import Recording
from ._references import References, TooManyValues
from ._trace import Trace, tracing
from ._trees import Structure, flatten, rebuild, walker

P = ParamSpec("P")
R = TypeVar("R")

_MOST_SIGNATURES = 256
_MOST_VARIANTS = 8  # of one signature, which differ in the shapes that follow from traced bounds

_UNCHANGING = (int, str, bytes, DType, Device, enum.Enum, type, types.NoneType, types.EllipsisType,
               types.FunctionType, types.ModuleType)


@walker
def _describe(value: Any, arrays: list[Array]) -> Structure:
    """Equal descriptions must mean equal behaviour, though 1 == True and 0.0 == -0.0."""
    if isinstance(value, float | complex):
        return None, value, type(value), struct.pack("dd", value.real, value.imag)
    if isinstance(value, range):
        return None, value, value.start, value.stop, value.step
    is_builtin = isinstance(value, types.BuiltinFunctionType) and isinstance(value.__self__, types.ModuleType)
    if isinstance(value, _UNCHANGING) or is_builtin:
        return None, value, type(value)
    if is_foreign_array(value):
        arrays.append(asarray(value))
        return None
    raise TypeError(f"a compiled function cannot take {type(value)}, since a change inside it would go unnoticed: "
                    "pass arrays, numbers and strings, or lists, tuples, dicts and dataclasses of them")


def _others_in(structure: Structure) -> list[Any]:
    """The leaves that are not arrays, and the classes of the containers."""
    if structure is None:
        return []
    if structure[0] is None:
        return [structure[1]]
    return [*structure[:2], *(other for child in structure[2] for other in _others_in(child))]


def _record(function: Callable[..., Any], structure: Structure, arrays: list[Array]) -> Recording:
    trace = Trace(is_kept=True)
    try:
        stand_ins: dict[int, Array] = {}
        for x in arrays:
            stand_ins.setdefault(id(x), _core.traced(x, trace.admit(x)))
        given = [stand_ins[id(x)] for x in arrays]
        args, kwargs = rebuild(structure, given)
        with tracing(trace):
            result = function(*args, **kwargs)
            left: list[Array] = []
            if flatten((args, kwargs), left, _describe) != structure or list(map(id, left)) != list(map(id, given)):
                raise TypeError("a compiled function changed a list, dict or dataclass that it was given, which the "
                                "caller would not see: return the new one, or update its arrays, as in x[...] = y")
        return Recording(trace, len(arrays), result)
    finally:
        trace.close()


def compile(function: Callable[P, R], /) -> Callable[P, R]:
    """Traces `function` into one fused program, whose results have exactly the bits of calling it.

    Arguments and results may be nested lists, tuples, dicts and dataclasses, and arrays may be updated in place. It is
    traced again for new types, shapes, strides and Python numbers, so pass a number that changes often as a 0-d
    array. It is also traced again when a variable or an attribute that it reads is bound to something new. The
    function cannot look at the values of its arrays. Its other effects happen only while it is traced.
    """
    if not callable(function):
        raise TypeError(f"compile needs a function, not {type(function)}")
    recordings: dict[Hashable, tuple[tuple[Recording, References], ...]] = {}
    is_eager = False

    def remember(key: Hashable, recording: Recording, references: References) -> None:
        for oldest in list(recordings)[:-_MOST_SIGNATURES]:
            recordings.pop(oldest, None)
        others = [variant for variant in recordings.get(key, ()) if variant[1].are_unchanged()]
        recordings[key] = ((recording, references), *others)[:_MOST_VARIANTS]

    def call_eagerly(args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        arrays: list[Array] = []
        args, kwargs = rebuild(flatten((args, kwargs), arrays, _describe), arrays)
        return function(*args, **kwargs)

    @functools.wraps(function)
    def compiled(*args: P.args, **kwargs: P.kwargs) -> Any:
        nonlocal is_eager
        if current_trace() is not None:
            return function(*args, **kwargs)
        if is_eager:
            return call_eagerly(args, kwargs)
        arrays: list[Array] = []
        key = _core.flatten((args, kwargs) if kwargs else args, arrays, _describe), not kwargs, signature(arrays)
        for recording, references in recordings.get(key, ()):
            if not references.are_unchanged():
                continue
            if recording.updates and recording.writes_shared_memory(arrays):
                return call_eagerly(args, kwargs)
            try:
                return recording.run(arrays)
            except ShapeChanged:
                continue
        arrays.clear()
        structure = flatten((args, kwargs), arrays, _describe)
        try:
            references = References([function, *_others_in(structure)])
            recording = _record(function, structure, arrays)
            references.settle()
        except TooManyValues as error:
            warnings.warn(f"this function is run eagerly, with the same bits: {error}, which are too many to check "
                          "for changes. Look up what it needs outside it.", RuntimeWarning, stacklevel=2)
            is_eager = True
            return call_eagerly(args, kwargs)
        remember(key, recording, references)
        if recording.writes_shared_memory(arrays):
            return call_eagerly(args, kwargs)
        try:
            return recording.run(arrays)
        except ShapeChanged as error:
            raise error.__cause__ or error from None

    return compiled
